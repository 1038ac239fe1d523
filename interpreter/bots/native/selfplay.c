/* A job of training games. See learning/selfplay.py. */
#include "thinking.h"

enum { LONGEST_GAME = 2000, MOST_POSITIONS = 48, FOR_PYTHON = -1 };

typedef struct {
    const Value *terms;
    int32_t *features; /* With room for MOST_POSITIONS. */
    Value positions, offered, stride;
} Sample;

static Game game;

static void offer_position(Sample *sample) {
    size_t size = (size_t)(game.seats * *sample->terms);
    if (sample->offered++ % sample->stride) return;
    int32_t *row = sample->features + size * (size_t)sample->positions++;
    for (int seat = 0; seat < game.seats; seat++) read_features(sample->terms, &game, seat, row + seat * *sample->terms);
    if (sample->positions < MOST_POSITIONS) return;
    sample->positions /= 3, sample->stride *= 3;
    for (size_t at = 1; at < MOST_POSITIONS / 3; at++)
        memcpy(sample->features + size * at, sample->features + size * at * 3, size * sizeof(int32_t));
}

static const Move *explore(int seat, uint64_t *rng) {
    Moves moves;
    Value verbs[1 + MOVE_COUNT];
    int count = 0, kept = 0;
    choices(&moves, &game, seat);
    if (!moves.count) give_up();
    for (int at = 0; at < moves.count; at++) {
        int verb = 0;
        while (verb < count && verbs[verb] != verb_of(moves.at[at]->move)) verb++;
        if (verb == count) verbs[count++] = verb_of(moves.at[at]->move);
    }
    Value verb = verbs[chance_below(rng, (uint64_t)count)];
    for (int at = 0; at < moves.count; at++)
        if (verb_of(moves.at[at]->move) == verb) moves.at[kept++] = moves.at[at];
    return moves.at[chance_below(rng, (uint64_t)kept)];
}

static void play(Sample *sample, const Value *lineup, int seats, uint64_t seed, uint64_t exploration) {
    Bot bots[MOST_SEATS];
    uint64_t rng = chance_derive(chance_derive(0, seed), (uint64_t)seats);
    Value last_turn = -1, last_seat = NOBODY;
    bool finished = false;
    for (int seat = 0; seat < seats; seat++)
        bot_start(&bots[seat], lineup, seat, chance_derive(chance_derive(0, seed), (uint64_t)seat));
    game_start(&game, seats, seed, true, NULL);
    for (int moves = 0; moves < LONGEST_GAME && !game_over(&game); moves++) {
        int seat = (int)game.first_waiting;
        bool resting = at_rest(&game, game.turn);
        if (game.turn != last_turn || (resting && seat != last_seat)) {
            if (!finished) offer_position(sample);
            last_turn = game.turn, last_seat = seat, finished = false;
        }
        const Move *move = chance_below(&rng, 1000) < exploration ? explore(seat, &rng) : bot_choose(&bots[seat], &game, seat);
        if (resting && role(asked(&game), move->move) & FINISHING) offer_position(sample), finished = true;
        game_apply(&game, move);
    }
}

static void guarded_play(Sample *sample, const Value *lineup, int seats, uint64_t seed, uint64_t exploration) {
    TRY_GAME(handler) {
        play(sample, lineup, seats, seed, exploration);
        LEAVE(handler);
    } else {
        sample->positions = FOR_PYTHON;
    }
}

/* Fills in the three parts of Samples. A game that is left to Python has -1 positions. */
EXPORT Value training_games(Value *positions, Value *results, int32_t *features, const Value *lineup, const Value *terms,
                            Value seats, Value first_seed, Value games, Value exploration) {
    use_lineup(lineup);
    for (Value at = 0; at < games; at++) {
        Sample sample = {terms, features, 0, 0, 1};
        guarded_play(&sample, lineup, (int)seats, (uint64_t)first_seed + (uint64_t)at, (uint64_t)exploration);
        if ((positions[at] = sample.positions) == FOR_PYTHON) continue;
        features += sample.positions * seats * *terms;
        for (int seat = 0; seat < seats; seat++)
            results[at * seats + seat] = game_over(&game) ? clamp(game.results[seat], MOST_VALUE) : 0;
    }
    return games;
}
