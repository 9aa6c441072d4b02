/* Levenshtein distance between two strings of n letters, with the whole table kept. */
#include "harness.h"

static int *source, *target, *table;

static int min(int a, int b) { return a < b ? a : b; }

static void prepare(int n) {
    source = calloc(n, sizeof(int));
    target = calloc(n, sizeof(int));
    table = calloc((size_t)(n + 1) * (n + 1), sizeof(int));
    for (int i = 0; i < n; i++) {
        source[i] = 4 * noise(i);
        target[i] = 4 * noise(1000000 + i);
    }
}

static double solve(int n) {
    int (*cost)[n + 1] = (void *)table;
    for (int i = 0; i <= n; i++) cost[i][0] = cost[0][i] = i;
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            cost[i + 1][k + 1] =
                min(cost[i][k] + (source[i] != target[k]), 1 + min(cost[i][k + 1], cost[i + 1][k]));
    return cost[n][n];
}
