/* Records found by their columns: in a hash map at first, and in an array once they prove dense.
 *
 * As the map grows, the box around all the keys is measured. If it is full enough it becomes an
 * array, and only keys outside it are still hashed. Where only existence matters the array holds
 * bits, so a far emptier box will do. */
#pragma once
#include "map.h"

enum { DX_MAX_DIRECT_COLUMNS = 3 };

typedef struct {
    uint64_t sizes[DX_MAX_DIRECT_COLUMNS]; /* zero while there is no array */
    DxWord lows[DX_MAX_DIRECT_COLUMNS];
    void **cells;
    uint64_t *bits; /* instead of `cells` */
    DxMap map;
    size_t direct_count, next_review;
} DxKeyed;

void dx_keyed_init(DxArena *arena, DxKeyed *keyed);

/* Chooses the storage afresh. Keys lie at byte `offset` of the records. `all` lists the records if
 * bits will do for them, and is otherwise NULL. */
void dx_keyed_review(DxArena *arena, DxKeyed *keyed, int length, size_t offset, void *const *all);

DX_INLINE bool dx_direct_place(const DxKeyed *keyed, const DxWord *key, int length,
                               uint64_t *place) {
    if (length < 1 || length > DX_MAX_DIRECT_COLUMNS) return false;
    *place = 0;
#pragma GCC unroll 3
    for (int i = 0; i < length; i++) {
        uint64_t step = (uint64_t)key[i] - (uint64_t)keyed->lows[i];
        if (step >= keyed->sizes[i]) return false;
        *place = *place * keyed->sizes[i] + step;
    }
    return true;
}

/* The record, or NULL. A key that is kept as a bit gives `anything`. */
DX_INLINE void *dx_keyed_find(const DxKeyed *keyed, const DxWord *key, int length, size_t offset,
                              void *anything) {
    uint64_t place;
    if (!dx_direct_place(keyed, key, length, &place))
        return dx_map_find(&keyed->map, key, length, offset)->record;
    if (anything && keyed->bits) return keyed->bits[place / 64] >> place % 64 & 1 ? anything : NULL;
    return keyed->cells[place];
}

/* Adds a record whose key is new. Returns true if it is time for a review. */
DX_INLINE bool dx_keyed_add(DxArena *arena, DxKeyed *keyed, const DxWord *key, int length,
                            void *record) {
    uint64_t place;
    if (dx_direct_place(keyed, key, length, &place)) {
        if (keyed->bits)
            keyed->bits[place / 64] |= (uint64_t)1 << place % 64;
        else
            keyed->cells[place] = record;
        keyed->direct_count++;
        return false;
    }
    uint64_t hash = dx_hash(key, length);
    DxSlot *slot = dx_map_first(&keyed->map, hash);
    while (slot->record) slot = dx_map_next(&keyed->map, slot);
    dx_map_claim(arena, &keyed->map, slot, hash, record);
    return keyed->map.count >= keyed->next_review;
}
