/* The C engine as jobs use it. It plays the same games as interpreter/engine, and explains nothing.
 *
 * sizes.h and rules.c are generated for each ruleset, and hold only numbers. The engine keeps its scratch
 * memory in one static block, so a library runs one job at a time.
 *
 * Two things unwind with longjmp. A *fault* is where Python raises RuleFailure, and TRY catches it. To
 * *give up* is for a game that outgrows a fixed size, or a job that is stopped; only TRY_GAME catches
 * that. Either way the games that were being changed are left unusable, and Python replays the game.
 */
#ifndef ENGINE_H
#define ENGINE_H

#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L
#endif

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "sizes.h"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#define JUMP_BUFFER jmp_buf
#define SET_JUMP(buffer) setjmp(buffer)
#define LONG_JUMP(buffer, code) longjmp(buffer, code)
#else
#define EXPORT __attribute__((visibility("default")))
#define JUMP_BUFFER sigjmp_buf
#define SET_JUMP(buffer) sigsetjmp(buffer, 0)
#define LONG_JUMP(buffer, code) siglongjmp(buffer, code)
#endif

typedef int64_t Value; /* Any single value. A text is its position in a table, with "" first. */
typedef uint16_t Card; /* Cards, kinds and zones are numbered as in rulelang/ir/layout.py. */
typedef SEATS_TYPE Seats; /* A bit for each seat. The top one is a spectator's. */

#define NOTHING ((Value)-1)
#define EVERYONE ((Seats)-1)
#define SPECTATOR ((int)sizeof(Seats) * 8 - 1)
#define SEAT(seat) ((Seats)((Seats)1 << (seat)))

enum {
    LIST_CAPACITY = 2 * CARD_COUNT + 263,
    MOST_EVENTS = 64,
    MOST_MOVES = 2048,
    MOST_LOOSE = 2 * CARD_COUNT + 16,
    MOST_PLAYS = 1024,
    STACK_SIZE = 4 * LIST_CAPACITY + 2048,
    HEAP_SIZE = 4 * LIST_CAPACITY + COUNTER_ITEMS,
    ARENA_SIZE = 1 << 22,
};

typedef struct {
    const Value *at;
    Value count;
} List;

/* `arguments` has the move's choices and then, if it performs a card, the way's event and choices. */
typedef struct {
    Value move; /* Its position in Ruleset.moves, or PASS. */
    Value way;  /* NOTHING if it performs no card. */
    Value seat;
    Value identity; /* A hash of its verb and arguments, with each card as its kind and zone. */
    Value arguments[MOST_ARGUMENTS];
} Move;
enum { PASS = -1 };

typedef struct {
    Value header[4]; /* As lowered.Header. */
    Value fields[MOST_FIELDS];
} Event;

typedef struct {
    Card zone, kind;
    Seats seats;
} Loose;

typedef enum { NO_QUESTION, MOVE_QUESTION, SEALED_QUESTION, ANSWERS_QUESTION } QuestionKind;

/* One flat block with no pointer in it. A list in a counter or a field is a handle into `heap`. */
typedef struct {
    uint64_t rng, dirty, held, pending;
    Value current, next_player, turn, earlier_turns, turn_state, answering;
    Value seats;
    Value first_waiting; /* game.to_act[0] */
    Value question;      /* Its position in Ruleset.questions, or NOTHING for answers. */
    QuestionKind question_kind; /* NO_QUESTION once the game is over. */
    int depth, stack_used, heap_used, heap_limit, loose_count, attached_count, shown_count;
    Seats in, waiting, winners;
    Seats able; /* Those of a sealed question who are known to have a move. */
    bool settling, trusting;
    bool remembers; /* Whether knowledge is followed. Only game_imagine needs it. */
    Value results[MOST_SEATS];
    Value counters[COUNTER_COUNT];
    Value memos[MEMO_COUNT];
    /* When each zone, and each owner's set of rows, last changed. No two changes share a stamp, even in
     * different games, so the latest stamp of some zones identifies their contents. */
    uint64_t stamps[STAMP_COUNT];
    Card starts[ZONE_COUNT + 1]; /* Zone z is cards[starts[z]] up to cards[starts[z + 1]], top first. */
    Card cards[CARD_COUNT], where[CARD_COUNT];
    Card attached[MOST_ATTACHED], hosts[MOST_ATTACHED];
    Seats placed[CARD_COUNT], shown[SHOWN_COUNT];

    /* Of these, a copy takes only the part that is in use. */
    Loose loose[MOST_LOOSE];
    Event events[MOST_EVENTS];
    Value stack[STACK_SIZE];
    Value heap[HEAP_SIZE];

    /* The last listing, which a copy does not take. */
    int listed_seat, move_count;
    Move moves[MOST_MOVES];
} Game;

/* An entry of Story.plays. */
typedef struct {
    bool cancelled;
    int seat, card, depth;
} Play;

typedef struct Handler {
    JUMP_BUFFER buffer;
    struct Handler *outer;
    Value *arena;
    bool catches_all;
} Handler;

