#include "search.h"

/* Asking a lazy node for more recurses, so a longer chain is broken by an eager one. */
enum { MAX_LAZY_DEPTH = 200 };

typedef struct {
    DxChart *chart;
    DxArena *arena;
    DxCubeMaker *maker;
    DX_VECTOR(DxNode *) nodes; /* tails before heads; an item's slot is its place here, from 1 */
    DxMap imported, templates;
    DxMap states; /* of the node being filled */
    DxCandidates frontier;
    int64_t widest_beam;
    bool all_rivals;
} Search;

/* ---- The nodes under the goal */

static DxNode *node_of(const Search *search, const DxItem *item) {
    return search->nodes.at[item->slot - 1];
}

static bool has_node(const Search *search, const DxItem *item) {
    DxShape shape = dx_shape(search->chart, item);
    return shape == DX_STRING || shape == DX_TUPLE;
}

static bool needs_node(void *context, DxEdge *edge, int tail) {
    Search *search = context;
    if (!has_node(search, edge->tails[tail])) return false;
    edge->tails[tail] = dx_private_item(search->chart, &search->imported, edge->tails[tail]);
    return !edge->tails[tail]->slot;
}

static void add_nodes(void *context, DxItem **items, size_t count, bool cyclic) {
    Search *search = context;
    for (size_t i = 0; i < count; i++) {
        DxShape shape = dx_shape(search->chart, items[i]);
        DxNode *node = DX_NEW(search->arena, DxNode, 1);
        node->item = items[i];
        node->cycle_size = cyclic ? (uint32_t)count : 0;
        node->starts_output = shape == DX_STRING && !cyclic;
        for (const DxEdge *edge = items[i]->edges; edge; edge = edge->next) node->cube_count++;
        DxCube *cube = node->cubes = dx_alloc(search->arena, node->cube_count * sizeof *cube);
        for (const DxEdge *edge = items[i]->edges; edge; edge = edge->next, cube++) {
            dx_make_cube(search->maker, cube, edge, shape);
            cube->node = node;
        }
        DX_PUSH(search->arena, search->nodes, node);
        items[i]->slot = (uint32_t)search->nodes.count;
    }
}

static int leading_tail(const DxCube *cube) {
    return cube->step_count && cube->steps[0].operation == DX_JOIN ? cube->steps[0].a : -1;
}

/* Strings that always start the output meet <s> at once, and so need no left state. */
static void anchor_prefixes(Search *search) {
    for (size_t n = search->nodes.count; n--;) {
        const DxNode *node = search->nodes.at[n];
        for (const DxCube *cube = node->cubes; cube < node->cubes + node->cube_count; cube++)
            for (int i = 0; i < cube->edge->tail_count; i++)
                if (has_node(search, cube->edge->tails[i]) &&
                    !(node->starts_output && i == leading_tail(cube)))
                    node_of(search, cube->edge->tails[i])->starts_output = false;
    }
    for (size_t n = 0; n < search->nodes.count; n++) {
        const DxNode *node = search->nodes.at[n];
        for (DxCube *cube = node->cubes;
             node->starts_output && cube < node->cubes + node->cube_count; cube++) {
            int first = leading_tail(cube);
            if (first < 0 || !node_of(search, cube->edge->tails[first])->starts_output)
                dx_anchor_cube(search->maker, cube);
        }
    }
}

/* ---- Corners of cubes */

static DxHypothesis *template_list(Search *search, const DxItem *item) {
    if (item->flags & DX_SHARED && search->maker->scorer.has_prepared_templates)
        return search->chart->model->templates.at[item->slot];
    DxHypothesis **list = dx_map_get(&search->templates, (intptr_t)item);
    if (list) return *list;
    list = DX_NEW(search->arena, DxHypothesis *, 1);
    dx_map_put(search->arena, &search->templates, (intptr_t)item, list);
    return *list = dx_score_templates(&search->maker->scorer, item);
}

static void estimate(Search *search, DxNode *node) {
    node->best_score = -INFINITY;
    for (DxCube *cube = node->cubes; cube < node->cubes + node->cube_count; cube++) {
        cube->estimate = cube->base;
        for (int i = 0; i < cube->edge->tail_count; i++) {
            const DxItem *tail = cube->edge->tails[i];
            DxShape shape = dx_shape(search->chart, tail);
            if (shape == DX_TEMPLATE) {
                const DxHypothesis *best = template_list(search, tail);
                cube->estimate += best ? best->score : -INFINITY;
            } else if (shape != DX_SILENT) {
                cube->estimate += node_of(search, tail)->best_score;
            }
        }
        if (!node->best_cube || cube->estimate > node->best_cube->estimate) node->best_cube = cube;
    }
    node->best_score = node->best_cube->estimate;
}

static DxHypothesis *first_corner(Search *search, const DxCube *cube);

