/* What each player remembers of hidden zones. engine/knowledge.py describes it. */
#include "runtime.h"

static void drop_empty(Game *g) {
    int kept = 0;
    for (int at = 0; at < g->loose_count; at++)
        if (g->loose[at].seats) g->loose[kept++] = g->loose[at];
    g->loose_count = kept;
}

void add_loose(Game *g, int zone, int kind, Seats seats) {
    if (!seats) return;
    if (g->loose_count == MOST_LOOSE) give_up();
    g->loose[g->loose_count++] = (Loose){(Card)zone, (Card)kind, seats};
}

static void drop_loose(Game *g, int zone, int kind, Seats seats) {
    bool emptied = false;
    for (Loose *entry = g->loose; seats && entry < g->loose + g->loose_count; entry++)
        if (entry->zone == zone && entry->kind == kind) {
            Seats knowers = entry->seats;
            emptied |= !(entry->seats &= (Seats)~seats);
            seats &= (Seats)~knowers;
        }
    if (emptied) drop_empty(g);
}

void forget_zone(Game *g, int zone, Seats seats) {
    bool emptied = false;
    for (Loose *entry = g->loose; seats && entry < g->loose + g->loose_count; entry++)
        if (entry->zone == zone) emptied |= !(entry->seats &= (Seats)~seats);
    if (emptied) drop_empty(g);
}

static void loosen(Game *g, int zone, Seats seats) {
    for (int at = 0; seats && ZONES[zone].is_pile && at < zone_size(g, zone); at++) {
        Card card = zone_cards(g, zone)[at];
        add_loose(g, zone, KINDS[card], g->placed[card] & seats);
        g->placed[card] &= (Seats)~seats;
    }
}

/* Whether the card at `at` is the first of the list from its zone. */
static bool first_from_its_zone(const Game *g, List cards, Value at) {
    for (Value earlier = at - 1; earlier >= 0; earlier--)
        if (g->where[cards.at[earlier]] == g->where[cards.at[at]]) return false;
    return true;
}

void admit_incoming(Game *g) {
    for (int at = 0; at < engine.incoming_count; at++)
        add_loose(g, g->where[engine.incoming[at]], KINDS[engine.incoming[at]], engine.incoming_seats[at]);
    engine.incoming_count = 0;
}

void follow_cards(Game *g, List moving, int to, Seats by_place, Seats by_name, Seats depth, bool picked) {
    static Seats followers[CARD_COUNT];
    Seats arrival = ZONES[to].seen_by;
    for (Value first = 0; first < moving.count; first++) {
        if (!first_from_its_zone(g, moving, first)) continue;
        int source = g->where[moving.at[first]], leaving = 0;
        Seats lost = 0;
        loosen(g, source, (Seats)~by_place);
        for (Value at = first; at < moving.count; at++) {
            Value card = moving.at[at];
            if (g->where[card] != source) continue;
            Seats watching = ZONES[source].seen_by | g->placed[card];
            g->placed[card] = 0;
            drop_loose(g, source, KINDS[card], (Seats)((arrival | by_name) & ~watching));
            followers[at] = (Seats)((watching | by_name) & ~arrival);
            lost |= (Seats)~(watching | by_name | arrival);
            leaving++;
        }
        if (source == to || ZONES[source].seen_by == EVERYONE) continue;
        if (leaving < zone_size(g, source)) {
            forget_zone(g, source, lost);
            continue;
        }
        for (Loose *entry = g->loose; entry < g->loose + g->loose_count; entry++)
            if (entry->zone == source) entry->zone = (Card)to, entry->seats &= (Seats)~arrival;
        drop_empty(g);
    }
    if (arrival == EVERYONE) return;
    depth = ZONES[to].is_pile ? depth : 0;
    loosen(g, to, (Seats)~depth);
    for (Value at = 0; at < moving.count; at++) {
        if (!picked || ZONES[to].is_pile) {
            add_loose(g, to, KINDS[moving.at[at]], (Seats)(followers[at] & ~depth));
        } else if (followers[at]) {
            engine.outgoing[moving.at[at]] = false;
            engine.incoming[engine.incoming_count] = (Card)moving.at[at];
            engine.incoming_seats[engine.incoming_count++] = followers[at];
        }
        g->placed[moving.at[at]] = followers[at] & depth;
    }
}

static bool is_known_as_incoming(const Game *g, Value card, Seats seats) {
    for (int at = 0; at < engine.incoming_count; at++)
        if (engine.incoming[at] == card)
            return !(Seats)(seats & ~(engine.incoming_seats[at] | ZONES[g->where[card]].seen_by));
    return ZONES[g->where[card]].seen_by == EVERYONE;
}

void learn_cards(Game *g, List cards, Seats seats) {
    bool is_news = false;
    for (Value at = 0; at < cards.count; at++) is_news |= !is_known_as_incoming(g, cards.at[at], seats);
    if (!is_news) return;
    admit_incoming(g);
    for (Value at = 0; at < cards.count; at++) {
        Value card = cards.at[at];
        int zone = g->where[card];
        if (ZONES[zone].is_pile) {
            drop_loose(g, zone, KINDS[card], (Seats)(seats & ~g->placed[card]));
            g->placed[card] |= seats;
        } else if (SHOWS && ZONES[zone].seen_by != EVERYONE && first_from_its_zone(g, cards, at)) {
            const Card *hand = zone_cards(g, zone), *end = hand + zone_size(g, zone);
            Seats others = (Seats)(seats & ~ZONES[zone].seen_by);
            for (const Card *each = hand; each < end; each++) drop_loose(g, zone, KINDS[*each], g->shown[*each] & others);
            for (const Card *each = hand; each < end; each++) add_loose(g, zone, KINDS[*each], g->shown[*each] & others);
        }
    }
}
