/* Facts as they were given, before any semiring or weights are applied. */
#pragma once
#include "terms.h"

/* The output that a fact brings with it, such as the target side of a grammar rule. */
typedef struct {
    uint16_t length, gap_count, link_count;
    /* `length` symbols: a word's term, or -n for gap n. Then the links, each of which is a
     * position in this template times 65536, plus the number of a source word. */
    int32_t symbols[];
} DxTemplate;

typedef struct {
    uint32_t count;
    const int32_t *names;
    const double *values;
} DxFeatures;

typedef struct DxFact {
    struct DxFact *next;
    double weight; /* NaN if none was given */
    const int32_t *feature_names;
    const DxTemplate *template;
    uint32_t line;
    uint16_t feature_count, arity;
    DxWord args[]; /* followed by the feature values */
} DxFact;

typedef struct {
    const char *types;
    int arity;
    DxFact *first, *last;
} DxSource;

struct DxStore {
    DxArena arena;
    DxTerms terms;
    const DxStore *parent;
    int32_t source_count;
    DxSource *sources;
    int64_t trie_nodes; /* how many are numbered, here and in the parents */
};

/* Empties a zeroed or used store, and layers it over `parent`. */
void dx_store_extend(DxStore *store, const DxStore *parent);

/* Copies `args` and the features. With a source of -1 it does nothing, and returns NULL. */
DxFact *dx_add_fact(DxStore *store, int32_t source, const DxWord *args, DxFeatures features);

DX_INLINE DxFeatures dx_fact_features(const DxFact *fact) {
    return (DxFeatures){fact->feature_count, fact->feature_names,
                        (const double *)(fact->args + fact->arity)};
}
