/* Runs the search as a program of its own, for the sanitizers. Its input is the facts, one number to a line. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int64_t fuzz_search(const int64_t *, void *, int64_t *, int64_t, int64_t, int64_t);

/* The arguments are the numbers of facts, of totals and of games. It prints the games that were played. */
int main(int count, char **words) {
    enum { CAPACITY = 4096 };
    static int64_t handed[CAPACITY];
    if (count != 4) return 2;
    int64_t *facts = calloc((size_t)atol(words[1]), 8), *totals = calloc((size_t)atol(words[2]), 8);
    for (long at = 0; at < atol(words[1]); at++)
        if (scanf("%" SCNd64, &facts[at]) != 1) return 2;
    while (!totals[0]) fuzz_search(facts, totals, handed, CAPACITY, 1, atol(words[3]));
    printf("%" PRId64 "\n", totals[4]);
    free(facts);
    free(totals);
    return 0;
}
