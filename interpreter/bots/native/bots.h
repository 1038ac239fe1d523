/* The shipped bots as jobs use them. Each makes the same moves as its twin in interpreter/bots.
 *
 * A *lineup* is the array that `lineup` in twins.py makes of a list of bots. The bots share static scratch
 * memory, and are called inside TRY_GAME. A fault in a game that they imagine is not caught as it is in
 * Python, so there too the job hands the game over.
 */
#ifndef BOTS_H
#define BOTS_H

#include "engine.h"

enum { LONGEST_PLAN = 16 };

typedef struct {
    Value move, identity; /* As in Move. */
    uint64_t checksum; /* Of the position in which the player expects to make the move. */
} PlannedMove;

typedef struct {
    int length;
    PlannedMove moves[LONGEST_PLAN];
} Plan;

/* Small enough for the stack. It points into its lineup. */
typedef struct {
    Value kind, iterations;
    const Value *lineup, *score;
    uint64_t rng;
    Value turn, decisions, offers, quiet_until;
    Value gauges, winning_margin;
    Plan plan;
} Bot;

/* Whether a game between these bots must be started with `remembers`. */
bool bots_remember(const Value *lineup);
/* make_bot, for the bot at a position in the lineup. make_bots gives a seat chance.derive(seed, seat). */
void bot_start(Bot *bot, const Value *lineup, int position, uint64_t seed);
/* One of the moves that it lists in g->moves for a seat that the game waits for. Play does not move on,
 * but engine.plays and engine.reached take in the moves that the bot has imagined. */
const Move *bot_choose(Bot *bot, Game *g, int seat);

#endif
