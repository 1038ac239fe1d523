/* Finds a trade that both sides gain by. */
#include "thinking.h"

enum { MOST_OPENINGS = 8, MOST_QUESTIONS = 8 };

typedef struct {
    const Forecast *forecast;
    Game *start;
    int seat;
    Value before[MOST_SEATS];
} Bargain;

static Value gain(const Bargain *b, Game *g, int seat) { return standing(b->forecast, g, seat) - b->before[seat]; }

static bool drafting(const Bargain *b, const Game *g) {
    return !at_rest(g, b->start->turn) && g->waiting == SEAT(b->seat);
}

static bool proposed(const Bargain *b, const Game *g) {
    return !at_rest(g, b->start->turn) && !(g->waiting & SEAT(b->seat)) && g->question_kind == MOVE_QUESTION;
}

static void picks(Moves *moves, Game *g) {
    choices(moves, g, (int)g->first_waiting);
    prefer_finishers(moves, g);
    moves->count = (int)smaller(moves->count, MOST_REPLIES);
}

static Slot replied(const Bargain *b, const Game *g, const Move *move) {
    Slot end = after(g, move);
    play_on(b->forecast, end, b->start->turn, NOBODY, NOBODY);
    return end;
}

/* INT64_MIN if the offer is withdrawn. */
static Value joint_gain(const Bargain *b, Game *g) {
    Moves moves;
    for (int question = 0; question < MOST_QUESTIONS && drafting(b, g); question++) {
        const Game *before = g;
        picks(&moves, g);
        for (int at = 0; at < moves.count; at++)
            if (!at_rest(g = *after(before, moves.at[at]), b->start->turn)) break;
    }
    if (!proposed(b, g)) return INT64_MIN;
    picks(&moves, g);
    for (int at = 0; at < moves.count; at++) {
        Game *end = *replied(b, g, moves.at[at]);
        Value own = gain(b, end, b->seat), theirs = gain(b, end, (int)g->first_waiting);
        if (own || theirs) return own + theirs;
    }
    return 0;
}

static const Move *best_term(const Bargain *b, Game *g) {
    Moves moves;
    const Move *best = NULL;
    Value most = INT64_MIN;
    picks(&moves, g);
    if (moves.count == 1) return moves.at[0];
    for (int at = 0; at < moves.count; at++) {
        Scratch mark = scratch;
        Value joint = joint_gain(b, *after(g, moves.at[at]));
        if (joint > most) best = moves.at[at], most = joint;
        scratch = mark;
    }
    return best;
}

/* Gives the gain in the offerer's lead, or 0 for no offer. */
static Value make_offer(const Bargain *b, Plan *plan, const Move *opening) {
    const Forecast *f = b->forecast;
    Game *g = *after(b->start, opening), *end = NULL;
    plan->length = 0;
    add_to_plan(plan, opening->move, opening->identity, b->start, b->seat);
    while (drafting(b, g) && plan->length <= MOST_QUESTIONS) {
        const Move *move = best_term(b, g);
        if (!move) return 0;
        add_to_plan(plan, move->move, move->identity, g, b->seat);
        game_apply(g, move);
    }
    if (!proposed(b, g)) return 0;
    Moves moves;
    int partner = (int)g->first_waiting;
    Value most = INT64_MIN;
    picks(&moves, g);
    for (int at = 0; at < moves.count; at++) {
        Game *trial = *replied(b, g, moves.at[at]);
        Value value = lead(f, trial, partner);
        if (value > most) end = trial, most = value;
    }
    if (smaller(gain(b, end, b->seat), gain(b, end, partner)) <= 0) return 0;
    return lead(f, end, b->seat) - lead(f, b->start, b->seat);
}

void best_offer(Plan *plan, Game *g, int seat, const Forecast *f) {
    Moves openings;
    Bargain bargain = {f, g, seat, {0}};
    Value most = 0;
    plan->length = 0;
    moves_by_role(&openings, g, seat, ASKED, 0);
    for (int other = 0; openings.count && other < g->seats; other++) bargain.before[other] = standing(f, g, other);
    for (int at = 0; at < openings.count && at < MOST_OPENINGS; at++) {
        Scratch mark = scratch;
        Plan offer;
        Value value = make_offer(&bargain, &offer, openings.at[at]);
        if (value > most) *plan = offer, most = value;
        scratch = mark;
    }
}