static DxHypothesis *best_of(Search *search, DxNode *node) {
    if (node->best || !node->lazy_depth || node->best_score == -INFINITY) return node->best;
    node->best = node->last = first_corner(search, node->best_cube);
    node->best->lazy = true;
    return node->best;
}

/* False if some tail has no hypothesis. */
static bool find_first_tails(Search *search, const DxCube *cube, DxHypothesis **tails) {
    for (int i = cube->edge->tail_count; i--;) {
        const DxItem *tail = cube->edge->tails[i];
        DxShape shape = dx_shape(search->chart, tail);
        tails[i] = shape == DX_SILENT     ? NULL
                   : shape == DX_TEMPLATE ? template_list(search, tail)
                                          : best_of(search, node_of(search, tail));
        if (!tails[i] && shape != DX_SILENT) return false;
    }
    return true;
}

static DxHypothesis *first_corner(Search *search, const DxCube *cube) {
    DxHypothesis *tails[cube->edge->tail_count + 1];
    if (!find_first_tails(search, cube, tails)) return NULL;
    return dx_keep_corner(search->maker, cube, tails, dx_score_corner(search->maker, cube, tails),
                          0);
}

static void push(Search *search, DxCandidates *frontier, DxHypothesis *hypothesis) {
    if (hypothesis)
        DxCandidates_push(search->arena, frontier, (DxCandidate){hypothesis, hypothesis->score});
}

static DxHypothesis *advance(Search *search, DxNode *node);

static DxHypothesis *next_best(Search *search, const DxHypothesis *hypothesis) {
    return hypothesis->lazy ? advance(search, hypothesis->cube->node) : hypothesis->next;
}

static void push_neighbours(Search *search, DxCandidates *frontier, const DxHypothesis *corner) {
    const DxCube *cube = corner->cube;
    int tail_count = cube->edge->tail_count;
    DxHypothesis *tails[tail_count + 1];
    for (int i = 0; i < tail_count; i++) tails[i] = corner->tails[i];
    for (int axis = corner->axis; axis < tail_count; axis++) {
        DxHypothesis *tail = tails[axis];
        if (!tail) continue;
        tails[axis] = next_best(search, tail);
        if (tails[axis]) {
            double score = dx_score_corner(search->maker, cube, tails);
            push(search, frontier, dx_keep_corner(search->maker, cube, tails, score, axis));
        }
        tails[axis] = tail;
    }
}

/* The next best hypothesis of a lazy node, or NULL. */
static DxHypothesis *advance(Search *search, DxNode *node) {
    for (const DxCube *cube = node->cubes; !node->expanded && cube < node->cubes + node->cube_count;
         cube++)
        if (cube != node->best_cube) push(search, &node->frontier, first_corner(search, cube));
    node->expanded = true;
    push_neighbours(search, &node->frontier, node->last);
    node->last->lazy = false;
    if (!node->frontier.count) return NULL;
    node->last = node->last->next = DxCandidates_pop(&node->frontier).hypothesis;
    node->last->lazy = true;
    return node->last;
}

/* ---- Filling a node */

/* The hypothesis that already has this one's state. If there is none, it becomes that one. */
static DxHypothesis *claim_state(Search *search, DxHypothesis *hypothesis) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < hypothesis->string_count; i++)
        hash = dx_mix(hash + i,
                      (uint64_t)hypothesis->strings[i].left << 32 | hypothesis->strings[i].right);
    for (DxSlot *slot = dx_map_first(&search->states, hash);;
         slot = dx_map_next(&search->states, slot)) {
        DxHypothesis *held = slot->record;
        if (!held)
            return dx_map_claim(search->arena, &search->states, slot, hash, hypothesis), NULL;
        if (slot->hash == hash && held->string_count == hypothesis->string_count &&
            (held->string_count == 1 ||
             !memcmp(held->strings, hypothesis->strings, 8 * (size_t)held->string_count)))
            return held;
    }
}

static bool is_recorded(const DxHypothesis *list, const DxHypothesis *corner) {
    size_t size = 8 * (size_t)corner->cube->edge->tail_count;
    for (; list; list = list->rival)
        if (list->cube == corner->cube && !memcmp(list->tails, corner->tails, size)) return true;
    return false;
}

/* Returns true if the state's score rose by more than rounding explains. */
static bool recombine(const Search *search, DxHypothesis *held, DxHypothesis *corner) {
    double gain = corner->score - held->score;
    bool wanted = corner->cube->node->cycle_size ? !is_recorded(held, corner)
                                                 : search->all_rivals || gain > 0;
    if (gain > 0) held->score = corner->score;
    if (wanted) corner->rival = held->rival, held->rival = corner;
    return gain > 1e-12 * (1 + fabs(held->score));
}

/* 0 for no limit. */
static int64_t pop_limit(const Search *search, const DxNode *node) {
    return search->maker->scorer.is_constraint
               ? 0
               : search->chart->setup.controls[node->item->relation].pop_limit;
}

