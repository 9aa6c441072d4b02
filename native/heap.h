/* A binary heap in a DX_VECTOR. DX_HEAP(name, Type, before) defines the vector type `name` and
 * name_push and name_pop, where before(a, b) says that element a leaves first.
 *
 * Popping moves the hole all the way down before it looks at the last element, so that the descent
 * has no branch to mispredict. */
#pragma once
#include "arena.h"

#define DX_HEAP(name, Type, before)                                                                \
    typedef DX_VECTOR(Type) name;                                                                  \
    DX_INLINE void name##_rise(Type *at, size_t hole, Type element) {                              \
        for (; hole && before(element, at[(hole - 1) / 2]); hole = (hole - 1) / 2)                 \
            at[hole] = at[(hole - 1) / 2];                                                         \
        at[hole] = element;                                                                        \
    }                                                                                              \
    static inline void name##_push(DxArena *arena, name *heap, Type element) {                     \
        DX_RESERVE(arena, *heap, heap->count + 1);                                                 \
        name##_rise(heap->at, heap->count++, element);                                             \
    }                                                                                              \
    static inline Type name##_pop(name *heap) {                                                    \
        Type *at = heap->at;                                                                       \
        Type top = at[0];                                                                          \
        size_t hole = 0, count = --heap->count;                                                    \
        for (size_t child; (child = 2 * hole + 1) + 1 < count; hole = child) {                     \
            child += before(at[child + 1], at[child]);                                             \
            at[hole] = at[child];                                                                  \
        }                                                                                          \
        if (2 * hole + 1 < count) at[hole] = at[2 * hole + 1], hole = 2 * hole + 1;                \
        name##_rise(at, hole, at[count]);                                                          \
        return top;                                                                                \
    }
