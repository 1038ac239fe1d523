/* The state of a game: dealing it, copying it, and its stored lists and frames. Also the handlers. */
#include "runtime.h"

Value arena_memory[ARENA_SIZE];
Engine engine;
volatile int engine_stopping;

static bool finished;

void enter(Handler *handler, bool catches_all) {
    if (!engine.handler) engine.arena = arena_memory;
    handler->outer = engine.handler;
    handler->arena = engine.arena;
    handler->catches_all = catches_all;
    engine.handler = handler;
}

static _Noreturn void unwind(bool gave_up, bool game_ended) {
    Handler *handler = engine.handler;
    while (gave_up && !handler->catches_all) handler = handler->outer;
    engine.handler = handler->outer;
    engine.arena = handler->arena;
    engine.gave_up = gave_up;
    finished = game_ended;
    LONG_JUMP(handler->buffer, 1);
}

_Noreturn void fault(void) { unwind(false, false); }
_Noreturn void give_up(void) { unwind(true, false); }
_Noreturn void finish_game(void) { unwind(false, true); }
bool ended_game(void) { return finished; }

void chance_shuffle(uint64_t *state, Card *items, int count) {
    for (int last = count - 1; last > 0; last--) {
        uint64_t other = chance_below(state, (uint64_t)last + 1);
        Card moved = items[last];
        items[last] = items[other];
        items[other] = moved;
    }
}

void restamp_all(Game *g) {
    engine.stamp++;
    for (int at = 0; at < STAMP_COUNT; at++) g->stamps[at] = engine.stamp;
}

/* Puts every card back, and resets each counter but those that are kept. */
void deal_afresh(Game *g, const uint8_t *kept) {
    int used = 0;
    for (int zone = 0; zone <= ZONE_COUNT; zone++) {
        g->starts[zone] = (Card)used;
        for (int card = 0; used < REAL_CARDS && card < REAL_CARDS; card++)
            if (HOMES[card] == zone) g->cards[used++] = (Card)card, g->where[card] = (Card)zone;
    }
    memset(g->placed, 0, sizeof g->placed);
    memset(g->shown, 0, sizeof g->shown);
    g->loose_count = g->attached_count = g->shown_count = 0;
    for (int at = 0; at < REAL_COUNTERS; at++) {
        const CounterInfo *counter = &COUNTERS[at];
        if (kept && kept[counter->declared + 1]) continue;
        if (counter->type >= A_LIST) store_list(g, &g->counters[at], counter->first);
        else g->counters[at] = counter->first.at[0];
    }
    g->in = all_seats(g);
    g->turn_state = 0;
    g->dirty = ~(uint64_t)0;
    restamp_all(g);
}

void game_copy(Game *copy, const Game *g) {
    memcpy(copy, g, offsetof(Game, loose) + (size_t)g->loose_count * sizeof(Loose));
    memcpy(copy->events, g->events, (size_t)g->depth * sizeof(Event));
    memcpy(copy->stack, g->stack, (size_t)g->stack_used * sizeof(Value));
    memcpy(copy->heap, g->heap, (size_t)g->heap_used * sizeof(Value));
    copy->listed_seat = -1;
}

static void relocate(const Game *g, Value *handle, Value *kept, int *used) {
    List list = stored_list(g, *handle);
    memcpy(kept + *used, list.at, (size_t)list.count * sizeof(Value));
    *handle = (Value)*used << 32 | list.count;
    *used += (int)list.count;
}

/* Each stored list has one handle, in a counter or in a field. */
void compact_heap(Game *g) {
    Value *kept = allocate(g->heap_used);
    int used = 0;
    for (int at = 0; at < REAL_COUNTERS; at++)
        if (COUNTERS[at].type >= A_LIST) relocate(g, &g->counters[at], kept, &used);
    for (Event *event = g->events; event < g->events + g->depth; event++) {
        const uint8_t *types = LAYOUTS + EVENTS[event->header[KIND]].layout;
        for (int at = 0; types[at]; at++)
            if (types[at] >= A_LIST) relocate(g, &event->fields[at], kept, &used);
    }
    memcpy(g->heap, kept, (size_t)used * sizeof(Value));
    g->heap_used = used;
    g->heap_limit = 2 * used + 16;
    engine.arena = kept;
}

void store_list(Game *g, Value *handle, List list) {
    Value *mark = engine.arena;
    if (list.count > HEAP_SIZE - g->heap_used) {
        list = copied(list);
        *handle = 0;
        compact_heap(g);
        if (list.count > HEAP_SIZE - g->heap_used) give_up();
    }
    *handle = (Value)g->heap_used << 32 | keep(g->heap + g->heap_used, list).count;
    g->heap_used += (int)list.count;
    engine.arena = mark;
}

void insert_frame(Game *g, int at, Value procedure, int position, const Value *values, Value size) {
    if (UNLIKELY(size + FRAME_TAIL > STACK_SIZE - g->stack_used)) give_up();
    Value *start = g->stack + at, *end = start + size + FRAME_TAIL;
    if (at < g->stack_used) memmove(end, start, (size_t)(g->stack_used - at) * sizeof(Value));
    for (Value index = 0; index < size; index++) start[index] = values[index];
    end[FRAME_SIZE] = size;
    end[FRAME_POSITION] = position;
    end[FRAME_PROCEDURE] = procedure;
    g->stack_used += (int)size + FRAME_TAIL;
}

const Value *skip_values(const Value *values, int layout, int count) {
    for (int at = 0; at < count; at++) values += 1 + (LAYOUTS[layout + at] >= A_LIST ? *values : 0);
    return values;
}
