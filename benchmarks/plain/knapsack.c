/* The 0-1 knapsack with n items and a capacity of 20 n, with the whole table kept. */
#include "harness.h"

enum { ROOM = 20 };
static int *size, *worth, *table;

static void prepare(int n) {
    size = calloc(n, sizeof(int));
    worth = calloc(n, sizeof(int));
    table = calloc((size_t)(n + 1) * (ROOM * n + 1), sizeof(int));
    for (int i = 0; i < n; i++) {
        size[i] = 1 + 100 * noise(i);
        worth[i] = 1 + 100 * noise(1000000 + i);
    }
}

static double solve(int n) {
    int capacity = ROOM * n, (*best)[capacity + 1] = (void *)table;
    for (int i = 0; i < n; i++)
        for (int w = 0; w <= capacity; w++) {
            int taken = w >= size[i] ? best[i][w - size[i]] + worth[i] : 0;
            best[i + 1][w] = taken > best[i][w] ? taken : best[i][w];
        }
    return best[n][capacity];
}
