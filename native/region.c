/* Memory at an address of the caller's choice. What an arena builds there can be written to a file
 * and mapped back by any process, with its pointers intact.
 *
 * Addresses are only ever asked for, never forced, so nothing else in the process is disturbed. */
#include "arena.h"
#include <stdlib.h>
#include <sys/mman.h>

enum { ALIGNMENT = 64, PAGE = 1 << 16 };
enum { WORTH_A_SPLIT = 1 << 19 }; /* to give back a smaller hole, no huge page is broken up */

typedef struct {
    size_t start, end;
} Hole;

typedef struct {
    DxRegion base;
    char *memory;
    size_t top, mapped;
    bool is_blocked;
    size_t hole_count;
    Hole holes[DX_MAX_SPANS - 1]; /* in order, and none touches another or the top */
} Region;

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) & -unit; }

static bool map_at(char *address, size_t size, int file) {
    int flags = MAP_PRIVATE | (file < 0 ? MAP_ANONYMOUS : 0);
    void *mapped = mmap(address, size, PROT_READ | PROT_WRITE, flags, file, 0);
    if (mapped == address) dx_ask_for_huge_pages(address, size);
    if (mapped != address && mapped != MAP_FAILED) munmap(mapped, size);
    return mapped == address;
}

/* Returns the whole pages in a hole to the system, and says which they are. */
static Hole vacate(Region *region, Hole hole, size_t page) {
    Hole idle = {round_up(hole.start, page), hole.end & -page};
    if (idle.start < idle.end)
        madvise(region->memory + idle.start, idle.end - idle.start, MADV_DONTNEED);
    return idle;
}

static void remove_hole(Region *region, Hole *hole) {
    memmove(hole, hole + 1, (size_t)(region->holes + --region->hole_count - hole) * sizeof *hole);
}

static void *take(DxRegion *base, size_t size) {
    Region *region = (Region *)base;
    size = round_up(size, ALIGNMENT);
    for (Hole *hole = region->holes; hole < region->holes + region->hole_count; hole++) {
        if (hole->end - hole->start < size) continue;
        char *memory = region->memory + hole->start;
        if ((hole->start += size) == hole->end) remove_hole(region, hole);
        return memory;
    }
    size_t needed = round_up(region->top + size, DX_HUGE_PAGE);
    if (needed > region->mapped) {
        if (!map_at(region->memory + region->mapped, needed - region->mapped, -1))
            return region->is_blocked = true, NULL;
        region->mapped = needed;
    }
    region->top += size;
    return region->memory + region->top - size;
}

static void give_back(DxRegion *base, void *memory, size_t size, size_t kept) {
    Region *region = (Region *)base;
    size_t start = (size_t)((char *)memory - region->memory), place = 0;
    Hole hole = {start + round_up(kept, ALIGNMENT), start + round_up(size, ALIGNMENT)},
         *holes = region->holes;
    if (hole.start == hole.end) return;
    while (place < region->hole_count && holes[place].end < hole.start) place++;
    while (place < region->hole_count && holes[place].start <= hole.end) {
        hole = (Hole){DX_MIN(hole.start, holes[place].start), DX_MAX(hole.end, holes[place].end)};
        remove_hole(region, holes + place);
    }
    if (hole.end == region->top) {
        region->top = hole.start;
        hole.end = region->mapped;
    } else if (region->hole_count < DX_MAX_SPANS - 1) {
        memmove(holes + place + 1, holes + place, (region->hole_count++ - place) * sizeof hole);
        holes[place] = hole;
    }
    vacate(region, hole, DX_HUGE_PAGE);
}

DxRegion *dx_region_new(uintptr_t address, size_t size, int file) {
    Region *region = malloc(sizeof *region);
    if (!region || !map_at((char *)address, size, file)) return free(region), NULL;
    *region = (Region){{take, give_back}, (char *)address, .mapped = size};
    return &region->base;
}

bool dx_region_is_blocked(const DxRegion *region) { return ((const Region *)region)->is_blocked; }

size_t dx_region_finish(DxRegion *base, size_t (*spans)[2]) {
    Region *region = (Region *)base;
    size_t count = 0;
    spans[0][0] = 0;
    for (size_t i = 0; i < region->hole_count; i++) {
        if (region->holes[i].end - region->holes[i].start < WORTH_A_SPLIT) continue;
        Hole idle = vacate(region, region->holes[i], PAGE);
        spans[count++][1] = idle.start;
        spans[count][0] = idle.end;
    }
    spans[count][1] = region->top;
    vacate(region, (Hole){region->top, region->mapped}, PAGE);
    return count + 1;
}

void dx_region_free(DxRegion *base) {
    Region *region = (Region *)base;
    munmap(region->memory, region->mapped);
    free(region);
}
