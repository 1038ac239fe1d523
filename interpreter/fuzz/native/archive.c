/* For everything that is measured, the position with the most of it so far. A position is kept as its
 * trail, which is far smaller than a Game and takes a moment to play again. */
#include "search.h"

#include <stdlib.h>

enum { SITE, MOVE, SIZE, COPIES, SPREAD, NUMBER, STACK, MARGIN, OF_THE_VARIANT, GROUPS };
enum { MOST_RECORDS = 1 << 14, BUCKETS = 2 * MOST_RECORDS, MOST_STEPS_KEPT = 1 << 23, STALE = 2 };
enum { DEEPEST_NAMED = 12 };

typedef struct {
    uint64_t key;
    Value what, amount;
    int visits;      /* Since it last moved to another position. */
    int deals;       /* About how many deals have matched it. */
    uint64_t latest; /* The seed of the last of those. */
    Trail trail; /* It has no steps as long as only finished games have set the record. */
} Record;

static Record records[MOST_RECORDS];
static int record_count, steps_kept;
static uint16_t buckets[BUCKETS]; /* A record's position plus one. */
static uint16_t members[GROUPS][MOST_RECORDS];
static int member_counts[GROUPS];

/* The position that is being measured. */
static const Trail *measured;
static bool is_over, is_new;

static uint64_t key_of(int group, Value what, Value which) {
    return chance_derive((uint64_t)group << 56 ^ (uint64_t)what << 28, (uint64_t)which);
}

static uint16_t *bucket_of(uint64_t key) {
    uint64_t at = key % BUCKETS;
    while (buckets[at] && records[buckets[at] - 1].key != key) at = (at + 1) % BUCKETS;
    return &buckets[at];
}

static void hold(Record *record, int group, Value flags) {
    int more = measured->length - record->trail.length;
    if (is_over || steps_kept + more > MOST_STEPS_KEPT || measured->length > setting(LONGEST_GAME)) return;
    Step *steps = realloc(record->trail.steps, ((size_t)measured->length + 1) * sizeof(Step));
    if (!steps) return;
    if (!record->trail.steps) {
        members[group][member_counts[group]++] = (uint16_t)(record - records);
        if (flags & EDITED) members[OF_THE_VARIANT][member_counts[OF_THE_VARIANT]++] = (uint16_t)(record - records);
    }
    steps_kept += more;
    record->trail = *measured;
    record->trail.steps = memcpy(steps, measured->steps, (size_t)measured->length * sizeof(Step));
    record->visits = 0;
}

static void measure(int group, Value what, Value which, Value amount, Value flags) {
    uint64_t key = key_of(group, what, which);
    uint16_t *bucket = bucket_of(key);
    if (!*bucket) {
        if (record_count == MOST_RECORDS) return;
        records[record_count] = (Record){.key = key, .what = what, .amount = FAR};
        *bucket = (uint16_t)++record_count;
    }
    Record *record = &records[*bucket - 1];
    if (amount < record->amount) return;
    record->deals = amount > record->amount ? 1 : record->deals + (record->latest != measured->seed);
    record->latest = measured->seed;
    /* On a plateau, moving on to another position is the only way forward. */
    bool moves_on = record->visits >= STALE && (group == MARGIN || record->trail.seed != measured->seed);
    if (amount > record->amount || moves_on) hold(record, group, flags);
    is_new |= amount > record->amount;
    record->amount = amount;
}

static void measure_both_ways(Value what, Value which, Value amount, Value flags) {
    measure(NUMBER, 2 * what, which, amount, flags);
    measure(NUMBER, 2 * what + 1, which, ~amount, flags);
}

static void begin(const Trail *trail, const Game *g) {
    measured = trail;
    is_over = game_over(g);
    is_new = false;
}

