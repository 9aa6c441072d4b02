/* Runs a kernel for one input, forwards and then perhaps backwards. */
#include "kernel.h"
#include "agenda.h"
#include "semiring_inside.h"
#include <fenv.h>
#include <stdlib.h>

enum { CELLS_PER_ITEM = 4000, LANES_PER_ITEM = 32, LEAST_TRIAL = 100 };

static bool is_per_input(const DxSheets *sheets, int relation) {
    return sheets->chart->program->relations[relation].per_input;
}

static DxDomain *new_domains(DxArena *arena, int count) {
    DxDomain *domains = DX_NEW(arena, DxDomain, count);
    for (int i = 0; i < count; i++) dx_map_init(arena, &domains[i].ids);
    return domains;
}

static bool read_bases(DxSheets *sheets, DxArena *arena, bool per_input) {
    const DxKernel *kernel = sheets->kernel;
    for (const DxKernelTable *table = kernel->tables; table < kernel->tables + kernel->table_count;
         table++)
        if (table->is_base && is_per_input(sheets, table->relation) == per_input &&
            !(dx_read_base(sheets, arena, table) &&
              dx_meets_assumptions(sheets, arena, table->relation)))
            return false;
    return true;
}

static bool build_lists(DxSheets *sheets, DxArena *arena, bool per_input) {
    feclearexcept(FE_ALL_EXCEPT); /* a closure multiplies weights */
    for (int i = 0; i < sheets->kernel->listing_count; i++)
        if (is_per_input(sheets, sheets->kernel->listings[i].relation) == per_input &&
            !dx_build_list(sheets, arena, i))
            return false;
    return !fetestexcept(FE_UNDERFLOW | FE_OVERFLOW);
}

static bool prepare_model(DxSheets *sheets) {
    DxArena *arena = &sheets->lasting;
    DX_GUARD(arena, false);
    const DxKernel *kernel = sheets->kernel;
    int relations = sheets->chart->program->relation_count;
    sheets->zero = kernel->kind == DX_MAXIMA ? -INFINITY : 0;
    sheets->buffers = DX_NEW(arena, DxBuffer, DX_FIRST_SHEET_BUFFER + 2 * kernel->layout_count);
    sheets->bases = DX_NEW(arena, DxBase, relations);
    sheets->boxes = dx_zeroed(arena, (size_t)relations * sizeof *sheets->boxes);
    sheets->sheets = DX_NEW(arena, DxSheet, kernel->layout_count);
    sheets->lists = DX_NEW(arena, DxList, kernel->listing_count);
    sheets->model_domains = new_domains(arena, kernel->domain_count);
    sheets->symbols = DX_NEW(arena, int64_t, kernel->symbol_count);
    if (!read_bases(sheets, arena, false)) return false;
    for (int i = 0; i < kernel->symbol_count; i++)
        sheets->symbols[i] =
            dx_symbol_id(sheets, arena, kernel->symbols[i].domain,
                         sheets->chart->setup.constants[kernel->symbols[i].constant]);
    return build_lists(sheets, arena, false);
}

void dx_free_sheets(DxSheets *sheets) {
    for (int i = 0;
         sheets && sheets->buffers && i < DX_FIRST_SHEET_BUFFER + 2 * sheets->kernel->layout_count;
         i++)
        free(sheets->buffers[i].memory);
    if (sheets) dx_arena_free(&sheets->lasting);
    free(sheets);
}

static void derive_rest(void *chart) { dx_derive_part(chart, DX_AFTER_BASE); }

/* Boxes say nothing of how full they are, so the agenda first gets a try that is too short to
 * matter. A very long row is usually a table of one column, which is walked cell by cell. */
static bool agenda_finishes_soon(DxSheets *sheets, const DxSheet *planned, double cells) {
    DxChart *chart = sheets->chart;
    int64_t limit = chart->setup.limits.max_items, count = chart->item_count;
    double items = cells / CELLS_PER_ITEM;
    for (int i = 0; i < sheets->kernel->layout_count; i++)
        items = fmax(items, (double)planned[i].longest_row / LANES_PER_ITEM);
    if (items < LEAST_TRIAL) return false;
    chart->setup.limits.max_items = (int64_t)fmin((double)limit, (double)count + items);
    size_t size = sizeof *chart->profile * (size_t)chart->program->rule_count;
    void *profile = chart->profile ? dx_copy(&chart->store.arena, chart->profile, size) : NULL;
    bool finished = dx_attempt(&chart->store.arena, derive_rest, chart);
    if (!finished && profile) memcpy(chart->profile, profile, size); /* a clock was left running */
    chart->setup.limits.max_items = limit;
    if (!finished) chart->item_count = count;
    chart->divergent = NULL;
    return finished;
}

