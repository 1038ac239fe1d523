/* Runs the generated procedures from one question to the next, as engine/machine.py and settling.py do. */
#include "runtime.h"

enum { BEGIN, SETTLED, NEXT, ANSWERED, PICKED }; /* Positions in the engine's own procedures. */

static bool needs_settling(const Game *g) { return (g->dirty | g->held | VOLATILE) & WATCHED; }

static void wait_for(Game *g, QuestionKind kind, Value question, Value seat) {
    g->question_kind = kind;
    g->question = question;
    g->first_waiting = seat;
    g->waiting = SEAT(seat);
}

/* Settling */

static uint64_t begin_round(Game *g) {
    g->pending = g->dirty | g->held | VOLATILE;
    g->dirty &= MEMO_BITS;
    g->held = 0;
    return g->pending;
}

bool settle(Game *g, int position, int rule, uint64_t changed) {
    if (position == BEGIN) {
        if (g->settling) return false;
        g->settling = true;
        changed = begin_round(g);
    }
    while (WHENEVER_COUNT) {
        while (rule < WHENEVER_COUNT)
            if (TRIGGERS[rule++] & (g->pending | g->dirty) && rules_whenever(g, rule - 1))
                return pause_at(g, SETTLE, BEGIN + 1, (Value[]){rule, (Value)changed}, 2);
        if (!(g->dirty & ~MEMO_BITS)) break;
        if ((engine.steps -= WHENEVER_COUNT) < 0) fault();
        charge(SETTLING_PRICE);
        rule = 0;
        changed |= begin_round(g);
    }
    g->settling = false;
    g->pending = changed;
    if (!g->trusting) rules_check_invariants(g, changed);
    return false;
}

/* Questions */

static bool pause_ask(Game *g, int position, Value question, Value seat, Value times, List given) {
    Value *values = allocate(ASK_GIVEN + given.count);
    values[ASK_QUESTION] = question;
    values[ASK_SEAT] = seat;
    values[ASK_TIMES] = times;
    for (Value at = 0; at < given.count; at++) values[ASK_GIVEN + at] = given.at[at];
    return pause_at(g, ASK, position, values, ASK_GIVEN + given.count);
}

bool ask(Game *g, int position, Value question, Value seat, Value times, List given) {
    if (times == 0) return false;
    if (position == BEGIN && needs_settling(g) && settle(g, BEGIN, 0, 0))
        return pause_ask(g, SETTLED, question, seat, times, given);
    if (seat == NOTHING) fault();
    if (!(g->in & SEAT(seat))) return false;
    begin_listing(g);
    engine.given = given.at;
    rules_list_question(g, question, seat);
    if (!g->move_count) {
        if (!QUESTIONS[question].optional) fault();
        return false;
    }
    rules_list_anytime(g, seat);
    g->listed_seat = (int)seat;
    wait_for(g, MOVE_QUESTION, question, seat);
    return pause_ask(g, BEGIN, question, seat, times, given);
}

static bool reveal(Game *g, int position, const Move *picks, Value count) {
    if ((engine.revealing = g->remembers)) {
        memset(engine.outgoing, 0, sizeof engine.outgoing);
        for (int at = position; at < count; at++) mark_picked(&picks[at], engine.outgoing, true);
    }
    bool paused = false;
    while (!paused && position < count) paused = rules_start_move(g, &picks[position++]);
    engine.revealing = false;
    admit_incoming(g);
    return paused && pause_at(g, REVEAL, position, (const Value *)picks, count * MOVE_SIZE);
}

static bool pause_sealed(Game *g, int position, const Sealed *sealed) {
    Value size = SEALED_SIZE + sealed->given_size + sealed->pick_count * MOVE_SIZE;
    return pause_at(g, SEALED, position, (const Value *)sealed, size);
}

/* Takes from the question those who have no move left. */
static void drop_the_stuck(Game *g, int position, Sealed *sealed) {
    for (Value at = sealed->player_count - 1; at >= 0; at--) { /* The first is listed last, and stays listed. */
        Value seat = sealed->players[at];
        if (!((Seats)sealed->waiting & ~g->able & SEAT(seat))) continue;
        list_sealed(g, sealed, seat, sealed_picks(sealed), sealed->pick_count);
        if (g->move_count) {
            rules_list_anytime(g, seat);
            g->listed_seat = (int)seat;
            g->able |= SEAT(seat);
        } else if (QUESTIONS[sealed->question].optional) {
            sealed->waiting &= ~(Value)SEAT(seat);
        } else {
            fault();
        }
        if (position == PICKED) engine.work = WORK;
    }
}

