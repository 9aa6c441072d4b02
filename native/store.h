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
    double weight; /* NaN if none was given */
    const int32_t *feature_names;
    const DxTemplate *template;
    uint32_t line, index; /* in its files, and among its relation's facts */
    uint16_t feature_count;
    uint8_t arity;
    bool is_log : 1;    /* the weight is given as a natural log */
    bool per_input : 1; /* it came with the input */
    DxWord args[];      /* followed by the feature values */
} DxFact;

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
