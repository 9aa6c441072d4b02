/* Sets of small non-negative integers, such as the positions that have been translated.
 *
 * A set is one word, and equal sets are equal words. Usually that is the length of the run that
 * starts at 0, and above it a bit for each of the next positions; so a set of any size is cheap as
 * long as its holes lie close together. Any other is the complement of the number of an interned
 * array of bits. Each function works on the range from i up to, but not including, j. */
#pragma once
#include "arithmetic.h"

enum { DX_SET_RUN_BITS = 16, DX_SET_WINDOW = 47, DX_SET_LIMIT = 1 << 20 };

int64_t dx_set_find_slowly(const DxTerms *terms, DxWord set, int64_t i, int64_t j, bool member);
DxMishap dx_set_change_slowly(DxTerms *terms, DxWord set, int64_t i, int64_t j, bool member,
                              DxWord *result);
int64_t dx_set_count(const DxTerms *terms, DxWord set, int64_t i, int64_t j);
/* As the term {a, b, ...}, and back. */
DxWord dx_box_set(DxTerms *terms, DxWord set);
bool dx_unbox_set(DxTerms *terms, DxWord term, DxWord *set);

DX_INLINE int64_t dx_set_run(DxWord set) { return set & ((1 << DX_SET_RUN_BITS) - 1); }

DX_INLINE uint64_t dx_set_bits_from(DxWord set, int64_t i) {
    int64_t offset = i - dx_set_run(set);
    return offset < DX_SET_WINDOW ? (uint64_t)set >> DX_SET_RUN_BITS >> offset : 0;
}

/* The least integer of the range that is not in the set, or j. */
DX_INLINE int64_t dx_set_gap(const DxTerms *terms, DxWord set, int64_t i, int64_t j) {
    if (DX_UNLIKELY((set | i) < 0)) return dx_set_find_slowly(terms, set, i, j, false);
    i = DX_MAX(i, dx_set_run(set));
    return DX_MIN(i + __builtin_ctzll(~dx_set_bits_from(set, i)), j);
}

/* The least that is, or j. */
DX_INLINE int64_t dx_set_next(const DxTerms *terms, DxWord set, int64_t i, int64_t j) {
    if (DX_UNLIKELY((set | i) < 0)) return dx_set_find_slowly(terms, set, i, j, true);
    uint64_t bits = i < dx_set_run(set) ? 1 : dx_set_bits_from(set, i);
    return bits ? DX_MIN(i + __builtin_ctzll(bits), j) : j;
}

DX_INLINE DxMishap dx_set_add(DxTerms *terms, DxWord set, int64_t i, int64_t j, DxWord *result) {
    int64_t run = dx_set_run(set);
    if (DX_UNLIKELY(set < 0 || i < run || j <= i || j > run + DX_SET_WINDOW ||
                    run + DX_SET_WINDOW >= 1 << DX_SET_RUN_BITS))
        return dx_set_change_slowly(terms, set, i, j, true, result);
    uint64_t bits = (uint64_t)set >> DX_SET_RUN_BITS | ((1ull << (j - i)) - 1) << (i - run);
    int longer = __builtin_ctzll(~bits);
    *result = (DxWord)(bits >> longer << DX_SET_RUN_BITS) + run + longer;
    return NULL;
}

DX_INLINE DxMishap dx_set_remove(DxTerms *terms, DxWord set, int64_t i, int64_t j, DxWord *result) {
    return dx_set_change_slowly(terms, set, i, j, false, result);
}
