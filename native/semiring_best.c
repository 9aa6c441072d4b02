/* Cycles are solved best first (Knuth 1977). If some edge then improves an item that is already
 * settled, passes in the manner of Bellman and Ford finish the job or find a cycle that gains. */
#include "semiring_best.h"
#include "heap.h"

typedef struct Use {
    struct Use *next;
    DxEdge *edge;
    uint32_t head;
} Use;

typedef struct {
    Use *uses;
    DxEdge *best; /* NULL while the best derivation comes from outside the cycle */
    uint32_t unresolved;
    bool settled, dirty;
} Node;

typedef struct {
    double score;
    uint32_t node;
} Entry;

#define BEFORE(a, b) ((a).score > (b).score)
DX_HEAP(Queue, Entry, BEFORE)

typedef struct {
    DxArena *arena;
    DxItem **items;
    Node *nodes;
    size_t count;
    DX_VECTOR(uint32_t) dirty;
} Cycle;

/* A gain that rounding could explain is none, or 0.1 * 10 would be a cycle that diverges. */
static bool improve(Cycle *cycle, const Use *use) {
    double score = use->edge->factor.score, magnitude = fabs(score);
    for (int i = 0; i < use->edge->tail_count; i++) {
        score += use->edge->tails[i]->value.score;
        magnitude += fabs(use->edge->tails[i]->value.score);
    }
    DxValue *value = &cycle->items[use->head]->value;
    if (!(score > value->score + 4e-15 * magnitude + 1e-15)) return false;
    value->score = score;
    cycle->nodes[use->head].best = use->edge;
    return true;
}

static void mark_dirty(Cycle *cycle, uint32_t node) {
    if (!cycle->nodes[node].dirty) DX_PUSH(cycle->arena, cycle->dirty, node);
    cycle->nodes[node].dirty = true;
}

static void settle_best_first(Cycle *cycle) {
    Queue queue = {0};
    for (uint32_t i = 0; i < cycle->count; i++)
        if (cycle->items[i]->value.score > -INFINITY)
            Queue_push(cycle->arena, &queue, (Entry){cycle->items[i]->value.score, i});
    while (queue.count) {
        Node *node = &cycle->nodes[Queue_pop(&queue).node];
        if (node->settled) continue;
        node->settled = true;
        for (const Use *use = node->uses; use; use = use->next) {
            if (!improve(cycle, use)) continue;
            Entry entry = {cycle->items[use->head]->value.score, use->head};
            if (cycle->nodes[use->head].settled)
                mark_dirty(cycle, use->head);
            else
                Queue_push(cycle->arena, &queue, entry);
        }
    }
    DX_RELEASE(cycle->arena, queue);
}

/* Edges are chosen only for a gain, so best edges that lead in a circle gain for ever. */
static bool best_edges_are_circular(Cycle *cycle) {
    DX_VECTOR(uint32_t) resolved = {0};
    for (uint32_t i = 0; i < cycle->count; i++) {
        Node *node = &cycle->nodes[i];
        node->unresolved = 0;
        for (int t = 0; node->best && t < node->best->tail_count; t++)
            node->unresolved += !(node->best->tails[t]->flags & DX_FINAL);
        if (!node->unresolved) DX_PUSH(cycle->arena, resolved, i);
    }
    for (size_t i = 0; i < resolved.count; i++)
        for (const Use *use = cycle->nodes[resolved.at[i]].uses; use; use = use->next)
            if (cycle->nodes[use->head].best == use->edge && !--cycle->nodes[use->head].unresolved)
                DX_PUSH(cycle->arena, resolved, use->head);
    DX_RELEASE(cycle->arena, resolved);
    return resolved.count < cycle->count;
}

static bool correct(Cycle *cycle) {
    for (size_t pass = 1; cycle->dirty.count; pass++) {
        dx_check_cancelled(cycle->arena);
        size_t end = cycle->dirty.count;
        for (size_t i = 0; i < end; i++) {
            Node *node = &cycle->nodes[cycle->dirty.at[i]];
            node->dirty = false;
            for (const Use *use = node->uses; use; use = use->next)
                if (improve(cycle, use)) mark_dirty(cycle, use->head);
        }
        cycle->dirty.count -= end;
        memmove(cycle->dirty.at, cycle->dirty.at + end, cycle->dirty.count * sizeof(uint32_t));
        bool time_to_check = !(pass & (pass - 1)) || !cycle->dirty.count;
        if (pass > cycle->count + 1 || (time_to_check && best_edges_are_circular(cycle)))
            return false;
    }
    return true;
}

bool dx_best_solve_cycle(DxArena *arena, DxItem **items, size_t count) {
    Cycle cycle = {arena, items, DX_NEW(arena, Node, count), count, {0}};
    for (uint32_t i = 0; i < count; i++) {
        for (DxEdge *edge = items[i]->edges; edge; edge = edge->next) {
            for (int t = 0; edge->pending && t < edge->tail_count; t++) {
                if (edge->tails[t]->flags & DX_FINAL) continue;
                Node *tail = &cycle.nodes[edge->tails[t]->slot];
                tail->uses = dx_copy(arena, &(Use){tail->uses, edge, i}, sizeof(Use));
            }
        }
    }
    settle_best_first(&cycle);
    if (!correct(&cycle)) return false;
    for (size_t i = 0; i < count; i++) {
        DxEdge *best = cycle.nodes[i].best, **link = &items[i]->edges;
        if (!best) continue;
        while (*link != best) link = &(*link)->next;
        *link = best->next;
        dx_attach(items[i], best, true);
    }
    dx_release(arena, cycle.nodes, count * sizeof(Node));
    return true;
}

void dx_best_write(DxWriter *writer, DxValue value) { dx_write_float(writer, value.score); }
