/* Players with habits. The styles themselves come from habits.py. */
#include "search.h"

enum { WEIGHED = 5, WEIGHED_CAREFULLY = 64, ONE = 1000000 };

/* The fields of habits.Style, in millionths. */
typedef struct {
    Value answers, haste, hoards, builds, lurks, saves, performs, meddles, keen, careful;
} Style;

/* The positions in the listing that are still being considered. */
static int options[MOST_MOVES], option_count;

static const Style *style_at(int position) { return (const Style *)section(STYLES) + position; }
static int verb_of(const Move *move) { return move->move == PASS ? MOVE_COUNT : MOVES[move->move].verb; }
static bool happens(Value millionths) { return below(ONE) < millionths; }

int first_kind(const Move *move) {
    bool has_card = move->move != PASS && LAYOUTS[MOVES[move->move].layout] == A_CARD && move->arguments[0] != NOTHING;
    return has_card ? KINDS[move->arguments[0]] : -1;
}

Habit draw_habit(void) {
    int styles = section_size(STYLES) / (int)(sizeof(Style) / sizeof(Value)), verbs = section_size(OPTIONAL_VERBS);
    Habit habit = {FIRST_DRAWN + below(styles - FIRST_DRAWN), NO_VERB, NO_VERB};
    if (verbs && !below(3)) habit.shuns = (int)section(OPTIONAL_VERBS)[below(verbs)];
    if (verbs && !below(3)) habit.favours = (int)section(OPTIONAL_VERBS)[below(verbs)];
    return habit;
}

void players_start(Players *players, const Game *g, int wait, int aim) {
    players->moves = 0;
    players->wait = wait;
    players->aim = aim;
    players->began = players->turn = g->turn;
    players->lurking = false;
    for (int seat = 0; seat < g->seats; seat++) players->lurking |= style_at(players->habits[seat].style)->lurks != 0;
    memset(players->made, 0, sizeof players->made);
}

static const Style *style_of(const Players *players, int seat) {
    const Style *style = style_at(players->habits[seat].style);
    return players->moves > setting(PATIENCE) * (style->keen ? 3 : 1) ? style_at(HURRIED) : style;
}

static bool hoards(const Players *players, const Style *style) {
    Value turns = players->turn - players->began;
    return !players->keys.count && (players->lurking || !style->lurks) && turns < style->hoards / ONE && turns < players->wait;
}

static bool an_answer_is_undrawn(const Game *g) {
    for (int card = 0; card < REAL_CARDS; card++)
        if (section(KIND_FLAGS)[KINDS[card]] & ANSWERING && zone_facts(g->where[card])->flags & FACE_DOWN) return true;
    return false;
}

Outcome choose_seat(Players *players, Game *g, int *seat) {
    if (g->turn != players->turn) {
        players->turn = g->turn;
        memset(players->made, 0, sizeof players->made);
        players->lurking = players->lurking && an_answer_is_undrawn(g);
    }
    *seat = below((int)g->seats);
    if (happens(style_of(players, *seat)->meddles / 2)) {
        Outcome outcome = list_moves(g, *seat);
        if (outcome != DONE || g->move_count) return outcome;
    }
    int waiting[MOST_SEATS], count = game_waiting(g, waiting);
    *seat = waiting[below(count)];
    return list_moves(g, *seat);
}

static bool is_key(const Players *players, int kind) {
    for (int at = 0; at < players->keys.count; at++)
        if (players->keys.kinds[at] == kind) return true;
    return false;
}

static bool is_wanted(const Players *players, int kind) {
    return wanted_kinds[kind] || (players->turn - players->began >= players->wait && is_key(players, kind));
}

/* Leaves out the moves that spend a key card, a wanted one that can be played or any with one of the flags,
 * unless no other move is left. */
static void save_cards(const Players *players, const Game *g, Value flags) {
    int kept = 0;
    for (int at = 0; at < option_count; at++) {
        int kind = first_kind(&g->moves[options[at]]);
        if (kind < 0 || !(section(KIND_FLAGS)[kind] & (flags | PLAYABLE * wanted_kinds[kind]) || is_key(players, kind)))
            options[kept++] = options[at];
    }
    if (kept) option_count = kept;
}

static int wanted_play(const Players *players, const Game *g) {
    int found = -1, count = 0;
    for (int at = 0; at < option_count; at++) {
        const Move *move = &g->moves[options[at]];
        int kind = first_kind(move);
        if (kind >= 0 && is_wanted(players, kind) && section(MOVE_FLAGS)[move->move] & PERFORMING && !below(++count))
            found = options[at];
    }
    return found;
}

