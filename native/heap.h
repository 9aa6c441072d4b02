/* A binary heap in a DX_VECTOR. DX_HEAP(name, Type, before) defines the vector type `name` and
 * name_push and name_pop, where before(a, b) says that element a leaves first. */
#pragma once
#include "arena.h"

#define DX_HEAP(name, Type, before)                                                                \
    typedef DX_VECTOR(Type) name;                                                                  \
    static inline void name##_push(DxArena *arena, name *heap, Type element) {                     \
        DX_RESERVE(arena, *heap, heap->count + 1);                                                 \
        size_t hole = heap->count++;                                                               \
        for (; hole && before(element, heap->at[(hole - 1) / 2]); hole = (hole - 1) / 2)           \
            heap->at[hole] = heap->at[(hole - 1) / 2];                                             \
        heap->at[hole] = element;                                                                  \
    }                                                                                              \
    static inline Type name##_pop(name *heap) {                                                    \
        Type top = heap->at[0];                                                                    \
        Type last = heap->at[--heap->count];                                                       \
        size_t hole = 0, count = heap->count;                                                      \
        for (size_t child; (child = 2 * hole + 1) < count; hole = child) {                         \
            child += before(heap->at[child + 1], heap->at[child]);                                 \
            if (child == count || !before(heap->at[child], last)) break;                           \
            heap->at[hole] = heap->at[child];                                                      \
        }                                                                                          \
        heap->at[hole] = last;                                                                     \
        return top;                                                                                \
    }
