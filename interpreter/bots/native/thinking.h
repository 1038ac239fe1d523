/* What the parts of the bots call on. Each C file is the twin of the Python file of its name, which says
 * what it does and why. */
#ifndef THINKING_H
#define THINKING_H

#include "bots.h"

#define WON ((Value)1 << 54)
#define NO_HORIZON ((Value)1 << 62)

enum { NOBODY = -1, MOST_REPLIES = 20, MOST_VALUE = 0x7fffffff, MOST_CANDIDATES = 1100 };

static inline Value smaller(Value a, Value b) { return a < b ? a : b; }
static inline Value larger(Value a, Value b) { return a > b ? a : b; }
static inline Value clamp(Value number, Value bound) { return larger(-bound, smaller(number, bound)); }
static inline bool decisive(Value lead) { return lead >= (Value)1 << 48 || lead <= -((Value)1 << 48); }

/* It rounds down. Most means are of one number, and a division is slow. */
static inline Value mean_of(Value total, int count) {
    return count == 1 ? total : total / count - (total % count < 0);
}

/* positions.c */

/* The ruleset's part of a lineup. `questions` has the row of an answers question first. */
enum { ASKED = 1, FINISHING = 2 };
typedef struct {
    Value kind_of_question; /* The same for questions that have the same verbs. */
    Value restful;          /* Whether a game that has no event under way is at rest here. */
    Value roles[1 + MOVE_COUNT]; /* Of a pass and then of each move: ASKED, FINISHING. */
} QuestionFacts;

typedef struct {
    Value cooperative, out_loses, has_sealed;
    Value verbs[1 + MOVE_COUNT];
    QuestionFacts questions[];
} Facts;

/* What one decision has in use. Each part is a stack, so to go back to an earlier value frees the rest. */
typedef struct {
    int games, candidates;
} Scratch;

/* A game in the scratch memory. Slots are numbered in the order of their making, and can swap games. */
typedef Game **Slot;

typedef struct {
    int count;
    const Move *at[MOST_MOVES]; /* Into a game's listing, so that game must be left alone. */
} Moves;

extern const Facts *facts;
extern Scratch scratch;

void use_lineup(const Value *lineup);
Slot new_slot(void);
/* The legal moves whose role, masked by `mask`, is `wanted`. */
void moves_by_role(Moves *found, Game *g, int seat, int mask, int wanted);
void choices(Moves *found, Game *g, int seat);
/* Keeps the moves that finish, if there are any. */
void prefer_finishers(Moves *moves, const Game *g);
const Move *find_move(Game *g, int seat, Value identity);
uint64_t checksum(Game *g, int seat);
/* A game that nobody will imagine again need not follow what its players know. */
Slot imagined(const Game *real, int seat, uint64_t seed, bool picks, bool remembers);
void add_to_plan(Plan *plan, Value move, Value identity, Game *before, int seat);

static inline const QuestionFacts *asked(const Game *g) {
    return &facts->questions[g->question_kind == MOVE_QUESTION || g->question_kind == SEALED_QUESTION ? g->question + 1 : 0];
}

static inline int role(const QuestionFacts *question, Value move) { return (int)question->roles[move + 1]; }
static inline Value verb_of(Value move) { return facts->verbs[move + 1]; }

static inline bool at_rest(const Game *g, Value turn) {
    return game_over(g) || g->turn != turn || (g->depth <= 1 && asked(g)->restful);
}

static inline Slot copy_of(const Game *g) {
    Slot slot = new_slot();
    game_copy(*slot, g);
    return slot;
}

static inline Slot after(const Game *g, const Move *move) {
    Slot slot = copy_of(g);
    game_apply(*slot, move);
    return slot;
}

static inline void swap_games(Slot one, Slot other) {
    Game *held = *one;
    *one = *other;
    *other = held;
}

/* reading.c */

/* Terms are their number, and then a record for each. A score is terms or one of these. */
enum { NO_SCORE = -2, HINTED_SCORE };
Value weighted_score(const Value *terms, Game *g, int seat);
void read_features(const Value *terms, Game *g, int seat, int32_t *row);

/* forecast.c, with evaluation.py */

typedef struct {
    const Value *score;
    bool scored;
    Seats own[MOST_SEATS], rivals[MOST_SEATS];
    uint64_t gains; /* Which cache of gains it uses. */
} Forecast;

void forget_gains(void);
uint64_t new_gains(void);
/* Where the gain of a player's move is kept, and whether one has been. */
typedef struct {
    uint64_t key, decision;
    Value value;
    bool known;
} Gain;
Gain *gain_of(const Forecast *f, int seat, const Move *move);

void forecast_start(Forecast *f, const Game *g, const Value *score, uint64_t gains);
Value standing(const Forecast *f, Game *g, int seat);
Value margin(const Forecast *f, Game *g, int seat);
Value lead(const Forecast *f, Game *g, int seat);
/* Forecast.settled, in place. */
void play_on(const Forecast *f, Slot game, Value turn, int until, int answering);
/* The lead once a game is settled, which leaves it as it is. */
Value settled_lead(const Forecast *f, Game *g, Value turn, int seat);
/* Forecast.answered, in place. With `settled` false it stops after the answer. */
void answer_best(const Forecast *f, Slot game, int seat, const Moves *moves, bool settled);
const Move *best_pick(const Forecast *f, Game *g, int seat, const Moves *moves, bool afresh);

/* planner.c */

typedef struct Candidate {
    const struct Candidate *parent; /* The same without its last move; NULL for no moves. */
    Value move, identity, subject;  /* Of that move. */
    int length, game_count;
    Slot games;
    Value value;
} Candidate;

typedef struct {
    int count;
    Candidate *at[MOST_CANDIDATES];
} Candidates;

typedef struct {
    const Forecast *forecast;
    const QuestionFacts *asked;
    int seat, finisher_count;
    Move finisher;
    bool sealed, open;
    uint64_t rng;
    Value turn, finishing_gain;
    Candidate root;
} Planner;

void planner_start(Planner *p, Slot worlds, int count, int seat, uint64_t seed, const Forecast *f);
void planner_candidates(Planner *p, Candidates *found, bool thorough);
/* Adds to `found`. */
void planner_longer(const Planner *p, Candidates *found, const Candidate *candidate);
void planner_plan(const Planner *p, Plan *plan, const Candidate *candidate, bool finish);
/* `world` is the last slot made, and holds the game that the seat imagines of `real` with that seed. */
void best_plan(Plan *plan, Slot world, const Game *real, int seat, uint64_t seed, const Forecast *f);

/* offers.c */
void best_offer(Plan *plan, Game *g, int seat, const Forecast *f);

/* playouts.c */
typedef struct {
    Value lead, margin;
} Outcome;
Outcome playout(const Game *start, int seat, const Plan *plan, bool open, Value horizon, uint64_t seed, uint64_t gains);
void others_pick(Game *g, int seat, uint64_t seed);

/* tree.c */
void search_tree(Plan *plan, const Game *real, int seat, uint64_t seed, Value scale, const Forecast *f, Value iterations);

#endif
