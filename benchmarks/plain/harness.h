/* The main of each plain program: `PROGRAM SIZE [ROUNDS]` prints the answer, and then, given
 * ROUNDS, the least CPU seconds of one solve. Inputs are those of programs/workloads/further.py. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void prepare(int n); /* makes the input and the tables, untimed */
static double solve(int n);

/* SplitMix64's output number i, in [0, 1). */
static double noise(uint64_t i) {
    uint64_t z = (i + 1) * 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return ((z ^ (z >> 31)) >> 11) * 0x1p-53;
}

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 0, rounds = argc > 2 ? atoi(argv[2]) : 0;
    if (n < 1) {
        fprintf(stderr, "usage: %s SIZE [ROUNDS]\n", argv[0]);
        return 2;
    }
    double (*volatile opaque)(int) = solve; /* so that no repeat is optimised away */
    prepare(n);
    printf("%.9f", opaque(n));
    double best = INFINITY;
    for (int round = 0; round < rounds; round++) {
        clock_t start = clock();
        int calls = 0;
        while (clock() - start < CLOCKS_PER_SEC / 20)
            for (int i = 0; i < 4; i++, calls++) opaque(n);
        best = fmin(best, (double)(clock() - start) / CLOCKS_PER_SEC / calls);
    }
    if (rounds) printf(" %.9f", best);
    puts("");
}
