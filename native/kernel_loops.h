/* The arithmetic of generated loop nests. Define DX_KERNEL_SUMS as 1 for sums of products, or as 0
 * for maxima of sums. Vectors are as wide as the processor that compiles this allows. */
#pragma once
#include "kernel.h"

#if defined(__AVX512F__)
#include <immintrin.h>
#define DX_LANES 8
#define DX_VECTOR_MAX _mm512_max_pd
#elif defined(__AVX__)
#define DX_LANES 4
#define DX_VECTOR_MAX __builtin_ia32_maxpd256
#else
#define DX_LANES 2
#endif

typedef double DxVec __attribute__((vector_size(8 * DX_LANES)));
typedef int64_t DxBits __attribute__((vector_size(8 * DX_LANES)));
typedef double DxLooseVec __attribute__((vector_size(8 * DX_LANES), aligned(8)));

#define DX_AT(pointer) (*(DxLooseVec *)(pointer))

DX_INLINE DxVec dx_splat(double x) { return x - (DxVec){0}; }
DX_INLINE DxVec dx_select(DxBits mask, DxVec a, DxVec b) {
    return (DxVec)((mask & (DxBits)a) | (~mask & (DxBits)b));
}

#if DX_KERNEL_SUMS
#define DX_ZERO 0.0
#define DX_ONE 1.0
#define DX_TIMES *
DX_INLINE double dx_plus(double a, double b) { return a + b; }
DX_INLINE DxVec dx_vector_plus(DxVec a, DxVec b) { return a + b; }
DX_INLINE double dx_scalar(DxFactor factor) {
    return factor.score == 0 ? factor.potential : factor.potential * exp(factor.score);
}
#else
#define DX_ZERO (-INFINITY)
#define DX_ONE 0.0
#define DX_TIMES +
DX_INLINE double dx_plus(double a, double b) { return a > b ? a : b; }
#ifdef DX_VECTOR_MAX
DX_INLINE DxVec dx_vector_plus(DxVec a, DxVec b) { return DX_VECTOR_MAX(a, b); }
#else
DX_INLINE DxVec dx_vector_plus(DxVec a, DxVec b) { return dx_select((DxBits)(a > b), a, b); }
#endif
DX_INLINE double dx_scalar(DxFactor factor) {
    return factor.potential == 1 ? factor.score : log(factor.potential) + factor.score;
}
#endif

/* The vector with zeros after its first `count` lanes. */
DX_INLINE DxVec dx_first_lanes(DxVec x, int64_t count) {
    static const int64_t numbers[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    DxBits lanes;
    memcpy(&lanes, numbers, sizeof lanes);
    return dx_select(lanes < count, x, dx_splat(DX_ZERO));
}

DX_INLINE double dx_indicator(bool holds) {
    static const double values[] = {DX_ZERO, DX_ONE};
    return values[holds];
}

/* A block may read two vectors past a row's last lane. */
DX_INLINE void dx_end_row(double *end) { DX_AT(end) = DX_AT(end + DX_LANES) = dx_splat(DX_ZERO); }

DX_INLINE double dx_total(DxVec x) {
#if DX_LANES == 8
    return ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]));
#elif DX_LANES == 4
    return (x[0] + x[2]) + (x[1] + x[3]);
#else
    return x[0] + x[1];
#endif
}

/* Moves a row's mask so that the bit of lane l + shift comes to be that of lane l. */
DX_INLINE uint64_t dx_shift_mask(uint64_t mask, int64_t shift) {
    return mask >> (shift & 63) | mask << (-shift & 63);
}

DX_INLINE double dx_tilt(const DxSheets *sheets, int64_t ranks) {
    return sheets->slope == 0 ? 1 : exp2(-sheets->slope * (double)ranks);
}

/* Correct to an ulp or two. Minus infinity gives zero; anything else extreme is flagged. */
DX_INLINE DxVec dx_exp(DxVec x, DxBits *extreme) {
    static const double taylor[] = {1. / 6227020800,
                                    1. / 479001600,
                                    1. / 39916800,
                                    1. / 3628800,
                                    1. / 362880,
                                    1. / 40320,
                                    1. / 5040,
                                    1. / 720,
                                    1. / 120,
                                    1. / 24,
                                    1. / 6,
                                    1. / 2,
                                    1,
                                    1};
    const double rounder = 0x1.8p52, ln2_high = 0x1.62e42fee00000p-1,
                 ln2_low = 0x1.a39ef35793c76p-33;
    DxBits usual = (DxBits)(x > -700) & (DxBits)(x < 700);
    *extreme |= ~usual & (DxBits)(x != -INFINITY);
    x = (DxVec)(usual & (DxBits)x);
    DxVec rounded = x * M_LOG2E + rounder, twos = rounded - rounder;
    DxVec rest = x - twos * ln2_high - twos * ln2_low, sum = dx_splat(taylor[0]);
#pragma GCC unroll 16
    for (size_t i = 1; i < sizeof taylor / sizeof *taylor; i++) sum = sum * rest + taylor[i];
    typedef uint64_t Unsigned __attribute__((vector_size(8 * DX_LANES)));
    return (DxVec)(usual & (DxBits)((Unsigned)sum + ((Unsigned)rounded << 52)));
}

static inline bool dx_exponentiate(const double *logs, double *values, size_t count) {
    DxBits extreme = {0};
    DxVec last = {0};
    size_t whole = count - count % DX_LANES;
    for (size_t i = 0; i < whole; i += DX_LANES)
        DX_AT(values + i) = dx_exp(DX_AT(logs + i), &extreme);
    for (size_t i = whole; i < count; i++) last[i - whole] = logs[i];
    last = dx_exp(last, &extreme);
    for (size_t i = whole; i < count; i++) values[i] = last[i - whole];
    for (int i = 0; i < DX_LANES; i++)
        if (extreme[i]) return false;
    return true;
}
