/* Adapts a user's semiring, whose file has defined Value, zero, one, plus, times and from_weight.
 * A Value is one double or a struct of them. One too large for a DxValue is held by pointer. */
#pragma once
#include "semiring.h"

enum { DX_OWN_SIZE = sizeof(Value) / sizeof(double), DX_OWN_MAX_SWEEPS = 1000000 };
_Static_assert(sizeof(Value) == DX_OWN_SIZE * sizeof(double), "a Value holds only doubles");

/* The constants, which must be known before any of the user's code has run. */
enum { DX_OWN_ZERO = 1, DX_OWN_ONE, DX_OWN_INFINITE, DX_OWN_BOXED };

typedef struct {
    double parts[DX_OWN_SIZE];
} DxOwnParts;

static inline Value dx_own_get(DxValue value) {
    Value result;
    if (value.count.small == DX_OWN_ZERO) return zero();
    if (value.count.small != DX_OWN_BOXED) return one();
    return memcpy(&result, DX_OWN_SIZE == 1 ? (void *)&value.count.big : (void *)value.count.big,
                  sizeof result),
           result;
}

/* Stores into *box, which is allocated if it is NULL. */
static inline DxValue dx_own_put(DxArena *arena, void **box, Value value) {
    DxValue result = {.count = {DX_OWN_BOXED, NULL}};
    if (DX_OWN_SIZE == 1) return memcpy(&result.count.big, &value, sizeof(double)), result;
    if (!*box) *box = dx_alloc(arena, sizeof value);
    result.count.big = memcpy(*box, &value, sizeof value);
    return result;
}

static inline DxOwnParts dx_own_parts(Value value) {
    DxOwnParts parts;
    return memcpy(&parts, &value, sizeof parts), parts;
}

static inline bool dx_own_is_infinite(DxValue value) {
    return value.count.small == DX_OWN_INFINITE;
}

static inline DxValue dx_own_times(DxArena *arena, DxValue a, DxValue b) {
    if (dx_own_is_infinite(a) || dx_own_is_infinite(b)) return dx_own_is_infinite(a) ? a : b;
    return dx_own_put(arena, &arena->own_scratch, times(dx_own_get(a), dx_own_get(b)));
}

static inline bool dx_own_add(DxArena *arena, DxValue *sum, DxValue term) {
    void *box = sum->count.small == DX_OWN_BOXED ? sum->count.big : NULL;
    if (dx_own_is_infinite(term))
        *sum = term;
    else if (!dx_own_is_infinite(*sum))
        *sum = dx_own_put(arena, &box, plus(dx_own_get(*sum), dx_own_get(term)));
    return false;
}

static inline bool dx_own_agree(Value a, Value b, double tolerance) {
    DxOwnParts x = dx_own_parts(a), y = dx_own_parts(b);
    for (int i = 0; i < DX_OWN_SIZE; i++)
        if (x.parts[i] != y.parts[i] &&
            !(fabs(x.parts[i] - y.parts[i]) < tolerance * fabs(x.parts[i])))
            return false;
    return true;
}

static inline bool dx_own_weigh(DxArena *arena, DxValue *product, double weight) {
    void *box = NULL;
    Value result = times(dx_own_get(*product), from_weight(weight));
    *product = dx_own_put(arena, &box, result);
    return !dx_own_agree(result, zero(), 0);
}

/* Nothing is known of the semiring but its laws, so cycles are iterated to a fixed point. */
static inline bool dx_own_solve_cycle(DxArena *arena, DxItem **items, size_t count) {
    Value *constants = DX_NEW(arena, Value, count);
    void **boxes = DX_NEW(arena, void *, count);
    for (size_t i = 0; i < count; i++) constants[i] = dx_own_get(items[i]->value);
    for (int sweep = 0; sweep < DX_OWN_MAX_SWEEPS; sweep++) {
        dx_check_cancelled(arena);
        bool settled = true;
        for (size_t i = 0; i < count; i++) {
            Value sum = constants[i];
            for (const DxEdge *edge = items[i]->edges; edge; edge = edge->next) {
                if (!edge->pending) continue;
                Value product = dx_own_get(edge->factor);
                for (int t = 0; t < edge->tail_count; t++)
                    product = times(product, dx_own_get(edge->tails[t]->value));
                sum = plus(sum, product);
            }
            DxOwnParts now = dx_own_parts(sum), before = dx_own_parts(dx_own_get(items[i]->value));
            for (int p = 0; p < DX_OWN_SIZE; p++)
                if (isnan(now.parts[p]) || (isinf(now.parts[p]) && fabs(before.parts[p]) > 1e100 &&
                                            isfinite(before.parts[p])))
                    return false;
            settled &= dx_own_agree(sum, dx_own_get(items[i]->value), 1e-15);
            items[i]->value = dx_own_put(arena, &boxes[i], sum);
        }
        if (settled) return true;
    }
    return false;
}

static inline void dx_own_write(DxWriter *writer, DxValue value) {
    DxOwnParts parts = dx_own_parts(dx_own_get(value));
    for (int i = 0; i < DX_OWN_SIZE; i++) dx_write_float(writer, parts.parts[i]);
    if (DX_OWN_SIZE > 1) dx_write_list(writer, DX_OWN_SIZE);
}

static const DxSemiring dx_own = {
    .zero = {.count = {DX_OWN_ZERO, NULL}},
    .one = {.count = {DX_OWN_ONE, NULL}},
    .infinite = {.count = {DX_OWN_INFINITE, NULL}},
    .is_infinite = dx_own_is_infinite,
    .times = dx_own_times,
    .add = dx_own_add,
    .solve_cycle = dx_own_solve_cycle,
    .write = dx_own_write,
    .weigh = dx_own_weigh,
};
