/* The life of a model and of a run. */
#include "graph.h"
#include "kbest.h"
#include "kernel.h"
#include "report.h"
#include "scan.h"
#include "search.h"
#include "semiring_count.h"
#include "semiring_inside.h"
#include <stdlib.h>

static bool extend_store(DxChart *chart, const DxStore *parent) {
    DX_GUARD(&chart->store.arena, false);
    chart->report = (DxBytes){0};
    chart->divergent = chart->root = NULL;
    chart->reference = NULL;
    chart->search = NULL;
    dx_store_extend(&chart->store, parent);
    return true;
}

static DxChart *new_chart(DxRegion *region, const DxProgram *program, const DxChart *model,
                          const DxStore *parent) {
    DxChart *chart = dx_new_owner(region, sizeof *chart);
    if (!chart) return NULL;
    chart->program = program;
    chart->model = model;
    if (extend_store(chart, parent)) return chart;
    if (!region) dx_chart_free(chart);
    return NULL;
}

DxChart *dx_model_new(const DxProgram *program, const DxStore *store) {
    return dx_model_new_in(NULL, program, store);
}

DxChart *dx_model_new_in(DxRegion *region, const DxProgram *program, const DxStore *store) {
    return new_chart(region, program, NULL, store);
}

/* glibc returns large blocks to the system, to be faulted in again by the next input, until it has
 * seen a larger one freed. Loading outside a region does that in passing. */
static void have_malloc_keep_large_blocks(void) {
    void *volatile block = malloc(1 << 23);
    free(block);
}

DxChart *dx_model_reuse(const DxChart *derived, const DxProgram *program,
                        const DxSettings *settings) {
    size_t size = sizeof(DxControl) * (size_t)program->relation_count;
    DxChart *model = malloc(sizeof *model + size);
    if (!model) return NULL;
    have_malloc_keep_large_blocks();
    *model = *derived;
    model->store.arena = (DxArena){0};
    model->store.terms.arena = &model->store.arena;
    model->program = program;
    model->setup.controls = memcpy(model + 1, settings->controls, size);
    return model;
}

static void impose(DxArena *arena, DxLimits limits) {
    arena->max_bytes = (size_t)limits.max_bytes;
    arena->max_depth = (uint32_t)limits.max_depth;
}

DxChart *dx_chart_new(const DxChart *model) {
    DxChart *chart = new_chart(NULL, model->program, model, &model->store);
    if (!chart) return NULL;
    chart->setup = model->setup;
    chart->store.per_input = true;
    impose(&chart->store.arena, model->setup.limits);
    return chart;
}

static void read_setup(DxChart *model, const DxSettings *settings) {
    DxArena *arena = &model->store.arena;
    DxTerms *terms = &model->store.terms;
    DxSetup *setup = &model->setup;
    const char *types = model->program->constant_types;
    DxWords given = dx_read_facts(&model->store, (DxBytes){settings->wire, settings->wire_size});
    const DxWord *next = given.at, *end = given.at + given.count;
    setup->constants = DX_NEW(arena, DxWord, strlen(types));
    for (size_t i = 0; types[i]; i++) dx_unbox(terms, *next++, types[i], &setup->constants[i]);
    setup->penalty_name = *next++;
    setup->language_model_count = settings->language_model_count;
    setup->language_models = DX_NEW(arena, DxOutputModel, settings->language_model_count);
    for (int i = 0; i < settings->language_model_count; i++, next += 2)
        setup->language_models[i] =
            (DxOutputModel){settings->language_models[i], next[0], next[1], {0}, NULL};

    /* A name such as f(a) weighs both the symbol of that spelling and the term. */
    DxWord *as_terms = DX_NEW(arena, DxWord, end - next);
    for (ptrdiff_t i = 0; i < end - next; i += 2)
        if (!dx_scan_term(terms, dx_text(dx_term(terms, next[i])), &as_terms[i]))
            as_terms[i] = next[i];
    setup->weight_count = dx_term_count(terms);
    setup->weights = DX_NEW(arena, double, setup->weight_count);
    for (ptrdiff_t i = 0; i < end - next; i += 2) {
        DxWord weight;
        dx_unbox(terms, next[i + 1], 'f', &weight);
        setup->weights[next[i]] = dx_as_double(weight);
        if (dx_term(terms, as_terms[i])->kind != DX_SYMBOL)
            setup->weights[as_terms[i]] = dx_as_double(weight);
    }
    setup->word_penalty = settings->word_penalty;
    setup->searches = settings->searches;
    setup->beam_unit = settings->beam_unit;
    setup->limits = settings->limits;
    setup->controls = dx_copy(arena, settings->controls,
                              sizeof(DxControl) * (size_t)model->program->relation_count);
}

