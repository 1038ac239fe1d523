#include "bots.h"

enum { RANDOM_BOT };

bool bots_remember(const Value *lineup) { return lineup[0]; }

void bot_start(Bot *bot, const Value *lineup, int position, uint64_t seed) {
    const Value *own = lineup + lineup[2 + position];
    *bot = (Bot){.kind = own[0], .iterations = own[1], .rng = chance_derive(0, seed)};
}

const Move *bot_choose(Bot *bot, Game *g, int seat) {
    if (bot->kind != RANDOM_BOT) give_up();
    return &g->moves[chance_below(&bot->rng, (uint64_t)game_moves(g, seat))];
}
