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

DX_INLINE size_t dx_template_bytes(const DxTemplate *template) {
    return template ? sizeof *template + sizeof(int32_t) * (template->length + template->link_count)
                    : 0;
}

typedef struct {
    uint32_t count;
    const int32_t *names;
    const double *values;
} DxFeatures;

/* Large models are mostly facts, so these are packed. The arguments are followed by:
 *
 *   - a weight, if it has one;
 *   - a DxNear for each feature's value;
 *   - a template, if it has one;
 *   - those of its features' values and names that no earlier fact has for it to share. */
typedef int32_t DxNear; /* an address, in steps of 4 bytes from the fact's own */

typedef struct DxFact {
    uint32_t line, index; /* in its files, and among its relation's facts */
    DxNear feature_names;
    uint16_t feature_count;
    uint8_t arity;
    bool has_weight : 1, has_template : 1;
    bool is_log : 1;    /* the weight is given as a natural log */
    bool per_input : 1; /* it came with the input */
    DxWord args[];
} DxFact;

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
    /* Where feature values were last stored, by their hashes; NULL until there have been many. */
    struct DxRecentValue *recent_values;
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

DX_INLINE const void *dx_near(const DxFact *fact, DxNear near) {
    return (const void *)((intptr_t)fact + 4 * (intptr_t)near);
}

DX_INLINE const DxNear *dx_fact_values(const DxFact *fact) {
    return (const DxNear *)(fact->args + fact->arity + fact->has_weight);
}

/* NaN if none was given. */
DX_INLINE double dx_fact_weight(const DxFact *fact) {
    return fact->has_weight ? dx_as_double(fact->args[fact->arity]) : __builtin_nan("");
}

DX_INLINE int32_t dx_feature_name(const DxFact *fact, uint32_t place) {
    return ((const int32_t *)dx_near(fact, fact->feature_names))[place];
}

DX_INLINE double dx_feature_value(const DxFact *fact, uint32_t place) {
    double value;
    return memcpy(&value, dx_near(fact, dx_fact_values(fact)[place]), sizeof value), value;
}

DX_INLINE const DxTemplate *dx_fact_template(const DxFact *fact) {
    return fact->has_template ? (const DxTemplate *)(dx_fact_values(fact) + fact->feature_count)
                              : NULL;
}
