/* The agenda. Items wait in buckets by rank. A bucket is first closed under the rules that keep
 * the rank, with edges recorded; then its values are solved; then the rules that raise the rank
 * fire on finished values and need no edges. With no order to go by, there is one bucket. */
#include "chart.h"
#include "solve.h"

const char dx_diverges[] = "a value diverges";

void dx_rule_fails(DxChart *chart, int rule, DxMishap mishap) {
    chart->store.arena.fault.rule = rule;
    dx_fail(&chart->store.arena, "%s", mishap);
}

static DxBucket *bucket_of_rank(DxChart *chart, DxRank rank) {
    DxAgenda *agenda = &chart->agenda;
    DxArena *arena = &chart->store.arena;
    if (agenda->current && agenda->current->rank == rank) return agenda->current;
    if (agenda->latest && agenda->latest->rank == rank) return agenda->latest;
    DxWord key[2];
    memcpy(key, &rank, sizeof key);
    DxSlot *slot = dx_map_find(&agenda->by_rank, key, 2, offsetof(DxBucket, rank));
    if (slot->record) return agenda->latest = slot->record;
    DxBucket *bucket = DX_NEW(arena, DxBucket, 1);
    bucket->rank = rank;
    dx_map_claim(arena, &agenda->by_rank, slot, dx_hash(key, 2), bucket);
    DxBuckets_push(arena, &agenda->waiting, bucket);
    return agenda->latest = bucket;
}

static DxItem *allocate_item(DxChart *chart, int relation, const DxWord *args, DxValue value) {
    int arity = chart->program->relations[relation].arity;
    if (DX_UNLIKELY(++chart->item_count > chart->setup.limits.max_items))
        dx_fail(&chart->store.arena,
                "more than %lld items were derived; if that is meant, raise --max-items",
                (long long)chart->setup.limits.max_items);
    DxItem *item = dx_alloc(&chart->store.arena, sizeof *item + 8 * (size_t)arity);
    *item = (DxItem){.value = value,
                     .order = DX_UNPUBLISHED,
                     .relation = (uint16_t)relation,
                     .flags = chart->model ? 0 : DX_SHARED};
    for (int i = 0; i < arity; i++) item->args[i] = args[i];
    return item;
}

DxItem *dx_clone_item(DxChart *chart, const DxItem *like, DxValue value) {
    return allocate_item(chart, like->relation, like->args, value);
}

DxItem *dx_copy_item(DxChart *chart, const DxItem *original) {
    DxItem *copy = dx_clone_item(chart, original, original->value);
    DxEdge **link = &copy->edges;
    for (const DxEdge *edge = original->edges; edge; edge = edge->next, link = &(*link)->next)
        *link = dx_copy_edge(&chart->store.arena, edge);
    copy->flags = original->flags & DX_FINAL;
    return copy;
}

DxItem *dx_new_item(DxChart *chart, int relation, const DxWord *args, DxSlot *slot) {
    DxArena *arena = &chart->store.arena;
    const DxRelation *about = &chart->program->relations[relation];
    const DxComponent *component = chart->agenda.component;
    DxTable *table = &chart->tables[relation];
    DxItem *item = allocate_item(chart, relation, args,
                                 about->semiring ? about->semiring->zero : (DxValue){0});
    dx_map_claim(arena, &table->by_args, slot, dx_hash(args, about->arity), item);
    DX_PUSH(arena, table->items, item);
    DxBucket *bucket = bucket_of_rank(chart, component->rank ? component->rank(item) : 0);
    DX_PUSH(arena, bucket->items, item);
    return item;
}

DxGroup *dx_new_group(DxChart *chart, DxMap *index, const DxWord *key, int length, DxSlot *slot) {
    /* Many groups never get a second item, so the first has room beside the key. */
    DxGroup *group = dx_alloc(&chart->store.arena, sizeof *group + 8 * (size_t)(length + 1));
    group->items = (DxItems){(DxItem **)(group->key + length), 0, 1};
    for (int i = 0; i < length; i++) group->key[i] = key[i];
    dx_map_claim(&chart->store.arena, index, slot, dx_hash(key, length), group);
    return group;
}

