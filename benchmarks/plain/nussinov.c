/* Nussinov's folding of n bases, numbered in the order ACGU. */
#include "harness.h"

static const int bond[4][4] = {{0, 0, 0, 1}, {0, 0, 1, 0}, {0, 1, 0, 1}, {1, 0, 1, 0}};
static int *base, *table;

static void prepare(int n) {
    base = calloc(n, sizeof(int));
    table = calloc((size_t)(n + 1) * (n + 1), sizeof(int));
    for (int i = 0; i < n; i++) base[i] = 4 * noise(i);
}

static double solve(int n) {
    int (*fold)[n + 1] = (void *)table;
    for (int width = 1; width <= n; width++)
        for (int i = 0, k = width; k <= n; i++, k++) {
            int best = fold[i][k - 1];
            for (int j = i; j + 5 <= k; j++) {
                if (!bond[base[j]][base[k - 1]]) continue;
                int pairs = fold[i][j] + fold[j + 1][k - 1] + 1;
                if (pairs > best) best = pairs;
            }
            fold[i][k] = best;
        }
    return fold[0][n];
}
