/* Items wait in buckets by rank. A bucket is first closed under the rules that keep the rank, with
 * edges recorded; then its values are solved; then the rules that raise the rank fire on finished
 * values and need no edges. With no order to go by, there is one bucket. */
#include "agenda.h"
#include "search.h"
#include "solve.h"

enum { WARMED_AT_ONCE = 64 };

static DxBucket *bucket_of_rank(DxChart *chart, DxRank rank) {
    DxAgenda *agenda = &chart->agenda;
    DxArena *arena = &chart->store.arena;
    DxBucket **near = &agenda->near[rank.second & 63];
    if (*near && (*near)->rank.second == rank.second && (*near)->rank.first == rank.first)
        return *near;
    DxWord key[3];
    memcpy(key, &rank, sizeof key);
    DxSlot *slot = dx_map_find(&agenda->by_rank, key, 3, offsetof(DxBucket, rank));
    if (slot->record) return *near = slot->record;
    DxBucket *bucket = DX_NEW(arena, DxBucket, 1);
    bucket->rank = rank;
    dx_map_claim(arena, &agenda->by_rank, slot, dx_hash(key, 3), bucket);
    DxBuckets_push(arena, &agenda->waiting, bucket);
    return *near = bucket;
}

void dx_schedule(DxChart *chart, DxItem *item) {
    const DxComponent *component = chart->agenda.component;
    if (!chart->agenda.by_score) {
        DxBucket *bucket = bucket_of_rank(chart, component->rank(item));
        DX_PUSH(&chart->store.arena, bucket->items, item);
    } else if (!chart->program->relations[item->relation].semiring) {
        dx_promise(chart, item, INFINITY);
    }
}

void dx_finish_values(DxChart *chart, DxItems items) {
    for (size_t i = 0; i < items.count; i++)
        if (!(items.at[i]->flags & DX_WAITING)) items.at[i]->flags |= DX_FINAL;
    for (size_t i = 0; i < items.count; i++) {
        DxItem *item = items.at[i];
        if (item->flags & DX_FINAL) continue;
        const DxSemiring *semiring = chart->program->relations[item->relation].semiring;
        dx_solve(&chart->store.arena, &chart->agenda.walk, semiring, item);
    }
}

static void run_buckets(DxChart *chart) {
    DxArena *arena = &chart->store.arena;
    DxAgenda *agenda = &chart->agenda;
    const DxComponent *component = agenda->component;
    bool prunes = false,
         has_values = !chart->program->relations[component->relations[0]].bits_will_do;
    for (int i = 0; i < component->relation_count; i++)
        prunes |= dx_has_beam(chart, component->relations[i]);
    bool warms = dx_is_worth_warming(chart, component);
    while (agenda->waiting.count) {
        DxItems *items = &DxBuckets_pop(&agenda->waiting)->items;
        for (size_t i = 0, warm = warms ? 0 : SIZE_MAX; i < items->count; i++) {
            dx_check_cancelled(arena);
            if (i == warm) {
                warm = DX_MIN(items->count, i + WARMED_AT_ONCE);
                dx_warm_items(chart, items->at + i, warm - i);
            }
            items->at[i]->order = agenda->published++;
            component->open(chart, items->at[i]);
        }
        arena->fault.rule = -1;
        if (has_values) (prunes ? dx_finish_and_prune : dx_finish_values)(chart, *items);
        if (chart->search && has_values) dx_search_bucket(chart->search, *items);
        for (size_t i = 0; component->close && i < items->count; i++) {
            dx_check_cancelled(arena);
            if (!(items->at[i]->flags & DX_PRUNED)) component->close(chart, items->at[i]);
        }
        DX_RELEASE(arena, *items);
    }
}

/* A model's facts are given, not derived, so however many they are they use up no limit. */
static void load_given_facts(DxChart *model, int relation) {
    int64_t limit = model->setup.limits.max_items, count = model->item_count;
    model->setup.limits.max_items = INT64_MAX;
    dx_load_facts(model, relation, model->store.parent);
    model->setup.limits.max_items = limit;
    model->item_count = count;
}

