/* Reads features off a game, as learning/reading.py does. twins.py writes the terms. */
#include "thinking.h"

enum { SCORE, CURRENT, NEXT, COUNTER, POSITIVE, NAMED, CARDS, ATTACHED, ROWS, EXPRESSION };

typedef struct {
    Value weight, source;
    Value at;     /* The first seat's counter or zone, or an expression. */
    Value stride; /* From one seat's to the next; 0 for the table's. */
    Value rows;
    Value detail;   /* For ROWS, the least. For a counter, whether it is a number or a truth. */
    Value values[]; /* For CARDS, one for each kind. */
} Term;

static const Term *next_term(const Term *term) {
    return (const Term *)(term->values + (term->source == CARDS ? KIND_COUNT : 0));
}

static Value defined(Game *g, int expression, int seat) {
    TRY(handler) {
        Value value = game_value(g, expression, seat);
        LEAVE(handler);
        return value;
    }
    return 0;
}

static Value counter_magnitude(const Term *term, const Game *g, Value at) {
    Value value = g->counters[at];
    return COUNTERS[at].type >= A_LIST ? stored_list(g, value).count : term->detail ? value : value != NOTHING;
}

static bool names(const Game *g, Value at, int seat) {
    if (COUNTERS[at].type < A_LIST) return g->counters[at] == seat;
    List list = stored_list(g, g->counters[at]);
    for (Value item = 0; item < list.count; item++)
        if (list.at[item] == seat) return true;
    return false;
}

static Value term_value(const Term *term, Game *g, int seat) {
    Value at = term->at + term->stride * seat, total = 0;
    switch (term->source) {
    case SCORE: return clamp(game_value(g, SCORE_HINT, seat), MOST_VALUE);
    case CURRENT: return g->current == seat;
    case NEXT: return g->next_player == seat;
    case NAMED: return names(g, at, seat);
    case EXPRESSION: return clamp(defined(g, (int)at, seat), MOST_VALUE);
    }
    if (!term->stride && g->current != seat) return 0;
    switch (term->source) {
    case COUNTER: return clamp(counter_magnitude(term, g, at), MOST_VALUE);
    case POSITIVE: return counter_magnitude(term, g, at) > 0;
    case CARDS:
        for (int place = g->starts[at]; place < g->starts[at + term->rows]; place++)
            total += term->values[KINDS[g->cards[place]]];
        break;
    case ATTACHED:
        for (int card = 0; card < g->attached_count; card++)
            total += g->where[g->attached[card]] >= at && g->where[g->attached[card]] < at + term->rows;
        break;
    case ROWS:
        for (Value row = 0; row < term->rows; row++) total += zone_size(g, at + row) >= term->detail;
    }
    return total;
}

Value weighted_score(const Value *terms, Game *g, int seat) {
    const Term *term = (const Term *)(terms + 1);
    Value total = 0;
    for (Value at = 0; at < *terms; at++, term = next_term(term)) total += term->weight * term_value(term, g, seat);
    return total;
}

void read_features(const Value *terms, Game *g, int seat, int32_t *row) {
    const Term *term = (const Term *)(terms + 1);
    for (Value at = 0; at < *terms; at++, term = next_term(term)) row[at] = (int32_t)term_value(term, g, seat);
}
