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
    store->recent_values = NULL;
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

/* Real grammars have a tenth as many distinct feature values as features. */
enum { RECENT_BITS = 16, MANY_VALUES = 1 << 16 };

typedef struct DxRecentValue {
    uint64_t bits;
    const char *place;
} RecentValue;

static bool is_near(const void *fact, const void *place) {
    intptr_t distance = ((intptr_t)place - (intptr_t)fact) / 4;
    return place && distance == (DxNear)distance;
}

static DxNear near(const DxFact *fact, const void *place) {
    return (DxNear)(((intptr_t)place - (intptr_t)fact) / 4);
}

/* These two refer to an earlier copy, or else write one at `end`. They return the new end. */
static char *keep_values(DxStore *store, DxFact *fact, const double *values, char *end) {
    for (uint32_t i = 0; i < fact->feature_count; i++) {
        RecentValue unshared = {0}, *recent = &unshared;
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        if (store->recent_values)
            recent = &store->recent_values[dx_mix(0, bits ^ bits >> 32) >> (64 - RECENT_BITS)];
        if (recent->bits != bits || !is_near(fact, recent->place)) {
            *recent = (RecentValue){bits, memcpy(end, &bits, sizeof bits)};
            end += sizeof bits;
        }
        ((DxNear *)dx_fact_values(fact))[i] = near(fact, recent->place);
    }
    return end;
}

/* Neighbouring facts nearly always name the same features. */
static char *keep_names(const DxSource *list, DxFact *fact, const int32_t *names, char *end) {
    size_t size = fact->feature_count * sizeof *names;
    const DxFact *previous = list->facts.count ? DX_LAST(list->facts) : NULL;
    const void *known = previous && previous->feature_count == fact->feature_count
                            ? dx_near(previous, previous->feature_names)
                            : NULL;
    bool is_shared = is_near(fact, known) && !memcmp(known, names, size);
    fact->feature_names = near(fact, is_shared ? known : memcpy(end, names, size));
    return is_shared ? end : end + size;
}

DxFact *dx_add_fact_with(DxStore *store, int32_t source, const DxWord *args, DxFactParts parts) {
    if (source < 0) return NULL;
    DxArena *arena = &store->arena;
    DxSource *list = &store->sources[source];
    size_t count = parts.features.count, template_size = dx_template_bytes(parts.template);
    if (count > UINT16_MAX) dx_fail(arena, "a fact may have at most %d features", UINT16_MAX);
    if ((store->value_count += count) > MANY_VALUES && !store->recent_values)
        store->recent_values = DX_NEW(arena, RecentValue, 1 << RECENT_BITS);

    size_t most = sizeof(DxFact) + 8 * ((size_t)list->arity + 1) + template_size +
                  count * (sizeof(DxNear) + sizeof(double) + sizeof(int32_t));
    DxFact *fact = dx_alloc(arena, most);
    *fact = (DxFact){.index = (uint32_t)list->facts.count,
                     .feature_count = (uint16_t)count,
                     .arity = (uint8_t)list->arity,
                     .has_weight = parts.weight && !isnan(*parts.weight),
                     .has_template = parts.template,
                     .per_input = store->per_input};
    for (int i = 0; i < list->arity; i++) fact->args[i] = args[i];
    if (fact->has_weight) memcpy(fact->args + list->arity, parts.weight, sizeof(double));
    char *end = (char *)(dx_fact_values(fact) + count);
    if (parts.template) end = (char *)memcpy(end, parts.template, template_size) + template_size;
    if (count) {
        end = keep_values(store, fact, parts.features.values, end);
        end = keep_names(list, fact, parts.features.names, end);
    }
    dx_shorten_last(arena, fact, most, (size_t)(end - (char *)fact));
    DX_PUSH(arena, list->facts, fact);
    return fact;
}

void dx_store_settle(DxStore *store) {
    if (store->recent_values)
        dx_release(&store->arena, store->recent_values, sizeof(RecentValue) << RECENT_BITS);
    store->recent_values = NULL;
    store->value_count = 0;
}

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
            dx_write_column(&writer, fact->args[column], list->types[column]);
        dx_write_list(&writer, (size_t)list->arity);
        for (uint32_t f = 0; f < fact->feature_count; f++) {
            dx_write_term(&writer, dx_feature_name(fact, f));
            dx_write_float(&writer, dx_feature_value(fact, f));
        }
        dx_write_list(&writer, 2 * (size_t)fact->feature_count);
    }
    return dx_written(&writer);
}