static void start(DxChart *chart, const DxComponent *component, bool by_score) {
    DxArena *arena = &chart->store.arena;
    DxAgenda *agenda = &chart->agenda;
    *agenda = (DxAgenda){.component = component,
                         .by_score = by_score,
                         .published = agenda->published,
                         .walk = agenda->walk};
    dx_map_init(arena, &agenda->by_rank);
    if (!by_score && !component->rank) agenda->only_bucket = bucket_of_rank(chart, (DxRank){0});
    chart->vetting_from = chart->wanted || chart->profile ? 0 : chart->setup.limits.max_items;
    for (int i = 0; i < component->relation_count; i++) {
        int relation = component->relations[i];
        const DxRelation *about = &chart->program->relations[relation];
        DxTable *table = &chart->tables[relation];
        *table = (DxTable){.indexes = DX_NEW(arena, DxKeyed, about->index_count)};
        dx_keyed_init(arena, &table->by_args);
        for (int index = 0; index < about->index_count; index++)
            dx_keyed_init(arena, &table->indexes[index]);
        agenda->uses_estimates |= by_score && about->estimate;
    }
    for (int i = 0; i < component->relation_count; i++) {
        int relation = component->relations[i];
        const DxRelation *about = &chart->program->relations[relation];
        if (about->model_facts && chart->model)
            dx_load_facts(chart, relation, chart->model->store.parent);
        else if (about->model_facts)
            load_given_facts(chart, relation);
        if (about->input_facts) dx_load_facts(chart, relation, &chart->store);
    }
    component->seed(chart);
}

/* An estimate serves only the search for the goal, so it is no use when all items are wanted. */
static bool tries_best_first(const DxChart *chart, const DxComponent *component) {
    for (int i = 0; chart->exhaustive && i < component->relation_count; i++)
        if (chart->program->relations[component->relations[i]].estimate) return false;
    return component->best_first;
}

static void note_gains(DxChart *chart, int relation) {
    const DxSemiring *semiring = chart->program->relations[relation].semiring;
    DxTable *table = &chart->tables[relation];
    for (size_t i = 0; semiring && semiring->selective && i < table->items.count; i++)
        table->has_gain |= table->items.at[i]->value.score > 0;
}

/* The model's tables are read by every input, so even small ones are worth an array. */
static void review_finished(DxChart *model, int relation) {
    const DxRelation *about = &model->program->relations[relation];
    dx_review_table(model, relation);
    DX_TRIM(&model->store.arena, model->tables[relation].items);
    for (int i = 0; i < about->index_count; i++)
        dx_keyed_review(&model->store.arena, &model->tables[relation].indexes[i],
                        about->key_lengths[i], offsetof(DxGroup, key), NULL);
}

static void derive_component(DxChart *chart, const DxComponent *component) {
    int64_t items_before = chart->item_count;
    bool exact_before = chart->exact, done = false;
    if (tries_best_first(chart, component)) {
        start(chart, component, true);
        done = dx_run_best_first(chart);
    }
    if (!done) {
        chart->item_count = items_before;
        chart->exact = exact_before;
        start(chart, component, false);
        run_buckets(chart);
    }
    chart->store.arena.fault.rule = -1;
    chart->agenda.by_score = false;
    for (int i = 0; !chart->model && i < component->relation_count; i++)
        review_finished(chart, component->relations[i]);
}

static void begin(DxChart *chart) {
    size_t count = (size_t)chart->program->relation_count;
    chart->tables = DX_NEW(&chart->store.arena, DxTable, count);
    if (chart->model) memcpy(chart->tables, chart->model->tables, count * sizeof(DxTable));
    chart->agenda.published = 0;
    chart->item_count = 0;
    chart->exact = !chart->model || chart->model->exact;
    chart->wanted = NULL;
    chart->warming = NULL;
}

void dx_derive_part(DxChart *chart, DxPart part) {
    const DxProgram *program = chart->program;
    if (part != DX_AFTER_BASE) begin(chart);
    chart->agenda.walk = (DxWalk){0};
    bool gains_matter = false;
    for (int i = 0; i < program->component_count; i++)
        gains_matter |= program->components[i].only_lowers;
    for (int i = 0; i < program->component_count; i++) {
        const DxComponent *component = &program->components[i];
        if (component->per_input != (chart->model != NULL)) continue;
        if (part != DX_EVERYTHING &&
            (part == DX_BASE) ==
                (component->in_kernel || dx_is_deferred(chart, component->relations[0])))
            continue;
        derive_component(chart, component);
        for (int r = 0; gains_matter && r < component->relation_count; r++)
            note_gains(chart, component->relations[r]);
    }
}
