/* The bots themselves: `random` of base.py, greedy.py and search.py. */
#include "thinking.h"

enum { RANDOM_BOT, GREEDY_BOT, SEARCH_BOT };
enum { PATIENCE = 200, MOST_DOUBLINGS = 10, GAUGES = 4 };

bool bots_remember(const Value *lineup) { return lineup[0]; }

void bot_start(Bot *bot, const Value *lineup, int position, uint64_t seed) {
    const Value *own = lineup + lineup[2 + position];
    *bot = (Bot){.kind = own[0], .iterations = own[1], .lineup = lineup, .score = own + 2, .rng = chance_derive(0, seed)};
}

static Value winning_margin(Bot *bot, const Game *world, int seat) {
    if (bot->gauges < GAUGES) {
        Value found = playout(world, seat, &(Plan){0}, false, NO_HORIZON, chance_below(&bot->rng, 0), new_gains()).margin;
        bot->gauges++;
        bot->winning_margin = larger(bot->winning_margin, larger(found, -found));
    }
    return bot->winning_margin ? bot->winning_margin : 64;
}

static void consider_offer(Bot *bot, Game *world, int seat, const Forecast *f) {
    if (world->turn < bot->quiet_until || !f->scored) return;
    if (!at_rest(world, world->turn) || !(role(asked(world), bot->plan.moves[0].move) & FINISHING)) return;
    Plan offer;
    best_offer(&offer, world, seat, f);
    if (offer.length) bot->offers = smaller(bot->offers + 1, MOST_DOUBLINGS), bot->plan = offer;
    bot->quiet_until = world->turn + (world->seats << (offer.length ? bot->offers : 1));
}

static void make_new_plan(Bot *bot, const Game *g, int seat) {
    Forecast f;
    bool searches = bot->kind == SEARCH_BOT;
    uint64_t seed = chance_below(&bot->rng, 0);
    scratch = (Scratch){0, 0};
    forget_gains();
    Slot world = imagined(g, seat, seed, true, searches && facts->has_sealed);
    forecast_start(&f, *world, bot->score, new_gains());
    if (searches) {
        Value scale = f.scored ? winning_margin(bot, *world, seat) : 0;
        search_tree(&bot->plan, g, seat, chance_below(&bot->rng, 0), scale, &f, bot->iterations);
    } else {
        best_plan(&bot->plan, world, g, seat, seed, &f);
    }
    consider_offer(bot, *world, seat, &f);
}

static void advance(Plan *plan) {
    if (plan->length) memmove(plan->moves, plan->moves + 1, (size_t)--plan->length * sizeof(PlannedMove));
}

static const Move *any_finisher(Bot *bot, Game *g, int seat) {
    Moves moves;
    moves_by_role(&moves, g, seat, 0, 0);
    prefer_finishers(&moves, g);
    return moves.at[chance_below(&bot->rng, (uint64_t)moves.count)];
}

const Move *bot_choose(Bot *bot, Game *g, int seat) {
    Plan *plan = &bot->plan;
    int count = game_moves(g, seat);
    if (!count) give_up();
    if (bot->kind == RANDOM_BOT) return &g->moves[chance_below(&bot->rng, (uint64_t)count)];
    if (count == 1) return advance(plan), g->moves;
    use_lineup(bot->lineup);
    bot->decisions = g->turn == bot->turn ? bot->decisions + 1 : 1;
    bot->turn = g->turn;
    if (bot->decisions > PATIENCE) return plan->length = 0, any_finisher(bot, g, seat);
    if (!(plan->length && plan->moves[0].checksum == checksum(g, seat) && find_move(g, seat, plan->moves[0].identity)))
        make_new_plan(bot, g, seat);
    const Move *move = find_move(g, seat, plan->moves[0].identity);
    if (!move) return plan->length = 0, &g->moves[chance_below(&bot->rng, (uint64_t)count)];
    return advance(plan), move;
}
