/* The tree of `search`, for one decision. Its arithmetic is tree.py's, operation for operation. */
#include "thinking.h"

#include <math.h>

#ifdef __clang__
#pragma STDC FP_CONTRACT OFF /* A fused multiply-add rounds otherwise. gcc makes none in ISO C. */
#endif

enum { SEALED_WORLDS = 6, EXPAND_AT = 4, FIRST_NODES = 5, WIDEN_EVERY = 16, ASSUMED_PLAYOUTS = 3 };
enum { MOST_NODES = 1 << 14, MOST_WORLDS = 1 << 12 };
static const double DOUBT = 0.035, FORCED_DOUBT = 0.012, BLIND_DOUBT = 0.2, NEGLIGIBLE = 0.003, ASSUMED_SPREAD = 2.4;

typedef struct {
    const Candidate *candidate;
    double prior, mean, error, total, squares;
    int visits;
} Node;

static struct {
    const Game *real;
    int seat;
    uint64_t seed, gains, playouts;
    Value scale, horizon;
    bool sealed;
    double doubt;
    Planner planner;
    const Candidate *first;
    int node_count, waiting_count, known_count, world_count, baseline_count;
} tree;

static Node nodes[MOST_NODES], waiting[MOST_NODES];
static uint64_t known[MOST_NODES];
static Game *worlds[MOST_WORLDS];
static double baseline[MOST_WORLDS];

static void record(Node *node, double result) {
    double doubt = tree.doubt, spread = ASSUMED_SPREAD * doubt;
    node->visits++;
    node->total += result;
    node->squares += result * result;
    double squares = node->squares - node->total * node->total / node->visits + ASSUMED_PLAYOUTS * spread * spread;
    double noise = squares / (node->visits + ASSUMED_PLAYOUTS - 1), weight = noise / (doubt * doubt);
    node->mean = (node->total + weight * node->prior) / (node->visits + weight);
    node->error = sqrt(noise / (node->visits + weight));
}

static double upper_bound(const Node *node) { return node->mean + 2 * node->error; }
static double merit(const Node *node) { return node->mean - node->error / 2 - NEGLIGIBLE * (node->error > 0); }

static double chance_to_win(Value value) {
    if (decisive(value)) return (1 + (double)value / (double)WON) / 2;
    double x = (double)value / (double)(tree.scale ? tree.scale : 1);
    x = x > 3 ? 3 : x < -3 ? -3 : x;
    return (1 + x * (27 + x * x) / (27 + 9 * x * x)) / 2;
}

static double prior_of(const Candidate *candidate) {
    double difference = chance_to_win(candidate->value) - chance_to_win(tree.first->value);
    return tree.sealed && difference < -DOUBT ? -DOUBT : difference;
}

static uint64_t position_hash(const Game *g) {
    uint64_t total = 1;
    for (int card = 0; card < REAL_CARDS; card++) total += chance_derive(0, (uint64_t)KINDS[card] << 16 | g->where[card]);
    return total;
}

/* Whether an outcome is new. It is known from then on. */
static bool is_new(uint64_t hash, Value value) {
    hash = chance_derive(chance_derive(0, hash), (uint64_t)value);
    for (int at = 0; at < tree.known_count; at++)
        if (known[at] == hash) return false;
    if (tree.known_count == MOST_NODES) give_up();
    known[tree.known_count++] = hash;
    return true;
}

static bool has_new_outcome(const Candidate *candidate) {
    if (tree.planner.open && candidate->game_count) return is_new(position_hash(*candidate->games), candidate->value);
    uint64_t total = 0;
    for (const Candidate *each = candidate; each->parent; each = each->parent) total += chance_derive(0, (uint64_t)each->identity);
    return is_new(total, candidate->value);
}

static void add(const Candidate *candidate, double correction) {
    if (!has_new_outcome(candidate)) return;
    double prior = prior_of(candidate) + correction;
    int place = tree.waiting_count++;
    for (; place > 0; place--) {
        const Node *other = &waiting[place - 1];
        if (other->prior < prior || (other->prior == prior && other->candidate->length >= candidate->length)) break;
        waiting[place] = *other;
    }
    waiting[place] = (Node){candidate, prior, prior, tree.doubt, 0, 0, 0};
}

static void widen(int count) {
    for (; count > 0 && tree.waiting_count; count--) nodes[tree.node_count++] = waiting[--tree.waiting_count];
}

static Game *world(int number) {
    if (number >= MOST_WORLDS) give_up();
    while (tree.world_count <= number) {
        uint64_t seed = tree.seed + (uint64_t)tree.world_count;
        Game *g = worlds[tree.world_count++] = *imagined(tree.real, tree.seat, seed, !tree.sealed, facts->has_sealed);
        others_pick(g, tree.seat, seed);
    }
    return worlds[number];
}

