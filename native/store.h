/* Facts as they were given, before any semiring or weights are applied. */
#pragma once
#include "fact.h"

typedef struct {
    uint32_t count;
    const int32_t *names;
    const double *values;
} DxFeatures;

/* What a fact may have beside its arguments. */
typedef struct {
    DxFeatures features;
    const double *weight;       /* or NULL */
    const DxTemplate *template; /* or NULL */
} DxFactParts;

typedef struct {
    const char *types;
    int arity;
    DX_VECTOR(DxFact *) facts;
    /* Or else a fact for each element of an array of log weights, which the caller owns. */
    const double *dense;
    const int64_t *shape;
} DxSource;

struct DxStore {
    DxArena arena;
    DxTerms terms;
    const DxStore *parent;
    int32_t source_count;
    DxSource *sources;
    bool per_input;
    /* Where values and links were last stored, by their hashes; NULL until there have been many. */
    struct DxRecent *recent;
    size_t value_count;
    int64_t trie_nodes; /* how many are numbered, here and in the parents */
};

/* Empties a zeroed or used store, and layers it over `parent`. */
void dx_store_extend(DxStore *store, const DxStore *parent);

/* Frees what only serves for adding many facts. */
void dx_store_settle(DxStore *store);

/* Copies `args` and the parts. With a source of -1 it does nothing, and returns NULL. */
DxFact *dx_add_fact_with(DxStore *store, int32_t source, const DxWord *args, DxFactParts parts);

DX_INLINE DxFact *dx_add_fact(DxStore *store, int32_t source, const DxWord *args,
                              DxFeatures features) {
    return dx_add_fact_with(store, source, args, (DxFactParts){.features = features});
}