typedef struct {
    DxChart *chart;
    DxPart part;
} Job;

static void derive(void *job) { dx_derive_part(((Job *)job)->chart, ((Job *)job)->part); }

/* Returns false, leaving chart->divergent set, if a rule asks for a value that is infinite. */
static bool derive_finite_values(DxChart *chart, DxPart part) {
    chart->divergent = NULL;
    if (dx_attempt(&chart->store.arena, derive, &(Job){chart, part})) return true;
    if (!chart->divergent) longjmp(chart->store.arena.on_failure, 1);
    return false;
}

static const DxSemiring *semiring_of(const DxChart *chart, const DxItem *item) {
    return chart->program->relations[item->relation].semiring;
}

static _Noreturn void explain_divergence(DxChart *chart, DxItem *item) {
    dx_report_divergence(chart, dx_graph_under(chart, item), semiring_of(chart, item), NULL);
}

bool dx_model_derive(DxChart *model, const DxSettings *settings) {
    DX_GUARD(&model->store.arena, false);
    impose(&model->store.arena, settings->limits);
    read_setup(model, settings);
    model->keep = DX_KEEP_ALL;
    model->exhaustive = true;
    if (!derive_finite_values(model, DX_EVERYTHING)) explain_divergence(model, model->divergent);
    if (!settings->searches) return true;
    dx_map_vocabularies(model);
    dx_prepare_templates(model);
    free(model->join_cache);
    model->join_cache = NULL;
    return true;
}

static DxItem *find_goal(const DxChart *chart) {
    DxItem *goal = chart->program->goal < 0 ? NULL : dx_find(chart, chart->program->goal, NULL, 0);
    return goal && !(goal->flags & DX_PRUNED) ? goal : NULL;
}

static bool is_infinite(const DxChart *chart, const DxItem *item) {
    return item && semiring_of(chart, item) && semiring_of(chart, item)->is_infinite(item->value);
}

/* The goal, or NULL. Naming a cycle that diverges takes every edge, and so a second attempt. */
static DxItem *derive_goal(DxChart *chart, DxPart part, bool may_be_infinite) {
    for (;; chart->keep = DX_KEEP_ALL, part = DX_EVERYTHING) {
        if (derive_finite_values(chart, part)) {
            if (may_be_infinite || !is_infinite(chart, find_goal(chart))) return find_goal(chart);
            chart->divergent = find_goal(chart);
        }
        if (chart->keep == DX_KEEP_ALL) explain_divergence(chart, chart->divergent);
    }
}

/* Returns false if the kernel declines and only it was wanted. */
static bool goal_by_kernel(DxChart *chart, const DxRequest *request, DxItem **goal) {
    DxValue value;
    bool has_base = derive_finite_values(chart, DX_BASE);
    DxKernelOutcome outcome = has_base ? dx_run_kernel(chart, &value) : DX_DECLINED;
    chart->store.arena.fault.rule = chart->store.arena.fault.source = -1;
    *goal = NULL;
    if (outcome == DX_NO_GOAL) return true;
    if (outcome == DX_SOLVED && !request->k_best)
        return *goal = dx_loose_item(chart, chart->program->goal, NULL, value), true;
    if (request->counts) return false;
    if (outcome == DX_LEFT_TO_AGENDA && !is_infinite(chart, find_goal(chart)))
        return *goal = find_goal(chart), true;
    if (outcome == DX_SOLVED && dx_want_best_derivation(chart)) {
        *goal = derive_goal(chart, DX_AFTER_BASE, false);
        if (*goal && fabs((*goal)->value.score - value.score) <= 1e-11 * (1 + fabs(value.score)))
            return true;
        chart->wanted = NULL;
    }
    return *goal = derive_goal(chart, has_base ? DX_AFTER_BASE : DX_EVERYTHING, false), true;
}

static void write_value(DxWriter *writer, DxChart *chart, DxItem *root, char sum) {
    const DxSemiring *semiring = semiring_of(chart, root);
    if (sum) {
        const DxGraph *graph = dx_graph_under(chart, root);
        semiring = sum == 'c' ? &dx_count : &dx_inside;
        semiring->write(writer, dx_finite_values(chart, graph, semiring)[graph->root]);
    } else if (semiring) {
        semiring->write(writer, root->value);
    } else {
        dx_write(writer, 'i', 1);
    }
}