/* Rare meetings start with copies of one card in several zones, and above all in one row of each. */
static void measure_spread(const Game *g, int card, const ZoneFacts *zone, Value flags) {
    int kind = KINDS[card], alike = 0, owners = 0;
    Seats seen = 0;
    while (card && KINDS[card - 1] == kind) card--;
    for (; card < REAL_CARDS && KINDS[card] == kind; card++) {
        const ZoneFacts *other = zone_facts(g->where[card]);
        int owner = ZONES[g->where[card]].owner;
        alike += other->declared == zone->declared;
        if (other->declared == zone->declared && other->row == zone->row && owner >= 0 && !(seen & SEAT(owner)))
            seen |= SEAT(owner), owners++;
    }
    if (alike > 1) measure(SPREAD, 2 * zone->declared, kind, alike, flags);
    if (owners > 1) measure(SPREAD, 2 * zone->declared + 1, kind, owners, flags);
}

static void measure_zone(const Game *g, int at) {
    static int copies[KIND_COUNT + 1];
    const ZoneFacts *zone = zone_facts(at);
    const Card *cards = zone_cards(g, at);
    int size = zone_size(g, at), in_all_rows = 0;
    measure(SIZE, zone->declared, 0, size, zone->flags);
    if (ZONES[at].owner < 0 && !(zone->flags & INDEXED)) {
        measure(SIZE, zone->declared, 1, -size, zone->flags);
        return;
    }
    for (int row = at - (int)zone->row; row < ZONE_COUNT && ZONES[row].family == ZONES[at].family; row++)
        in_all_rows += zone_size(g, row);
    if (zone->flags & INDEXED) measure(SIZE, zone->declared, 2, in_all_rows, zone->flags);
    for (int card = 0; card < size; card++) copies[KINDS[cards[card]]]++;
    for (int card = 0; card < size; card++) {
        int kind = KINDS[cards[card]];
        Value flags = zone->flags & section(KIND_FLAGS)[kind];
        if (!copies[kind]) continue;
        measure(COPIES, zone->declared, kind, copies[kind], flags);
        if (zone->flags & INDEXED) measure_spread(g, cards[card], zone, flags);
        copies[kind] = 0;
    }
}

static void measure_zones(const Game *g) {
    static uint64_t stamps[ZONE_COUNT]; /* As they were last measured. */
    for (int zone = 1; zone < SHARED_ZONES + g->seats * SEAT_ZONES; zone++)
        if (stamps[zone] != g->stamps[zone]) {
            stamps[zone] = g->stamps[zone];
            measure_zone(g, zone);
        }
}

static void measure_counters(const Game *g) {
    for (int at = 0; at < SHARED_COUNTERS + g->seats * SEAT_COUNTERS; at++) {
        Value flags = section(COUNTER_FLAGS)[COUNTERS[at].declared];
        if (flags & NUMERIC) measure_both_ways(0, COUNTERS[at].declared, g->counters[at], flags);
    }
    measure(SIZE, 0, 3, g->attached_count, 0);
}

/* The numbers in the events, and which events are going on together. */
static void measure_events(const Game *g) {
    uint64_t together = 0;
    for (int at = 0; at < g->depth; at++) {
        const Event *event = &g->events[at];
        Value kind = event->header[0];
        const Value *flags = section(FIELD_FLAGS) + kind * setting(FIELDS_A_KIND);
        for (int field = 0; field < setting(FIELDS_A_KIND); field++)
            if (flags[field] & NUMERIC) measure_both_ways(1 + kind, field, event->fields[field], flags[field]);
        bool has_card = kind == setting(PLAY_KIND) && event->fields[1] != NOTHING;
        if (at < DEEPEST_NAMED) together = chance_derive(together, (uint64_t)(has_card ? ~KINDS[event->fields[1]] : kind));
    }
    measure(STACK, 0, (Value)together, 1, 0);
    measure(STACK, 1, 0, g->depth, 0);
}

/* The way that is nearest so far may be a dead end. So the margin of an `always` also has a record for each
 * card that was played last, and for how often it was in that turn. */
