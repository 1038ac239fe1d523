/* Makes a game that one player cannot tell from the real one. It follows engine/imagine.py draw for draw. */
#include "runtime.h"

enum { MOST_RANDOM_PICKS = 200, UNRANKED = CARD_COUNT };

static Card ranks[CARD_COUNT], swaps[CARD_COUNT];
static int rank_count;

typedef void Visit(Value *card);

static void rank_card(Value *card) {
    if (ranks[*card] == UNRANKED) ranks[*card] = (Card)rank_count++;
}

static void swap_card(Value *card) { *card = swaps[*card]; }

/* Visiting the cards that the state mentions */

static void visit_record(Value *values, int layout, Visit *visit);

static void visit_list(Value *items, Value count, int type, Visit *visit) {
    if (type == A_WAY && count) visit_record(items + 1, WAYS[items[0]].layout, visit);
    for (Value at = 0; type == A_CARD_LIST && at < count; at++) visit(&items[at]);
}

static void visit_record(Value *values, int layout, Visit *visit) {
    for (const uint8_t *type = LAYOUTS + layout; *type; type++, values++) {
        if (*type == A_CARD && *values != NOTHING) visit(values);
        if (*type >= A_LIST) visit_list(values + 1, *values, *type, visit), values += *values;
    }
}

static void visit_stored(Game *g, Value *value, int type, Visit *visit) {
    if (type == A_CARD && *value != NOTHING) visit(value);
    if (type >= A_LIST) visit_list((Value *)stored_list(g, *value).at, stored_list(g, *value).count, type, visit);
}

static void visit_picks(Move *picks, Value count, Visit *visit) {
    for (Move *pick = picks; pick < picks + count; pick++) {
        visit_record(pick->arguments, MOVES[pick->move].layout, visit);
        if (pick->way != NOTHING) visit_record(pick->arguments + MOVES[pick->move].choices, WAYS[pick->way].layout, visit);
    }
}

/* The end of each frame, the lowest first, as positions in the stack. */
static List frame_ends(const Game *g) {
    Value *last = allocate(g->stack_used / FRAME_TAIL) + g->stack_used / FRAME_TAIL, count = 0;
    for (const Value *end = top_frame(g); end > g->stack; end = frame_values(end)) last[-++count] = end - g->stack;
    return (List){last - count, count};
}

static void visit_state(Game *g, Visit *visit, bool picks) {
    for (int at = 0; at < REAL_COUNTERS; at++) visit_stored(g, &g->counters[at], COUNTERS[at].type, visit);
    for (Event *event = g->events; event < g->events + g->depth; event++) {
        const uint8_t *types = LAYOUTS + EVENTS[event->header[KIND]].layout;
        for (int at = 0; types[at]; at++) visit_stored(g, &event->fields[at], types[at], visit);
    }
    List ends = frame_ends(g);
    for (Value at = 0; at < ends.count; at++) {
        Value *end = g->stack + ends.at[at], *values = frame_values(end), procedure = end[FRAME_PROCEDURE];
        if (procedure >= 0) visit_record(values + 1, (int)values[0], visit);
        if (procedure == REVEAL) visit_picks((Move *)values, end[FRAME_SIZE] / MOVE_SIZE, visit);
        if (procedure == ASK) visit_record(values + ASK_GIVEN, QUESTIONS[values[ASK_QUESTION]].given, visit);
        if (procedure == SEALED) {
            const Sealed *sealed = (const Sealed *)values;
            visit_record(sealed_given(sealed), QUESTIONS[sealed->question].given, visit);
            if (picks) visit_picks(sealed_picks(sealed), sealed->pick_count, visit);
        }
    }
}

/* What the viewer knows */

static Seats shown_to(const Game *g, Card card) { return SHOWS ? g->shown[card] : 0; }

/* Whether one card of a hand goes before another. Python's mask for everyone is negative, and so is first. */
static bool goes_before(const Game *g, Card one, Card other, Seats viewer) {
    Seats first = shown_to(g, one), second = shown_to(g, other);
    if ((first ^ second) & viewer) return second & viewer;
    if (first & viewer && KINDS[one] != KINDS[other]) return KINDS[one] < KINDS[other];
    if (HOMES[one] != HOMES[other]) return HOMES[one] < HOMES[other];
    if (ranks[one] != ranks[other]) return ranks[one] < ranks[other];
    return (Seats)(first + 1) < (Seats)(second + 1);
}

static void order_hand(Game *g, int zone, Seats viewer) {
    Card *hand = g->cards + g->starts[zone];
    for (int at = 1; at < zone_size(g, zone); at++) {
        Card card = hand[at];
        int place = at;
        for (; place > 0 && goes_before(g, card, hand[place - 1], viewer); place--) hand[place] = hand[place - 1];
        hand[place] = card;
    }
}

