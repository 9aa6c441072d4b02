#include "cube.h"

/* Beyond these, a collecting item gets a node after all. */
enum { MAX_WAYS = 32, MAX_COLLECTING_DEPTH = 200 };

void dx_cubes_init(DxCubes *cubes, DxChart *chart) {
    DxArena *arena = &chart->store.arena;
    const DxProgram *program = chart->program;
    *cubes = (DxCubes){chart,
                       arena,
                       dx_output_scorer(chart, NULL),
                       .forms = DX_NEW(arena, DxForm, program->rule_count),
                       .has_strings = DX_NEW(arena, bool, program->relation_count),
                       .shares_templates = dx_scorer_is_shared(chart)};
    for (int r = 0; r < program->relation_count; r++)
        cubes->has_strings[r] =
            program->relations[r].shape == DX_STRING || program->relations[r].shape == DX_TUPLE;
    dx_map_init(arena, &cubes->imported);
    dx_map_init(arena, &cubes->templates);
    DX_PUSH(arena, cubes->nodes, (DxNode){.count = 1, .filled = true});
    DX_PUSH(arena, cubes->hypotheses, (DxHypothesis){.state = DX_EMPTY_STATE});
    DX_PUSH(arena, cubes->hypotheses, (DxHypothesis){.score = -INFINITY});
}

/* ---- Forms */

static bool add_string(DxForm *form, const DxChart *chart, const DxEdge *edge, int tail) {
    if (form->strings[1] >= 0 || dx_shape(chart, edge->tails[tail]) != DX_STRING) return false;
    form->strings[form->strings[0] >= 0] = tail;
    return true;
}

static bool collects(DxForm *form, const DxChart *chart, const DxEdge *edge, DxSteps steps) {
    const DxStep *step = steps.at, *end = step + steps.count;
    if (step != end && step->operation == DX_SPLICE) form->tuple = step++->a;
    if (step != end && step->operation == DX_SPLICE) form->nested = step++->a;
    for (; step != end; step += 2)
        if (step->operation != DX_JOIN || step[1].operation != DX_END ||
            !add_string(form, chart, edge, step->a))
            return false;
    return true;
}

static bool concatenates(DxForm *form, const DxChart *chart, const DxEdge *edge, DxSteps steps) {
    for (const DxStep *step = steps.at; step != steps.at + steps.count; step++)
        if (step->operation != DX_WORD && step->operation != DX_END &&
            !(step->operation == DX_JOIN && add_string(form, chart, edge, step->a)))
            return false;
    return true;
}

static DxForm find_form(DxCubes *cubes, const DxEdge *edge, const DxItem *head) {
    const DxChart *chart = cubes->chart;
    DxForm form = {DX_OTHER_FORM, {-1, -1}, -1, -1, -1, 0, NULL};
    if (edge->tail_count > 64) return form;
    for (int i = 0; i < edge->tail_count; i++)
        form.silent_tails |= (uint64_t)(dx_shape(chart, edge->tails[i]) == DX_SILENT) << i;
    dx_yield_steps(cubes->chart, edge, &cubes->steps);
    DxSteps steps = cubes->steps;
    if (dx_shape(chart, head) == DX_TUPLE) {
        if (collects(&form, chart, edge, steps)) form.kind = DX_COLLECTS;
    } else if (steps.count == 2 && steps.at->operation == DX_APPLY) {
        form.kind = DX_APPLIES;
        form.template = steps.at->a;
        if (steps.at->b >= 0 && !add_string(&form, chart, edge, steps.at->b))
            form.tuple = steps.at->b;
    } else if (concatenates(&form, chart, edge, steps)) {
        form.kind = DX_CONCATENATES;
        form.templates = dx_template_of_steps(&cubes->scorer, &steps);
    }
    return form;
}

/* Unless a rule yields variables, all its edges have one form. */
DX_INLINE const DxForm *form_of(DxCubes *cubes, const DxEdge *edge, const DxItem *head,
                                DxForm *own) {
    DxForm *form = edge->rule >= 0 ? &cubes->forms[edge->rule] : NULL;
    if (form && form->kind) return form;
    if (!form || cubes->chart->program->rules[edge->rule].yielded_terms) form = own;
    *form = find_form(cubes, edge, head);
    return form;
}

