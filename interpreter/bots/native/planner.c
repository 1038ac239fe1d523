/* A beam search over one player's next few moves. */
#include "thinking.h"

enum { MOST_TRIED = 60, MOST_CHECKED = 4, CROWD = 4, WIDEST = 5, CANDIDATE_POOL = 1 << 16 };

typedef struct {
    int width, length, follow_ups;
} Beam;

static const Beam OPEN = {2, 3, 3}, THOROUGH = {WIDEST, 4, MOST_TRIED}, PICKS = {3, 6, 4};
static const Beam SEALED = {1, 6, MOST_TRIED}, BLIND = {1, 1, MOST_TRIED};
static const int SEALED_WORLDS[] = {3, 12}, CROWDED_WORLDS[] = {2, 5};

typedef struct {
    int count;
    Value at[MOST_TRIED + WIDEST];
} Identities;

static Candidate pool[CANDIDATE_POOL];

static void append(Candidates *list, Candidate *candidate) {
    if (list->count == MOST_CANDIDATES) give_up();
    list->at[list->count++] = candidate;
}

static void rank(Candidates *list) {
    for (int at = 1; at < list->count; at++) {
        Candidate *moved = list->at[at];
        int place = at;
        for (; place > 0; place--) {
            const Candidate *other = list->at[place - 1];
            if (other->value > moved->value || (other->value == moved->value && other->length <= moved->length)) break;
            list->at[place] = list->at[place - 1];
        }
        list->at[place] = moved;
    }
}

static bool has_identity(const Identities *set, Value identity) {
    for (int at = 0; at < set->count; at++)
        if (set->at[at] == identity) return true;
    return false;
}

/* tree.py's `_subject`. */
static Value subject_of(const Move *move) {
    bool is_card = move->move != PASS && MOVES[move->move].choices && LAYOUTS[MOVES[move->move].layout] == A_CARD;
    return is_card ? KINDS[move->arguments[0]] : KIND_COUNT + verb_of(move->move);
}

void planner_start(Planner *p, Slot worlds, int count, int seat, uint64_t seed, const Forecast *f) {
    Game *first = *worlds;
    Moves finishers;
    moves_by_role(&finishers, first, seat, FINISHING, FINISHING);
    *p = (Planner){.forecast = f, .asked = asked(first), .seat = seat, .rng = seed, .turn = first->turn};
    p->finisher_count = finishers.count;
    if (finishers.count) p->finisher = *finishers.at[0];
    p->sealed = first->question_kind == SEALED_QUESTION;
    p->open = f->scored && finishers.count && at_rest(first, first->turn);
    p->root = (Candidate){.games = worlds, .game_count = count};
    for (int at = 0; p->sealed && at < count; at++) {
        Slot settled = copy_of(worlds[at]);
        play_on(f, settled, p->turn, seat, NOBODY);
        if (!at) p->root.games = settled;
    }
}

static bool asks_again(const Planner *p, const Game *g) {
    return g->turn == p->turn && g->question_kind == MOVE_QUESTION && g->first_waiting == p->seat &&
           asked(g)->kind_of_question == p->asked->kind_of_question;
}

