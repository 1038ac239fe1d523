/* Plays the games of a study, and fills in their records. It is the twin of records.py, which describes
 * the columns, and native_records.py calls it. */
#include "bots.h"

enum { TURNS, MOVES_MADE, FORCED_MOVES, TURNS_WITH_CHOICE, LEAD_CHANGES, LED_HALFWAY, COMEBACK, PLANTED_SEAT };
enum { TIMES, USERS, WINNING_USERS, USE_SIZE };
enum { NEVER_LAID, LAID };
enum { PLANTING_STREAM = 7, MOST_ROUNDS = 1 << 16 };

/* A RecordLayout. The moves are counted from the pass. */
typedef struct {
    Value seats, width, ways, figure_count;
    Value won, result, table, made, figures, uses, cancelled, dealt, gained; /* Where each block starts. */
    Value verbs[MOVE_COUNT + 1], card_verbs[MOVE_COUNT + 1];
    Value plain[KIND_COUNT + 1];
    Value keeping[ZONE_COUNT];
    Value figure_hints[];
} Layout;

/* What the games of one call share. Each game moves the bots on by `rotation` seats. */
typedef struct {
    Value first_seed, games, most_moves, bots, first_shift, rotation;
    Value first_copy, copies; /* Of the card that is planted, if there are any. */
} Series;

typedef struct {
    const Layout *layout;
    Value *record;
    bool opened, forced, standing[MOST_EVENTS];
    Value turn, turn_with_choice, current;
    int rounds;
} Recorder;

static Game game;
static Bot bots[MOST_SEATS];
static Seats leaders[MOST_ROUNDS];

static int zone_count(void) { return SHARED_ZONES + (int)game.seats * SEAT_ZONES; }

static Value members(Seats seats) {
    Value count = 0;
    for (; seats; seats &= (Seats)(seats - 1)) count++;
    return count;
}

static bool is_opening(void) {
    for (int zone = SHARED_ZONES; zone < zone_count(); zone++)
        if (ZONES[zone].seen_by == SEAT(ZONES[zone].owner) && zone_size(&game, zone)) return true;
    return game.turn || game_over(&game);
}

/* Until the game ends, USERS holds their seats. */
static void count_use(Recorder *r, Value card, Value way, Value seat) {
    Value *use = r->record + r->layout->uses + (KINDS[card] * r->layout->ways + way) * USE_SIZE;
    use[TIMES]++;
    use[USERS] |= (Value)SEAT(seat);
}

static void count_named(Recorder *r, const Value *arguments, int layout, int count, Value way, Value seat) {
    for (int at = 0; at < count; at++) {
        if (LAYOUTS[layout + at] != A_CARD || arguments[at] == NOTHING) continue;
        const ZoneInfo *zone = &ZONES[game.where[arguments[at]]];
        if (r->layout->plain[KINDS[arguments[at]]] && zone->owner == seat && zone->seen_by != EVERYONE)
            count_use(r, arguments[at], way, seat);
    }
}

/* Before it is made, while its cards lie where it names them. */
static void see_move(Recorder *r, const Move *move, Value seat) {
    Value *record = r->record, verb = r->layout->verbs[move->move + 1], way = r->layout->card_verbs[move->move + 1];
    record[MOVES_MADE]++;
    if (r->forced) record[FORCED_MOVES]++;
    else if (seat == r->current && r->turn_with_choice != r->turn) r->turn_with_choice = r->turn, record[TURNS_WITH_CHOICE]++;
    if (verb != NOTHING) record[r->layout->made + verb]++;
    if (!way || move->move == PASS) return;
    const MoveInfo *info = &MOVES[move->move];
    count_named(r, move->arguments, info->layout, info->choices, way, seat);
    if (move->way != NOTHING)
        count_named(r, move->arguments + info->choices, WAYS[move->way].layout, WAYS[move->way].arguments, way, seat);
}

static Seats best_scored(void) {
    Seats best = 0;
    Value most = INT64_MIN;
    for (Value seat = 0; seat < game.seats; seat++) {
        Value score = game_value(&game, SCORE_HINT, seat);
        if (score > most) most = score, best = 0;
        if (score == most) best |= SEAT(seat);
    }
    return members(best) == game.seats ? 0 : best;
}

static Seats leading(void) {
    TRY(handler) {
        Seats best = best_scored();
        LEAVE(handler);
        return best;
    }
    return 0;
}

static void see_turn(Recorder *r) {
    Seats laid = 0;
    for (int zone = SHARED_ZONES; zone < zone_count(); zone++)
        if (ZONES[zone].seen_by == EVERYONE && zone_size(&game, zone)) laid |= SEAT(ZONES[zone].owner);
    Value *table = r->record + r->layout->table;
    for (Value seat = 0; seat < game.seats; seat++) table[seat] += table[seat] == (laid & SEAT(seat) ? NEVER_LAID : LAID);
    if (SCORE_HINT >= 0 && (game.turn - 1) / game.seats > (r->turn ? r->turn - 1 : 0) / game.seats) {
        if (r->rounds == MOST_ROUNDS) give_up();
        leaders[r->rounds++] = leading();
    }
    r->turn = game.turn;
    r->current = game.current;
}