static bool go_on_sealed(Game *g, int position, Sealed *sealed) {
    Move *picks = sealed_picks(sealed);
    if (sealed->waiting && position == BEGIN && needs_settling(g) && settle(g, BEGIN, 0, 0))
        return pause_sealed(g, SETTLED, sealed);
    if (g->in != all_seats(g)) {
        Value kept = 0;
        for (Value at = 0; at < sealed->pick_count; at++)
            if (g->in & SEAT(picks[at].seat)) picks[kept++] = picks[at];
        sealed->pick_count = kept;
        sealed->waiting &= (Value)g->in;
    }
    if (position != PICKED) {
        sealed->pick_count = drop_illegal_picks(g, sealed);
        g->able = 0;
    }
    if (!QUESTIONS[sealed->question].never_stuck) drop_the_stuck(g, position, sealed);
    for (Value at = 0; at < sealed->player_count; at++)
        if ((Seats)sealed->waiting & SEAT(sealed->players[at])) {
            wait_for(g, SEALED_QUESTION, sealed->question, sealed->players[at]);
            g->waiting = (Seats)sealed->waiting;
            return pause_sealed(g, BEGIN, sealed);
        }
    g->listed_seat = -1;
    Move *ordered = (Move *)allocate(sealed->pick_count * MOVE_SIZE), *next = ordered;
    for (Value player = 0; player < sealed->player_count; player++)
        for (Value at = 0; at < sealed->pick_count; at++)
            if (picks[at].seat == sealed->players[player]) *next++ = picks[at];
    return reveal(g, 0, ordered, sealed->pick_count);
}

bool ask_sealed(Game *g, Value question, List players, Value times, List given) {
    Sealed *sealed = (Sealed *)allocate(SEALED_SIZE + given.count);
    *sealed = (Sealed){question, times, g->depth, 0, given.count, 0, 0, {0}};
    for (Value at = 0; at < given.count; at++) sealed_given(sealed)[at] = given.at[at];
    for (Value at = 0; at < players.count; at++)
        if (!((Seats)sealed->waiting & SEAT(players.at[at]))) {
            sealed->waiting |= (Value)SEAT(players.at[at]);
            sealed->players[sealed->player_count++] = players.at[at];
        }
    if (!times) sealed->waiting = 0;
    return go_on_sealed(g, BEGIN, sealed);
}

bool answers(Game *g, int position, Value index, Value passed) {
    const Event *event = &g->events[index];
    if (event->header[STAGE] != OPEN) return false;
    int field = EVENTS[event->header[KIND]].actor;
    Value actor = field < 0 || event->fields[field] == NOTHING ? g->current : event->fields[field];
    for (; passed < g->seats; passed++) {
        Value seat = (actor + 1 + passed) % g->seats, work = engine.work;
        if (!(g->in & SEAT(seat))) continue;
        list_answers(g, seat, index);
        if (!g->move_count) continue;
        if (position != SETTLED && needs_settling(g)) {
            engine.work = work;
            if (settle(g, BEGIN, 0, 0)) return pause_at(g, ANSWERS, SETTLED, (Value[]){index, passed}, 2);
            return answers(g, SETTLED, index, passed);
        }
        g->answering = true;
        rules_list_anytime(g, seat);
        g->listed_seat = (int)seat;
        wait_for(g, ANSWERS_QUESTION, NOTHING, seat);
        return pause_at(g, ANSWERS, NEXT, (Value[]){index, passed}, 2);
    }
    return false;
}

/* Events, deals and the end */

void log_play(const Game *g, int event, bool cancelled) {
    const Value *fields = g->events[event].fields;
    if (engine.play_count < MOST_PLAYS)
        engine.plays[engine.play_count] = (Play){cancelled, (int)fields[0], (int)fields[1], event};
    engine.play_count++;
}

static void close_answered(Game *g, const Event *event) {
    if (event->header[KIND] != PLAY_EVENT) return;
    List way = stored_list(g, event->fields[2]);
    if (WAYS[way.at[0]].answers && g->events[way.at[1]].header[STAGE] == OPEN)
        g->events[way.at[1]].header[STAGE] = CLOSED;
}

