/* A large model is seldom in the processor's cache, and a lookup waits on several reads in turn. So
 * before a bucket is opened, its items' lookups are all begun at once, and taken a read at a time.
 */
#pragma once
#include "keyed.h"

enum { DX_WARMING_BITS = 11, DX_MOST_WARMED = 256, DX_LARGE_TABLE = 1 << 13 };

typedef struct {
    void *const *place; /* of a group, or of an item */
    bool is_group;
} DxWarmed;

typedef struct {
    uint32_t recent[1 << DX_WARMING_BITS]; /* places that need no warming, in part */
    uint32_t count;
    DxWarmed begun[DX_MOST_WARMED];
} DxWarming;

DX_INLINE void dx_warm(DxWarming *warming, const DxKeyed *keyed, bool is_group, const DxWord *key,
                       int length) {
    uint64_t cell;
    void *const *place = dx_direct_place(keyed, key, length, &cell)
                             ? keyed->cells + cell
                             : &dx_map_first(&keyed->map, dx_hash(key, length))->record;
    uint32_t *recent = &warming->recent[dx_mix(0, (uintptr_t)place) >> (64 - DX_WARMING_BITS)];
    warming->begun[warming->count] = (DxWarmed){place, is_group};
    warming->count += *recent != (uint32_t)(uintptr_t)place && !keyed->bits &&
                      warming->count < DX_MOST_WARMED - 1;
    *recent = (uint32_t)(uintptr_t)place;
}
