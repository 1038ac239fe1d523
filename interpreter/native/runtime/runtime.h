/* What the generated rules and the parts of the runtime call on. Jobs need only engine.h. */
#ifndef RUNTIME_H
#define RUNTIME_H

#include "engine.h"

#define UNLIKELY(test) __builtin_expect(!!(test), 0)

enum { KIND, STAGE, REPLACING, HAPPENED };
enum { OPEN, CLOSED, EFFECT, DONE, CANCELLED };
enum { TURN_EVENT, PLAY_EVENT, WIN_EVENT };
enum { VOLATILE = 1 };
enum { NO_UNWIND = -4, RESTART, END_STEP, RESUME }; /* Or the position of a cancelled event. */
enum { ASK = -5, SEALED, ANSWERS, REVEAL, SETTLE }; /* The engine's own procedures. */

/* A frame is its values, and then these three. Those of a generated procedure start with their layout. */
enum { FRAME_SIZE = -3, FRAME_POSITION, FRAME_PROCEDURE, FRAME_TAIL = 3 };

/* The values of an ASK frame, before what it was given. */
enum { ASK_QUESTION, ASK_SEAT, ASK_TIMES, ASK_GIVEN };

/* The values of a SEALED frame, before what it was given and then its picks. */
typedef struct {
    Value question, times, depth, waiting, given_size, pick_count, player_count, players[MOST_SEATS];
} Sealed;
enum { SEALED_SIZE = sizeof(Sealed) / sizeof(Value), MOVE_SIZE = sizeof(Move) / sizeof(Value) };
enum { MOST_PICKS = STACK_SIZE / MOVE_SIZE };

static inline Value *sealed_given(const Sealed *sealed) { return (Value *)sealed + SEALED_SIZE; }
static inline Move *sealed_picks(const Sealed *s) { return (Move *)(sealed_given(s) + s->given_size); }

/* Generated */
bool rules_resume(Game *g, Value procedure, int position, const Value *frame);
bool rules_start_move(Game *g, const Move *move);
bool rules_whenever(Game *g, int rule);
void rules_check_invariants(Game *g, uint64_t changed);
void rules_list_question(Game *g, Value question, Value seat);
void rules_list_anytime(Game *g, Value seat);
void rules_list_answers(Game *g, Value event, Value seat);
Value rules_result(Game *g, Value seat, Value otherwise);
Value rules_value(Game *g, int expression, Value argument);
Value extra_value(Game *g, int expression, Value argument);
extern const uint64_t TRIGGERS[];
extern const uint8_t RUNS_AN_EVENT[];

/* state.c */
extern Value arena_memory[ARENA_SIZE];
_Noreturn void finish_game(void);
bool ended_game(void);
void deal_afresh(Game *g, const uint8_t *kept);
void restamp_all(Game *g);
void store_list(Game *g, Value *handle, List list);
void compact_heap(Game *g);
void insert_frame(Game *g, int at, Value procedure, int position, const Value *values, Value size);
const Value *skip_values(const Value *values, int layout, int count);

/* cards.c */
void put(Game *g, List cards, Value to, Value position, Seats by_place, Seats by_name, Seats depth);
void put_one(Game *g, Value card, Value to, Value position, Seats by_place, Seats by_name, Seats depth);
void shuffle(Game *g, Value zone);
void show(Game *g, List cards, Seats seats);
void attach(Game *g, Value card, Value host);

/* knowledge.c */
void add_loose(Game *g, int zone, int kind, Seats seats);
void forget_zone(Game *g, int zone, Seats seats);
void follow_cards(Game *g, List moving, int to, Seats by_place, Seats by_name, Seats depth, bool picked);
void learn_cards(Game *g, List cards, Seats seats);
void admit_incoming(Game *g);
void mark_picked(const Move *pick, Card *marks, Card mark);

/* lists.c */
List sorted_by(List items, const Value *keys);
List sorted_cards(List cards);
bool same_items(List one, List other);

/* machine.c */
bool ask(Game *g, int position, Value question, Value seat, Value times, List given);
bool ask_sealed(Game *g, Value question, List players, Value times, List given);
bool answers(Game *g, int position, Value event, Value passed);
bool settle(Game *g, int position, int rule, uint64_t changed);
bool cancel(Game *g, Value event);
bool defer(Game *g, Value procedure, const Value *values, Value size);
bool restart(Game *g, const uint8_t *kept);
_Noreturn void end_game(Game *g, List winners, Value others);
void go_out(Game *g, List players);
void log_play(const Game *g, int event, bool cancelled);

/* listing.c */
void begin_listing(Game *g);
void offer(Game *g, const Move *move);
void list_sealed(Game *g, const Sealed *sealed, Value seat, const Move *picks, Value count);
int drop_illegal_picks(Game *g, const Sealed *sealed);
void list_answers(Game *g, Value seat, Value event);
void list_asked(Game *g, Value seat);