static void run(void *context) {
    DxSheets *sheets = context;
    DxArena *arena = &sheets->chart->store.arena;
    sheets->input_domains = new_domains(arena, sheets->kernel->domain_count);
    if (!read_bases(sheets, arena, true) || !dx_find_boxes(sheets)) return;
    DxSheet *planned = DX_NEW(arena, DxSheet, sheets->kernel->layout_count);
    double cells = dx_measure_sheets(sheets, planned);
    if (cells < 0) return;
    if (!sheets->given_weights && agenda_finishes_soon(sheets, planned, cells)) {
        sheets->outcome = DX_LEFT_TO_AGENDA;
    } else if (build_lists(sheets, arena, true)) {
        dx_lay_out_sheets(sheets, planned, cells);
        if (dx_find_values(sheets))
            sheets->outcome =
                *dx_goal_in(sheets, sheets->pool) == sheets->zero ? DX_NO_GOAL : DX_SOLVED;
    }
}

static DxKernelOutcome run_kernel(DxChart *chart, DxValue *goal, bool given_weights) {
    DxSheets *sheets = chart->sheets;
    if (!sheets) {
        if (!(sheets = chart->sheets = calloc(1, sizeof *sheets))) return DX_DECLINED;
        sheets->chart = chart;
        sheets->kernel = chart->program->kernel;
        sheets->usable = prepare_model(sheets);
        if (sheets->lasting.is_stopped) dx_stop(&chart->store.arena);
        chart->store.arena.keeps_nothing |= sheets->lasting.keeps_nothing;
    }
    sheets->given_weights = given_weights;
    sheets->outcome = DX_DECLINED;
    sheets->has_adjoints = false;
    if (sheets->usable) dx_attempt(&chart->store.arena, run, sheets);
    if (sheets->outcome != DX_SOLVED) return sheets->outcome;
    double value = *dx_goal_in(sheets, sheets->pool);
    if (sheets->kernel->kind == DX_MAXIMA)
        *goal = (DxValue){.score = value};
    else if (sheets->kernel->kind == DX_SUMS)
        *goal = dx_inside_factor(value, M_LN2 * sheets->slope * (double)sheets->top_rank);
    else if (value < 0x1p63)
        *goal = (DxValue){.count = {(uint64_t)value, NULL}};
    else
        sheets->outcome = DX_DECLINED;
    return sheets->outcome;
}

DxKernelOutcome dx_run_kernel(DxChart *chart, DxValue *goal) {
    return run_kernel(chart, goal, false);
}

DxKernelOutcome dx_run_kernel_on_weights(DxChart *chart, DxValue *goal) {
    return run_kernel(chart, goal, true);
}

/* ---- The best derivation */

void dx_want(DxSheets *sheets, int relation, const int64_t *coordinates) {
    DxChart *chart = sheets->chart;
    DxArena *arena = &chart->store.arena;
    const DxKernelTable *table = dx_kernel_table(sheets->kernel, relation);
    DxWanted *wanted = &chart->wanted[relation];
    int arity = chart->program->relations[relation].arity;
    if (!wanted->by_args.slots) return;
    /* The relation, the item's coordinates, and its arguments. */
    DxWord *record = DX_NEW(arena, DxWord, 1 + 2 * arity), *args = record + 1 + arity;
    record[0] = relation;
    for (int c = 0; c < arity; c++) {
        record[1 + c] = coordinates[c];
        args[c] = table->domains[c] < 0 ? coordinates[c]
                                        : dx_symbol_of(sheets, table->domains[c], coordinates[c]);
    }
    DxSlot *slot = dx_map_find(&wanted->by_args, args, arity, 0);
    if (slot->record) return;
    dx_map_claim(arena, &wanted->by_args, slot, dx_hash(args, arity), args);
    DX_PUSH(arena, wanted->args, args);
    if (!table->is_base) DX_PUSH(arena, sheets->to_trace, record);
}