static void plan_of(Plan *plan, const Candidate *candidate) {
    planner_plan(&tree.planner, plan, candidate, tree.planner.open || tree.sealed);
}

static double play(const Candidate *candidate, int number) {
    Plan plan;
    const Game *g = world(number);
    uint64_t own = chance_derive(chance_derive(chance_derive(0, tree.seed), (uint64_t)number), ++tree.playouts);
    uint64_t seed = tree.scale ? tree.seed + (uint64_t)number : own;
    plan_of(&plan, candidate);
    return chance_to_win(playout(g, tree.seat, &plan, tree.planner.open, tree.horizon, seed, tree.gains).lead);
}

static Node *best_node(void) {
    Node *best = nodes;
    for (Node *node = nodes + 1; node < nodes + tree.node_count; node++)
        if (merit(node) > merit(best)) best = node;
    return best;
}

static Node *select_node(void) {
    Node *best = best_node(), *rival = NULL;
    for (Node *node = nodes; node < nodes + tree.node_count; node++)
        if (node != best && (!rival || upper_bound(node) > upper_bound(rival))) rival = node;
    if (!rival || upper_bound(rival) < best->mean - best->error + 3 * NEGLIGIBLE) return NULL;
    return best->error > rival->error ? best : rival;
}

static bool iterate(Value iteration) {
    Node *node;
    widen(iteration % WIDEN_EVERY == 0);
    while (!(node = select_node())) {
        if (!tree.waiting_count) return false;
        widen(1);
    }
    if (node->visits == tree.baseline_count) {
        double result = play(tree.first, node->visits);
        baseline[tree.baseline_count++] = result;
    }
    record(node, play(node->candidate, node->visits) - baseline[node->visits]);
    if (node->visits == EXPAND_AT && tree.scale) {
        Candidates longer;
        double news = node->mean - prior_of(node->candidate);
        longer.count = 0;
        planner_longer(&tree.planner, &longer, node->candidate);
        for (int at = 0; at < longer.count; at++) add(longer.at[at], news < 0 ? news : 0);
    }
    return true;
}

static bool is_about(const Candidate *candidate, Value subject) {
    while (candidate->parent && candidate->subject != subject) candidate = candidate->parent;
    return candidate->parent;
}

/* For each move of a candidate in turn, adds the best candidate that does without its subject. */
static void hold_back(const Candidate *candidate, const Candidates *found) {
    if (!candidate->parent) return;
    hold_back(candidate->parent, found);
    int at = 0;
    while (at < found->count && is_about(found->at[at], candidate->subject)) at++;
    if (at < found->count) add(found->at[at], 0);
}

static void plant(const Forecast *f) {
    Candidates found;
    Game *first = *imagined(tree.real, tree.seat, tree.seed, true, facts->has_sealed);
    bool forced = first->question_kind == MOVE_QUESTION && first->depth > 1;
    tree.sealed = first->question_kind == SEALED_QUESTION;
    tree.doubt = !tree.scale ? BLIND_DOUBT : forced ? FORCED_DOUBT : DOUBT;
    tree.horizon = tree.scale ? first->turn + (tree.sealed ? 1 : first->seats + 1) : NO_HORIZON;
    if (tree.sealed) world(SEALED_WORLDS - 1);
    else worlds[tree.world_count++] = first;
    planner_start(&tree.planner, worlds, tree.world_count, tree.seat, tree.seed, f);
    is_new(position_hash(first), lead(f, first, tree.seat));
    planner_candidates(&tree.planner, &found, true);
    tree.first = found.at[0];
    nodes[tree.node_count++] = (Node){.candidate = tree.first};
    has_new_outcome(tree.first);
    if (tree.planner.open) hold_back(tree.first, &found), widen(MOST_NODES);
    if (tree.scale) planner_longer(&tree.planner, &found, tree.first);
    for (int at = 0; at < found.count; at++) add(found.at[at], 0);
    widen(tree.scale && !tree.sealed ? FIRST_NODES : MOST_NODES);
}

/* A `scale` of 0 is for rules with no score. */
void search_tree(Plan *plan, const Game *real, int seat, uint64_t seed, Value scale, const Forecast *f, Value iterations) {
    memset(&tree, 0, sizeof tree);
    tree.real = real, tree.seat = seat, tree.seed = seed, tree.scale = scale, tree.gains = new_gains();
    plant(f);
    for (Value iteration = 1; iteration <= iterations && iterate(iteration);) iteration++;
    plan_of(plan, best_node()->candidate);
}
