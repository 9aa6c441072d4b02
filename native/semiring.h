/* What the engine needs from a semiring. It chooses by these properties, never by name.
 *
 * Each semiring is a constant in a header of its own, so that generated code inlines it. */
#pragma once
#include "forest.h"
#include "wire.h"
#include <math.h>

typedef struct {
    bool selective; /* a sum is one of its terms, whose natural-log score is in `score` */
    DxValue zero, one;
    DxValue infinite; /* the value of a cycle that diverges, and of all that depends on it */
    bool (*is_infinite)(DxValue);
    /* The factor potential * exp(score), where potential is positive and both are finite. */
    DxValue (*factor)(double potential, double score);
    /* The result may live in the arena's scratch space, and then survives only one more product. */
    DxValue (*times)(DxArena *, DxValue, DxValue);
    /* Returns true if the semiring is selective and `term` has replaced the sum. */
    bool (*add)(DxArena *, DxValue *sum, DxValue term);
    /* Finds the least fixed point for items that all depend on each other, or returns false if
     * it is infinite. Item i has slot i. Each pending edge has a tail among them; its other tails
     * are DX_FINAL and finite. */
    bool (*solve_cycle)(DxArena *, DxItem **items, size_t count);
    void (*write)(DxWriter *, DxValue);
    double (*score)(DxValue); /* as a natural log; NULL if values are not weights */
    /* For a semiring that reads weights its own way: multiplies *product by one, and returns false
     * if that gives zero. Otherwise NULL. */
    bool (*weigh)(DxArena *, DxValue *product, double weight);
} DxSemiring;

DX_INLINE DxValue dx_edge_value(const DxSemiring *semiring, DxArena *arena, const DxEdge *edge) {
    DxValue product = edge->factor;
    for (int i = 0; i < edge->tail_count; i++)
        product = semiring->times(arena, product, edge->tails[i]->value);
    return product;
}