static void see_position(Recorder *r) {
    if (engine.play_count > MOST_PLAYS) give_up();
    for (const Play *play = engine.plays; play < engine.plays + engine.play_count; play++) {
        if (play->seat < 0 || play->card < 0) give_up();
        if (!play->cancelled) count_use(r, play->card, 0, play->seat);
        else if (r->standing[play->depth]) r->record[r->layout->cancelled + KINDS[play->card]]++;
        r->standing[play->depth] = !play->cancelled;
    }
    if (!r->opened && is_opening()) {
        r->opened = true;
        for (int zone = SHARED_ZONES; zone < zone_count(); zone++)
            for (int at = 0; at < zone_size(&game, zone); at++)
                r->record[r->layout->dealt + KINDS[zone_cards(&game, zone)[at]] * game.seats + ZONES[zone].owner]++;
    }
    if (game_over(&game)) return;
    if (game.turn != r->turn) see_turn(r);
    r->forced = game_moves(&game, (int)game.first_waiting) == 1;
}

static void finish_leads(Recorder *r) {
    Seats halfway = r->rounds && game.winners ? leaders[(r->rounds - 1) / 2] : 0, last = 0;
    for (int round = 0; round < r->rounds; round++) {
        if (!leaders[round]) continue;
        r->record[LEAD_CHANGES] += last && !(last & leaders[round]);
        last = leaders[round];
    }
    r->record[LED_HALFWAY] = halfway != 0;
    r->record[COMEBACK] = halfway && !(halfway & game.winners);
}

static void finish(Recorder *r) {
    const Layout *layout = r->layout;
    Value *record = r->record, *gained = record + layout->gained;
    record[TURNS] = game.turn;
    finish_leads(r);
    for (Value seat = 0; seat < game.seats; seat++) {
        record[layout->won + seat] = game.winners >> seat & 1;
        record[layout->result + seat] = game.results[seat];
    }
    for (Value at = 0; at < layout->figure_count; at++)
        record[layout->figures + at] = game_value(&game, (int)layout->figure_hints[at], 0);
    for (Value at = 0; at < KIND_COUNT * layout->ways; at++) {
        Value *use = record + layout->uses + at * USE_SIZE;
        Seats users = (Seats)use[USERS];
        for (Value seat = 0; users >> seat; seat++) gained[at / layout->ways * game.seats + seat] |= users >> seat & 1;
        use[USERS] = members(users);
        use[WINNING_USERS] = members(users & game.winners);
    }
    for (int zone = SHARED_ZONES; zone < zone_count(); zone++)
        for (int at = 0; layout->keeping[zone] && at < zone_size(&game, zone); at++)
            gained[KINDS[zone_cards(&game, zone)[at]] * game.seats + ZONES[zone].owner] = 1;
}

static uint64_t seed_of(const Series *series, Value number) { return (uint64_t)series->first_seed + (uint64_t)number; }

static void start(const Layout *layout, const Value *lineup, const Series *series, Value number, const Value *swap) {
    Value shift = (series->first_shift + number * series->rotation) % series->bots;
    uint64_t seed = seed_of(series, number);
    for (Value seat = 0; seat < layout->seats; seat++)
        bot_start(&bots[seat], lineup, (int)((seat + series->bots - shift) % series->bots),
                  chance_derive(chance_derive(0, seed), (uint64_t)seat));
    game_start(&game, (int)layout->seats, seed, bots_remember(lineup), swap);
}

static const Move *next_move(void) { return bot_choose(&bots[game.first_waiting], &game, (int)game.first_waiting); }

/* From a game that has just started. Gives the seat, from 1, or 0 if nobody is dealt a card of that pile. */
static Value planting(const Series *series, uint64_t seed, Value swap[2]) {
    static Card slots[CARD_COUNT];
    for (Value moves = 0; !is_opening(); moves++) {
        if (moves == series->most_moves) give_up();
        game_apply(&game, next_move());
    }
    uint64_t count = 0, rng = chance_derive(chance_derive(chance_derive(0, seed), PLANTING_STREAM), 0);
    for (int at = game.starts[SHARED_ZONES]; at < game.starts[zone_count()]; at++)
        if (HOMES[game.cards[at]] == HOMES[series->first_copy]) slots[count++] = game.cards[at];
    if (!count) return 0;
    swap[0] = slots[chance_below(&rng, count)];
    swap[1] = series->first_copy + (Value)chance_below(&rng, (uint64_t)series->copies);
    return ZONES[game.where[swap[0]]].owner + 1;
}

static void record_game(const Layout *layout, const Value *lineup, const Series *series, Value number, Value *record) {
    Recorder recorder = {.layout = layout, .record = record, .current = NOTHING};
    Value swap[2];
    start(layout, lineup, series, number, NULL);
    if (series->copies) {
        record[PLANTED_SEAT] = planting(series, seed_of(series, number), swap);
        start(layout, lineup, series, number, record[PLANTED_SEAT] ? swap : NULL);
    }
    for (see_position(&recorder); !game_over(&game); see_position(&recorder)) {
        if (record[MOVES_MADE] >= series->most_moves) give_up();
        const Move *move = next_move();
        see_move(&recorder, move, game.first_waiting);
        game_apply(&game, move);
    }
    finish(&recorder);
}

static bool recorded(const Layout *layout, const Value *lineup, const Series *series, Value number, Value *record) {
    TRY_GAME(handler) {
        record_game(layout, lineup, series, number, record);
        LEAVE(handler);
        return true;
    }
    return false;
}

/* Fills a record of zeros for each game, and marks those that reached their end. Gives how many did. */
EXPORT Value record_games(const Layout *layout, const Value *lineup, const Series *series, Value *records, uint8_t *finished) {
    Value count = 0;
    for (Value at = 0; at < series->games; at++)
        count += finished[at] = recorded(layout, lineup, series, at, records + at * layout->width);
    return count;
}
