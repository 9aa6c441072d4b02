#include "map.h"

static DxMap empty_map(DxArena *arena, int bits) {
    size_t size = (size_t)1 << bits;
    return (DxMap){DX_NEW(arena, DxSlot, size), 0, size - 1, 64 - bits};
}

void dx_map_init(DxArena *arena, DxMap *map) { *map = empty_map(arena, 3); }

void dx_map_grow(DxArena *arena, DxMap *map) {
    /* Small maps grow faster, since each input fills its own from nothing. */
    DxMap grown = empty_map(arena, 64 - map->shift + (map->mask < 4096 ? 2 : 1));
    for (const DxSlot *old = map->slots, *end = old + map->mask + 1; old < end;) {
        dx_check_cancelled(arena);
        for (const DxSlot *pause = old + DX_MIN(end - old, 1 << 20); old < pause; old++) {
            if (!old->record) continue;
            DxSlot *slot = dx_map_first(&grown, old->hash);
            while (slot->record) slot = dx_map_next(&grown, slot);
            *slot = *old;
        }
    }
    grown.count = map->count;
    dx_release(arena, map->slots, (map->mask + 1) * sizeof(DxSlot));
    *map = grown;
}

uint64_t dx_hash_bytes(uint64_t seed, const void *data, size_t size) {
    const unsigned char *bytes = data;
    uint64_t hash = dx_mix(seed, size), word;
    for (; size >= 8; size -= 8, bytes += 8) {
        memcpy(&word, bytes, 8);
        hash = dx_mix(hash, word);
    }
    for (word = 0; size; size--) word = word << 8 | *bytes++;
    return dx_mix(hash, word);
}