/* Takes out what only others know. Gives the cards that stand for the unknown places. */
static int as_known(Game *g, Seats viewer, Card *hidden) {
    int count = 0, known = g->loose_count;
    for (int at = 0; at < REAL_COUNTERS; at++) {
        const CounterInfo *counter = &COUNTERS[at];
        if (counter->seen_by & viewer) continue;
        if (counter->type >= A_LIST) store_list(g, &g->counters[at], counter->first);
        else g->counters[at] = counter->first.at[0];
    }
    for (int card = 0; card < REAL_CARDS; card++) ranks[card] = UNRANKED;
    rank_count = 0;
    visit_state(g, rank_card, false);
    for (int zone = 1; zone < ZONE_COUNT; zone++) {
        if (ZONES[zone].seen_by & viewer || !zone_size(g, zone)) continue;
        restamp(g, zone);
        if (!ZONES[zone].is_pile) order_hand(g, zone, viewer);
        for (int at = 0; at < zone_size(g, zone); at++) {
            Card card = zone_cards(g, zone)[at];
            Seats *placed = &g->placed[card];
            if (!((ZONES[zone].is_pile ? *placed : shown_to(g, card)) & viewer)) hidden[count++] = card;
            *placed = *placed & SEAT(SPECTATOR) ? EVERYONE : *placed & (viewer | shown_to(g, card));
        }
    }
    for (int at = 0; at < known; at++) {
        Loose *entry = &g->loose[at];
        Seats others = entry->seats & SEAT(SPECTATOR) ? (Seats)~(viewer | ZONES[entry->zone].seen_by) : 0;
        entry->seats = (entry->seats & viewer) | others;
    }
    g->loose_count = 0;
    for (int at = 0; at < known; at++) add_loose(g, g->loose[at].zone, g->loose[at].kind, g->loose[at].seats);
    return count;
}

/* Dealing */

/* The viewer's loose cards, each as its zone and kind in one number, in order and without the shown ones. */
static List loose_cards(const Game *g, Seats viewer) {
    Value *found = allocate(g->loose_count), count = 0;
    for (const Loose *entry = g->loose; entry < g->loose + g->loose_count; entry++)
        if (entry->seats & viewer) found[count++] = (Value)entry->zone << 16 | entry->kind;
    for (int card = 0; SHOWS && g->shown_count && card < REAL_CARDS; card++) {
        if (!(g->shown[card] & viewer) || ZONES[g->where[card]].is_pile) continue;
        Value at = 0;
        while (at < count && found[at] != ((Value)g->where[card] << 16 | KINDS[card])) at++;
        if (at < count) found[at] = found[--count];
    }
    return sorted_by((List){found, count}, found);
}

static void deal_anew(const Game *g, Card *places, int count, Seats viewer, uint64_t *rng) {
    static Card in_pool[CARD_COUNT], dealt[CARD_COUNT];
    for (int card = 0; card < REAL_CARDS; card++) swaps[card] = (Card)card, in_pool[card] = false;
    for (int at = 0; at < count; at++) in_pool[places[at]] = true;
    List loose = loose_cards(g, viewer);
    for (Value next = 0; next < loose.count; next++) {
        int zone = (int)(loose.at[next] >> 16), card = 0, fitting = 0;
        while (card < REAL_CARDS && !(in_pool[card] && KINDS[card] == (Card)loose.at[next])) card++;
        for (int at = 0; card < REAL_CARDS && at < count; at++)
            if (g->where[places[at]] == zone && HOMES[places[at]] == HOMES[card]) dealt[fitting++] = (Card)at;
        if (!fitting) continue;
        int at = dealt[chance_below(rng, (uint64_t)fitting)];
        swaps[places[at]] = (Card)card;
        in_pool[card] = false;
        memmove(places + at, places + at + 1, (size_t)(--count - at) * sizeof(Card));
    }
    for (int home = 1, left = count; left > 0; home++) {
        int size = 0;
        for (int card = 0; card < REAL_CARDS; card++)
            if (in_pool[card] && HOMES[card] == home) dealt[size++] = (Card)card;
        chance_shuffle(rng, dealt, size);
        for (int at = 0, used = 0; used < size; at++)
            if (HOMES[places[at]] == home) swaps[places[at]] = dealt[used++];
        left -= size;
    }
}