bool cancel(Game *g, Value index) {
    Event *event = &g->events[index];
    Value stage = event->header[STAGE], below = index;
    if (stage >= DONE) return false;
    event->header[STAGE] = CANCELLED;
    while (below >= 0 && g->events[below].header[KIND] != PLAY_EVENT) below--;
    if (below >= 0) log_play(g, (int)below, true);
    close_answered(g, event);
    if (index && event[-1].header[STAGE] == EFFECT) close_answered(g, event - 1);
    if (stage == EFFECT) engine.unwind = (int)index;
    return stage == EFFECT;
}

bool defer(Game *g, Value procedure, const Value *values, Value size) {
    insert_frame(g, g->stack_used, procedure, BEGIN, values, size);
    engine.unwind = RESUME;
    return true;
}

bool restart(Game *g, const uint8_t *kept) {
    if (--engine.steps < -STEPS) fault();
    engine.incoming_count = 0;
    deal_afresh(g, kept);
    engine.unwind = RESTART;
    return true;
}

void go_out(Game *g, List players) {
    Seats before = g->in;
    for (Value at = 0; at < players.count; at++) g->in &= (Seats)~SEAT(players.at[at]);
    if (g->in != before) g->dirty = ~(uint64_t)0, restamp_all(g);
}

_Noreturn void end_game(Game *g, List winners, Value others) {
    Seats won = 0;
    for (Value at = 0; at < winners.count; at++) won |= SEAT(winners.at[at]);
    for (Value seat = 0; seat < g->seats; seat++) g->results[seat] = rules_result(g, seat, won & SEAT(seat) ? 1 : others);
    g->winners = won;
    finish_game();
}

/* Running */

static Value pop_frame(Game *g, int *position, List *values) {
    const Value *end = top_frame(g);
    *position = (int)end[FRAME_POSITION];
    *values = (List){frame_values(end), end[FRAME_SIZE]};
    g->stack_used = (int)(values->at - g->stack);
    return end[FRAME_PROCEDURE];
}

static void drop_frame(Game *g) {
    int position;
    List values;
    Value procedure = pop_frame(g, &position, &values);
    if (procedure == SETTLE) g->settling = false, g->dirty = ~(uint64_t)0;
    if (procedure >= 0 && RUNS_AN_EVENT[procedure]) g->depth--;
}

static void begin_deal(Game *g) {
    g->stack_used = g->depth = 0;
    g->settling = false;
    insert_frame(g, 0, MAIN_PROCEDURE, BEGIN, (Value[]){0}, 1);
}

static void unwind_to(Game *g, int target) {
    engine.unwind = NO_UNWIND;
    if (target == RESTART) begin_deal(g);
    const Value *end = top_frame(g);
    while (target == END_STEP && end > g->stack && end[FRAME_PROCEDURE] != STEPS_PROCEDURE) end = frame_values(end);
    while (end > g->stack && end < top_frame(g)) drop_frame(g);
    while (target >= 0 && target < g->depth) drop_frame(g);
}

/* The values of a frame that has been popped, in the arena and with room for one more pick. */
static Value *taken_out(List values) {
    return memcpy(allocate(values.count + MOVE_SIZE), values.at, (size_t)values.count * sizeof(Value));
}

static bool resume(Game *g) {
    int position;
    List frame;
    Value procedure = pop_frame(g, &position, &frame);
    engine.base = g->stack_used;
    const Value *values = frame.at;
    switch (procedure) {
    case ASK:
        values = frame.count > ASK_GIVEN ? taken_out(frame) : values;
        return ask(g, position, values[ASK_QUESTION], values[ASK_SEAT], values[ASK_TIMES],
                   (List){values + ASK_GIVEN, frame.count - ASK_GIVEN});
    case SEALED: return go_on_sealed(g, position, (Sealed *)taken_out(frame));
    case ANSWERS: return answers(g, position, values[0], values[1]);
    case REVEAL: return reveal(g, position, (const Move *)taken_out(frame), frame.count / MOVE_SIZE);
    case SETTLE: return settle(g, position, (int)values[0], (uint64_t)values[1]);
    default: return rules_resume(g, procedure, position, values + 1);
    }
}