typedef struct {
    Value *arena; /* The first free value of the scratch memory. */
    Value steps, work;
    Handler *handler;
    bool gave_up; /* After TRY_GAME has caught something: whether it was no fault. */
    uint64_t stamp;
    Value chosen, has_chosen;
    int base, unwind;
    /* What the listers are working on. */
    const Value *given;
    Value answered;
    bool picking; /* In a sealed question, where `picked` marks the cards that are taken. */
    Card picked[CARD_COUNT];
    /* While sealed picks are carried out: State.picked and State.incoming. */
    bool revealing;
    Card outgoing[CARD_COUNT], incoming[CARD_COUNT];
    Seats incoming_seats[CARD_COUNT];
    int incoming_count;
    /* Of the last game_start or game_apply. The count goes on past MOST_PLAYS, but the entries do not. */
    int play_count;
    Play plays[MOST_PLAYS];
    uint16_t reached[SITE_COUNT]; /* 1 for each site that play has reached, until a job clears it. */
} Engine;

extern Engine engine;
extern EXPORT volatile int engine_stopping; /* Set from another thread; every later move gives up. */

_Noreturn void fault(void);
_Noreturn void give_up(void);
void enter(Handler *handler, bool catches_all);

/* TRY(h) { …; LEAVE(h); } else { on a fault }. LEAVE must come before any return or break from the first
 * block, and a local that the block changes and the handler reads must be volatile. A job wraps each game
 * in TRY_GAME. */
#define TRY(name) Handler name; enter(&name, false); if (SET_JUMP(name.buffer) == 0)
#define TRY_GAME(name) Handler name; enter(&name, true); if (SET_JUMP(name.buffer) == 0)
#define LEAVE(name) (engine.handler = name.outer)

/* Rules.new_game. The two cards of `swap`, if it is given, change places before the set-up. */
void game_start(Game *g, int seats, uint64_t seed, bool remembers, const Value *swap);
void game_copy(Game *copy, const Game *g);
/* Lists a seat's legal moves in g->moves, in Python's order, and gives their number. */
int game_moves(Game *g, int seat);
/* Makes a move that game_moves listed in this game or in a copy of it. */
void game_apply(Game *g, const Move *move);
/* Fills in game.to_act, and gives its length. */
int game_waiting(const Game *g, int seats[MOST_SEATS]);
/* Gives the number of a seat's picks in the pending sealed question. */
int game_pick_count(const Game *g, int seat);
/* Game.imagine, for a seat or SPECTATOR. It gives up if its first deal leaves somebody without a move. */
void game_imagine(Game *g, const Game *real, int seat, uint64_t seed, bool picks);
/* One of the expressions that the library was built with. A list gives its length. */
Value game_value(Game *g, int expression, Value argument);

static inline bool game_over(const Game *g) { return g->question_kind == NO_QUESTION; }
static inline int zone_size(const Game *g, Value zone) { return g->starts[zone + 1] - g->starts[zone]; }
static inline const Card *zone_cards(const Game *g, Value zone) { return g->cards + g->starts[zone]; }

static inline List stored_list(const Game *g, Value handle) {
    return (List){g->heap + (handle >> 32), handle & 0xffffffff};
}

/* The seat and its partners, even those who are out. */
static inline Seats team_of(const Game *g, Value seat) {
    Seats team = SEAT(seat);
    for (Value other = TEAMS ? seat % (TEAMS + !TEAMS) : g->seats; other < g->seats; other += TEAMS)
        team |= SEAT(other);
    return team;
}

/* interpreter/chance.py. A bound of 0 stands for 2 to the 64. */
static inline uint64_t chance_below(uint64_t *state, uint64_t bound) {
    uint64_t mixed = *state += 0x9E3779B97F4A7C15u;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9u;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EBu;
    mixed ^= mixed >> 31;
    /* The top half of the product. No bound here has more than 32 bits. */
    return bound ? ((mixed >> 32) * bound + ((mixed & 0xffffffff) * bound >> 32)) >> 32 : mixed;
}

/* chance.derive(a, b) is chance_derive(chance_derive(0, a), b). */
static inline uint64_t chance_derive(uint64_t seed, uint64_t number) {
    seed ^= number;
    return chance_below(&seed, 0);
}

void chance_shuffle(uint64_t *state, Card *items, int count);

/* A layout says which values of a record are cards or lists. It is a run of these in LAYOUTS. */
enum { LAYOUT_END, A_VALUE, A_CARD, A_LIST, A_CARD_LIST, A_WAY };

typedef struct {
    int owner;  /* -1 for the table's. */
    int family; /* The stamp that it shares with the other rows. */
    Seats seen_by;
    bool is_pile;
    uint64_t dirty;
} ZoneInfo;

typedef struct {
    int verb; /* The first move that has the same verb. */
    int choices, layout;
    bool anytime, answers, answers_without_card;
} MoveInfo;

typedef struct {
    int arguments, layout;
    bool answers;
} WayInfo;

typedef struct {
    int given; /* A layout. */
    bool optional, never_stuck;
} QuestionInfo;

typedef struct {
    int layout, actor; /* `actor` is a position among the fields, or -1. */
} EventInfo;

typedef struct {
    int declared, type; /* `type` is as in a layout. */
    Seats seen_by;
    bool is_text;
    List first; /* Its first value, or the items of that. */
} CounterInfo;

enum { OFFERED = 1, FINISHES = 2 };

extern const uint8_t LAYOUTS[];
extern const Card KINDS[], HOMES[];
extern const ZoneInfo ZONES[];
extern const MoveInfo MOVES[];
extern const WayInfo WAYS[];
extern const QuestionInfo QUESTIONS[];
extern const EventInfo EVENTS[];
extern const CounterInfo COUNTERS[];
extern const uint8_t QUESTION_MOVES[]; /* By question and move: OFFERED, FINISHES. */

static inline int question_has(Value question, Value move) {
    return move == PASS ? 0 : QUESTION_MOVES[question * MOVE_COUNT + move];
}

#endif