static void rename_cards(Game *g) {
    static Seats placed[CARD_COUNT], shown[SHOWN_COUNT];
    memcpy(placed, g->placed, sizeof placed);
    memcpy(shown, g->shown, sizeof shown);
    for (int zone = 1; zone < ZONE_COUNT; zone++)
        for (int at = g->starts[zone]; at < g->starts[zone + 1]; at++) {
            Card before = g->cards[at], after = g->cards[at] = swaps[before];
            g->where[after] = (Card)zone;
            g->placed[after] = placed[before];
            if (SHOWS) g->shown[after] = shown[before];
        }
    visit_state(g, swap_card, true);
}

/* Sealed picks */

static void pick_at_random(Game *g, Sealed *sealed, Value seat) {
    bool done = !((Seats)sealed->waiting & SEAT(seat));
    Move *picks = sealed_picks(sealed);
    for (Value own = 0; own != sealed->times - !done && own < MOST_RANDOM_PICKS && g->in & SEAT(seat); own++) {
        engine.work = WORK;
        list_sealed(g, sealed, seat, picks, sealed->pick_count);
        if (!g->move_count) {
            sealed->pick_count -= !done && own;
            return;
        }
        const Move *move = &g->moves[chance_below(&g->rng, (uint64_t)g->move_count)];
        bool finishes = question_has(sealed->question, move->move) & FINISHES;
        if (sealed->pick_count == MOST_PICKS) give_up();
        if (done || !finishes) picks[sealed->pick_count++] = *move;
        if (finishes) return;
    }
}

/* Rewrites the SEALED frame that ends at a position. The others' picks are made afresh, or left out. */
static void replace_picks(Game *g, int end, Value viewer, bool afresh) {
    Value *values = frame_values(g->stack + end), size = g->stack[end + FRAME_SIZE];
    int position = (int)g->stack[end + FRAME_POSITION], start = (int)(values - g->stack), depth = g->depth;
    Sealed *sealed = memcpy(allocate(size + STACK_SIZE), values, (size_t)size * sizeof(Value));
    Move *picks = sealed_picks(sealed);
    Value before = sealed->pick_count;
    sealed->pick_count = 0;
    for (Value at = 0; at < before; at++)
        if (picks[at].seat == viewer) picks[sealed->pick_count++] = picks[at];
    g->depth = (int)sealed->depth; /* As the events were before any interruption. */
    for (Value at = 0; afresh && at < sealed->player_count; at++)
        if (sealed->players[at] != viewer) pick_at_random(g, sealed, sealed->players[at]);
    g->depth = depth;
    memmove(values, g->stack + end, (size_t)(g->stack_used - end) * sizeof(Value));
    g->stack_used -= end - start;
    insert_frame(g, start, SEALED, position, (Value *)sealed, SEALED_SIZE + sealed->given_size + sealed->pick_count * MOVE_SIZE);
    engine.arena = (Value *)sealed;
}

static void take_picks_back(Game *g, Value viewer) {
    replace_picks(g, g->stack_used, viewer, false);
    Sealed *sealed = (Sealed *)frame_values(top_frame(g));
    Seats waiting = g->waiting & SEAT(viewer);
    for (Value at = sealed->player_count - 1; at >= 0; at--) {
        Value seat = sealed->players[at];
        if (seat != viewer && g->in & SEAT(seat)) {
            engine.work = WORK;
            list_sealed(g, sealed, seat, NULL, 0);
            if (g->move_count) waiting |= SEAT(seat);
        }
        if (waiting & SEAT(seat)) g->first_waiting = seat;
    }
    if (!waiting) give_up();
    sealed->waiting = (Value)(g->waiting = waiting);
}

void game_imagine(Game *g, const Game *real, int seat, uint64_t seed, bool picks) {
    static Card hidden[CARD_COUNT];
    Value *mark = engine.arena;
    uint64_t rng = chance_derive(chance_derive(0, seed), 1);
    if (!real->remembers) give_up();
    game_copy(g, real);
    g->trusting = true;
    g->dirty = ~(uint64_t)0;
    g->able = 0;
    deal_anew(g, hidden, as_known(g, SEAT(seat), hidden), SEAT(seat), &rng);
    rename_cards(g);
    g->rng = chance_below(&rng, 0);
    List ends = frame_ends(g);
    for (Value at = 0, used = g->stack_used; at < ends.count; at++) {
        int end = (int)(ends.at[at] + g->stack_used - used); /* The frames below may have changed in size. */
        if (g->stack[end + FRAME_PROCEDURE] == SEALED) replace_picks(g, end, seat, true);
    }
    if (!picks && g->question_kind == SEALED_QUESTION) take_picks_back(g, seat);
    else
        for (int other = 0; other < g->seats; other++) {
            if (other == seat || !(g->waiting & SEAT(other))) continue;
            engine.work = WORK;
            list_asked(g, other);
            if (!g->move_count) give_up();
        }
    engine.arena = mark;
}
