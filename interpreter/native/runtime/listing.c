/* Collects the moves that the generated listers offer. */
#include "runtime.h"

enum { BUCKETS = 2 * MOST_MOVES };

/* An open-addressed table from a move's identity to its position, for the listing with that number. */
static struct {
    uint32_t listing, position;
} buckets[BUCKETS];
static uint32_t listing;

void begin_listing(Game *g) {
    if (UNLIKELY(++listing == 0)) memset(buckets, 0, sizeof buckets), listing = 1;
    g->listed_seat = -1;
    g->move_count = 0;
    engine.picking = false;
    engine.answered = NOTHING;
}

/* Copies of a card in one place make one move. It keeps the place of the first and the cards of the last. */
void offer(Game *g, const Move *move) {
    uint32_t at = (uint32_t)((uint64_t)move->identity >> 40) % BUCKETS;
    for (; buckets[at].listing == listing; at = (at + 1) % BUCKETS)
        if (g->moves[buckets[at].position].identity == move->identity) {
            g->moves[buckets[at].position] = *move;
            return;
        }
    if (UNLIKELY(g->move_count == MOST_MOVES)) give_up();
    buckets[at].listing = listing;
    buckets[at].position = (uint32_t)g->move_count;
    g->moves[g->move_count++] = *move;
}

void mark_picked(const Move *pick, Card *marks, Card mark) {
    const uint8_t *types = LAYOUTS + MOVES[pick->move].layout;
    for (int at = 0; at < MOVES[pick->move].choices; at++)
        if (types[at] == A_CARD) marks[pick->arguments[at]] = mark;
}

static void list_unpicked(Game *g, const Sealed *sealed, Value seat, const Move *picks, Value count) {
    for (Value at = 0; at < count; at++)
        if (picks[at].seat == seat) mark_picked(&picks[at], engine.picked, true);
    begin_listing(g);
    engine.given = sealed_given(sealed);
    engine.picking = true;
    rules_list_question(g, sealed->question, seat);
    engine.picking = false;
}

void list_sealed(Game *g, const Sealed *sealed, Value seat, const Move *picks, Value count) {
    memset(engine.picked, 0, sizeof engine.picked);
    list_unpicked(g, sealed, seat, picks, count);
}

static bool same_binding(const Move *one, const Move *other) {
    if (one->move != other->move || one->way != other->way) return false;
    int count = MOVES[one->move].choices + (one->way == NOTHING ? 0 : WAYS[one->way].arguments);
    return !memcmp(one->arguments, other->arguments, (size_t)count * sizeof(Value));
}

/* After an interruption. Gives the number of picks that are left. */
int drop_illegal_picks(Game *g, const Sealed *sealed) {
    Move *picks = sealed_picks(sealed);
    int kept = 0;
    for (Value at = 0; at < sealed->pick_count; at++) {
        /* A listing offers one copy of each card, so the others are held back. */
        const uint8_t *types = LAYOUTS + MOVES[picks[at].move].layout;
        memset(engine.picked, 0, sizeof engine.picked);
        for (int choice = 0; choice < MOVES[picks[at].move].choices; choice++)
            for (int card = 0; types[choice] == A_CARD && card < REAL_CARDS; card++)
                engine.picked[card] |= KINDS[card] == KINDS[picks[at].arguments[choice]];
        mark_picked(&picks[at], engine.picked, false);
        list_unpicked(g, sealed, picks[at].seat, picks, kept);
        bool legal = false;
        for (int move = 0; move < g->move_count; move++) legal |= same_binding(&picks[at], &g->moves[move]);
        if (legal) picks[kept++] = picks[at];
    }
    return kept;
}

void list_answers(Game *g, Value seat, Value event) {
    Value before = g->answering;
    begin_listing(g);
    engine.answered = event;
    g->answering = true;
    rules_list_answers(g, g->events[event].header[KIND], seat);
    g->answering = before;
    engine.answered = NOTHING;
    if (g->move_count) offer(g, &(Move){PASS, NOTHING, seat, PASS, {0}});
}

/* The moves that answer the pending question. */
void list_asked(Game *g, Value seat) {
    const Value *values = frame_values(top_frame(g));
    if (g->question_kind == ANSWERS_QUESTION) {
        list_answers(g, seat, values[0]);
    } else if (g->question_kind == SEALED_QUESTION) {
        const Sealed *sealed = (const Sealed *)values;
        list_sealed(g, sealed, seat, sealed_picks(sealed), sealed->pick_count);
    } else {
        begin_listing(g);
        engine.given = values + ASK_GIVEN;
        rules_list_question(g, values[ASK_QUESTION], seat);
    }
}

int game_moves(Game *g, int seat) {
    if (g->listed_seat == seat) return g->move_count;
    Value *mark = engine.arena;
    engine.work = WORK;
    begin_listing(g);
    if (!game_over(g) && g->in & SEAT(seat)) {
        if (g->waiting & SEAT(seat)) list_asked(g, seat);
        rules_list_anytime(g, seat);
    }
    engine.arena = mark;
    g->listed_seat = seat;
    return g->move_count;
}