DxForm dx_form_of(DxCubes *cubes, const DxEdge *edge, const DxItem *head) {
    DxForm own;
    return *form_of(cubes, edge, head, &own);
}

/* ---- Ways to collect strings */

DX_INLINE DxWays ways_of(const DxItem *item) { return item->value.searched.ways; }

DX_INLINE double silent_score(const DxEdge *edge, const DxForm *form) {
    double score = edge->factor.score;
    for (uint64_t tails = form->silent_tails; tails; tails &= tails - 1)
        score += edge->tails[__builtin_ctzll(tails)]->value.score;
    return score;
}

DX_INLINE bool add_to_way(DxWay *way, uint32_t node) {
    if (!node || way->nodes[1]) return false;
    way->nodes[way->nodes[0] != 0] = node;
    return true;
}

DX_INLINE bool extend_way(DxWay *way, const DxEdge *edge, const DxForm *form) {
    for (int i = 0; i < 2 && form->strings[i] >= 0; i++)
        if (!add_to_way(way, edge->tails[form->strings[i]]->slot)) return false;
    return true;
}

DX_INLINE bool join_ways(DxWay *way, DxWay next) {
    way->weight += next.weight;
    for (int i = 0; i < 2 && next.nodes[i]; i++)
        if (!add_to_way(way, next.nodes[i])) return false;
    return true;
}

/* False unless the item collects at most two strings that have nodes already, in a few ways. */
DX_INLINE bool collect(DxCubes *cubes, DxItem *item) {
    size_t first = cubes->ways.count, count = 0;
    int depth = 0;
    DX_RESERVE(cubes->arena, cubes->ways, first + MAX_WAYS);
    for (const DxEdge *edge = item->edges; edge; edge = edge->next) {
        DxForm own;
        const DxForm *form = form_of(cubes, edge, item, &own);
        if (form->kind != DX_COLLECTS) return false;
        DxWays earlier = dx_ways_of_tail(edge, form->tuple);
        DxWays nested = dx_ways_of_tail(edge, form->nested);
        if (!earlier.count || !nested.count || count + earlier.count * nested.count > MAX_WAYS)
            return false;
        depth = DX_MAX(depth, DX_MAX(earlier.depth, nested.depth) + 1);
        double score = silent_score(edge, form);
        for (uint32_t k = 0; k < nested.count; k++)
            for (uint32_t i = 0; i < earlier.count; i++) {
                DxWay way = form->tuple >= 0 ? cubes->ways.at[earlier.first + i] : (DxWay){0};
                way.weight += score;
                if (form->nested >= 0 && !join_ways(&way, cubes->ways.at[nested.first + k]))
                    return false;
                if (!extend_way(&way, edge, form)) return false;
                cubes->ways.at[first + count++] = way;
            }
    }
    if (depth > MAX_COLLECTING_DEPTH) return false;
    item->value.searched.ways = (DxWays){(uint32_t)first, (uint16_t)count, (uint16_t)depth};
    item->flags |= DX_SEARCHED;
    cubes->ways.count += count;
    return true;
}

/* ---- Cubes */

static const DxTemplates *own_templates(DxCubes *cubes, const DxItem *item) {
    const DxTemplates *list = dx_map_get(&cubes->templates, (intptr_t)item);
    if (list) return list;
    list = dx_score_templates(&cubes->scorer, item);
    dx_map_put(cubes->arena, &cubes->templates, (intptr_t)item, (void *)list);
    return list;
}

DX_INLINE const DxTemplates *templates_of(DxCubes *cubes, const DxItem *item) {
    const DxTemplates *list = item->flags & DX_SHARED && cubes->shares_templates
                                  ? item->value.searched.templates
                                  : own_templates(cubes, item);
    if (DX_UNLIKELY(list->truncated)) cubes->chart->exact = false;
    return list;
}

DX_INLINE bool is_plain(const DxEdge *edge, const DxForm *form) {
    return form->kind == DX_CONCATENATES ||
           (form->kind == DX_APPLIES &&
            (form->tuple < 0 || ways_of(edge->tails[form->tuple]).count));
}

