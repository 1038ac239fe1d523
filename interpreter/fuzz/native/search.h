/* What the files of the fuzzer's search share. A process runs one search, whose state is all static. */
#ifndef SEARCH_H
#define SEARCH_H

#include "engine.h"

#define FAR INT64_MIN /* A margin that means nothing in a position. */

/* The facts, as facts.py lays them out: where each section starts, and then the sections. */
enum {
    SETTINGS, STYLES, OPTIONAL_VERBS, MOVE_FLAGS, KIND_FLAGS, ZONE_FACTS, COUNTER_FLAGS, FIELD_FLAGS,
    SITE_FLAGS, MARGIN_PARTS, PART_SITES, PART_KINDS,
};
enum { FEWEST_SEATS, FIRST_MARGIN, PLAY_KIND, FIELDS_A_KIND, LONGEST_GAME, PATIENCE };
enum {
    EDITED = 1, /* A variant of the user's mentions it, or an `always` does. */
    NUMERIC = 2,
    FINISHING = 4, PERFORMING = 8,                     /* Moves */
    ANSWERING = 16, PLAYABLE = 32,                     /* Kinds of card */
    FACE_DOWN = 64, HAND = 128, INDEXED = 256,         /* Zones */
    OWN = 512,                                         /* A site in a file of the user's */
};
typedef struct {
    Value declared, row, flags;
} ZoneFacts;

extern const Value *facts;
static inline const Value *section(int name) { return facts + facts[name]; }
static inline int section_size(int name) { return (int)(facts[name + 1] - facts[name]); }
static inline Value setting(int name) { return section(SETTINGS)[name]; }
static inline const ZoneFacts *zone_facts(int zone) { return (const ZoneFacts *)section(ZONE_FACTS) + zone; }

/* A move of a trail. handovers.py reads it as one Value. */
typedef struct {
    uint16_t position, listed; /* Among the seat's legal moves, and how many of those there are. */
    uint8_t seat, interest, begins_turn, unused;
} Step;
enum { PLAIN, NEW, RARE }; /* The interest of a step: it set a record, or ran a rule that seldom runs. */
enum { LONGEST_TRAIL = 8192, MOST_KEY_CARDS = 4 };

/* The kinds of the last cards that were played in a turn. */
typedef struct {
    int count, kinds[MOST_KEY_CARDS];
} KeyCards;

/* All that it takes to play a game again, and the cards of its last turn. */
typedef struct {
    int seats, length;
    uint64_t seed;
    Step *steps;
    KeyCards keys;
} Trail;

/* search.c */
typedef enum { DONE, FAULTED, GAVE_UP } Outcome;
extern uint64_t search_rng;
extern bool wanted_kinds[KIND_COUNT + 1]; /* The cards of the parts that are not yet reached. */
static inline int below(int bound) { return (int)chance_below(&search_rng, (uint64_t)bound); }
static inline double uniform(void) { return below(1 << 30) / (double)(1 << 30); }
Outcome list_moves(Game *g, int seat);
/* The position after a move that is only weighed, or NULL if the move fails. */
Game *look_ahead(const Game *g, const Move *move);
Value evaluate(Game *g, int expression, Value argument);
bool margin_is_open(int margin);
static inline Value margin_value(Game *g, int margin) { return evaluate(g, (int)setting(FIRST_MARGIN) + margin, 0); }

/* habits.c, the twin of habits.py */
enum { CAREFUL, HURRIED, KEEN, EAGER, MEEK, AMBUSHER, FIRST_DRAWN }; /* Positions among the styles. */
enum { NO_VERB = -1, NO_AIM = -1, MOST_FAILURES = 4 };
typedef struct {
    int style, shuns, favours;
} Habit;

typedef struct {
    Habit habits[MOST_SEATS];
    int moves, wait, aim;
    Value began, turn;
    bool lurking;
    KeyCards keys; /* Any that they save while they wait, and play afterwards. They then hoard no others. */
    int made[MOVE_COUNT + 1]; /* In this turn, by verb. */
} Players;

Habit draw_habit(void);
/* Its habits and keys are set already. Nobody hoards beyond `wait` turns, and all try to raise the margin `aim`. */
void players_start(Players *players, const Game *g, int wait, int aim);
/* Chooses who moves, and lists their moves. */
Outcome choose_seat(Players *players, Game *g, int *seat);
/* A position in the listing other than those that have failed, or -1. */
int choose_move(Players *players, Game *g, int seat, const Step *failed, int failures);
/* The kind of card that is a move's first argument, or -1. */
int first_kind(const Move *move);

/* archive.c, the twin of archive.py. Each `keep` says whether the position set a record. */
bool keep_site(const Trail *trail, const Game *g, int site, int times);
bool keep_move(const Trail *trail, const Game *g, const Move *move);
bool keep_measures(const Trail *trail, Game *g, bool deeper);
/* A kept position, or NULL. Its trail lasts until the next `keep`. */
const Trail *pick_kept(int *aim);
/* Those of any record that concerns a variant, or else a site. */
KeyCards other_keys(void);
void forget_kept(void);

#endif
