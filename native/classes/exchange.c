/* Up to a constant, the log likelihood is the sum of n log n over the counts of pairs of classes,
 * less twice that over the counts of classes. */
#include "../arena.h"
#include "api.h"
#include <math.h>
#include <stdlib.h>

enum { TABLE_SIZE = 1 << 14 };

/* One side of the word in hand. */
typedef struct {
    ClassesNeighbours neighbours;
    int64_t *pairs;  /* [the neighbour's class][the word's class] */
    int64_t *counts; /* of the word's neighbours in each class, apart from itself */
} Side;

typedef struct {
    DxArena arena;
    size_t size; /* how many classes */
    int32_t *classes;
    Side sides[2];
    int64_t *totals, frequency, repeats; /* the last two are the word's own */
    double *gains, table[TABLE_SIZE];
} Exchange;

static inline double n_log_n(const Exchange *x, int64_t n) {
    return n < TABLE_SIZE ? x->table[n] : (double)n * log((double)n);
}

static inline double growth(const Exchange *x, int64_t n, int64_t more) {
    return n_log_n(x, n + more) - n_log_n(x, n);
}

static void take_in_hand(Exchange *x, int32_t word) {
    for (Side *side = x->sides; side < x->sides + 2; side++) {
        ClassesNeighbours near = side->neighbours;
        memset(side->counts, 0, x->size * sizeof *side->counts);
        x->frequency = x->repeats = 0;
        for (int64_t i = near.first[word]; i < near.first[word + 1]; i++) {
            x->frequency += near.counts[i];
            if (near.words[i] == word)
                x->repeats = near.counts[i];
            else
                side->counts[x->classes[near.words[i]]] += near.counts[i];
        }
    }
}

/* Adds the word in hand to a class, or with a sign of -1 takes it out. */
static void shift(Exchange *x, size_t class, int sign) {
    x->totals[class] += sign * x->frequency;
    for (int s = 0; s < 2; s++) {
        const Side *side = &x->sides[s], *other = &x->sides[!s];
        side->pairs[class * x->size + class] += sign * x->repeats;
        for (size_t near = 0; near < x->size; near++) {
            if (!side->counts[near]) continue;
            side->pairs[near * x->size + class] += sign * side->counts[near];
            other->pairs[class * x->size + near] += sign * side->counts[near];
        }
    }
}

static size_t best_class(Exchange *x, size_t best) {
    size_t movable = x->size - 1;
    for (size_t class = 0; class < movable; class++) {
        /* The loop below counts a class's pair with itself as two separate pairs. */
        int64_t own = x->sides[0].pairs[class * x->size + class];
        int64_t left = x->sides[0].counts[class], right = x->sides[1].counts[class];
        x->gains[class] = growth(x, own, left + right + x->repeats) - growth(x, own, left) -
                          growth(x, own, right) - 2 * growth(x, x->totals[class], x->frequency);
    }
    for (const Side *side = x->sides; side < x->sides + 2; side++)
        for (size_t near = 0; near < x->size; near++)
            for (size_t class = 0; side->counts[near] && class < movable; class++)
                x->gains[class] +=
                    growth(x, side->pairs[near * x->size + class], side->counts[near]);
    for (size_t class = 0; class < movable; class++)
        if (x->gains[class] > x->gains[best] + 1e-6) best = class;
    return best;
}

static void count_pairs(Exchange *x, int32_t word_count) {
    ClassesNeighbours before = x->sides[0].neighbours;
    for (int32_t word = 0; word < word_count; dx_check_cancelled(&x->arena), word++)
        for (int64_t i = before.first[word]; i < before.first[word + 1]; i++) {
            size_t left = (size_t)x->classes[before.words[i]], right = (size_t)x->classes[word];
            x->sides[0].pairs[left * x->size + right] += before.counts[i];
            x->sides[1].pairs[right * x->size + left] += before.counts[i];
            x->totals[right] += before.counts[i];
        }
}

static bool move_words(Exchange *x, int32_t count) {
    bool moved = false;
    for (int32_t word = 0; word < count; word++) {
        size_t old = (size_t)x->classes[word];
        dx_check_cancelled(&x->arena);
        take_in_hand(x, word);
        shift(x, old, -1);
        size_t best = best_class(x, old);
        shift(x, best, 1);
        x->classes[word] = (int32_t)best;
        moved |= best != old;
    }
    return moved;
}

static int32_t exchange(Exchange *x, int32_t word_count, int32_t passes) {
    DX_GUARD(&x->arena, -1);
    for (Side *side = x->sides; side < x->sides + 2; side++) {
        side->pairs = DX_NEW(&x->arena, int64_t, x->size * x->size);
        side->counts = DX_NEW(&x->arena, int64_t, x->size);
    }
    x->totals = DX_NEW(&x->arena, int64_t, x->size);
    x->gains = DX_NEW(&x->arena, double, x->size);
    for (int n = 1; n < TABLE_SIZE; n++) x->table[n] = n * log(n);
    count_pairs(x, word_count);
    int32_t made = 0;
    while (made < passes && move_words(x, word_count - 1)) made++;
    return made;
}

int32_t classes_exchange(int32_t word_count, ClassesNeighbours before, ClassesNeighbours after,
                         int32_t class_count, int32_t passes, int32_t *classes) {
    Exchange *x = dx_new_owner(NULL, sizeof *x);
    if (!x) return -1;
    x->size = (size_t)class_count, x->classes = classes;
    x->sides[0].neighbours = before, x->sides[1].neighbours = after;
    int32_t made = exchange(x, word_count, passes);
    dx_arena_free(&x->arena);
    free(x);
    return made;
}
