#include "arena.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { CHUNK_SIZE = 1 << 18, BIG_ARENA = 1 << 23, MAX_SPARE_BYTES = 1 << 26 };

enum { REGION_CHUNK_SIZE = DX_LARGE }; /* small, to fill the holes that tables leave as they grow */

struct DxBlock {
    DxBlock *next, **link; /* `link` is the pointer that points here */
    size_t size;
    char data[];
};

static void describe(DxFault *fault, bool is_limit, const char *format, va_list arguments) {
    vsnprintf(fault->message, sizeof fault->message, format, arguments);
    fault->is_limit = is_limit;
}

void dx_fail(DxArena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe(&arena->fault, false, format, arguments);
    va_end(arguments);
    longjmp(arena->on_failure, 1);
}

void dx_refuse(DxArena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe(&arena->fault, true, format, arguments);
    va_end(arguments);
    longjmp(arena->on_failure, 1);
}

bool dx_attempt(DxArena *arena, void (*work)(void *), void *context) {
    jmp_buf outer;
    memcpy(outer, arena->on_failure, sizeof outer);
    bool failed = setjmp(arena->on_failure);
    if (!failed) work(context);
    memcpy(arena->on_failure, outer, sizeof outer);
    return !failed;
}

static void link_block(DxBlock **list, DxBlock *block) {
    block->next = *list;
    block->link = list;
    if (*list) (*list)->link = &block->next;
    *list = block;
}

static DxBlock *unlink_block(DxBlock *block) {
    *block->link = block->next;
    if (block->next) block->next->link = block->link;
    return block;
}

static DxBlock *block_of(void *data) { return (DxBlock *)((char *)data - offsetof(DxBlock, data)); }

static void charge(DxArena *arena, size_t size) {
    dx_check_cancelled(arena);
    if (arena->max_bytes && arena->bytes + size > arena->max_bytes)
        dx_refuse(arena, "more than %zu MB of memory is needed; raise --max-memory to allow it",
                  arena->max_bytes >> 20);
    if (arena->bytes + size > arena->granted_bytes + DX_WORTH_ASKING) {
        dx_ask_for_room(arena, size + DX_WORTH_ASKING);
        arena->granted_bytes = arena->bytes + size;
    }
    arena->bytes += size;
}

void dx_ask_for_huge_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    uintptr_t start = (uintptr_t)memory & -(uintptr_t)4096;
    if (size >= DX_HUGE_PAGE / 2)
        madvise((void *)start, (uintptr_t)memory + size - start, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}

void *dx_new_owner(DxRegion *region, size_t size) {
    DxArena *arena = region ? region->take(region, size) : malloc(size);
    if (!arena) return NULL;
    memset(arena, 0, size);
    arena->region = region;
    return arena;
}

static DxBlock *new_block(DxArena *arena, size_t size, size_t alignment) {
    void *memory = NULL;
    if (arena->region)
        memory = arena->region->take(arena->region, sizeof(DxBlock) + size);
    else if (!posix_memalign(&memory, alignment, sizeof(DxBlock) + size))
        dx_ask_for_huge_pages(memory, sizeof(DxBlock) + size);
    if (!memory) dx_out_of_memory(arena);
    ((DxBlock *)memory)->size = size;
    return memory;
}

void *dx_alloc_slowly(DxArena *arena, size_t size) {
    if (size >= DX_LARGE || DX_SEPARATE_ALLOCATIONS) {
        charge(arena, size);
        link_block(&arena->large_blocks, new_block(arena, size, 16));
        return arena->large_blocks->data;
    }
    bool is_big = arena->bytes >= BIG_ARENA && !arena->region;
    size_t chunk_size = is_big          ? 2 * DX_HUGE_PAGE - sizeof(DxBlock)
                        : arena->region ? REGION_CHUNK_SIZE
                                        : CHUNK_SIZE;
    DxBlock **spares = &arena->spare_chunks[is_big];
    charge(arena, chunk_size);
    DxBlock *chunk =
        *spares ? unlink_block(*spares) : new_block(arena, chunk_size, is_big ? DX_HUGE_PAGE : 16);
    link_block(&arena->chunks, chunk);
    arena->next = chunk->data + size;
    arena->end = chunk->data + chunk_size;
    return chunk->data;
}

void *dx_zeroed_slowly(DxArena *arena, size_t size) {
    char *memory = dx_alloc(arena, size);
    for (size_t done = 0; done < size; done += DX_WORTH_ASKING) {
        dx_check_cancelled(arena);
        memset(memory + done, 0, DX_MIN(size - done, DX_WORTH_ASKING));
    }
    return memory;
}

void dx_release(DxArena *arena, void *memory, size_t size) {
    if (size < DX_LARGE) return;
    DxBlock *block = unlink_block(block_of(memory));
    arena->bytes -= block->size;
    if (arena->region)
        arena->region->give_back(arena->region, block, sizeof *block + block->size, 0);
    else
        free(block);
}

size_t dx_trim_block(DxArena *arena, void *memory, size_t size, size_t kept) {
    if (!arena->region || kept < DX_LARGE) return size;
    DxBlock *block = block_of(memory);
    arena->region->give_back(arena->region, block, sizeof *block + block->size,
                             sizeof *block + kept);
    arena->bytes -= block->size - kept;
    return block->size = kept;
}

void *dx_grow(DxArena *arena, void *data, size_t *capacity, size_t needed, size_t element_size) {
    size_t count = DX_MAX(DX_MAX(2 * *capacity, needed), 4);
    size_t old_size = *capacity * element_size, size = count * element_size;
    if (old_size < DX_LARGE || arena->region) {
        void *moved = dx_alloc(arena, size);
        if (old_size) memcpy(moved, data, old_size);
        dx_release(arena, data, old_size);
        *capacity = count;
        return moved;
    }
    DxBlock *block = block_of(data);
    charge(arena, size - block->size);
    DxBlock *moved = realloc(unlink_block(block), sizeof *block + size);
    link_block(&arena->large_blocks, moved ? moved : block);
    if (!moved) dx_out_of_memory(arena);
    moved->size = size;
    dx_ask_for_huge_pages(moved, sizeof *moved + size);
    *capacity = count;
    return moved->data;
}

static void free_blocks(DxBlock **list) {
    for (DxBlock *block = *list, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *list = NULL;
}

void dx_arena_clear(DxArena *arena) {
    size_t spare = 0;
    for (const DxBlock *chunk = arena->spare_chunks[1]; chunk; chunk = chunk->next)
        spare += chunk->size;
    while (arena->chunks) {
        DxBlock *chunk = unlink_block(arena->chunks);
        bool is_big = chunk->size > CHUNK_SIZE;
        if (is_big && (spare += chunk->size) > MAX_SPARE_BYTES)
            free(chunk);
        else
            link_block(&arena->spare_chunks[is_big], chunk);
    }
    free_blocks(&arena->large_blocks);
    arena->next = arena->end = NULL;
    arena->scratch[0] = arena->scratch[1] = arena->own_scratch = NULL;
    arena->bytes = arena->granted_bytes = 0;
    for (int big = 0; arena->keeps_nothing && big < 2; big++)
        free_blocks(&arena->spare_chunks[big]);
    arena->keeps_nothing = false;
}

void dx_arena_free(DxArena *arena) {
    arena->keeps_nothing = true;
    dx_arena_clear(arena);
}