static DxDerivation *best_derivations(DxChart *chart, DxItem *root, const DxRequest *request) {
    if (is_infinite(chart, root)) explain_divergence(chart, root);
    return root && request->k_best ? dx_k_best(chart, root, request->k_best, request->unique)
                                   : NULL;
}

static bool has_enough(const DxDerivation *derivation, int64_t wanted) {
    for (; derivation && wanted; derivation = derivation->next) wanted--;
    return !wanted;
}

/* Where the beams leave a list short they are widened, and where they lose every derivation the
 * last resort is to have none. */
static DxItem *search(DxChart *chart, const DxRequest *request, bool keeps_rivals,
                      DxDerivation **best) {
    static const DxEffort EFFORTS[] = {{.factor = 1},
                                       {.factor = 4, 6},
                                       {.factor = 16, INFINITY},
                                       {.factor = 256, INFINITY},
                                       {.factor = 0}};
    enum { LAST_FOR_LISTS = 2, DOUBLINGS_FOR_SUMS = 3 };
    int64_t wanted = request->fixed_beams ? DX_MIN(request->k_best, 1) : request->k_best;
    bool sums = (request->sum || request->forest) && !request->fixed_beams;
    double doublings = sums ? DOUBLINGS_FOR_SUMS : log2((double)DX_MAX(wanted, 1)) / 2;
    for (int attempt = 0;; attempt++) {
        DxEffort effort = {request->constrained ? 0 : EFFORTS[attempt].factor,
                           EFFORTS[attempt].doublings + doublings, sums};
        chart->search = dx_start_search(chart, keeps_rivals, effort);
        /* A scorer may yet stop a cycle from gaining. */
        DxItem *root = derive_goal(chart, DX_EVERYTHING, true);
        if (root) root = dx_finish_search(chart->search, root, request->forest);
        chart->search = NULL;
        *best = best_derivations(chart, root, request);
        if (chart->exact || !effort.factor ||
            (root && (attempt >= LAST_FOR_LISTS || has_enough(*best, wanted))))
            return root;
    }
}

bool dx_chart_run(DxChart *chart, const char *wire, size_t size, const DxRequest *request) {
    DX_GUARD(&chart->store.arena, false);
    DxWords reference = dx_read_facts(&chart->store, (DxBytes){wire, size});
    DxKeep wanted = request->k_best > 1 || request->sum || request->forest ? DX_KEEP_ALL
                    : request->k_best                                      ? DX_KEEP_BEST
                                                                           : DX_KEEP_NONE;
    bool searches = chart->setup.searches || request->constrained;
    chart->keep = searches || request->counts ? DX_KEEP_ALL : wanted;
    chart->profile = request->profile
                         ? DX_NEW(&chart->store.arena, DxRuleProfile, chart->program->rule_count)
                         : NULL;
    chart->exhaustive = request->exhaustive || chart->keep == DX_KEEP_ALL;
    chart->edges_hold_features = request->forest;
    if (request->constrained) {
        DxScorer scorer = dx_reference_scorer(chart, reference);
        chart->reference = dx_copy(&chart->store.arena, &scorer, sizeof scorer);
    }
    DxItem *root;
    DxDerivation *best = NULL;
    if (searches)
        root = search(chart, request, wanted == DX_KEEP_ALL, &best);
    else if (!chart->program->kernel)
        root = derive_goal(chart, DX_EVERYTHING, false);
    else if (!goal_by_kernel(chart, request, &root))
        return true;
    if (!searches) best = best_derivations(chart, root, request);
    chart->root = root;

    DxWriter writer = {.terms = &chart->store.terms};
    if (root)
        write_value(&writer, chart, root, request->sum);
    else
        dx_write(&writer, 'n', 0);
    dx_write(&writer, 'i', chart->exact);
    dx_write(&writer, 'i', chart->item_count);
    dx_write_derivations(&writer, chart, best, request->trees);
    chart->report = dx_written(&writer);
    return true;
}

bool dx_chart_clear(DxChart *chart) {
    if (chart->store.arena.keeps_nothing) {
        dx_free_sheets(chart->sheets);
        chart->sheets = NULL;
    }
    return extend_store(chart, &chart->model->store);
}

DxStore *dx_chart_store(DxChart *chart) { return &chart->store; }

const DxRuleProfile *dx_chart_profile(const DxChart *chart) { return chart->profile; }

DxBytes dx_chart_report(const DxChart *chart) { return chart->report; }

void dx_chart_free(DxChart *chart) {
    dx_arena_free(&chart->store.arena);
    dx_free_sheets(chart->sheets);
    free(chart->join_cache);
    free(chart);
}
