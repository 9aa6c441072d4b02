/* Memory that is freed all at once, and failure that unwinds to the caller of the API.
 *
 * Whatever the core allocates lives in an arena, so dx_fail can jump out of any depth without a
 * leak. Allocation never returns NULL: it fails. One thread uses an arena at a time. */
#pragma once
#include "api.h"
#include <setjmp.h>
#include <string.h>

#ifdef __OPTIMIZE__
#define DX_INLINE static inline __attribute__((always_inline))
#else /* a build for the sanitizers is then several times quicker */
#define DX_INLINE static inline
#endif
#define DX_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define DX_MIN(a, b) ((a) < (b) ? (a) : (b))
#define DX_MAX(a, b) ((a) > (b) ? (a) : (b))

/* An allocation of this size gets a block of its own, which can be resized and released. */
enum { DX_LARGE = 1 << 15 };

/* With 1, so does a small one, for AddressSanitizer to see its bounds. It is still not resized. */
#ifndef DX_SEPARATE_ALLOCATIONS
#define DX_SEPARATE_ALLOCATIONS 0
#endif

typedef struct DxBlock DxBlock;

/* Where an arena gets its blocks, if not from malloc. They last as long as the region does. */
struct DxRegion {
    void *(*take)(DxRegion *, size_t size); /* NULL on failure */
    void (*give_back)(DxRegion *, void *memory, size_t size, size_t kept);
};

typedef struct {
    char *next, *end; /* what is left of the current chunk */
    DxRegion *region; /* or NULL */
    DxBlock *chunks, *large_blocks;
    DxBlock *spare_chunks[2]; /* small ones, and those of a big arena */
    size_t bytes, max_bytes;  /* a limit of 0 is none */
    void *scratch[2];         /* for a semiring's intermediate products */
    void *own_scratch;        /* likewise, for a user's semiring */
    size_t granted_bytes;     /* what it may grow to before the overseer is asked again */
    uint32_t max_depth;       /* of the terms in it; 0 is no limit */
    unsigned tick;            /* the last that it has seen */
    bool is_stopped, keeps_nothing;
    DxFault fault;
    jmp_buf on_failure;
} DxArena;

/* Opens an API function, which returns `failure` if anything below it fails. */
#define DX_GUARD(arena, failure)                                                                   \
    dx_begin_work(arena);                                                                          \
    if (setjmp((arena)->on_failure)) return failure

_Noreturn void dx_fail(DxArena *arena, const char *format, ...)
    __attribute__((cold, format(printf, 2, 3)));
/* The same, for work that is past a limit. */
_Noreturn void dx_refuse(DxArena *arena, const char *format, ...)
    __attribute__((cold, format(printf, 2, 3)));

/* Calls `work`, and returns false instead of unwinding further if it fails. */
bool dx_attempt(DxArena *arena, void (*work)(void *), void *context);

/* ---- Oversight: see dx_set_overseer */

extern unsigned dx_tick;
void dx_await_tick(DxArena *arena);
void dx_look_up(DxArena *arena) __attribute__((cold));
_Noreturn void dx_stop(DxArena *arena) __attribute__((cold));
_Noreturn void dx_out_of_memory(DxArena *arena) __attribute__((cold));
/* For memory that is taken outside the arena, of at least DX_WORTH_ASKING bytes. It may wait. */
void dx_ask_for_room(DxArena *arena, size_t size);
enum { DX_WORTH_ASKING = 1 << 25 };

DX_INLINE bool dx_has_ticked(const DxArena *arena) {
    return DX_UNLIKELY(__atomic_load_n(&dx_tick, __ATOMIC_RELAXED) != arena->tick);
}

/* Any loop that may go on for a good part of a second, without allocating, needs this. */
DX_INLINE void dx_check_cancelled(DxArena *arena) {
    if (dx_has_ticked(arena)) dx_look_up(arena);
}

/* For a loop that does very little in each turn. */
DX_INLINE void dx_check_now_and_then(DxArena *arena, size_t turn) {
    if (DX_UNLIKELY(!(uint16_t)turn)) dx_check_cancelled(arena);
}