static void measure_margin(int margin, Value value) {
    const KeyCards *keys = &measured->keys;
    int times = 0;
    for (int at = 0; at < keys->count; at++) times += keys->kinds[at] == keys->kinds[0];
    measure(MARGIN, margin, 0, value, 0);
    if (times && section(MARGIN_PARTS)[margin] < 0) measure(MARGIN, margin, keys->kinds[0] * MOST_KEY_CARDS + times, value, 0);
}

bool keep_measures(const Trail *trail, Game *g, bool deeper) {
    int luck = below(16); /* Taking every measure of every position would be slow. */
    begin(trail, g);
    if (luck < 3) measure_zones(g);
    if (deeper || luck == 3) measure_counters(g), measure_events(g);
    for (int margin = 0; (deeper || luck > 10) && margin < section_size(MARGIN_PARTS); margin++) {
        Value value = margin_is_open(margin) ? margin_value(g, margin) : FAR;
        if (value != FAR) measure_margin(margin, value);
    }
    return is_new;
}

bool keep_site(const Trail *trail, const Game *g, int site, int times) {
    begin(trail, g);
    measure(SITE, site, 0, times, section(SITE_FLAGS)[site]);
    return is_new;
}

bool keep_move(const Trail *trail, const Game *g, const Move *move) {
    int kind = first_kind(move);
    Value flags = move->move == PASS ? 0 : section(MOVE_FLAGS)[move->move];
    begin(trail, g);
    measure(MOVE, move->move + 1, kind, 1, kind < 0 ? flags : flags & section(KIND_FLAGS)[kind]);
    return is_new;
}

void forget_kept(void) {
    for (int at = 0; at < record_count; at++) free(records[at].trail.steps);
    record_count = steps_kept = 0;
    memset(buckets, 0, sizeof buckets);
    memset(member_counts, 0, sizeof member_counts);
}

KeyCards other_keys(void) {
    int group = member_counts[OF_THE_VARIANT] ? OF_THE_VARIANT : SITE;
    return member_counts[group] ? records[members[group][below(member_counts[group])]].trail.keys : (KeyCards){0};
}

static const Trail *visit(Record *record) {
    record->visits++;
    return &record->trail;
}

static int open_margin(void) {
    int found = NO_AIM, count = 0;
    for (int margin = 0; margin < section_size(MARGIN_PARTS); margin++)
        if (margin_is_open(margin) && !below(++count)) found = margin;
    return found;
}

static Value wear(const Record *record) { return (Value)(record->visits + 1) * record->deals; }

/* Rare and new records are likelier than the others. */
static Record *draw_record(int group) {
    Record *best = NULL;
    for (int draw = 0; draw < 3; draw++) {
        Record *record = &records[members[group][below(member_counts[group])]];
        if (!best || wear(record) < wear(best)) best = record;
    }
    return best;
}

/* Of the few that are drawn, the nearest for the same margin. */
static Record *draw_near(void) {
    Record *best = draw_record(MARGIN);
    for (int draw = 0; draw < 2; draw++) {
        Record *record = draw_record(MARGIN);
        if (record->what == best->what && record->amount > best->amount) best = record;
    }
    return best;
}

/* Half of the picks press on a margin, if there is one. Half of the others concern what a variant mentions. */
const Trail *pick_kept(int *aim) {
    *aim = below(2) ? open_margin() : NO_AIM;
    int nearest = *aim == NO_AIM ? 0 : *bucket_of(key_of(MARGIN, *aim, 0));
    if (nearest && records[nearest - 1].trail.steps && below(4)) {
        Record *other = draw_near();
        return visit(other->what == *aim ? other : &records[nearest - 1]);
    }
    int group = -1, count = 0;
    for (int other = 0; other < OF_THE_VARIANT; other++)
        if (member_counts[other] && !below(++count)) group = other;
    if (group < 0) return NULL;
    return visit(draw_record(member_counts[OF_THE_VARIANT] && below(2) ? OF_THE_VARIANT : group));
}