static bool pick(Game *g, const Move *move) {
    int position;
    List frame;
    Value count = game_pick_count(g, (int)move->seat) + 1;
    pop_frame(g, &position, &frame);
    Sealed *sealed = (Sealed *)taken_out(frame);
    sealed_picks(sealed)[sealed->pick_count++] = *move;
    if (question_has(sealed->question, move->move) & FINISHES || count == sealed->times)
        sealed->waiting &= ~(Value)SEAT(move->seat);
    g->able &= (Seats)~SEAT(move->seat);
    engine.base = g->stack_used;
    return go_on_sealed(g, PICKED, sealed);
}

/* A move that does not answer the question interrupts it, and its frame stays where it is. */
static bool make(Game *g, const Move *move) {
    Value *end = top_frame(g), *values = frame_values(end);
    g->answering = false;
    if (g->question_kind == ANSWERS_QUESTION) {
        if (move->move == PASS || MOVES[move->move].answers_without_card) end[FRAME_POSITION] = NEXT, values[1]++;
        else if (MOVES[move->move].answers) end[FRAME_POSITION] = ANSWERED, values[1] = 0;
        if (move->move == PASS) return false;
    } else if (g->waiting & SEAT(move->seat) && question_has(g->question, move->move)) {
        if (g->question_kind == SEALED_QUESTION) return pick(g, move);
        if (question_has(g->question, move->move) & FINISHES || values[ASK_TIMES] == 1)
            g->stack_used = (int)(values - g->stack);
        else if (values[ASK_TIMES] > 1) values[ASK_TIMES]--;
    }
    engine.base = g->stack_used;
    return rules_start_move(g, move);
}

static __attribute__((noinline)) void go_on(Game *g, const Move *move) {
    Value *mark = engine.arena;
    for (bool paused = move && make(g, move);; paused = resume(g)) {
        engine.arena = mark;
        if (paused && engine.unwind == NO_UNWIND) break;
        if (paused) unwind_to(g, engine.unwind);
    }
    if (g->heap_used > g->heap_limit) compact_heap(g);
}

static void run(Game *g, const Move *move) {
    if (UNLIKELY(engine_stopping)) give_up();
    engine.steps = STEPS;
    engine.work = WORK;
    engine.unwind = NO_UNWIND;
    engine.play_count = 0;
    engine.has_chosen = engine.revealing = false;
    engine.incoming_count = 0;
    g->listed_seat = -1;
    TRY(handler) {
        go_on(g, move);
        LEAVE(handler);
    } else {
        if (!ended_game()) fault();
        admit_incoming(g);
        g->question_kind = NO_QUESTION;
        g->stack_used = g->depth = 0;
        g->waiting = 0;
        g->listed_seat = -1;
    }
}

void game_start(Game *g, int seats, uint64_t seed, bool remembers, const Value *swap) {
    memset(g, 0, offsetof(Game, loose));
    g->seats = seats;
    g->rng = chance_derive(0, seed);
    g->remembers = remembers;
    deal_afresh(g, NULL);
    for (int at = 0; swap && at < REAL_CARDS; at++)
        if (g->cards[at] == swap[0] || g->cards[at] == swap[1]) g->cards[at] = (Card)(swap[0] + swap[1] - g->cards[at]);
    begin_deal(g);
    run(g, NULL);
}

void game_apply(Game *g, const Move *move) {
    Move made = *move; /* It may lie in the listing, which play overwrites. */
    run(g, &made);
}

int game_waiting(const Game *g, int seats[MOST_SEATS]) {
    if (g->question_kind != SEALED_QUESTION) return seats[0] = (int)g->first_waiting, !game_over(g);
    const Sealed *sealed = (const Sealed *)frame_values(top_frame(g));
    int count = 0;
    for (Value at = 0; at < sealed->player_count; at++)
        if (g->waiting & SEAT(sealed->players[at])) seats[count++] = (int)sealed->players[at];
    return count;
}

int game_pick_count(const Game *g, int seat) {
    if (g->question_kind != SEALED_QUESTION) return 0;
    const Sealed *sealed = (const Sealed *)frame_values(top_frame(g));
    int count = 0;
    for (Value at = 0; at < sealed->pick_count; at++) count += sealed_picks(sealed)[at].seat == seat;
    return count;
}

Value game_value(Game *g, int expression, Value argument) {
    Value *mark = engine.arena;
    engine.work = WORK;
    Value value = rules_value(g, expression, argument);
    engine.arena = mark;
    return value;
}
