#include "solve.h"

typedef struct {
    DxArena *arena;
    const DxSemiring *semiring;
} Solver;

/* Adds each pending edge whose tails are all finished. Returns true if none is left. */
static bool absorb(const Solver *solver, DxItem *item) {
    bool complete = true;
    for (DxEdge **link = &item->edges, *edge; (edge = *link);) {
        int flags = DX_FINAL;
        for (int i = 0; edge->pending && i < edge->tail_count; i++) flags &= edge->tails[i]->flags;
        complete &= flags != 0;
        if (edge->pending && flags) {
            edge->pending = false;
            DxValue value = dx_edge_value(solver->semiring, solver->arena, edge);
            if (solver->semiring->add(solver->arena, &item->value, value) && edge != item->edges) {
                *link = edge->next;
                dx_attach(item, edge, true);
                continue;
            }
        }
        link = &edge->next;
    }
    return complete;
}

static bool touches_infinity(const Solver *solver, const DxItem *item) {
    for (const DxEdge *edge = item->edges; edge; edge = edge->next)
        for (int i = 0; edge->pending && i < edge->tail_count; i++)
            if (solver->semiring->is_infinite(edge->tails[i]->value)) return true;
    return false;
}

static bool is_unfinished(void *solver, DxEdge *edge, int tail) {
    (void)solver;
    return edge->pending && !(edge->tails[tail]->flags & DX_FINAL);
}

static void finish(void *context, DxItem **items, size_t count, bool cyclic) {
    const Solver *solver = context;
    for (size_t i = 0; i < count; i++) absorb(solver, items[i]);
    bool finite = true;
    for (uint32_t i = 0; cyclic && i < count; i++) {
        items[i]->slot = i;
        finite &= !touches_infinity(solver, items[i]);
    }
    if (cyclic && finite) finite = solver->semiring->solve_cycle(solver->arena, items, count);
    for (size_t i = 0; i < count; i++) {
        if (!finite) items[i]->value = solver->semiring->infinite;
        items[i]->flags |= DX_FINAL;
        items[i]->slot = 0;
    }
}

void dx_solve(DxArena *arena, DxWalk *walk, const DxSemiring *semiring, DxItem *root) {
    Solver solver = {arena, semiring};
    if (root->flags & DX_FINAL) return;
    if (absorb(&solver, root))
        root->flags |= DX_FINAL;
    else
        dx_visit_components(arena, walk, root, is_unfinished, finish, &solver);
}
