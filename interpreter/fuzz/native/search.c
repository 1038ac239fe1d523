/* The fuzzer's search, the twin of search.py: plays games by habit, and goes on from kept positions.
 *
 * It hands over to Python the games that fail and a sample of the others. Python is a hundred times
 * slower, so a handover is paid for with *credit*, which play earns. Nothing here goes by the clock.
 */
#include "search.h"

#include <stdlib.h>

enum { LONG_TURN = 300, ENDLESS_TURN = 2000, DEEP_STACK = 40, EXCURSION = 30, EXCURSIONS = 48, LONGEST_SAVING = 8 };
enum { ALL_MOVES = 80, MOST_TRIED = 30, LISTED_BITS = 1 << 16, BEFORE_TRYING = 2, DUELS = 7 };
enum { SHORTEST_LIFE = 64 }; /* Of an archive, in games. */
/* Effort is the engine's time, and credit is Python's. Both are counted in ordinary moves. */
enum { WORK_A_MOVE = 50000, STEPS_A_MOVE = 200, BATCH_EFFORT = 100000, MOVES_A_CREDIT = 64 };
enum { LONGEST_CHAIN = 256, BATCH_VALUES = 1 << 12, ALWAYS_HANDED = 3 };

/* Why a game is handed over, as in handovers.py. */
typedef enum { A_SAMPLE, A_WHOLE_GAME, A_FAULT, GIVEN_UP, A_LONG_TURN } Reason;
/* The credit that a handover needs, so that the rarer ones come first. */
enum { FORCED = INT32_MIN, IF_RARE = -1500, IF_NEW = 0, IF_IDLE = 300 };

static const int CHECKING_COSTS[] = {1, 5, 40}; /* By interest. */
_Static_assert(sizeof(Step) == sizeof(Value) && MOST_MOVES <= UINT16_MAX, "a step must fit in a Value");

/* As in handovers.py. Each call goes on adding to the same totals. */
typedef struct {
    Value finished, handed, seats, seed; /* The last two are of the game in play, in case of a crash. */
    Value games, moves, dealt, unfinished, fruitless, won, drawn, can_be_won, chain_length;
    Value chain[LONGEST_CHAIN];
    Value kinds[KIND_COUNT + 1];
    Value sites[SITE_COUNT]; /* How many moves have reached each. */
} Totals;
enum { NAMED = 1, PERFORMED = 2, DEALT = 4 };

const Value *facts;
uint64_t search_rng;
bool wanted_kinds[KIND_COUNT + 1];

static Totals *totals;
static Value *handovers, room, effort, spent, excursions_left;
static Game game, before, trial, origin;
static Players players;
static Step steps[LONGEST_TRAIL + 1];
static Trail trail = {.steps = steps};
static bool *open_parts; /* Those of a variant with a site that is not yet reached. */

/* The playout at hand. */
static int first_step, turn_start;
static bool has_listed; /* A listing since the last move may have reached sites. */
static Value urgency; /* The credit that it needs to be handed over as a sample. */
static int times_in_turn[SITE_COUNT], most_in_turn[SITE_COUNT];

/* The engine, with its faults as values */

static Outcome caught(void) { return engine.gave_up ? GAVE_UP : FAULTED; }
static Value work_done(void) { return engine.work < 0 ? WORK / WORK_A_MOVE : (WORK - engine.work) / WORK_A_MOVE; }
static Value move_cost(void) { return 1 + work_done() + (STEPS - engine.steps) / STEPS_A_MOVE; }
static void forget_sites(void) { memset(engine.reached, 0, sizeof engine.reached); }

#define GUARDED(action) \
    TRY_GAME(handler) { \
        action; \
        LEAVE(handler); \
        return DONE; \
    } \
    return caught()

static Outcome guarded_start(void) { GUARDED(game_start(&game, trail.seats, trail.seed, false, NULL)); }
static Outcome guarded_apply(Game *g, const Move *move) { GUARDED(game_apply(g, move)); }
static Outcome guarded_list(Game *g, int seat) { GUARDED(game_moves(g, seat)); }
static Outcome guarded_value(Game *g, int at, Value argument, Value *value) { GUARDED(*value = game_value(g, at, argument)); }

static Outcome charged(Outcome outcome) {
    effort += move_cost();
    return outcome;
}

