/* Sums of products of positive reals: mantissa * 2^(512 * exponent), so that nothing underflows or
 * overflows, and no sum needs a logarithm. Mantissas stay near the range 2^-256 to 2^256. */
#pragma once
#include "semiring.h"

static inline DxValue dx_real(double mantissa, double exponent) {
    if (DX_UNLIKELY(mantissa < 0x1p-256))
        mantissa *= 0x1p512, exponent--;
    else if (DX_UNLIKELY(mantissa > 0x1p256))
        mantissa *= 0x1p-512, exponent++;
    return (DxValue){.real = {mantissa, exponent}};
}

static inline bool dx_inside_is_infinite(DxValue value) { return value.real.exponent == INFINITY; }

DxValue dx_inside_extreme_factor(double potential, double score);

static inline DxValue dx_inside_factor(double potential, double score) {
    if (DX_UNLIKELY(potential < 0x1p-256 || potential > 0x1p256 || fabs(score) > 170))
        return dx_inside_extreme_factor(potential, score);
    return dx_real(score == 0 ? potential : potential * exp(score), 0);
}

static inline DxValue dx_inside_times(DxArena *arena, DxValue a, DxValue b) {
    (void)arena;
    return dx_real(a.real.mantissa * b.real.mantissa, a.real.exponent + b.real.exponent);
}

static inline bool dx_inside_add(DxArena *arena, DxValue *sum, DxValue term) {
    (void)arena;
    if (sum->real.exponent == term.real.exponent) {
        sum->real.mantissa += term.real.mantissa;
        return false;
    }
    DxValue smaller = term;
    if (term.real.exponent > sum->real.exponent) smaller = *sum, *sum = term;
    if (smaller.real.exponent + 1 == sum->real.exponent)
        sum->real.mantissa += smaller.real.mantissa * 0x1p-512;
    return false;
}

/* The natural log. */
static inline double dx_inside_number(DxValue value) {
    return log(value.real.mantissa) + 512 * M_LN2 * value.real.exponent;
}

/* a / b as a double, which may underflow or overflow. */
static inline double dx_inside_ratio(DxValue a, DxValue b) {
    double shift = fmax(-4, fmin(4, a.real.exponent - b.real.exponent));
    return ldexp(a.real.mantissa / b.real.mantissa, 512 * (int)shift);
}

bool dx_inside_solve_cycle(DxArena *arena, DxItem **items, size_t count);
void dx_inside_write(DxWriter *writer, DxValue value);

static const DxSemiring dx_inside = {
    .zero = {.real = {0, -INFINITY}},
    .one = {.real = {1, 0}},
    .infinite = {.real = {1, INFINITY}},
    .is_infinite = dx_inside_is_infinite,
    .factor = dx_inside_factor,
    .times = dx_inside_times,
    .add = dx_inside_add,
    .solve_cycle = dx_inside_solve_cycle,
    .write = dx_inside_write,
    .score = dx_inside_number,
};

DX_INLINE double dx_inside_double(DxValue value) {
    return value.real.exponent == 0 ? value.real.mantissa : dx_inside_ratio(value, dx_inside.one);
}
