/* What the bots ask of a game, and the memory for the games that they imagine. */
#include "thinking.h"

#include <stdlib.h>

enum { MOST_GAMES = 8192 };

const Facts *facts;
Scratch scratch;
static Game *games[MOST_GAMES];

void use_lineup(const Value *lineup) { facts = (const Facts *)(lineup + lineup[1]); }

Slot new_slot(void) {
    if (scratch.games == MOST_GAMES) give_up();
    Slot slot = &games[scratch.games++];
    if (!*slot && !(*slot = malloc(sizeof(Game)))) give_up();
    return slot;
}

void moves_by_role(Moves *found, Game *g, int seat, int mask, int wanted) {
    const QuestionFacts *question = asked(g);
    int count = game_moves(g, seat), kept = 0;
    for (int at = 0; at < count; at++)
        if ((role(question, g->moves[at].move) & mask) == wanted) found->at[kept++] = &g->moves[at];
    found->count = kept;
}

void choices(Moves *found, Game *g, int seat) {
    moves_by_role(found, g, seat, ASKED, ASKED);
    if (!found->count) moves_by_role(found, g, seat, 0, 0);
}

void prefer_finishers(Moves *moves, const Game *g) {
    int kept = 0;
    for (int at = 0; at < moves->count; at++)
        if (role(asked(g), moves->at[at]->move) & FINISHING) moves->at[kept++] = moves->at[at];
    if (kept) moves->count = kept;
    if (!moves->count) give_up();
}

const Move *find_move(Game *g, int seat, Value identity) {
    for (int at = 0, count = game_moves(g, seat); at < count; at++)
        if (g->moves[at].identity == identity) return &g->moves[at];
    return NULL;
}

uint64_t checksum(Game *g, int seat) {
    uint64_t total = ((uint64_t)g->turn * 1000003 + (uint64_t)g->depth) * 1000003 + (uint64_t)game_moves(g, seat);
    for (int zone = 0; zone < SHARED_ZONES + g->seats * SEAT_ZONES; zone++)
        total = total * 1000003 + (uint64_t)zone_size(g, zone);
    return total;
}

Slot imagined(const Game *real, int seat, uint64_t seed, bool picks, bool remembers) {
    Slot slot = new_slot();
    game_imagine(*slot, real, seat, seed, picks);
    if (!remembers) (*slot)->remembers = false, (*slot)->loose_count = 0;
    return slot;
}

void add_to_plan(Plan *plan, Value move, Value identity, Game *before, int seat) {
    if (plan->length == LONGEST_PLAN) give_up();
    plan->moves[plan->length++] = (PlannedMove){move, identity, checksum(before, seat)};
}