static Outcome deal(void) {
    totals->seats = trail.seats;
    totals->seed = (Value)trail.seed;
    return charged(guarded_start());
}

Outcome list_moves(Game *g, int seat) {
    if (g->listed_seat == seat) return DONE;
    Outcome outcome = guarded_list(g, seat);
    has_listed = true;
    effort += work_done();
    return outcome;
}

static Outcome apply_to_copy(const Game *g, const Move *move) {
    game_copy(&trial, g);
    return charged(guarded_apply(&trial, move));
}

/* What is only weighed reaches no site. */
Game *look_ahead(const Game *g, const Move *move) {
    Outcome outcome = apply_to_copy(g, move);
    forget_sites();
    return outcome == DONE ? &trial : NULL;
}

Value evaluate(Game *g, int expression, Value argument) {
    Value value = FAR;
    guarded_value(g, expression, argument, &value);
    effort += work_done();
    forget_sites();
    return value;
}

/* Handing over */

static bool is_power_of_two(Value number) { return !(number & (number - 1)); }

/* Python replays the trail, and checks the positions from step `first` on. */
static void hand_over(Reason reason, int first, Value needed) {
    Value header[] = {reason, trail.seats, (Value)trail.seed, first, trail.length}, size = 5 + trail.length;
    if ((needed != FORCED && totals->moves / MOVES_A_CREDIT - spent < needed) || size > room - totals->handed) return;
    Value *end = memcpy(handovers + totals->handed, header, sizeof header);
    memcpy(end + 5, steps, (size_t)trail.length * sizeof(Step));
    for (int at = first; at < trail.length; at++) spent += CHECKING_COSTS[steps[at].interest];
    totals->handed += size;
    spent += 20 + first / 3 + (reason == A_FAULT ? move_cost() : 0);
}

/* A common fault must neither flood Python nor hide a rare one, and they cannot be told apart here. So the
 * ones that count as rare are the first few of each move, and any that passes a site that no other has. */
static void hand_over_failure(Outcome outcome, const Move *move) {
    static Value counts[2][1024];
    static bool passed[SITE_COUNT];
    uint64_t shape = move ? chance_derive((uint64_t)move->move << 32, (uint64_t)move->way) : 0;
    Value count = ++counts[outcome == GAVE_UP][shape % 1024];
    bool rare = count <= ALWAYS_HANDED || is_power_of_two(count) || (outcome == GAVE_UP && !first_step);
    for (int site = 0; site < SITE_COUNT; site++)
        if (engine.reached[site] && !passed[site]) passed[site] = rare = true;
    hand_over(outcome == GAVE_UP ? GIVEN_UP : A_FAULT, trail.length - (move != NULL), rare ? FORCED : IF_IDLE);
    forget_sites();
}

static void hand_over_long_turn(void) {
    static Value count;
    count++;
    hand_over(A_LONG_TURN, trail.length, count <= ALWAYS_HANDED || is_power_of_two(count) ? FORCED : IF_IDLE);
}

/* Steering, as in steering.py */

bool margin_is_open(int margin) {
    Value part = section(MARGIN_PARTS)[margin];
    return part < 0 || open_parts[part];
}

/* PART_SITES and PART_KINDS are pairs, each of a part and a member. */
static void drop_reached(void) {
    const Value *sites = section(PART_SITES), *kinds = section(PART_KINDS);
    memset(open_parts, 0, (size_t)section_size(PART_SITES));
    memset(wanted_kinds, 0, sizeof wanted_kinds);
    for (int at = 0; at < section_size(PART_SITES); at += 2) open_parts[sites[at]] |= !totals->sites[sites[at + 1]];
    for (int at = 0; at < section_size(PART_KINDS); at += 2) wanted_kinds[kinds[at + 1]] |= open_parts[kinds[at]];
}

/* Coverage */

static Value sooner(Value one, Value other) { return one < other ? one : other; }

