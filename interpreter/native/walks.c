/* A job of random walks, by which tests and benchmarks hold this engine to the Python one. See walks.py. */
#include "engine.h"

enum { ENDED, CUT_OFF, FAULTED, GAVE_UP };

static Game game, spare;

static uint64_t folded(uint64_t digest, Value value) { return chance_derive(digest, (uint64_t)value); }

static uint64_t position_digest(uint64_t digest, const Game *g) {
    for (int zone = 0; zone < SHARED_ZONES + g->seats * SEAT_ZONES; zone++) {
        digest = folded(digest, zone_size(g, zone));
        for (int at = 0; at < zone_size(g, zone); at++) digest = folded(digest, zone_cards(g, zone)[at]);
    }
    for (int at = 0; at < SHARED_COUNTERS + g->seats * SEAT_COUNTERS; at++)
        digest = folded(digest, COUNTERS[at].type >= A_LIST ? stored_list(g, g->counters[at]).count : COUNTERS[at].is_text ? 0 : g->counters[at]);
    return folded(folded(folded(folded(digest, g->turn), g->current), g->depth), (Value)g->rng);
}

/* One step of a thorough walk: anybody may move, and now and then the game is copied or imagined. */
static void step_thoroughly(uint64_t *rng, Value *digest, int expressions) {
    int waiting[MOST_SEATS], count = game_waiting(&game, waiting);
    int seat = waiting[chance_below(rng, (uint64_t)count)], other = (int)chance_below(rng, (uint64_t)game.seats);
    uint64_t roll = chance_below(rng, 64), sum = position_digest((uint64_t)*digest, &game);
    for (int at = 0; at < expressions; at++) sum = folded(sum, game_value(&game, at, other));
    if (roll < 12 && game_moves(&game, other)) seat = other;
    if (roll >= 56) {
        game_imagine(&spare, &game, seat, chance_below(rng, 0), roll != 56);
        sum = position_digest(sum, &spare);
        if (roll < 58) game_copy(&game, &spare);
    }
    count = game_moves(&game, seat);
    for (int at = 0; at < count; at++) sum = folded(sum, game.moves[at].move);
    *digest = (Value)sum;
    if (count) game_apply(&game, &game.moves[chance_below(rng, (uint64_t)count)]);
}

static void walk(Value *row, int seats, uint64_t seed, Value most_moves, int thorough, int expressions) {
    uint64_t rng = chance_derive(chance_derive(0, seed), 2);
    game_start(&game, seats, seed, thorough, NULL);
    for (; !game_over(&game) && row[1] < most_moves; row[1]++) {
        if (thorough) step_thoroughly(&rng, &row[2], expressions);
        else game_apply(&game, &game.moves[chance_below(&rng, (uint64_t)game_moves(&game, (int)game.first_waiting))]);
    }
    uint64_t digest = position_digest((uint64_t)row[2], &game);
    for (int seat = 0; game_over(&game) && seat < seats; seat++)
        digest = folded(folded(digest, game.results[seat]), game.winners >> seat & 1);
    row[0] = game_over(&game) ? ENDED : CUT_OFF;
    row[2] = (Value)digest;
}

static void guarded_walk(Value *row, int seats, uint64_t seed, Value most_moves, int thorough, int expressions) {
    TRY_GAME(handler) {
        walk(row, seats, seed, most_moves, thorough, expressions);
        LEAVE(handler);
    } else {
        row[0] = engine.gave_up ? GAVE_UP : FAULTED;
    }
}

/* Fills a row of three zeros for each game: how it ended, its moves, and a digest of what was seen. */
EXPORT Value walks(Value *rows, Value seats, Value first_seed, Value games, Value most_moves, Value thorough, Value expressions) {
    for (Value at = 0; at < games; at++)
        guarded_walk(rows + 3 * at, (int)seats, (uint64_t)first_seed + (uint64_t)at, most_moves, (int)thorough, (int)expressions);
    return games;
}
