/* A job of whole games between bots. See matches.py. */
#include "bots.h"

enum { MOVES_MADE, DIGEST, WINNERS, ROW_SIZE };

static Game game;

static void play(Value *row, const Value *lineup, int seats, uint64_t seed, Value most_moves) {
    Bot bots[MOST_SEATS];
    for (int seat = 0; seat < seats; seat++)
        bot_start(&bots[seat], lineup, seat, chance_derive(chance_derive(0, seed), (uint64_t)seat));
    game_start(&game, seats, seed, bots_remember(lineup), NULL);
    for (; !game_over(&game) && row[MOVES_MADE] < most_moves; row[MOVES_MADE]++) {
        const Move *move = bot_choose(&bots[game.first_waiting], &game, (int)game.first_waiting);
        row[DIGEST] = (Value)chance_derive((uint64_t)row[DIGEST], (uint64_t)(move - game.moves));
        game_apply(&game, move);
    }
    row[WINNERS] = game_over(&game) ? (Value)game.winners : 0;
}

static void guarded_play(Value *row, const Value *lineup, int seats, uint64_t seed, Value most_moves) {
    TRY_GAME(handler) {
        play(row, lineup, seats, seed, most_moves);
        LEAVE(handler);
    } else {
        row[MOVES_MADE] = -1;
    }
}

/* Fills a row of zeros for each game. One that is left to Python has -1 moves. */
EXPORT Value matches(Value *rows, const Value *lineup, Value seats, Value first_seed, Value games, Value most_moves) {
    for (Value at = 0; at < games; at++)
        guarded_play(rows + ROW_SIZE * at, lineup, (int)seats, (uint64_t)first_seed + (uint64_t)at, most_moves);
    return games;
}