/* Takes in the sites that were reached on the way to a position, and gives the credit that it needs. */
static Value note_sites(const Game *g, bool in_play) {
    Value needed = IF_IDLE;
    for (int site = 0; site < SITE_COUNT; site++) {
        if (!engine.reached[site]) continue;
        engine.reached[site] = 0;
        Value count = ++totals->sites[site];
        int times = in_play ? ++times_in_turn[site] : 1;
        if (count == 1) needed = FORCED, drop_reached();
        else if (section(SITE_FLAGS)[site] & OWN && is_power_of_two(count)) needed = sooner(needed, IF_RARE);
        if (times < most_in_turn[site] || (times == most_in_turn[site] && count > 4096 && count % 64)) continue;
        most_in_turn[site] = times;
        if (keep_site(&trail, g, site, times)) needed = sooner(needed, IF_NEW);
    }
    return needed;
}

static void name_cards(int layout, const Value *arguments, int count) {
    for (int at = 0; at < count; at++)
        if (LAYOUTS[layout + at] == A_CARD && arguments[at] != NOTHING) totals->kinds[KINDS[arguments[at]]] |= NAMED;
}

static void note_chain(const Game *earlier, const Play *play) {
    Value chain[LONGEST_CHAIN], length = 0;
    for (int at = 0; at < play->depth && at < earlier->depth && length < LONGEST_CHAIN - 1; at++) {
        const Event *event = &earlier->events[at];
        if (event->header[0] == setting(PLAY_KIND) && event->fields[1] != NOTHING) chain[length++] = KINDS[event->fields[1]];
    }
    chain[length++] = KINDS[play->card];
    if (length <= totals->chain_length) return;
    memcpy(totals->chain, chain, (size_t)length * sizeof(Value));
    totals->chain_length = length;
}

static void note_key_card(int kind) {
    KeyCards *keys = &trail.keys;
    memmove(keys->kinds + 1, keys->kinds, (MOST_KEY_CARDS - 1) * sizeof(int));
    keys->kinds[0] = kind;
    keys->count += keys->count < MOST_KEY_CARDS;
}

/* After the last step of the trail. Gives the credit that the position needs. */
static Value note_move(const Game *earlier, const Move *move, const Game *g, bool in_play) {
    if (move->move != PASS) {
        int choices = MOVES[move->move].choices;
        name_cards(MOVES[move->move].layout, move->arguments, choices);
        if (move->way != NOTHING) name_cards(WAYS[move->way].layout, move->arguments + choices, WAYS[move->way].arguments);
    }
    for (int at = 0, played = 0; at < engine.play_count && at < MOST_PLAYS; at++) {
        const Play *play = &engine.plays[at];
        if (play->cancelled || play->card < 0) continue;
        totals->kinds[KINDS[play->card]] |= PERFORMED;
        if (in_play) note_key_card(KINDS[play->card]);
        if (!played++ && play->depth >= totals->chain_length) note_chain(earlier, play);
    }
    totals->can_be_won |= game_over(g) && g->winners;
    Value needed = note_sites(g, in_play);
    return keep_move(&trail, g, move) ? sooner(needed, IF_NEW) : needed;
}

static void note_zones(void) {
    for (int card = 0; card < REAL_CARDS; card++)
        if (game.where[card] != HOMES[card]) totals->kinds[KINDS[card]] |= DEALT;
}

/* Play */

static void push_step(int seat, int position) {
    steps[trail.length++] = (Step){(uint16_t)position, (uint16_t)game.move_count, (uint8_t)seat, PLAIN, false, 0};
}

static void try_move(int seat, int position) {
    const Move *move = &game.moves[position];
    push_step(seat, position);
    Outcome outcome = apply_to_copy(&game, move);
    if (outcome != DONE) {
        hand_over_failure(outcome, move);
    } else {
        Value needed = note_move(&game, move, &trial, false);
        steps[trail.length - 1].interest = RARE;
        if (needed < IF_NEW) hand_over(A_SAMPLE, trail.length - 1, needed);
    }
    trail.length--;
}

/* A move that was never listed before is tried at once. Now and then, so are all the others. */
static void try_others(int seat) {
    static uint8_t listed[LISTED_BITS / 8];
    bool all = !below(ALL_MOVES);
    for (int at = 0, tried = 0, offset = all ? below(game.move_count) : 0; at < game.move_count && tried < MOST_TRIED; at++) {
        int position = all ? (at + offset) % game.move_count : at;
        uint64_t bit = ((uint64_t)game.moves[position].identity >> 32) % LISTED_BITS;
        if (!all && listed[bit / 8] >> bit % 8 & 1) continue;
        listed[bit / 8] |= (uint8_t)(1 << bit % 8);
        try_move(seat, position);
        tried++;
    }
}

