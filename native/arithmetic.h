/* Python's arithmetic on 64-bit integers, on doubles, and on terms that may hold either.
 *
 * An operation that can go wrong stores its result through `out` and returns NULL, or else
 * returns what went wrong. The caller decides whether that rule instance matters. */
#pragma once
#include "terms.h"
#include <math.h>

typedef const char *DxMishap;

#define DX_OVERFLOW "the result overflows 64 bits"
#define DX_ZERO_DIVISOR "division by zero"
#define DX_NOT_A_NUMBER "arithmetic on something that is not a number"

DX_INLINE DxMishap dx_int_add(int64_t a, int64_t b, int64_t *out) {
    return __builtin_add_overflow(a, b, out) ? DX_OVERFLOW : NULL;
}
DX_INLINE DxMishap dx_int_subtract(int64_t a, int64_t b, int64_t *out) {
    return __builtin_sub_overflow(a, b, out) ? DX_OVERFLOW : NULL;
}
DX_INLINE DxMishap dx_int_multiply(int64_t a, int64_t b, int64_t *out) {
    return __builtin_mul_overflow(a, b, out) ? DX_OVERFLOW : NULL;
}
DX_INLINE DxMishap dx_int_floor_divide(int64_t a, int64_t b, int64_t *out) {
    if (b == 0) return DX_ZERO_DIVISOR;
    if (b == -1) return dx_int_subtract(0, a, out);
    return *out = a / b - (a % b != 0 && (a < 0) != (b < 0)), NULL;
}
DX_INLINE DxMishap dx_int_modulo(int64_t a, int64_t b, int64_t *out) {
    if (b == 0) return DX_ZERO_DIVISOR;
    int64_t remainder = b == -1 ? 0 : a % b;
    return *out = remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder, NULL;
}
DX_INLINE DxMishap dx_int_min(int64_t a, int64_t b, int64_t *out) {
    return *out = DX_MIN(a, b), NULL;
}
DX_INLINE DxMishap dx_int_max(int64_t a, int64_t b, int64_t *out) {
    return *out = DX_MAX(a, b), NULL;
}

DX_INLINE DxMishap dx_float_result(double result, double a, double b, double *out) {
    *out = result;
    if (!DX_UNLIKELY(!isfinite(result))) return NULL;
    if (isnan(result)) return "the result is not a number";
    return isfinite(a) && isfinite(b) ? DX_OVERFLOW : NULL;
}
DX_INLINE DxMishap dx_float_add(double a, double b, double *out) {
    return dx_float_result(a + b, a, b, out);
}
DX_INLINE DxMishap dx_float_subtract(double a, double b, double *out) {
    return dx_float_result(a - b, a, b, out);
}
DX_INLINE DxMishap dx_float_multiply(double a, double b, double *out) {
    return dx_float_result(a * b, a, b, out);
}
DX_INLINE DxMishap dx_float_divide(double a, double b, double *out) {
    return b == 0 ? DX_ZERO_DIVISOR : dx_float_result(a / b, a, b, out);
}
DX_INLINE DxMishap dx_float_modulo(double a, double b, double *out) {
    if (b == 0) return DX_ZERO_DIVISOR;
    double remainder = fmod(a, b);
    bool wrong_sign = remainder != 0 && (remainder < 0) != (b < 0);
    return dx_float_result(wrong_sign ? remainder + b : remainder, a, b, out);
}
DX_INLINE DxMishap dx_float_floor_divide(double a, double b, double *out) {
    DxMishap mishap = dx_float_modulo(a, b, out);
    return mishap ? mishap : dx_float_result(round((a - *out) / b), a, b, out);
}
DX_INLINE DxMishap dx_float_min(double a, double b, double *out) {
    return *out = DX_MIN(a, b), NULL;
}
DX_INLINE DxMishap dx_float_max(double a, double b, double *out) {
    return *out = DX_MAX(a, b), NULL;
}
DX_INLINE DxMishap dx_float_exp(double a, double *out) {
    return dx_float_result(exp(a), a, a, out);
}
DX_INLINE DxMishap dx_float_log(double a, double *out) {
    return a > 0 ? (*out = log(a), NULL) : "log of a number that is not positive";
}

/* The sign of a - b, exactly, even where a has no double. */
DX_INLINE int dx_compare_int_float(int64_t a, double b) {
    if ((double)a != b) return (double)a < b ? -1 : 1;
    return b >= 0x1p63 ? -1 : (a > (int64_t)b) - (a < (int64_t)b);
}

typedef DxMishap DxIntOperation(int64_t, int64_t, int64_t *);
typedef DxMishap DxFloatOperation(double, double, double *);

/* Applies the first operation if both terms are integers, and otherwise the second. */
DxMishap dx_term_apply(DxTerms *terms, DxIntOperation *, DxFloatOperation *, DxWord a, DxWord b,
                       DxWord *out);
/* Orders two numbers, or two symbols by their bytes. */
DxMishap dx_term_compare(const DxTerms *terms, DxWord a, DxWord b, int *sign);