static Candidate *try_move(const Planner *p, const Candidate *parent, const Move *move) {
    const Forecast *f = p->forecast;
    int mark = scratch.games, seat = p->seat, count = 1, roles = role(p->asked, move->move);
    Slot games = after(parent->games[0], move);
    for (int at = 1; at < parent->game_count; at++) {
        const Move *same = find_move(parent->games[at], seat, move->identity);
        if (same) after(parent->games[at], same), count++;
    }
    bool goes_on = false;
    Value total = 0, shift = 0;
    if (p->open) {
        if (roles & ASKED) {
            play_on(f, games, p->turn, NOBODY, seat);
            goes_on = !(roles & FINISHING) && asks_again(p, *games);
            shift = goes_on ? 0 : p->finishing_gain;
        }
        total = lead(f, *games, seat);
    } else {
        goes_on = !(p->sealed && roles & FINISHING);
        for (int at = 0; at < count; at++) play_on(f, games + at, p->turn, seat, NOBODY);
        for (int at = 0; at < count; at++) goes_on &= !at_rest(games[at], p->turn);
        for (int at = 0; at < count; at++) total += settled_lead(f, games[at], p->turn, seat);
    }
    if (!goes_on) scratch.games = mark;
    if (scratch.candidates == CANDIDATE_POOL) give_up();
    Candidate *made = &pool[scratch.candidates++];
    Value value = mean_of(total, count);
    *made = (Candidate){parent, move->move, move->identity, subject_of(move), parent->length + 1, goes_on ? count : 0,
                        games, decisive(value) ? value : value - shift};
    return made;
}

static void extend(const Planner *p, Candidates *found, const Candidate *parent, const Moves *moves) {
    for (int at = 0; at < moves->count && at < MOST_TRIED; at++) append(found, try_move(p, parent, moves->at[at]));
}

static void longer_without(const Planner *p, Candidates *found, const Candidate *parent, const Identities *without) {
    if (!parent->game_count) return;
    Game *g = *parent->games;
    Moves moves;
    int kept = 0, skipped = p->open || p->sealed ? FINISHING : 0;
    choices(&moves, g, p->seat);
    for (int at = 0; at < moves.count; at++)
        if (!(role(asked(g), moves.at[at]->move) & skipped) && !has_identity(without, moves.at[at]->identity))
            moves.at[kept++] = moves.at[at];
    moves.count = kept;
    extend(p, found, parent, &moves);
}

void planner_longer(const Planner *p, Candidates *found, const Candidate *candidate) {
    longer_without(p, found, candidate, &(Identities){0});
}

static Candidate *finished(const Planner *p, Candidate *candidate) {
    Moves moves;
    Candidates found;
    Game *g = *candidate->games;
    moves.count = found.count = 0;
    for (int at = 0, count = game_moves(g, p->seat); at < count; at++)
        if (role(p->asked, g->moves[at].move) & FINISHING) moves.at[moves.count++] = &g->moves[at];
    extend(p, &found, candidate, &moves);
    rank(&found);
    return found.count ? found.at[0] : candidate;
}

static void add_transposed(Identities *without, const Candidate *candidate, const Candidate *other) {
    Identities extra;
    extra.count = 0;
    for (; other->parent; other = other->parent) extra.at[extra.count++] = other->identity;
    for (; candidate->parent; candidate = candidate->parent) {
        int at = 0;
        while (at < extra.count && extra.at[at] != candidate->identity) at++;
        if (at < extra.count) extra.at[at] = extra.at[--extra.count];
    }
    if (extra.count == 1) without->at[without->count++] = extra.at[0];
}

static bool promising(const Planner *p, const Beam *beam, int length, const Candidate *best, const Candidates *level) {
    if (p->sealed) return level->count && level->at[0]->value == best->value;
    return length <= best->length + (beam == &THOROUGH);
}

static void search(Planner *p, Candidates *found, Moves *moves, const Beam *beam) {
    Candidates level;
    Identities without;
    for (int last = moves->count - 1; last > 0; last--) {
        uint64_t other = chance_below(&p->rng, (uint64_t)last + 1);
        const Move *moved = moves->at[last];
        moves->at[last] = moves->at[other];
        moves->at[other] = moved;
    }
    found->count = level.count = without.count = 0;
    extend(p, &level, &p->root, moves);
    rank(&level);
    for (int at = 0; at < level.count; at++) append(found, level.at[at]);
    for (int at = beam->follow_ups; at < level.count; at++) without.at[without.count++] = level.at[at]->identity;
    for (int length = 1, poor = without.count; length < beam->length; length++) {
        if (!found->count || found->at[0]->value >= WON || !promising(p, beam, length, found->at[0], &level)) break;
        Candidate *parents[WIDEST];
        int count = 0;
        for (int at = 0; at < level.count && count < beam->width; at++)
            if (level.at[at]->game_count) parents[count++] = level.at[at];
        level.count = 0;
        for (int at = 0; at < count; at++) {
            without.count = poor;
            for (int other = 0; !p->open && other < at; other++) add_transposed(&without, parents[at], parents[other]);
            longer_without(p, &level, parents[at], &without);
        }
        rank(&level);
        for (int at = 0; at < level.count; at++) append(found, level.at[at]);
        rank(found);
    }
}