static DxMishap weigh_fact(const DxChart *chart, DxReading reading, const DxFact *fact,
                           DxFactor *factor) {
    if (reading == DX_UNWEIGHTED) return NULL;
    DxFeatures features = dx_fact_features(fact);
    double score = 0;
    for (uint32_t i = 0; i < features.count; i++)
        score += dx_weight(chart, features.names[i]) * features.values[i];
    if (fact->template)
        score += dx_weight(chart, chart->setup.penalty_name) * chart->setup.word_penalty *
                 (fact->template->length - fact->template->gap_count);
    DxMishap mishap = dx_times_logweight(factor, score);
    return mishap || isnan(fact->weight) ? mishap : dx_times_weight(factor, reading, fact->weight);
}

static void load_facts(DxChart *chart, int relation, const DxStore *store) {
    const DxRelation *about = &chart->program->relations[relation];
    for (const DxFact *fact = store->sources[about->source].first; fact; fact = fact->next) {
        DxFactor factor = DX_NO_FACTOR;
        DxMishap mishap = weigh_fact(chart, about->reading, fact, &factor);
        if (mishap) {
            chart->store.arena.fault.source = about->source;
            chart->store.arena.fault.line = store == &chart->store ? 0 : fact->line;
            dx_rule_fails(chart, -1, mishap);
        }
        if (dx_is_zero(factor)) continue;
        DxItem *item = dx_item(chart, relation, fact->args, about->arity);
        if (!about->semiring) continue;
        DxValue value = about->semiring->factor(factor.potential, factor.score);
        DxEdge *edge = dx_contribute(chart, about->semiring, item, DX_FACT, &value, NULL, 0, 1);
        if (edge) dx_payload(edge)[0] = (intptr_t)fact;
    }
}

static void finish_values(DxChart *chart, const DxItems *items) {
    for (size_t i = 0; i < items->count; i++)
        if (!(items->at[i]->flags & DX_WAITING)) items->at[i]->flags |= DX_FINAL;
    for (size_t i = 0; i < items->count; i++) {
        DxItem *item = items->at[i];
        if (item->flags & DX_FINAL) continue;
        const DxSemiring *semiring = chart->program->relations[item->relation].semiring;
        dx_solve(&chart->store.arena, &chart->agenda.walk, semiring, item);
    }
}

static void derive_component(DxChart *chart, const DxComponent *component) {
    DxArena *arena = &chart->store.arena;
    DxAgenda *agenda = &chart->agenda;
    agenda->component = component;
    agenda->current = agenda->latest = NULL;
    dx_map_init(arena, &agenda->by_rank);
    for (int i = 0; i < component->relation_count; i++) {
        int relation = component->relations[i];
        const DxRelation *about = &chart->program->relations[relation];
        DxTable *table = &chart->tables[relation];
        *table = (DxTable){.indexes = DX_NEW(arena, DxMap, about->index_count)};
        dx_map_init(arena, &table->by_args);
        for (int index = 0; index < about->index_count; index++)
            dx_map_init(arena, &table->indexes[index]);
        const DxChart *model = chart->model ? chart->model : chart;
        if (about->model_facts) load_facts(chart, relation, model->store.parent);
        if (about->input_facts) load_facts(chart, relation, &chart->store);
    }
    component->seed(chart);
    while (agenda->waiting.count) {
        DxItems *items = &(agenda->current = DxBuckets_pop(&agenda->waiting))->items;
        for (size_t i = 0; i < items->count; i++) {
            dx_check_cancelled(arena);
            items->at[i]->order = agenda->published++;
            component->open(chart, items->at[i]);
        }
        arena->fault.rule = -1;
        finish_values(chart, items);
        for (size_t i = 0; component->close && i < items->count; i++) {
            dx_check_cancelled(arena);
            component->close(chart, items->at[i]);
        }
        DX_RELEASE(arena, *items);
    }
    arena->fault.rule = -1;
}

void dx_derive(DxChart *chart) {
    const DxProgram *program = chart->program;
    chart->tables = DX_NEW(&chart->store.arena, DxTable, program->relation_count);
    if (chart->model)
        memcpy(chart->tables, chart->model->tables, program->relation_count * sizeof(DxTable));
    chart->agenda = (DxAgenda){0};
    chart->item_count = 0;
    for (int i = 0; i < program->component_count; i++)
        if (program->components[i].per_input == (chart->model != NULL))
            derive_component(chart, &program->components[i]);
}
