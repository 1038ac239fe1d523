/* Moves, attaches, shuffles and shows cards, as engine/cards.py does. */
#include "runtime.h"

static uint16_t is_moving[CARD_COUNT];

/* Moves one card so that `above` cards of the zone lie over it. Gives whether anything changed. */
static bool move_card(Game *g, Card card, int to, Value above) {
    int source = g->where[card], from = g->starts[source];
    while (g->cards[from] != card) from++;
    int others = zone_size(g, to) - (source == to);
    int place = g->starts[to] - (source < to) + (above < others ? (int)above : others);
    if (from < place) memmove(g->cards + from, g->cards + from + 1, (size_t)(place - from) * sizeof(Card));
    else memmove(g->cards + place + 1, g->cards + place, (size_t)(from - place) * sizeof(Card));
    g->cards[place] = card;
    g->where[card] = (Card)to;
    for (int zone = source + 1; zone <= to; zone++) g->starts[zone]--;
    for (int zone = to + 1; zone <= source; zone++) g->starts[zone]++;
    return source != to || from != place;
}

static bool move_cards(Game *g, List moving, int to, Value above) {
    static Card laid[CARD_COUNT];
    bool changed = false;
    int used = 0, first = to, last = to;
    for (Value at = 0; at < moving.count; at++) {
        int source = g->where[moving.at[at]];
        first = source < first ? source : first;
        last = source > last ? source : last;
        changed |= source != to;
        is_moving[moving.at[at]] = true;
    }
    int offset = g->starts[first];
    for (int zone = first, from = offset; zone <= last; zone++) {
        int end = g->starts[zone + 1], start = used;
        g->starts[zone] = (Card)(offset + used);
        for (; from < end; from++)
            if (!is_moving[g->cards[from]]) laid[used++] = g->cards[from];
        if (zone == to) {
            int place = start + (above < used - start ? (int)above : used - start);
            memmove(laid + place + moving.count, laid + place, (size_t)(used - place) * sizeof(Card));
            for (Value at = 0; at < moving.count; at++) laid[place + at] = (Card)moving.at[at];
            used += (int)moving.count;
        }
    }
    changed = changed || memcmp(g->cards + offset, laid, (size_t)used * sizeof(Card));
    memcpy(g->cards + offset, laid, (size_t)used * sizeof(Card));
    for (Value at = 0; at < moving.count; at++) is_moving[moving.at[at]] = false, g->where[moving.at[at]] = (Card)to;
    return changed;
}

/* The cards without repeats, and then those that are attached to them. Some attachments come loose. */
static List with_followers(Game *g, List cards, int to) {
    Value *moving = allocate(CARD_COUNT), count = 0;
    for (Value at = 0; at < cards.count; at++)
        if (!is_moving[cards.at[at]]) is_moving[moving[count++] = cards.at[at]] = true;
    for (Value host = 0; g->attached_count && host < count; host++)
        for (int at = 0; at < g->attached_count; at++)
            if (g->hosts[at] == moving[host] && !is_moving[g->attached[at]])
                is_moving[moving[count++] = g->attached[at]] = true;
    int kept = 0;
    for (int at = 0; at < g->attached_count; at++)
        if (!is_moving[g->attached[at]] || (ZONES[to].seen_by == EVERYONE && is_moving[g->hosts[at]]))
            g->attached[kept] = g->attached[at], g->hosts[kept++] = g->hosts[at];
    if (kept != g->attached_count) g->dirty |= ATTACHMENTS_DIRTY;
    g->attached_count = kept;
    for (Value at = 0; at < count; at++) is_moving[moving[at]] = false;
    return (List){moving, count};
}

static void hide_shown(Game *g, int zone, Seats kept) {
    for (int at = 0; SHOWS && g->shown_count && at < zone_size(g, zone); at++) {
        Seats *shown = &g->shown[zone_cards(g, zone)[at]];
        g->shown_count -= *shown && !(*shown & kept);
        *shown &= kept;
    }
}

static void put_distinct(Game *g, List moving, int to, Value position, Seats by_place, Seats by_name, Seats depth) {
    uint64_t dirty = ZONES[to].dirty;
    if (g->remembers) {
        bool picked = engine.revealing && by_name;
        for (Value at = 0; picked && at < moving.count; at++) picked = engine.outgoing[moving.at[at]];
        if (!picked) admit_incoming(g);
        follow_cards(g, moving, to, by_place, by_name, depth, picked);
        hide_shown(g, to, depth);
    }
    for (Value at = 0; at < moving.count; at++) {
        int source = g->where[moving.at[at]];
        hide_shown(g, source, 0);
        dirty |= ZONES[source].dirty;
        restamp(g, source);
    }
    restamp(g, to);
    Value above = position > 1 ? position - 1 : 0;
    if (moving.count == 1 ? move_card(g, (Card)moving.at[0], to, above) : move_cards(g, moving, to, above))
        g->dirty |= dirty;
}

void put(Game *g, List cards, Value to, Value position, Seats by_place, Seats by_name, Seats depth) {
    if (!cards.count) return;
    Value *mark = engine.arena;
    List moving = cards.count == 1 && !g->attached_count ? cards : with_followers(g, cards, (int)to);
    put_distinct(g, moving, (int)to, position, by_place, by_name, depth);
    engine.arena = mark;
}

void put_one(Game *g, Value card, Value to, Value position, Seats by_place, Seats by_name, Seats depth) {
    if (card != NOTHING) put(g, (List){&card, 1}, to, position, by_place, by_name, depth);
}

void attach(Game *g, Value card, Value host) {
    if (ZONES[g->where[host]].seen_by != EVERYONE) fault();
    for (Value above = host; above != NOTHING; above = host_of(g, above))
        if (above == card) fault();
    if (host_of(g, card) == host) return;
    put_one(g, card, g->where[host], 1, 0, 0, EVERYONE);
    if (g->attached_count == MOST_ATTACHED) give_up();
    g->attached[g->attached_count] = (Card)card;
    g->hosts[g->attached_count++] = (Card)host;
    g->dirty |= ATTACHMENTS_DIRTY;
}

void shuffle(Game *g, Value zone) {
    int count = zone_size(g, zone);
    Card *cards = g->cards + g->starts[zone];
    if (g->remembers) {
        admit_incoming(g);
        hide_shown(g, (int)zone, 0);
        forget_zone(g, (int)zone, EVERYONE);
        for (int at = 0; at < count; at++) g->placed[cards[at]] = 0;
    }
    if (count > 1) {
        chance_shuffle(&g->rng, cards, count);
        engine.steps -= count / 4;
        g->dirty |= ZONES[zone].dirty;
        restamp(g, zone);
    }
}

void show(Game *g, List cards, Seats seats) {
    if (!SHOWS || !g->remembers || !seats) return;
    for (Value at = 0; at < cards.count; at++)
        if (ZONES[g->where[cards.at[at]]].seen_by != EVERYONE) {
            g->shown_count += !g->shown[cards.at[at]];
            g->shown[cards.at[at]] |= seats;
        }
    learn_cards(g, cards, seats);
}
