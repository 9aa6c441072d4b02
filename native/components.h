/* The strongly connected components of a forest, tails before heads (Tarjan 1972).
 *
 * There is no recursion, so depth is no limit. The walk writes to each item's `mark`, so it must
 * not enter the model's items. */
#pragma once
#include "forest.h"

typedef struct {
    DxItem *item;
    DxEdge *edge;
    uint32_t tail, lowest;
    bool loops;
} DxFrame;

/* Working space, zeroed at first, which several walks can share. */
typedef struct {
    DX_VECTOR(DxFrame) frames;
    DxItems open;
} DxWalk;

/* Says whether to go to the edge's tail, which it may first replace. It must refuse the items that
 * have been given to DxEmit. */
typedef bool DxFollow(void *context, DxEdge *edge, int tail);
typedef void DxEmit(void *context, DxItem **items, size_t count, bool cyclic);

DX_INLINE void dx_enter(DxArena *arena, DxWalk *walk, DxItem *item) {
    DX_PUSH(arena, walk->open, item);
    item->mark = (uint32_t)walk->open.count;
    DX_PUSH(arena, walk->frames, (DxFrame){item, item->edges, 0, item->mark, false});
}

DX_INLINE void dx_visit_components(DxArena *arena, DxWalk *walk, DxItem *root, DxFollow *follow,
                                   DxEmit *emit, void *context) {
    dx_enter(arena, walk, root);
    while (walk->frames.count) {
        DxFrame *frame = &DX_LAST(walk->frames);
        DxItem *unvisited = NULL;
        while (frame->edge && !unvisited) {
            if (frame->tail == frame->edge->tail_count) {
                frame->edge = frame->edge->next;
                frame->tail = 0;
            } else if (follow(context, frame->edge, (int)frame->tail++)) {
                DxItem *tail = frame->edge->tails[frame->tail - 1];
                if (tail->mark)
                    frame->lowest = DX_MIN(frame->lowest, tail->mark);
                else
                    unvisited = tail;
                frame->loops |= tail == frame->item;
            }
        }
        if (unvisited) {
            dx_enter(arena, walk, unvisited);
            continue;
        }
        dx_check_cancelled(arena);
        DxFrame done = DX_POP(walk->frames);
        if (done.lowest < done.item->mark) {
            DX_LAST(walk->frames).lowest = DX_MIN(DX_LAST(walk->frames).lowest, done.lowest);
            continue;
        }
        size_t first = done.item->mark - 1, count = walk->open.count - first;
        DxItem **items = walk->open.at + first;
        walk->open.count = first;
        for (size_t i = 0; i < count; i++) items[i]->mark = 0;
        DX_REVERSE(items, count); /* the deepest first, which is nearly the order of dependence */
        emit(context, items, count, count > 1 || done.loops);
    }
}