/* A node's new hypotheses, in the order found. */
typedef struct {
    DxHypothesis *first, **link;
    bool changed;
} Found;

static void accept(Search *search, Found *found, DxHypothesis *corner) {
    DxHypothesis *held = claim_state(search, corner);
    if (!held) *found->link = corner, found->link = &corner->next;
    found->changed |= !held || recombine(search, held, corner);
}

static void pop_best_corners(Search *search, const DxNode *node, int64_t limit, Found *found) {
    DxCandidates *frontier = &search->frontier;
    frontier->count = 0;
    for (const DxCube *cube = node->cubes; cube < node->cubes + node->cube_count; cube++)
        push(search, frontier, first_corner(search, cube));
    for (int64_t pops = 0; pops < limit && frontier->count; pops++) {
        DxHypothesis *corner = DxCandidates_pop(frontier).hypothesis;
        accept(search, found, corner);
        push_neighbours(search, frontier, corner);
    }
    search->chart->exact &= !frontier->count;
}

static void visit_all_corners(Search *search, const DxCube *cube, Found *found) {
    int count = cube->edge->tail_count;
    DxHypothesis *first[count + 1], *tails[count + 1];
    if (!find_first_tails(search, cube, first)) return;
    memcpy(tails, first, sizeof tails);
    for (int axis = 0; axis >= 0;) {
        double score = dx_score_corner(search->maker, cube, tails);
        if (score > -INFINITY)
            accept(search, found, dx_keep_corner(search->maker, cube, tails, score, 0));
        dx_check_cancelled(search->arena);
        for (axis = count - 1;
             axis >= 0 && !(tails[axis] && (tails[axis] = next_best(search, tails[axis]))); axis--)
            tails[axis] = first[axis];
    }
}

/* Adds to the node's hypotheses. Returns true if any is new or better. */
static bool fill(Search *search, DxNode *node) {
    Found found = {.link = &found.first};
    int64_t limit = pop_limit(search, node);
    if (!limit && dx_shape(search->chart, node->item) == DX_TUPLE) limit = search->widest_beam;
    dx_map_clear(&search->states);
    for (DxHypothesis *old = node->best; old; old = old->next) claim_state(search, old);
    if (limit) pop_best_corners(search, node, limit, &found);
    for (uint32_t i = 0; !limit && i < node->cube_count; i++)
        visit_all_corners(search, &node->cubes[i], &found);
    *found.link = node->best;
    node->best = dx_sort_hypotheses(found.first);
    node->best_score = node->best ? node->best->score : -INFINITY;
    return found.changed;
}

static void fill_cycle(Search *search, DxNode *const *nodes, size_t count) {
    bool changed = true;
    for (size_t round = 0; changed && round < 50 + 10 * count; round++) {
        changed = false;
        for (size_t i = 0; i < count; i++) changed |= fill(search, nodes[i]);
    }
    /* If it never settled, it gains for ever, which solving the resulting forest will find. */
    search->chart->exact &= !changed;
}

static uint32_t lazy_depth(const Search *search, const DxNode *node) {
    if (dx_shape(search->chart, node->item) != DX_TUPLE || pop_limit(search, node)) return 0;
    uint32_t depth = 0;
    for (const DxCube *cube = node->cubes; cube < node->cubes + node->cube_count; cube++)
        for (int i = 0; i < cube->edge->tail_count; i++)
            if (dx_shape(search->chart, cube->edge->tails[i]) == DX_TUPLE)
                depth = DX_MAX(depth, node_of(search, cube->edge->tails[i])->lazy_depth);
    return depth < MAX_LAZY_DEPTH ? depth + 1 : 0;
}

const DxHypothesis *dx_search(DxCubeMaker *maker, DxItem *goal, bool all_rivals) {
    DxChart *chart = maker->scorer.chart;
    Search search = {chart, &chart->store.arena, maker, .all_rivals = all_rivals};
    for (int r = 0; !maker->scorer.is_constraint && r < chart->program->relation_count; r++)
        search.widest_beam = DX_MAX(search.widest_beam, chart->setup.controls[r].pop_limit);
    dx_map_init(search.arena, &search.imported);
    dx_map_init(search.arena, &search.states);
    dx_map_init(search.arena, &search.templates);
    goal = dx_private_item(chart, &search.imported, goal);
    dx_visit_components(search.arena, &chart->agenda.walk, goal, needs_node, add_nodes, &search);
    anchor_prefixes(&search);
    for (size_t n = 0; n < search.nodes.count; n += DX_MAX(search.nodes.at[n]->cycle_size, 1)) {
        DxNode *node = search.nodes.at[n];
        if (node->cycle_size)
            fill_cycle(&search, search.nodes.at + n, node->cycle_size);
        else if ((node->lazy_depth = lazy_depth(&search, node)))
            estimate(&search, node);
        else
            fill(&search, node);
    }
    return node_of(&search, goal)->best;
}
