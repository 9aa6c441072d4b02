#include "keyed.h"

enum { FIRST_REVIEW = 16000, CELLS_PER_RECORD = 6, BITS_PER_RECORD = 512 };

void dx_keyed_init(DxArena *arena, DxKeyed *keyed) {
    *keyed = (DxKeyed){.next_review = FIRST_REVIEW};
    dx_map_init(arena, &keyed->map);
}

static size_t volume_of(const DxKeyed *keyed, int length) {
    size_t volume = 1;
    for (int i = 0; i < length; i++) volume *= keyed->sizes[i];
    return volume;
}

static void **list_records(DxArena *arena, const DxKeyed *keyed, int length, size_t count) {
    void **records = dx_alloc(arena, (count + 1) * sizeof *records), **next = records;
    for (size_t i = 0; i <= keyed->map.mask; dx_check_now_and_then(arena, ++i))
        next += (*next = keyed->map.slots[i].record) != NULL;
    for (size_t i = 0, end = volume_of(keyed, length); i < end; i++)
        next += (*next = keyed->cells[i]) != NULL;
    return records;
}

#define KEY(record) ((const DxWord *)((const char *)(record) + offset))

/* Sets the box, and returns its volume. */
static double enclose(DxArena *arena, DxKeyed *keyed, void *const *records, size_t count,
                      int length, size_t offset) {
    DxWord highs[DX_MAX_DIRECT_COLUMNS];
    for (int i = 0; i < length; i++) keyed->lows[i] = highs[i] = KEY(records[0])[i];
    for (size_t r = 1; r < count; dx_check_now_and_then(arena, ++r)) {
        for (int i = 0; i < length; i++) {
            keyed->lows[i] = DX_MIN(keyed->lows[i], KEY(records[r])[i]);
            highs[i] = DX_MAX(highs[i], KEY(records[r])[i]);
        }
    }
    double volume = 1;
    for (int i = 0; i < length; i++) {
        keyed->sizes[i] = (uint64_t)highs[i] - (uint64_t)keyed->lows[i] + 1;
        volume *= (double)(keyed->sizes[i] - 1) + 1;
    }
    return volume;
}

void dx_keyed_review(DxArena *arena, DxKeyed *keyed, int length, size_t offset, void *const *all) {
    size_t count = keyed->map.count + keyed->direct_count;
    keyed->next_review =
        length < 1 || length > DX_MAX_DIRECT_COLUMNS ? SIZE_MAX : keyed->map.count + 3 * count;
    if (keyed->next_review == SIZE_MAX || !keyed->map.count) return;
    void **listed = all ? NULL : list_records(arena, keyed, length, count);
    void *const *records = all ? all : listed;
    DxKeyed dense = {.next_review = FIRST_REVIEW + count / 8};
    if (enclose(arena, &dense, records, count, length, offset) <=
        (double)count * (all ? BITS_PER_RECORD : CELLS_PER_RECORD)) {
        size_t old = volume_of(keyed, length);
        dx_release(arena, keyed->map.slots, (keyed->map.mask + 1) * sizeof(DxSlot));
        dx_release(arena, all ? (void *)keyed->bits : keyed->cells, 8 * (all ? old / 64 + 1 : old));
        dx_map_init(arena, &dense.map);
        if (all)
            dense.bits = DX_NEW(arena, uint64_t, volume_of(&dense, length) / 64 + 1);
        else
            dense.cells = DX_NEW(arena, void *, volume_of(&dense, length));
        for (size_t r = 0; r < count; dx_check_now_and_then(arena, ++r))
            dx_keyed_add(arena, &dense, KEY(records[r]), length, records[r]);
        *keyed = dense;
    }
    if (listed) dx_release(arena, listed, (count + 1) * sizeof *listed);
}