static const Candidate *first_step(const Candidate *candidate) {
    while (candidate->length > 1) candidate = candidate->parent;
    return candidate;
}

static void open_candidates(Planner *p, Candidates *found, const Beam *beam) {
    Moves moves;
    Candidates tried;
    Value now = lead(p->forecast, *p->root.games, p->seat);
    Candidate *stop = finished(p, &p->root);
    if (!decisive(stop->value)) p->finishing_gain = stop->value - now, stop->value = now;
    moves_by_role(&moves, *p->root.games, p->seat, FINISHING, 0);
    search(p, &tried, &moves, beam);
    found->count = 0;
    append(found, stop);
    for (int at = 0; at < tried.count; at++)
        if (role(p->asked, first_step(tried.at[at])->move) & ASKED || tried.at[at]->value > now) append(found, tried.at[at]);
    rank(found);
    for (int checked = 0; checked < MOST_CHECKED; checked++) {
        Candidate *best = found->at[0];
        if (!best->game_count || decisive(stop->value) || finished(p, best)->value > -WON / 2) break;
        memmove(found->at, found->at + 1, (size_t)--found->count * sizeof best);
        best->value = -WON;
        append(found, best);
    }
}

void planner_candidates(Planner *p, Candidates *found, bool thorough) {
    if (p->open) {
        open_candidates(p, found, thorough ? &THOROUGH : &OPEN);
    } else {
        Moves moves;
        choices(&moves, *p->root.games, p->seat);
        search(p, found, &moves, !p->forecast->scored ? &BLIND : p->sealed ? &SEALED : &PICKS);
    }
    if (!found->count) give_up();
}

static void add_steps(Plan *plan, const Candidate *candidate, int seat) {
    if (!candidate->parent) return;
    add_steps(plan, candidate->parent, seat);
    add_to_plan(plan, candidate->move, candidate->identity, *candidate->parent->games, seat);
}

void planner_plan(const Planner *p, Plan *plan, const Candidate *candidate, bool finish) {
    plan->length = 0;
    add_steps(plan, candidate, p->seat);
    if (finish && candidate->game_count && p->finisher_count == 1)
        add_to_plan(plan, p->finisher.move, p->finisher.identity, *candidate->games, p->seat);
}

static bool any_decisive(const Candidates *found) {
    for (int at = 0; at < found->count; at++)
        if (decisive(found->at[at]->value)) return true;
    return false;
}

void best_plan(Plan *plan, Slot world, const Game *real, int seat, uint64_t seed, const Forecast *f) {
    Planner planner;
    Candidates found;
    bool sealed = (*world)->question_kind == SEALED_QUESTION;
    const int *counts = real->seats >= CROWD ? CROWDED_WORLDS : SEALED_WORLDS;
    for (int pass = 0, count = 1; pass <= sealed; pass++) {
        for (; sealed && count < counts[pass]; count++) imagined(real, seat, seed + (uint64_t)count, true, false);
        Scratch mark = scratch;
        planner_start(&planner, world, count, seat, seed, f);
        planner_candidates(&planner, &found, false);
        planner_plan(&planner, plan, found.at[0], sealed);
        scratch = mark;
        if (!any_decisive(&found)) break;
    }
}