static double liking(const Players *players, const Game *g, int seat, const Move *move) {
    const Style *style = style_of(players, seat);
    const Habit *habit = &players->habits[seat];
    Value flags = move->move == PASS ? FINISHING : section(MOVE_FLAGS)[move->move];
    if (flags & FINISHING) return hoards(players, style) && !style->builds ? 1e4 : (double)style->haste / ONE;
    double weight = (double)(MOVES[move->move].anytime ? style->meddles : flags & PERFORMING ? style->performs : ONE) / ONE;
    int verb = verb_of(move);
    if (verb == habit->favours) return 10 * weight + 1;
    /* A move that takes no card from a hand may cost nothing, and would then fill every turn. */
    bool spends = first_kind(move) >= 0 && zone_facts(g->where[move->arguments[0]])->flags & HAND;
    double made = players->made[verb];
    return 1e-6 + (verb != habit->shuns) * weight / (spends ? 1 : 1 + made * made);
}

static Value worth(const Players *players, const Game *g, int seat, int position) {
    Game *after = look_ahead(g, &g->moves[position]);
    if (!after) return players->aim == NO_AIM ? FAR : INT64_MAX;
    if (players->aim != NO_AIM) return margin_value(after, players->aim);
    if (game_over(after) && (after->winners & SEAT(seat) || !after->winners)) return after->winners ? INT64_MAX : FAR;
    return SCORE_HINT < 0 ? 0 : evaluate(after, SCORE_HINT, seat);
}

static int best_of(const Players *players, const Game *g, int seat, const int *picks, int count) {
    int best = picks[0];
    Value most = FAR;
    for (int at = 0; at < count && count > 1; at++) {
        Value value = worth(players, g, seat, picks[at]);
        if (value > most) most = value, best = picks[at];
    }
    return best;
}

/* A verb is drawn by its liking, and then one of its moves. Gives how many different ones were drawn. */
static int draw_moves(const Players *players, const Game *g, int seat, int *picks, int draws) {
    static int sizes[MOVE_COUNT + 1];
    static double shares[MOVE_COUNT + 1];
    double total = 0;
    int count = 0;
    memset(sizes, 0, sizeof sizes);
    for (int at = 0; at < option_count; at++) {
        const Move *move = &g->moves[options[at]];
        if (!sizes[verb_of(move)]++) total += shares[verb_of(move)] = liking(players, g, seat, move);
    }
    while (draws--) {
        double left = uniform() * total;
        int at = 0, known = 0;
        for (; at < option_count - 1; at++) {
            int verb = verb_of(&g->moves[options[at]]);
            if ((left -= shares[verb] / sizes[verb]) < 0) break;
        }
        while (known < count && picks[known] != options[at]) known++;
        if (known == count) picks[count++] = options[at];
    }
    return count;
}

static int pick(const Players *players, const Game *g, int seat) {
    const Style *style = style_of(players, seat);
    for (int at = 0; at < option_count; at++)
        if (g->moves[options[at]].move == PASS)
            return options[happens(style->answers) ? (at + 1 + below(option_count - 1)) % option_count : at];
    if (style->careful) {
        int count = option_count < WEIGHED_CAREFULLY ? option_count : WEIGHED_CAREFULLY;
        for (int at = 0; at < count; at++) {
            int other = at + below(option_count - at), moved = options[other];
            options[other] = options[at];
            options[at] = moved;
        }
        return best_of(players, g, seat, options, count);
    }
    int wanted = wanted_play(players, g), picks[WEIGHED];
    if (wanted >= 0 && below(2)) return wanted;
    save_cards(players, g, 0);
    if (style->saves) save_cards(players, g, ANSWERING);
    if (style->builds && hoards(players, style)) save_cards(players, g, PLAYABLE);
    bool weighs = players->aim != NO_AIM || (style->keen && SCORE_HINT >= 0);
    return best_of(players, g, seat, picks, draw_moves(players, g, seat, picks, weighs ? WEIGHED : 1));
}

int choose_move(Players *players, Game *g, int seat, const Step *failed, int failures) {
    option_count = 0;
    for (int position = 0; position < g->move_count; position++) {
        bool fails = false;
        for (int at = 0; at < failures; at++)
            fails |= failed[at].position == position && failed[at].seat == seat;
        if (!fails) options[option_count++] = position;
    }
    if (!option_count) return -1;
    int position = option_count == 1 ? options[0] : pick(players, g, seat);
    players->moves++;
    players->made[verb_of(&g->moves[position])]++;
    return position;
}