/* False if some tail lacks its node. */
DX_INLINE bool add_plain_cubes(DxCubes *cubes, const DxEdge *edge, const DxForm *form,
                               uint32_t head) {
    const DxTemplates *templates =
        form->template < 0 ? form->templates : templates_of(cubes, edge->tails[form->template]);
    if (!templates->count) return true;
    double weight = silent_score(edge, form) + dx_template_at(templates, 0)->score;
    DxWay direct = {0};
    const DxWay *way = &direct;
    uint16_t count = 1;
    if (form->tuple < 0) {
        if (!extend_way(&direct, edge, form)) return false;
    } else {
        way = &cubes->ways.at[ways_of(edge->tails[form->tuple]).first];
        count = ways_of(edge->tails[form->tuple]).count;
    }
    for (uint16_t i = 0; i < count; i++, way++) {
        dx_require_strings(cubes->chart, edge, (size_t)!!way->nodes[0] + !!way->nodes[1],
                           templates->gap_count);
        DX_PUSH(cubes->arena, cubes->cubes,
                (DxCube){weight + way->weight, edge, templates,
                         .nodes = {way->nodes[0], way->nodes[1]}, .head = head, .way = i});
    }
    return true;
}

static void add_general_cube(DxCubes *cubes, const DxEdge *edge, uint32_t head) {
    DxGeneralCube *general =
        dx_zeroed(cubes->arena, sizeof *general + 4 * (size_t)edge->tail_count);
    dx_yield_steps(cubes->chart, edge, &cubes->steps);
    general->step_count = cubes->steps.count;
    general->steps = dx_copy(cubes->arena, cubes->steps.at, cubes->steps.count * sizeof(DxStep));
    general->templates = DX_NEW(cubes->arena, const DxTemplates *, edge->tail_count);
    general->base = edge->factor.score;
    DxScored words = {DX_EMPTY_STATE, 0};
    for (const DxStep *step = general->steps; step < general->steps + general->step_count; step++)
        if (step->operation == DX_WORD)
            dx_append_word(&cubes->scorer, &words, step->a);
        else
            words.state = DX_EMPTY_STATE;
    for (int i = 0; i < edge->tail_count; i++) {
        const DxItem *tail = edge->tails[i];
        if (cubes->has_strings[tail->relation]) {
            general->nodes[i] = tail->slot;
        } else if (dx_shape(cubes->chart, tail) == DX_SILENT) {
            general->base += tail->value.score;
        } else {
            const DxTemplates *list = general->templates[i] = templates_of(cubes, tail);
            words.score += list->count ? dx_template_at(list, 0)->score : -INFINITY;
        }
    }
    if (words.score > -INFINITY)
        DX_PUSH(cubes->arena, cubes->cubes,
                (DxCube){general->base + words.score, edge, .general = general, .head = head});
}

uint32_t dx_leading_node(const DxCube *cube) {
    if (cube->templates)
        return cube->templates->leading_gap < 0 ? 0 : cube->nodes[cube->templates->leading_gap];
    const DxGeneralCube *general = cube->general;
    bool joins = general->step_count && general->steps->operation == DX_JOIN;
    return joins ? general->nodes[general->steps->a] : 0;
}

/* ---- Nodes */

static void add_nodes(DxCubes *cubes, DxItem **items, size_t count, bool cyclic);

/* A cube that is not plain needs a node even for a tail that only collects. */
static void give_tails_nodes(DxCubes *cubes, const DxItem *item) {
    for (DxEdge *edge = item->edges; edge; edge = edge->next) {
        DxForm own;
        if (is_plain(edge, form_of(cubes, edge, item, &own))) continue;
        for (int i = 0; i < edge->tail_count; i++)
            if (edge->tails[i]->flags & DX_SEARCHED && !edge->tails[i]->slot) {
                give_tails_nodes(cubes, edge->tails[i]);
                add_nodes(cubes, &edge->tails[i], 1, false);
            }
    }
}

/* False if some tail lacks its node. */
DX_INLINE bool add_cubes(DxCubes *cubes, const DxItem *item, uint32_t head) {
    for (const DxEdge *edge = item->edges; edge; edge = edge->next) {
        DxForm own;
        const DxForm *form = form_of(cubes, edge, item, &own);
        if (is_plain(edge, form)) {
            if (!add_plain_cubes(cubes, edge, form, head)) return false;
            continue;
        }
        for (int i = 0; i < edge->tail_count; i++)
            if (cubes->has_strings[edge->tails[i]->relation] && !edge->tails[i]->slot) return false;
        add_general_cube(cubes, edge, head);
    }
    return true;
}

