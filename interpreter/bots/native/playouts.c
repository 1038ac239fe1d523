/* Plays an imagined game on for a while, with a quick likeness of `greedy` in every seat. */
#include "thinking.h"

enum { LONGEST = 600, CHECKED = 2, MOST_NEW = 20 };

static const Value HINTED = HINTED_SCORE;

static void make_plan(Game *g, int seat, const Plan *plan) {
    for (int at = 0; at < plan->length; at++) {
        const Move *move = find_move(g, seat, plan->moves[at].identity);
        if (!move) return;
        game_apply(g, move);
    }
}

static void step_sealed(const Forecast *f, Game *g, int seat, uint64_t seed) {
    Planner planner;
    Candidates found;
    Plan plan;
    seed = chance_derive(chance_derive(chance_derive(0, seed), (uint64_t)g->turn), (uint64_t)seat);
    planner_start(&planner, imagined(g, seat, seed, true, false), 1, seat, seed, f);
    planner_candidates(&planner, &found, false);
    planner_plan(&planner, &plan, found.at[0], true);
    make_plan(g, seat, &plan);
}

/* The moves that have not been tried, and then those that have done best. */
static int worth_trying(const Forecast *f, int seat, const Moves *moves, const Move *found[MOST_NEW + CHECKED]) {
    const Move *best[CHECKED + 1];
    Value values[CHECKED + 1];
    int count = 0, known = 0;
    for (int at = 0; at < moves->count; at++) {
        const Gain *gain = gain_of(f, seat, moves->at[at]);
        if (!gain->known) {
            if (count < MOST_NEW) found[count++] = moves->at[at];
            continue;
        }
        int place = known;
        for (; place > 0 && values[place - 1] < gain->value; place--)
            best[place] = best[place - 1], values[place] = values[place - 1];
        best[place] = moves->at[at], values[place] = gain->value;
        known += known < CHECKED;
    }
    for (int at = 0; at < known; at++) found[count++] = best[at];
    return count;
}

static void step_open(const Forecast *f, Slot game, int seat, const Moves *moves, const Moves *finishers) {
    Game *g = *game;
    const Move *tried[MOST_NEW + CHECKED];
    Slot best = new_slot();
    Value now = lead(f, g, seat), most = 0;
    for (int at = 0, count = worth_trying(f, seat, moves, tried); at < count; at++) {
        Slot moved = after(g, tried[at]);
        Value value = settled_lead(f, *moved, g->turn, seat) - now;
        Gain *gain = gain_of(f, seat, tried[at]);
        if (!decisive(value)) gain->value = gain->known ? mean_of(value + gain->value, 2) : value, gain->known = true;
        if (value > most) most = value, swap_games(best, moved);
        scratch.games--;
    }
    if (!most) {
        best = after(g, best_pick(f, g, seat, finishers, true));
        if (moves->count && game_over(*best) && lead(f, *best, seat) < now) {
            Slot going_on = after(g, best_pick(f, g, seat, moves, true));
            if (lead(f, *going_on, seat) > lead(f, *best, seat)) best = going_on;
        }
    }
    swap_games(game, best);
}

static void step(const Forecast *f, Slot game, uint64_t seed, uint64_t *rng) {
    Game *g = *game;
    Moves moves, finishers;
    int seat = (int)g->first_waiting, others = 0;
    choices(&moves, g, seat);
    if (!moves.count) give_up();
    if (moves.count == 1) game_apply(g, moves.at[0]);
    else if (!f->scored) game_apply(g, moves.at[chance_below(rng, (uint64_t)moves.count)]);
    else if (g->question_kind == ANSWERS_QUESTION) answer_best(f, game, seat, &moves, false);
    else if (g->question_kind == SEALED_QUESTION) step_sealed(f, g, seat, seed);
    else {
        finishers.count = 0;
        for (int at = 0; at < moves.count; at++) {
            if (role(asked(g), moves.at[at]->move) & FINISHING) finishers.at[finishers.count++] = moves.at[at];
            else moves.at[others++] = moves.at[at];
        }
        moves.count = others;
        if (finishers.count && g->depth <= 1) step_open(f, game, seat, &moves, &finishers);
        else game_apply(g, best_pick(f, g, seat, finishers.count ? &finishers : &moves, g->depth <= 1));
    }
}

Outcome playout(const Game *start, int seat, const Plan *plan, bool open, Value horizon, uint64_t seed, uint64_t gains) {
    Forecast f;
    Slot game = copy_of(start);
    Scratch mark = scratch;
    uint64_t rng = chance_derive(0, seed);
    forecast_start(&f, start, &HINTED, gains);
    for (int steps = 0, made = 0; steps < LONGEST && !game_over(*game) && (*game)->turn < horizon; steps++) {
        Game *g = *game;
        if (made < plan->length && g->turn == start->turn && g->waiting & SEAT(seat) && (!open || at_rest(g, g->turn))) {
            const Move *move = find_move(g, seat, plan->moves[made++].identity);
            if (move) game_apply(g, move);
        } else {
            step(&f, game, seed, &rng);
            scratch = mark;
        }
    }
    scratch.games--;
    return (Outcome){lead(&f, *game, seat), margin(&f, *game, seat)};
}

void others_pick(Game *g, int seat, uint64_t seed) {
    Forecast f;
    forecast_start(&f, g, &HINTED, new_gains());
    for (int steps = 0; steps < LONGEST; steps++) {
        int waiting[MOST_SEATS + 1];
        if (!(g->waiting & SEAT(seat)) || game_waiting(g, waiting) == 1) return;
        int other = waiting[waiting[0] == seat];
        uint64_t luck = chance_derive(chance_derive(0, seed), (uint64_t)other);
        Scratch mark = scratch;
        Plan plan;
        best_plan(&plan, imagined(g, other, luck, true, false), g, other, luck, &f);
        make_plan(g, other, &plan);
        scratch = mark;
    }
}
