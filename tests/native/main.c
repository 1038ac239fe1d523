/* Runs walks as a program of its own, for the sanitizers. It prints each row on a line. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int64_t walks(int64_t *, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t);

int main(int count, char **words) {
    int64_t given[6] = {0};
    for (int at = 1; at < count && at <= 6; at++) given[at - 1] = strtoll(words[at], NULL, 10);
    int64_t *rows = calloc((size_t)given[2] * 3, sizeof *rows);
    walks(rows, given[0], given[1], given[2], given[3], given[4], given[5]);
    for (int64_t *row = rows; row < rows + 3 * given[2]; row += 3)
        printf("%" PRId64 " %" PRId64 " %" PRIu64 "\n", row[0], row[1], (uint64_t)row[2]);
    free(rows);
    return 0;
}