static void count_turn_from(int step) {
    turn_start = step;
    trail.keys.count = 0;
    memset(times_in_turn, 0, sizeof times_in_turn);
}

static void note_progress(const Move *move) {
    Step *step = &steps[trail.length - 1];
    totals->moves++;
    if (game.turn != before.turn) {
        step->begins_turn = true;
        count_turn_from(trail.length);
    }
    Value needed = note_move(&before, move, &game, true);
    if (keep_measures(&trail, &game, game.depth > before.depth)) needed = sooner(needed, IF_NEW);
    step->interest = needed < IF_NEW ? RARE : needed < IF_IDLE ? NEW : PLAIN;
    urgency = sooner(urgency, needed);
    if (trail.length - turn_start == LONG_TURN || (before.depth < DEEP_STACK && game.depth >= DEEP_STACK))
        hand_over_long_turn();
}

/* Says whether nothing failed. After a move fails, the player makes another. */
static bool go_on(Value most) {
    Step failed[MOST_FAILURES];
    int failures = 0, failures_here = 0;
    first_step = trail.length;
    urgency = IF_IDLE;
    while (players.moves < most && !game_over(&game) && trail.length < LONGEST_TRAIL && failures < MOST_FAILURES) {
        int seat;
        Outcome outcome = choose_seat(&players, &game, &seat);
        if (outcome != DONE || !game.move_count) {
            hand_over_failure(outcome, NULL);
            return false;
        }
        if (has_listed) urgency = sooner(urgency, note_sites(&game, false));
        has_listed = false;
        int position = choose_move(&players, &game, seat, failed, failures_here);
        if (position < 0) return false;
        try_others(seat);
        Move move = game.moves[position];
        game_copy(&before, &game);
        push_step(seat, position);
        if ((outcome = charged(guarded_apply(&game, &move))) == DONE) {
            failures_here = 0;
            note_progress(&move);
            if (trail.length - turn_start > ENDLESS_TURN) return false;
        } else {
            hand_over_failure(outcome, &move);
            failed[failures_here++] = steps[--trail.length];
            failures++;
            game_copy(&game, &before);
        }
    }
    note_zones();
    return !failures;
}

/* One player goes all out and the others keep out of the way, or else all take care together. */
static void try_to_win(Value number) {
    for (int seat = 0; seat < trail.seats; seat++)
        players.habits[seat] = (Habit){number % 4 == 3 ? CAREFUL : seat ? MEEK : number % 4 == 1 ? KEEN : EAGER, NO_VERB, NO_VERB};
}

static bool any_card_answers(void) {
    for (int kind = 0; kind < KIND_COUNT; kind++)
        if (section(KIND_FLAGS)[kind] & ANSWERING) return true;
    return false;
}

static void draw_table(void) {
    int fewest = (int)setting(FEWEST_SEATS), more = below(MOST_SEATS - fewest + 2), shared = below(2);
    bool trying = !totals->can_be_won && totals->fruitless >= BEFORE_TRYING && totals->games % 4;
    bool duel = !trying && totals->games % DUELS == 2 && any_card_answers();
    trail.seats = fewest + (more && !duel ? more - 1 : 0);
    trail.seed = (uint64_t)below(1 << 20);
    for (int seat = 0; seat < trail.seats; seat++)
        players.habits[seat] = duel ? (Habit){AMBUSHER, NO_VERB, NO_VERB} : seat && shared ? players.habits[0] : draw_habit();
    if (trying) try_to_win(totals->games);
}

/* An archive can get stuck on a few deals, and some faults need an old one. Luby's sequence (1, 1, 2, 1, 1,
 * 2, 4, ...) gives short and long lives the same share of the time. */
static void restart_when_due(void) {
    static Value life = 1, round = 1, due = SHORTEST_LIFE;
    if (totals->games < due) return;
    if ((round & -round) == life) round++, life = 1;
    else life *= 2;
    due += life * SHORTEST_LIFE;
    forget_kept();
    memset(most_in_turn, 0, sizeof most_in_turn);
}