bool dx_want_best_derivation(DxChart *chart) {
    DxSheets *sheets = chart->sheets;
    const DxKernel *kernel = sheets->kernel;
    if (!kernel->trace) return false;
    chart->wanted = DX_NEW(&chart->store.arena, DxWanted, chart->program->relation_count);
    for (const DxKernelTable *table = kernel->tables; table < kernel->tables + kernel->table_count;
         table++)
        if (!table->is_base || dx_is_deferred(chart, table->relation))
            dx_map_init(&chart->store.arena, &chart->wanted[table->relation].by_args);
    chart->unwanted = DX_NEW(&chart->store.arena, DxItem, 1);
    chart->unwanted->value.score = INFINITY; /* nothing improves on it, so no edge is kept */
    memset(&sheets->to_trace, 0, sizeof sheets->to_trace);
    dx_want(sheets, chart->program->goal, NULL);
    while (sheets->to_trace.count) {
        const DxWord *record = DX_POP(sheets->to_trace);
        if (!kernel->trace(sheets, (int)record[0], record + 1)) return chart->wanted = NULL, false;
    }
    return true;
}

/* ---- Expected counts */

static void list_listed(DxSheets *sheets, int relation, DxUses *uses) {
    for (int i = 0; i < sheets->kernel->listing_count; i++) {
        const DxList *list = &sheets->lists[i];
        if (sheets->kernel->listings[i].relation != relation || !list->origins) continue;
        for (int32_t e = 0; e < list->count; e++)
            if (list->adjoints[e])
                DX_PUSH(&sheets->chart->store.arena, *uses,
                        (DxUse){list->origins[e], list->adjoints[e] * list->values[e]});
    }
}

/* For a base that is no array. */
static DxUses list_facts(DxSheets *sheets, int relation, bool given_by_input) {
    DxUses entries = {0}, facts = {0};
    for (int i = 0; i < sheets->kernel->layout_count; i++)
        if (sheets->kernel->layouts[i].relation == relation) dx_list_cells(sheets, i, &entries);
    list_listed(sheets, relation, &entries);
    for (size_t i = 0; i < entries.count; i++) {
        const DxItem *item = sheets->chart->tables[relation].items.at[entries.at[i].place];
        for (const DxEdge *edge = item->edges; edge; edge = edge->next) {
            if (dx_edge_fact(edge)->per_input != given_by_input) continue;
            double share = item->edges->next ? dx_inside_ratio(edge->factor, item->value) : 1;
            DX_PUSH(&sheets->chart->store.arena, facts,
                    (DxUse){dx_edge_fact(edge)->index, entries.at[i].count * share});
        }
    }
    return facts;
}

void dx_count_facts(DxSheets *sheets, int relation, bool given_by_input, double *counts) {
    DxUses uses = {0};
    if (sheets->bases[relation].shape) {
        for (int i = 0; i < sheets->kernel->layout_count; i++)
            if (sheets->kernel->layouts[i].relation == relation) dx_count_cells(sheets, i, counts);
        list_listed(sheets, relation, &uses);
    } else {
        uses = list_facts(sheets, relation, given_by_input);
    }
    for (size_t i = 0; i < uses.count; i++) counts[uses.at[i].place] += uses.at[i].count;
}

int64_t dx_kernel_uses(DxChart *chart, int32_t relation, const DxUse **first) {
    DX_GUARD(&chart->store.arena, -1);
    if (chart->sheets->outcome == DX_NO_GOAL) return 0;
    if (!dx_find_adjoints(chart->sheets)) return -1;
    DxUses uses = list_facts(chart->sheets, relation, false);
    *first = uses.at;
    return (int64_t)uses.count;
}

bool dx_kernel_counts(DxChart *chart, int32_t relation, bool given_by_input, double *counts,
                      int64_t size) {
    DX_GUARD(&chart->store.arena, false);
    if (chart->sheets->outcome == DX_NO_GOAL) return true;
    if (!dx_find_adjoints(chart->sheets)) return false;
    dx_count_facts(chart->sheets, relation, given_by_input, counts);
    for (int64_t i = 0; i < size; i++)
        counts[i] = counts[i] > 1 && counts[i] < 1 + 1e-9 ? 1 : counts[i];
    return true;
}
