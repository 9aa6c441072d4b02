/* Adds facts to a store, in the form that fact.h describes. */
#include "store.h"
#include <math.h>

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

/* The last fact's base, if it has these feature names, as it nearly always does. */
static const DxFact *named_alike(const DxSource *list, const DxFact *fact, DxFeatures features) {
    if (!features.count || !list->facts.count) return NULL;
    const DxFact *base = dx_fact_base(DX_LAST(list->facts));
    const int32_t *names = dx_near(base, base->feature_names);
    bool is_alike = base->feature_count == features.count && is_near(fact, base) &&
                    is_near(fact, names) &&
                    !memcmp(names, features.names, features.count * sizeof *names);
    return is_alike ? base : NULL;
}

static void add_values(Packer *packer, DxFact *fact, DxNear *places, uint32_t count,
                       const double *values) {
    for (uint32_t i = 0; i < count; i++)
        if (!fact->is_variant || fact->own_values >> i & 1)
            *places++ = share(packer, fact, &values[i], sizeof(double));
}

/* Returns how many of the values it must hold itself. */
static uint32_t make_variant(DxFact *fact, const DxFact *base, const double *values) {
    const DxNear *places = dx_value_places(base);
    uint32_t count = 0;
    fact->is_variant = true;
    fact->base = near(fact, base);
    fact->own_values = fact->arg_count = 0;
    for (int i = 0; i < base->feature_count; i++) {
        bool differs = memcmp(dx_near(base, places[i]), &values[i], sizeof(double));
        fact->own_values |= (uint16_t)(differs << i);
        count += differs;
    }
    return count;
}

DxFact *dx_add_fact_with(DxStore *store, int32_t source, const DxWord *args, DxFactParts parts) {
    if (source < 0) return NULL;
    DxArena *arena = &store->arena;
    DxSource *list = &store->sources[source];
    const int32_t *links = dx_template_links(parts.template);
    uint32_t count = parts.features.count, own_count = count;
    size_t args_size = (size_t)list->arity * sizeof *args,
           links_size = links ? (1 + (size_t)*links) * sizeof *links : 0,
           template_size =
               parts.template ? sizeof(DxTemplate) + parts.template->length * sizeof(int32_t) : 0;
    if (count > UINT16_MAX) dx_fail(arena, "a fact may have at most %d features", UINT16_MAX);
    if ((store->value_count += count) > MANY_VALUES && !store->recent)
        store->recent = DX_NEW(arena, Recent, 1 << RECENT_BITS);

    size_t most = sizeof(DxFact) + args_size + sizeof(double) + template_size + links_size +
                  count * (sizeof(DxNear) + sizeof(double) + sizeof(int32_t));
    DxFact *fact = dx_alloc(arena, most);
    *fact = (DxFact){.index = (uint32_t)list->facts.count,
                     .feature_count = (uint16_t)count,
                     .arg_count = (uint8_t)list->arity,
                     .has_weight = parts.weight && !isnan(*parts.weight),
                     .has_template = parts.template,
                     .per_input = store->per_input};
    const DxFact *alike = named_alike(list, fact, parts.features);
    if (alike && count <= DX_MAX_VARIANT_FEATURES &&
        (!args_size || !memcmp(alike->args, args, args_size)))
        own_count = make_variant(fact, alike, parts.features.values);
    for (int i = 0; i < fact->arg_count; i++) fact->args[i] = args[i];
    Packer packer = {store, (char *)(fact->args + fact->arg_count)};
    if (fact->has_weight) append(&packer, parts.weight, sizeof(double));
    DxTemplate *template = parts.template ? append(&packer, parts.template, template_size) : NULL;
    DxNear *places = (DxNear *)packer.end;
    packer.end += own_count * sizeof *places;
    add_values(&packer, fact, places, count, parts.features.values);
    if (links) template->links = share(&packer, template, links, links_size);
    if (count && !fact->is_variant)
        fact->feature_names =
            alike ? near(fact, dx_near(alike, alike->feature_names))
                  : share(&packer, fact, parts.features.names, count * sizeof(int32_t));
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