static void play_game(void) {
    static bool sizes_seen[MOST_SEATS + 1];
    static Value unfinished;
    restart_when_due();
    draw_table();
    totals->games++;
    trail.length = first_step = players.keys.count = 0;
    count_turn_from(0);
    Outcome outcome = deal();
    if (outcome != DONE) {
        hand_over_failure(outcome, NULL);
        return;
    }
    totals->dealt++;
    note_sites(&game, false);
    if (!sizes_seen[trail.seats]) sizes_seen[trail.seats] = true, hand_over(A_SAMPLE, 0, FORCED);
    players_start(&players, &game, (int)setting(LONGEST_GAME), NO_AIM);
    bool whole = go_on(setting(LONGEST_GAME)), over = game_over(&game);
    totals->won += over && game.winners;
    totals->drawn += over && !game.winners;
    totals->fruitless += whole && !(over && game.winners);
    totals->unfinished += whole && !over;
    if (whole && !over) hand_over(A_WHOLE_GAME, trail.length, is_power_of_two(++unfinished) ? FORCED : IF_IDLE);
    else if (whole) hand_over(A_WHOLE_GAME, 0, urgency);
    else hand_over(A_SAMPLE, 0, urgency);
    excursions_left = EXCURSIONS;
}

/* Plays a kept trail again, to its end or to the start of one of its last turns. */
static bool go_back_to(const Trail *kept) {
    int length = kept->length, turns = below(2) ? 0 : 1 + below((kept->seats + 1) * (below(4) ? 1 : 4));
    while (turns && length)
        if (!kept->steps[length - 1].begins_turn || --turns) length--;
    trail = (Trail){kept->seats, length, kept->seed, memcpy(steps, kept->steps, (size_t)length * sizeof(Step)), {0}};
    turn_start = 0;
    bool intact = deal() == DONE;
    for (int at = 0; at < length && intact; at++) {
        int position = steps[at].position;
        intact = list_moves(&game, steps[at].seat) == DONE && position < game.move_count &&
                 charged(guarded_apply(&game, &game.moves[position])) == DONE;
        if (steps[at].begins_turn) turn_start = at + 1;
    }
    forget_sites();
    return intact;
}

/* Goes on from a kept position with other habits, often enough for the way back to it to be worth while.
 * The cards that set its record may set a higher one later, and those of another record may do
 * something new here, so the players often save the one or the other. */
static void explore(void) {
    static const int waits[] = {0, 0, 1, 3};
    int aim;
    const Trail *kept = pick_kept(&aim);
    if (!kept || !go_back_to(kept)) {
        excursions_left = 0;
        return;
    }
    int length = trail.length, began = turn_start;
    KeyCards keys = kept->keys;
    game_copy(&origin, &game);
    for (int left = 3 + length / EXCURSION; left; left--, excursions_left--) {
        Habit habits[2];
        for (int at = 0; at < 2; at++) habits[at] = draw_habit();
        for (int seat = 0; seat < trail.seats; seat++) players.habits[seat] = habits[below(2)];
        int saving = below(3);
        players.keys = saving == 2 ? other_keys() : saving ? keys : (KeyCards){0};
        int wait = (players.keys.count ? below(LONGEST_SAVING) : waits[below(4)]) * trail.seats;
        trail.length = length;
        count_turn_from(began);
        game_copy(&game, &origin);
        players_start(&players, &game, wait, aim);
        go_on(EXCURSION + 4 * wait);
        hand_over(A_SAMPLE, length, urgency);
    }
}

/* Searches for a moment, and fills `handed` with handovers. Call it again until the totals are `finished`. */
EXPORT Value fuzz_search(const Value *given, Totals *sums, Value *handed, Value capacity, Value seed, Value games) {
    facts = given, totals = sums, handovers = handed, room = capacity;
    if (!open_parts) {
        if (!(open_parts = malloc((size_t)section_size(PART_SITES) + 1))) abort();
        search_rng = (uint64_t)seed;
        drop_reached();
    }
    totals->handed = 0;
    for (Value until = effort + BATCH_EFFORT; effort < until && totals->handed < BATCH_VALUES && !totals->finished;) {
        if (excursions_left > 0) explore();
        else if (totals->games < games) play_game();
        else totals->finished = true;
    }
    return totals->handed;
}
