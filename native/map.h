/* An open-addressing hash set of records that carry their own keys.
 *
 * Nothing is ever removed, and nothing iterates over a map, so hash order cannot affect a result.
 * To add a record: find its slot, see that the slot is empty, and claim it. */
#pragma once
#include "arena.h"

/* One column of an item: an integer, the bits of a double, or the number of a term. */
typedef int64_t DxWord;

typedef struct {
    uint64_t hash;
    void *record;
} DxSlot;

typedef struct {
    DxSlot *slots;
    size_t count, mask;
    int shift;
} DxMap;

void dx_map_init(DxArena *arena, DxMap *map);
void dx_map_grow(DxArena *arena, DxMap *map);
uint64_t dx_hash_bytes(uint64_t seed, const void *data, size_t size);

/* One-to-one in `word`, so equal hashes of one-word keys mean equal keys. */
DX_INLINE uint64_t dx_mix(uint64_t hash, uint64_t word) {
    return (((hash << 29) | (hash >> 35)) ^ word) * 0x9E3779B97F4A7C15u;
}

DX_INLINE uint64_t dx_hash(const DxWord *key, int length) {
    uint64_t hash = 0;
#pragma GCC unroll 8
    for (int i = 0; i < length; i++) hash = dx_mix(hash, (uint64_t)key[i]);
    return hash;
}

DX_INLINE DxSlot *dx_map_first(const DxMap *map, uint64_t hash) {
    return &map->slots[hash >> map->shift];
}

DX_INLINE DxSlot *dx_map_next(const DxMap *map, const DxSlot *slot) {
    return &map->slots[(size_t)(slot - map->slots + 1) & map->mask];
}

/* The slot of the record whose words at byte `offset` equal `key`, or else an empty one. */
DX_INLINE DxSlot *dx_map_find(const DxMap *map, const DxWord *key, int length, size_t offset) {
    uint64_t hash = dx_hash(key, length);
    for (DxSlot *slot = dx_map_first(map, hash);; slot = dx_map_next(map, slot)) {
        if (!slot->record) return slot;
        if (slot->hash != hash) continue;
        /* The last word follows from the hash and the others. */
        const DxWord *found = (const DxWord *)((const char *)slot->record + offset);
        DxWord difference = 0;
#pragma GCC unroll 8
        for (int i = 0; i < length - 1; i++) difference |= found[i] ^ key[i];
        if (!difference) return slot;
    }
}

DX_INLINE void dx_map_claim(DxArena *arena, DxMap *map, DxSlot *slot, uint64_t hash, void *record) {
    *slot = (DxSlot){hash, record};
    if (DX_UNLIKELY(2 * ++map->count > map->mask)) dx_map_grow(arena, map);
}

/* A map from one word, such as an address, to a record. */
DX_INLINE void *dx_map_get(const DxMap *map, DxWord key) {
    return dx_map_find(map, &key, 1, 0)->record;
}

DX_INLINE void dx_map_put(DxArena *arena, DxMap *map, DxWord key, void *record) {
    dx_map_claim(arena, map, dx_map_find(map, &key, 1, 0), dx_hash(&key, 1), record);
}