DX_INLINE void dx_begin_work(DxArena *arena) {
    arena->fault.rule = arena->fault.source = -1;
    arena->fault.is_limit = arena->is_stopped = false;
    if (dx_has_ticked(arena)) dx_await_tick(arena);
}

/* Large tables are read at random, so with small pages most reads would also miss the TLB. */
void dx_ask_for_huge_pages(void *memory, size_t size);

/* A zeroed struct that starts with an arena. With no region it is from calloc. NULL on failure. */
void *dx_new_owner(DxRegion *region, size_t size);

void *dx_alloc_slowly(DxArena *arena, size_t size);

/* Uninitialised memory, aligned to 8 bytes. */
DX_INLINE void *dx_alloc(DxArena *arena, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (DX_UNLIKELY(size >= DX_LARGE || size >= (size_t)(arena->end - arena->next)))
        return dx_alloc_slowly(arena, size);
    arena->next += size;
    return arena->next - size;
}

void *dx_zeroed_slowly(DxArena *arena, size_t size);

DX_INLINE void *dx_zeroed(DxArena *arena, size_t size) {
    if (DX_UNLIKELY(size >= DX_LARGE)) return dx_zeroed_slowly(arena, size);
    return memset(dx_alloc(arena, size), 0, size);
}

DX_INLINE void *dx_copy(DxArena *arena, const void *data, size_t size) {
    void *copy = dx_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

#define DX_NEW(arena, Type, count) ((Type *)dx_zeroed(arena, sizeof(Type) * (count)))

/* Gives back the end of the latest allocation, if that was a small one. */
DX_INLINE void dx_shorten_last(DxArena *arena, void *memory, size_t size, size_t kept) {
    if (size + 7 < DX_LARGE && !DX_SEPARATE_ALLOCATIONS)
        arena->next = (char *)memory + ((kept + 7) & ~(size_t)7);
}

/* Gives back a large allocation early. A small one stays until the arena is cleared. */
void dx_release(DxArena *arena, void *memory, size_t size);
/* Forgets every allocation, keeping some memory for the next input. */
void dx_arena_clear(DxArena *arena);
void dx_arena_free(DxArena *arena);

/* A growable array, empty when zeroed. Growing moves it. */
#define DX_VECTOR(Type)                                                                            \
    struct {                                                                                       \
        Type *at;                                                                                  \
        size_t count, capacity;                                                                    \
    }

void *dx_grow(DxArena *arena, void *data, size_t *capacity, size_t needed, size_t element_size);

#define DX_RESERVE(arena, vector, needed)                                                          \
    (DX_UNLIKELY((size_t)(needed) > (vector).capacity)                                             \
         ? (void)((vector).at = dx_grow(arena, (vector).at, &(vector).capacity, needed,            \
                                        sizeof *(vector).at))                                      \
         : (void)0)

#define DX_PUSH(arena, vector, ...)                                                                \
    do {                                                                                           \
        __typeof__(*(vector).at) pushed_ = __VA_ARGS__;                                            \
        DX_RESERVE(arena, vector, (vector).count + 1);                                             \
        (vector).at[(vector).count++] = pushed_;                                                   \
    } while (0)

/* In a region, gives back a large vector's spare room. Elsewhere that is never touched. */
size_t dx_trim_block(DxArena *arena, void *memory, size_t size, size_t kept);

#define DX_TRIM(arena, vector)                                                                     \
    ((vector).capacity =                                                                           \
         dx_trim_block(arena, (vector).at, (vector).capacity * sizeof *(vector).at,                \
                       (vector).count * sizeof *(vector).at) /                                     \
         sizeof *(vector).at)

#define DX_POP(vector) ((vector).at[--(vector).count])
#define DX_LAST(vector) ((vector).at[(vector).count - 1])
#define DX_RELEASE(arena, vector)                                                                  \
    dx_release(arena, (vector).at, (vector).capacity * sizeof *(vector).at)

#define DX_REVERSE(array, count)                                                                   \
    for (size_t low_ = 0, high_ = (count); low_ + 1 < high_; low_++, high_--) {                    \
        __typeof__(*(array)) swapped_ = (array)[low_];                                             \
        (array)[low_] = (array)[high_ - 1];                                                        \
        (array)[high_ - 1] = swapped_;                                                             \
    }
