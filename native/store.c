#include "store.h"
#include "wire.h"
#include <math.h>
#include <stdlib.h>

static bool init_root(DxStore *store, int32_t count, const char *types) {
    DX_GUARD(&store->arena, false);
    dx_terms_init(&store->terms, &store->arena, NULL);
    store->source_count = count;
    store->sources = DX_NEW(&store->arena, DxSource, count);
    const char *next = dx_copy(&store->arena, types, strlen(types) + 1);
    for (DxSource *source = store->sources; source < store->sources + count; source++) {
        *source = (DxSource){.types = next, .arity = (int)strcspn(next, ";")};
        next += source->arity + 1;
    }
    return true;
}

DxStore *dx_store_new(DxRegion *region, int32_t sources, const char *types) {
    DxStore *store = dx_new_owner(region, sizeof *store);
    if (!store || init_root(store, sources, types)) return store;
    if (!region) dx_store_free(store);
    return NULL;
}

void dx_store_extend(DxStore *store, const DxStore *parent) {
    dx_arena_clear(&store->arena);
    dx_terms_init(&store->terms, &store->arena, &parent->terms);
    store->parent = parent;
    store->recent = NULL;
    store->value_count = 0;
    store->trie_nodes = parent->trie_nodes;
    store->source_count = parent->source_count;
    store->sources = DX_NEW(&store->arena, DxSource, parent->source_count);
    for (int i = 0; i < parent->source_count; i++)
        store->sources[i] =
            (DxSource){.types = parent->sources[i].types, .arity = parent->sources[i].arity};
}

void dx_store_free(DxStore *store) {
    dx_arena_free(&store->arena);
    free(store);
}

const DxFault *dx_store_fault(const DxStore *store) { return &store->arena.fault; }

bool dx_store_add(DxStore *store, const char *wire, size_t size) {
    DX_GUARD(&store->arena, false);
    dx_read_facts(store, (DxBytes){wire, size});
    return true;
}

static bool inherit(DxStore *store, const DxStore *parent, const bool *replaced) {
    DX_GUARD(&store->arena, false);
    dx_store_extend(store, parent);
    for (int i = 0; i < parent->source_count; i++)
        if (!replaced[i]) store->sources[i] = parent->sources[i];
    return true;
}

DxStore *dx_store_fork(const DxStore *parent, const bool *replaced) {
    DxStore *store = calloc(1, sizeof *store);
    if (!store || inherit(store, parent, replaced)) return store;
    dx_store_free(store);
    return NULL;
}

void dx_store_set_dense(DxStore *store, int32_t source, const double *log_weights,
                        const int64_t *shape) {
    store->sources[source].dense = log_weights;
    store->sources[source].shape = shape;
}

int64_t dx_store_fact_count(const DxStore *store, int32_t source) {
    return (int64_t)store->sources[source].facts.count;
}

void dx_store_get_weights(const DxStore *store, int32_t source, double *weights) {
    for (size_t i = 0; i < store->sources[source].facts.count; i++) {
        const DxFact *fact = store->sources[source].facts.at[i];
        weights[i] = fact->is_log ? exp(dx_fact_weight(fact)) : dx_fact_weight(fact);
    }
}

DxBytes dx_store_list(DxStore *scratch, const DxStore *store, int32_t source) {
    DX_GUARD(&scratch->arena, ((DxBytes){NULL, 1}));
    const DxSource *list = &store->sources[source];
    DxWriter writer = {.terms = &scratch->terms};
    for (size_t i = 0; i < list->facts.count; i++) {
        const DxFact *fact = list->facts.at[i];
        for (int column = 0; column < list->arity; column++)
            dx_write_column(&writer, dx_fact_args(fact)[column], list->types[column]);
        dx_write_list(&writer, (size_t)list->arity);
        size_t count = 0;
        for (DxFeatureCursor at = dx_fact_features(fact); dx_next_feature(&at); count += 2) {
            dx_write_term(&writer, at.name);
            dx_write_float(&writer, at.value);
        }
        dx_write_list(&writer, count);
    }
    return dx_written(&writer);
}
