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

/* Real grammars have a tenth as many distinct feature values as features. */
enum { RECENT_BITS = 16, MANY_VALUES = 1 << 16 };

typedef struct DxRecent {
    uint32_t hash, size;
    const char *place;
} Recent;

/* A fact that is being packed. */
typedef struct {
    DxStore *store;
    char *end;
} Packer;

static bool is_near(const void *holder, const void *place) {
    intptr_t distance = ((intptr_t)place - (intptr_t)holder) / 4;
    return place && distance == (DxNear)distance;
}

static DxNear near(const void *holder, const void *place) {
    return (DxNear)(((intptr_t)place - (intptr_t)holder) / 4);
}

DX_INLINE void *append(Packer *packer, const void *data, size_t size) {
    packer->end += size;
    return memcpy(packer->end - size, data, size);
}

/* Refers to an earlier copy, or else appends one. */
DX_INLINE DxNear share(Packer *packer, const void *holder, const void *data, size_t size) {
    if (!packer->store->recent) return near(holder, append(packer, data, size));
    uint64_t hash = 0;
    for (uint32_t i = 0, word; i < size; i += sizeof word)
        memcpy(&word, (const char *)data + i, sizeof word), hash = dx_mix(hash, word);
    Recent *recent = &packer->store->recent[hash >> (64 - RECENT_BITS)];
    if (recent->hash != (uint32_t)hash || recent->size != size || !is_near(holder, recent->place) ||
        memcmp(recent->place, data, size))
        *recent = (Recent){(uint32_t)hash, (uint32_t)size, append(packer, data, size)};
    return near(holder, recent->place);
}

/* Neighbouring facts nearly always name the same features. */
static DxNear share_names(Packer *packer, const DxSource *list, const DxFact *fact,
                          const int32_t *names) {
    size_t size = fact->feature_count * sizeof *names;
    const DxFact *previous = list->facts.count ? DX_LAST(list->facts) : NULL;
    const void *known = previous && previous->feature_count == fact->feature_count
                            ? dx_near(previous, previous->feature_names)
                            : NULL;
    return is_near(fact, known) && !memcmp(known, names, size) ? near(fact, known)
                                                               : share(packer, fact, names, size);
}

DxFact *dx_add_fact_with(DxStore *store, int32_t source, const DxWord *args, DxFactParts parts) {
    if (source < 0) return NULL;
    DxArena *arena = &store->arena;
    DxSource *list = &store->sources[source];
    const int32_t *links = dx_template_links(parts.template);
    size_t count = parts.features.count,
           links_size = links ? (1 + (size_t)*links) * sizeof *links : 0,
           template_size =
               parts.template ? sizeof(DxTemplate) + parts.template->length * sizeof(int32_t) : 0;
    if (count > UINT16_MAX) dx_fail(arena, "a fact may have at most %d features", UINT16_MAX);
    if ((store->value_count += count) > MANY_VALUES && !store->recent)
        store->recent = DX_NEW(arena, Recent, 1 << RECENT_BITS);

    size_t most = sizeof(DxFact) + 8 * ((size_t)list->arity + 1) + template_size + links_size +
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
    DxNear *values = (DxNear *)dx_value_places(fact);
    Packer packer = {store, (char *)(values + count)};
    DxTemplate *template = parts.template ? append(&packer, parts.template, template_size) : NULL;
    if (links) template->links = share(&packer, template, links, links_size);
    for (size_t i = 0; i < count; i++)
        values[i] = share(&packer, fact, &parts.features.values[i], sizeof(double));
    if (count) fact->feature_names = share_names(&packer, list, fact, parts.features.names);
    dx_shorten_last(arena, fact, most, (size_t)(packer.end - (char *)fact));
    DX_PUSH(arena, list->facts, fact);
    return fact;
}

void dx_store_settle(DxStore *store) {
    if (store->recent) dx_release(&store->arena, store->recent, sizeof(Recent) << RECENT_BITS);
    store->recent = NULL;
    store->value_count = 0;
    for (DxSource *list = store->sources; list < store->sources + store->source_count; list++)
        DX_TRIM(&store->arena, list->facts);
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
            dx_write_term(&writer, dx_fact_feature(fact, f));
            dx_write_float(&writer, dx_fact_value(fact, f));
        }
        dx_write_list(&writer, 2 * (size_t)fact->feature_count);
    }
    return dx_written(&writer);
}