static inline Value *top_frame(const Game *g) { return (Value *)g->stack + g->stack_used; }
static inline Value *frame_values(const Value *end) { return (Value *)end - FRAME_TAIL - end[FRAME_SIZE]; }

/* Keeps a frame for later. Callers pause after their callees, and so end up below them. */
static inline bool pause_at(Game *g, Value procedure, int position, const Value *values, Value size) {
    insert_frame(g, engine.base, procedure, position, values, size);
    return true;
}

static inline void restamp(Game *g, Value zone) {
    g->stamps[zone] = g->stamps[ZONES[zone].family] = ++engine.stamp;
}

static inline Value *allocate(Value count) {
    Value *block = engine.arena;
    if (UNLIKELY(count > arena_memory + ARENA_SIZE - block)) give_up();
    engine.arena += count;
    return block;
}

/* Copies a list into a buffer of LIST_CAPACITY. */
static inline List keep(Value *buffer, List list) {
    if (UNLIKELY(list.count > LIST_CAPACITY)) give_up();
    for (Value at = 0; at < list.count; at++) buffer[at] = list.at[at]; /* `list` may be its own start. */
    return (List){buffer, list.count};
}

static inline List copied(List list) { return keep(allocate(list.count), list); }

/* A list in a frame is its length and then its items. */
static inline Value *write_list(Value *out, List list) {
    *out = list.count;
    return out + 1 + keep(out + 1, list).count;
}

static inline List read_list(const Value **values) {
    List list = {*values + 1, **values};
    *values += 1 + list.count;
    return list;
}

static inline bool contains(List list, Value item) {
    for (Value at = 0; at < list.count; at++)
        if (list.at[at] == item) return true;
    return false;
}

static inline bool equal_lists(List one, List other) {
    return one.count == other.count && (!one.count || !memcmp(one.at, other.at, (size_t)one.count * sizeof(Value)));
}

/* A move's way as a value: its position, and then its arguments, which follow the move's own choices. */
static inline List way_of(const Move *move, int choices) {
    Value count = WAYS[move->way].arguments, *way = allocate(1 + count);
    way[0] = move->way;
    keep(way + 1, (List){move->arguments + choices, count});
    return (List){way, 1 + count};
}

static inline void charge(Value work) {
    if (UNLIKELY((engine.work -= work) < 0)) fault();
    if (UNLIKELY(engine_stopping)) give_up();
}

static inline Value floor_divide(Value a, Value b) {
    if (UNLIKELY(b == -1 && a == INT64_MIN)) fault();
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static inline Value floor_modulo(Value a, Value b) {
    Value rest = b == -1 ? 0 : a % b;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static inline Value mix(Value hash, Value value) {
    uint64_t mixed = ((uint64_t)hash ^ (uint64_t)value) * 0x9E3779B97F4A7C15u;
    return (Value)((mixed ^ (mixed >> 32)) * 0xBF58476D1CE4E5B9u + 1);
}

static inline Value mix_card(const Game *g, Value hash, Value card) {
    return mix(hash, (Value)KINDS[card] << 16 | g->where[card]);
}

static inline Value host_of(const Game *g, Value card) {
    for (int at = 0; at < g->attached_count; at++)
        if (g->attached[at] == card) return g->hosts[at];
    return NOTHING;
}

static inline Value nearest(const Game *g, const uint8_t *family) {
    Value index = g->depth - 1;
    while (index >= 0 && !family[g->events[index].header[KIND] + 1]) index--;
    return index;
}

static inline bool replacing(const Game *g, Value hook) {
    for (int index = 0; index < g->depth; index++)
        if (g->events[index].header[REPLACING] == hook) return true;
    return false;
}

static inline Event *push_event(Game *g, Value kind) {
    if (UNLIKELY(--engine.steps < -STEPS)) fault();
    if (UNLIKELY(g->depth == MOST_EVENTS)) give_up();
    Event *event = &g->events[g->depth++];
    *event = (Event){{kind, OPEN, -1, 0}, {0}};
    return event;
}

/* The next seat that is in, going left (1) or right (-1); the seat itself if there is none. */
static inline Value beside(const Game *g, Value seat, int step) {
    Value other = seat;
    do {
        other += step;
        other = other < 0 ? g->seats - 1 : other == g->seats ? 0 : other;
    } while (other != seat && !(g->in & SEAT(other)));
    return other;
}

static inline Seats all_seats(const Game *g) { return (Seats)(SEAT(g->seats) - 1); }

static inline Seats seat_mask(const Game *g, Seats seats) {
    return seats && !(g->in & ~seats) ? EVERYONE : seats;
}

#endif