/* Returns true if it rose. */
DX_INLINE bool find_inside(DxCubes *cubes, DxNode *node) {
    double best = node->inside, before = best;
    for (uint32_t c = node->first_cube; c < node->end_cube; c++) {
        double inside = dx_cube_inside(cubes, &cubes->cubes.at[c]);
        best = DX_MAX(best, inside);
    }
    return (node->inside = best) > before;
}

/* False, and nothing is added, if some tail lacks its node. */
static bool add_node(DxCubes *cubes, DxItem *item, uint32_t cycle_first, uint32_t cycle_end) {
    size_t first_cube = cubes->cubes.count;
    uint32_t number = (uint32_t)cubes->nodes.count;
    if (!add_cubes(cubes, item, number)) return cubes->cubes.count = first_cube, false;
    if (cubes->cubes.count > INT32_MAX) dx_fail(cubes->arena, "the forest has too many edges");
    item->slot = number;
    item->flags |= DX_SEARCHED;
    DX_PUSH(cubes->arena, cubes->nodes,
            (DxNode){-INFINITY, -INFINITY, -INFINITY, .first = 1,
                     .first_cube = (uint32_t)first_cube, .end_cube = (uint32_t)cubes->cubes.count,
                     .cycle_first = cycle_first, .cycle_end = cycle_end, .item = item});
    if (!cycle_end) find_inside(cubes, &DX_LAST(cubes->nodes));
    return true;
}

static void add_nodes(DxCubes *cubes, DxItem **items, size_t count, bool cyclic) {
    if (!cyclic && add_node(cubes, *items, 0, 0)) return;
    for (size_t i = 0; i < count; i++) give_tails_nodes(cubes, items[i]);
    if (!cyclic) return (void)add_node(cubes, *items, 0, 0);
    uint32_t first = (uint32_t)cubes->nodes.count, end = first + (uint32_t)count;
    for (uint32_t i = 0; i < count; i++) items[i]->slot = first + i;
    for (uint32_t i = 0; i < count; i++) add_node(cubes, items[i], first, end);
    /* A cycle that gains would rise for ever, though a scorer may yet stop it. */
    for (size_t round = 0, rose = 1; rose && round < count; round++) {
        rose = false;
        for (uint32_t n = first; n < end; n++) rose |= find_inside(cubes, &cubes->nodes.at[n]);
    }
}

DX_INLINE bool is_unvisited(void *context, DxEdge *edge, int tail) {
    DxCubes *cubes = context;
    DxItem *item = edge->tails[tail];
    if (item->flags & DX_SEARCHED || !cubes->has_strings[item->relation]) return false;
    if (DX_UNLIKELY(item->flags & DX_SHARED)) {
        item = edge->tails[tail] = dx_private_item(cubes->chart, &cubes->imported, item);
        return !(item->flags & DX_SEARCHED);
    }
    return item->mark || !collect(cubes, item);
}

static void add_component(void *cubes, DxItem **items, size_t count, bool cyclic) {
    if (cyclic || !collect(cubes, *items)) add_nodes(cubes, items, count, cyclic);
}

static __attribute__((noinline)) void take_in_all_beneath(DxCubes *cubes, DxItem *item) {
    dx_visit_components(cubes->arena, &cubes->chart->agenda.walk, item, is_unvisited, add_component,
                        cubes);
}

/* The tuples go first, since strings are more often made of them than the other way round. */
void dx_take_in(DxCubes *cubes, DxItems items) {
    DX_EACH (item, items)
        if (dx_shape(cubes->chart, item) == DX_TUPLE && !(item->flags & DX_PRUNED))
            collect(cubes, item);
    DX_EACH (item, items) {
        if (!cubes->has_strings[item->relation] || item->flags & (DX_SEARCHED | DX_PRUNED))
            continue;
        if (dx_shape(cubes->chart, item) == DX_TUPLE || !add_node(cubes, item, 0, 0))
            take_in_all_beneath(cubes, item);
    }
}

uint32_t dx_node_of(DxCubes *cubes, DxItem *item) {
    item = dx_private_item(cubes->chart, &cubes->imported, item);
    if (!(item->flags & DX_SEARCHED)) take_in_all_beneath(cubes, item);
    if (!item->slot) add_nodes(cubes, &item, 1, false);
    return item->slot;
}
