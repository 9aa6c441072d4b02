/* Beams over the items of a relation that agree on some columns. */
#include "agenda.h"
#include <stdlib.h>

typedef struct {
    int64_t count;
    double best;
    DxWord key[];
} Beam;

bool dx_has_beam(const DxChart *chart, int relation) {
    const DxControl *control = &chart->setup.controls[relation];
    return control->keep || control->within < INFINITY;
}

bool dx_admit(DxChart *chart, DxItem *item, double merit) {
    DxArena *arena = &chart->store.arena;
    const DxControl *control = &chart->setup.controls[item->relation];
    DxMap *beams = &chart->tables[item->relation].beams;
    DxWord key[64];
    int length = 0;
    for (uint64_t columns = control->group_columns; columns; columns &= columns - 1)
        key[length++] = item->args[__builtin_ctzll(columns)];
    if (!beams->slots) dx_map_init(arena, beams);
    DxSlot *slot = dx_map_find(beams, key, length, offsetof(Beam, key));
    Beam *beam = slot->record;
    if (!beam) {
        beam = dx_alloc(arena, sizeof *beam + 8 * (size_t)length);
        *beam = (Beam){0, -INFINITY};
        memcpy(beam->key, key, 8 * (size_t)length);
        dx_map_claim(arena, beams, slot, dx_hash(key, length), beam);
    }
    beam->best = DX_MAX(beam->best, merit);
    if ((!control->keep || beam->count < control->keep) &&
        !(merit < beam->best - control->within)) {
        beam->count++;
        return true;
    }
    item->flags |= DX_PRUNED;
    return chart->exact = false;
}

/* An item as it was before its bucket was solved. */
typedef struct {
    DxItem *item;
    DxValue value;
    size_t first_edge, edge_count;
} Before;

typedef struct {
    DxEdge *edge;
    bool pending;
} EdgeBefore;

typedef struct {
    DX_VECTOR(Before) items;
    DX_VECTOR(EdgeBefore) edges;
} Snapshot;

static Snapshot snapshot(DxArena *arena, DxItems items) {
    Snapshot saved = {0};
    for (size_t i = 0; i < items.count; i++) {
        DxItem *item = items.at[i];
        if (!(item->flags & DX_WAITING)) continue;
        size_t first = saved.edges.count;
        for (DxEdge *edge = item->edges; edge; edge = edge->next)
            DX_PUSH(arena, saved.edges, (EdgeBefore){edge, edge->pending});
        DX_PUSH(arena, saved.items, (Before){item, item->value, first, saved.edges.count - first});
    }
    return saved;
}

static bool is_intact(const DxEdge *edge) {
    for (int i = 0; i < edge->tail_count; i++)
        if (edge->tails[i]->flags & DX_PRUNED) return false;
    return true;
}

/* Puts the waiting items back as they were, less all that rests on a pruned item. */
static void restore(DxChart *chart, const Snapshot *saved) {
    /* Each is presumed lost until a derivation shows otherwise; `slot` marks those in doubt. */
    for (const Before *b = saved->items.at; b != saved->items.at + saved->items.count; b++) {
        bool founded =
            chart->program->relations[b->item->relation].semiring->score(b->value) > -INFINITY;
        b->item->slot = !founded && !(b->item->flags & DX_PRUNED);
        if (!founded) b->item->flags |= DX_PRUNED;
    }
    for (bool found = true; found;) {
        found = false;
        for (const Before *b = saved->items.at; b != saved->items.at + saved->items.count; b++) {
            for (size_t e = 0; b->item->slot && e < b->edge_count; e++) {
                if (!is_intact(saved->edges.at[b->first_edge + e].edge)) continue;
                b->item->flags &= (uint16_t)~DX_PRUNED;
                b->item->slot = 0;
                found = true;
            }
        }
    }
    for (const Before *b = saved->items.at; b != saved->items.at + saved->items.count; b++) {
        DxEdge **link = &b->item->edges;
        for (size_t e = 0; e < b->edge_count; e++) {
            EdgeBefore before = saved->edges.at[b->first_edge + e];
            if (!is_intact(before.edge)) continue;
            before.edge->pending = before.pending;
            *link = before.edge;
            link = &before.edge->next;
        }
        *link = NULL;
        b->item->value = b->value;
        b->item->slot = 0;
        if (b->item->flags & DX_PRUNED)
            b->item->flags |= DX_FINAL;
        else
            b->item->flags &= (uint16_t)~DX_FINAL;
    }
}

static int better_first(const void *a, const void *b) {
    const DxPromise *x = a, *y = b;
    if (x->priority != y->priority) return x->priority > y->priority ? -1 : 1;
    return x->item->order < y->item->order ? -1 : 1;
}

void dx_finish_and_prune(DxChart *chart, DxItems items) {
    DxArena *arena = &chart->store.arena;
    Snapshot saved = snapshot(arena, items);
    restore(chart, &saved);
    dx_finish_values(chart, items);
    DX_VECTOR(DxPromise) ranked = {0};
    for (size_t i = 0; i < items.count; i++) {
        DxItem *item = items.at[i];
        if (!dx_has_beam(chart, item->relation) || item->flags & DX_PRUNED) continue;
        double score = chart->program->relations[item->relation].semiring->score(item->value);
        double estimate = dx_estimate(chart, NULL, item);
        DX_PUSH(arena, ranked,
                (DxPromise){estimate > -INFINITY ? score + estimate : estimate, item});
    }
    if (ranked.count) qsort(ranked.at, ranked.count, sizeof *ranked.at, better_first);
    bool intact = true;
    for (size_t i = 0; i < ranked.count; i++)
        intact &= dx_admit(chart, ranked.at[i].item, ranked.at[i].priority);
    if (!intact) {
        restore(chart, &saved);
        dx_finish_values(chart, items);
    }
    DX_RELEASE(arena, ranked);
    DX_RELEASE(arena, saved.items);
    DX_RELEASE(arena, saved.edges);
}
