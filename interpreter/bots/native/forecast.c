/* How good a position is (evaluation.py), and how an exchange that is under way will end. */
#include "thinking.h"

#define MOST_SCORE ((Value)1 << 40)
#define PER_RESULT ((Value)1 << 32)

enum { MOST_RESULT = 1 << 20, LONGEST_EXCHANGE = 60, GAIN_BUCKETS = 1 << 15 };

/* Evaluation */

void forecast_start(Forecast *f, const Game *g, const Value *score, uint64_t gains) {
    Seats all = (Seats)(SEAT(g->seats) - 1), playing = facts->out_loses ? g->in : all;
    f->score = score;
    f->scored = *score == HINTED_SCORE ? SCORE_HINT >= 0 : *score != NO_SCORE;
    f->gains = gains;
    for (int seat = 0; seat < g->seats; seat++) {
        Seats own = facts->cooperative ? all : team_of(g, seat);
        f->own[seat] = own & playing ? own & playing : own;
        f->rivals[seat] = playing & (Seats)~own;
    }
}

Value standing(const Forecast *f, Game *g, int seat) {
    if (facts->out_loses && !(g->in & SEAT(seat))) return -MOST_SCORE;
    if (!f->scored) return 0;
    return clamp(*f->score == HINTED_SCORE ? game_value(g, SCORE_HINT, seat) : weighted_score(f->score, g, seat), MOST_SCORE);
}

Value margin(const Forecast *f, Game *g, int seat) {
    Value own = 0, theirs = 0, best = -MOST_SCORE;
    int allies = 0, rivals = 0;
    for (int other = 0; other < g->seats; other++) {
        if (f->own[seat] & SEAT(other)) {
            own += standing(f, g, other), allies++;
        } else if (f->rivals[seat] & SEAT(other)) {
            Value score = standing(f, g, other);
            theirs += score, best = larger(best, score), rivals++;
        }
    }
    return mean_of(64 * own, allies) - (rivals ? 31 * best + mean_of(31 * theirs, rivals) : 0);
}

Value lead(const Forecast *f, Game *g, int seat) {
    if (!game_over(g)) return margin(f, g, seat);
    Value own = g->results[seat], best = INT64_MIN;
    for (int other = 0; other < g->seats; other++)
        if (f->rivals[seat] & SEAT(other)) best = larger(best, g->results[other]);
    bool declared = g->winners || !f->rivals[seat];
    if (!declared && !own && !best) return smaller(margin(f, g, seat), 0) - 1;
    bool won = declared ? (g->winners & SEAT(seat)) != 0 : own > best;
    return (won ? WON : -WON) + clamp(own, MOST_RESULT) * PER_RESULT;
}

/* Gains. All the caches of one decision share an open-addressed table. */

static Gain gains[GAIN_BUCKETS];
static uint64_t decision, caches;
static int gain_count;

void forget_gains(void) { decision++, caches = 0, gain_count = 0; }

uint64_t new_gains(void) { return ++caches; }

Gain *gain_of(const Forecast *f, int seat, const Move *move) {
    uint64_t key = chance_derive((uint64_t)move->identity, (f->gains << 8 | (uint64_t)seat) * 0x9E3779B97F4A7C15u);
    size_t at = key % GAIN_BUCKETS;
    for (; gains[at].decision == decision; at = (at + 1) % GAIN_BUCKETS)
        if (gains[at].key == key) return &gains[at];
    if (++gain_count > GAIN_BUCKETS / 4 * 3) give_up();
    gains[at] = (Gain){key, decision, 0, false};
    return &gains[at];
}

/* Forecast */

const Move *best_pick(const Forecast *f, Game *g, int seat, const Moves *moves, bool afresh) {
    const Move *best = moves->at[0];
    Value now = 0, most = INT64_MIN;
    bool has_now = false;
    for (int at = 0; moves->count > 1 && at < moves->count && at < MOST_REPLIES; at++) {
        Gain *gain = gain_of(f, seat, moves->at[at]);
        if (afresh || !gain->known) {
            if (!has_now) now = lead(f, g, seat), has_now = true;
            gain->value = lead(f, *after(g, moves->at[at]), seat) - now;
            gain->known = true;
            scratch.games--;
        }
        if (gain->value > most) best = moves->at[at], most = gain->value;
    }
    return best;
}

void answer_best(const Forecast *f, Slot game, int seat, const Moves *moves, bool settled) {
    Scratch mark = scratch;
    Slot end = new_slot();
    const Move *best = NULL;
    Value most = INT64_MIN;
    for (int passing = 1, tried = 0; passing >= 0; passing--)
        for (int at = 0; at < moves->count && tried < MOST_REPLIES; at++) {
            if ((verb_of(moves->at[at]->move) == verb_of(PASS)) != passing) continue;
            Slot trial = after(*game, moves->at[at]);
            play_on(f, trial, (*game)->turn, NOBODY, NOBODY);
            Value value = lead(f, *trial, seat);
            if (value > most) best = moves->at[at], most = value, swap_games(end, trial);
            scratch.games--, tried++;
        }
    if (!best) give_up();
    if (settled) swap_games(game, end);
    else game_apply(*game, best);
    scratch = mark;
}

void play_on(const Forecast *f, Slot game, Value turn, int until, int answering) {
    Game *g = *game;
    Moves moves;
    for (int step = 0; step < LONGEST_EXCHANGE && !at_rest(g, turn); step++) {
        int seat = (int)g->first_waiting;
        if (seat == until) {
            int waiting[MOST_SEATS + 1];
            if (game_waiting(g, waiting) == 1) return;
            seat = waiting[1];
        }
        choices(&moves, g, seat);
        if (g->question_kind == ANSWERS_QUESTION && seat == answering) {
            answer_best(f, game, seat, &moves, true);
            return;
        }
        prefer_finishers(&moves, g);
        game_apply(g, g->question_kind == SEALED_QUESTION ? moves.at[0] : best_pick(f, g, seat, &moves, false));
    }
}

Value settled_lead(const Forecast *f, Game *g, Value turn, int seat) {
    if (at_rest(g, turn)) return lead(f, g, seat);
    Slot end = copy_of(g);
    play_on(f, end, turn, NOBODY, NOBODY);
    scratch.games--;
    return lead(f, *end, seat);
}
