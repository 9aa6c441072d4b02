/* Facts as they were given, before any semiring or weights are applied. */
#pragma once
#include "terms.h"

typedef int32_t DxNear; /* an address, in steps of 4 bytes from that of the struct that holds it */

DX_INLINE const void *dx_near(const void *holder, DxNear near) {
    return (const void *)((intptr_t)holder + 4 * (intptr_t)near);
}

/* The output that a fact brings with it, such as the target side of a grammar rule. */
typedef struct {
    uint16_t length, gap_count;
    DxNear links;      /* 0 if there are none */
    int32_t symbols[]; /* a word's term, or -n for gap n */
} DxTemplate;

/* Their number, and then for each a position in the template times 65536, plus the number of a
 * source word. NULL if there are none. */
DX_INLINE const int32_t *dx_template_links(const DxTemplate *template) {
    return template && template->links ? dx_near(template, template->links) : NULL;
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
 *   - whatever names, values and links no earlier fact has for it to share. */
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

DX_INLINE const DxNear *dx_value_places(const DxFact *fact) {
    return (const DxNear *)(fact->args + fact->arity + fact->has_weight);
}

/* NaN if none was given. */
DX_INLINE double dx_fact_weight(const DxFact *fact) {
    return fact->has_weight ? dx_as_double(fact->args[fact->arity]) : __builtin_nan("");
}

DX_INLINE int32_t dx_fact_feature(const DxFact *fact, uint32_t place) {
    return ((const int32_t *)dx_near(fact, fact->feature_names))[place];
}

DX_INLINE double dx_fact_value(const DxFact *fact, uint32_t place) {
    double value;
    return memcpy(&value, dx_near(fact, dx_value_places(fact)[place]), sizeof value), value;
}

DX_INLINE const DxTemplate *dx_fact_template(const DxFact *fact) {
    return fact->has_template ? (const DxTemplate *)(dx_value_places(fact) + fact->feature_count)
                              : NULL;
}
