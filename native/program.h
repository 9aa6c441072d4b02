/* A compiled spec, as the generated C describes it to the core. */
#pragma once
#include "semiring.h"

/* How a fact's weight is read. Under the first two, a zero makes the fact absent. */
typedef enum { DX_POTENTIALS, DX_COSTS, DX_UNWEIGHTED, DX_OWN_READING } DxReading;

/* What a relation's derivations yield. */
typedef enum { DX_SILENT, DX_STRING, DX_TUPLE, DX_TEMPLATE } DxShape;

typedef struct DxSearch DxSearch;

typedef void DxFeatureVisitor(void *context, DxWord name, double value);

typedef struct {
    DxFeatureVisitor *visit;
    void *context;
} DxFeatureSink;

enum { DX_MAX_WINDOW = 16 };

/* Rules that score each run of `width` neighbouring words, or notes. */
typedef struct {
    int width;
    bool over_notes, per_input;
    double (*score)(DxChart *, const DxWord *tokens, const DxFeatureSink *);
} DxWindow;

typedef struct {
    const char *types;
    int arity;
    const int *key_lengths; /* of its indexes */
    int index_count;
    const DxSemiring *semiring; /* NULL where only existence matters */
    DxReading reading;
    DxShape shape;
    bool per_input;
    int source; /* where its facts are in a store, or -1 */
    bool model_facts, input_facts;
    bool bits_will_do; /* nothing in its component has values, so when it was published is no matter
                        */
    int cluster_column;   /* what its first index starts with, or -1 */
    bool only_facts;      /* no rule derives it */
    bool only_for_kernel; /* nor does any use it, other than as a factor in the kernel */
    bool starts_output;   /* every rule puts its string at the start of the output */
    /* What the rest of a derivation is expected to add to an item's score; minus infinity if there
     * is none. The function and the search may each be NULL. */
    double (*estimate)(DxChart *, const DxWord *args, DxSearch *);
} DxRelation;

/* A rule's yield is a list of steps that write strings, one after another. */
typedef enum {
    DX_WORD,    /* the term `a` */
    DX_JOIN,    /* all the strings of tail `a` */
    DX_SLOT,    /* string `b` of tail `a` */
    DX_APPLY,   /* the template of tail `a`, filled from tail `b`, or from nothing if that is -1 */
    DX_OPEN,    /* a tree's brackets */
    DX_CLOSE,   /* ... */
    DX_END,     /* ends the current string */
    DX_SPLICE,  /* the strings of tail `a`, each by itself */
    DX_REQUIRE, /* an error unless tail `a` has `b` strings */
    DX_GAP,     /* only in a stored template: gap `a` */
    /* dx_yield_steps turns the rest into those above. */
    DX_CONSTANT, /* constant `a` */
    DX_VALUE,    /* payload term `a`, or its elements if it is a list */
    DX_FILL,     /* payload term `a` as a template; `b` steps follow, one for each argument */
    DX_ARGUMENT, /* tail `a`, a tuple if `b` is 1 */
} DxOperation;

typedef struct {
    DxOperation operation;
    int32_t a, b;
} DxStep;

typedef struct {
    const DxStep *steps;
    int step_count, yielded_terms;
} DxRule;

/* Wide enough for any sum of 64-bit columns. */
typedef __int128 DxWide __attribute__((aligned(8)));

typedef struct {
    int64_t first;
    DxWide second;
} DxRank;

/* Relations that are derived together, in buckets of rising rank. */
typedef struct {
    const int *relations;
    int relation_count;
    DxRank (*rank)(const DxItem *); /* NULL for a single bucket */
    /* Fires the rules that need no item of this component. */
    void (*seed)(DxChart *);
    /* Indexes an item, and fires the rules whose heads may land in its own bucket. */
    void (*open)(DxChart *, DxItem *);
    /* Fires the other rules, once the bucket's values are final. May be NULL. */
    void (*close)(DxChart *, DxItem *);
    bool per_input;
    bool best_first; /* try that before the buckets */
    /* The tables whose scores go into its rules, if no rule can raise a score by itself. */
    const int *factors;
    int factor_count;
    bool only_lowers;
    bool in_kernel;
    /* Begins the lookups in the model that an item will lead to. May be NULL. */
    void (*warm)(DxChart *, const DxItem *);
} DxComponent;

typedef struct DxKernel DxKernel;

struct DxProgram {
    const DxKernel *kernel; /* or NULL */
    const DxRelation *relations;
    const DxRule *rules;
    const DxComponent *components;
    const DxWindow *windows;
    int relation_count, rule_count, component_count, window_count;
    const char *constant_types;
    int goal;
};
