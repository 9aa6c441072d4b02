/* One fact. Large models are mostly facts, so these are packed, and read through the functions
 * here.
 *
 * A fact that has the arguments and the feature names of the one before, as the rules of one source
 * side do, is a variant of the first such fact, its base, and holds only what differs. Values,
 * names and links are referred to, so that equal ones can be stored once. */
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

enum { DX_MAX_VARIANT_FEATURES = 16 };

typedef struct DxFact {
    uint32_t line, index; /* in its files, and among its relation's facts */
    union {
        DxNear feature_names;
        DxNear base; /* in a variant */
    };
    union {
        uint16_t feature_count;
        uint16_t own_values; /* in a variant: a bit for each feature that differs */
    };
    uint8_t arg_count;   /* 0 in a variant */
    bool is_variant : 1; /* never without features */
    bool has_weight : 1, has_template : 1;
    bool is_log : 1;    /* the weight is given as a natural log */
    bool per_input : 1; /* it came with the input */
    /* Then any weight; any template; a DxNear for each value; and whatever it is first to refer to.
     */
    DxWord args[];
} DxFact;

DX_INLINE const DxFact *dx_fact_base(const DxFact *fact) {
    return fact->is_variant ? dx_near(fact, fact->base) : fact;
}

DX_INLINE const DxWord *dx_fact_args(const DxFact *fact) { return dx_fact_base(fact)->args; }

/* NaN if none was given. */
DX_INLINE double dx_fact_weight(const DxFact *fact) {
    return fact->has_weight ? dx_as_double(fact->args[fact->arg_count]) : __builtin_nan("");
}

DX_INLINE const DxTemplate *dx_fact_template(const DxFact *fact) {
    return fact->has_template
               ? (const DxTemplate *)(fact->args + fact->arg_count + fact->has_weight)
               : NULL;
}

DX_INLINE const DxNear *dx_value_places(const DxFact *fact) {
    const DxTemplate *template = dx_fact_template(fact);
    return template ? template->symbols + template->length
                    : (const DxNear *)(fact->args + fact->arg_count + fact->has_weight);
}

DX_INLINE double dx_value_at(const DxFact *fact, DxNear place) {
    double value;
    return memcpy(&value, dx_near(fact, place), sizeof value), value;
}

/* Visits a fact's features in order. */
typedef struct {
    const DxFact *fact, *base;
    const int32_t *names, *end;
    const DxNear *own, *inherited;
    uint32_t own_values;
    int32_t name;
    double value;
} DxFeatureCursor;

DX_INLINE DxFeatureCursor dx_fact_features(const DxFact *fact) {
    const DxFact *base = dx_fact_base(fact);
    const int32_t *names = dx_near(base, base->feature_names);
    return (DxFeatureCursor){fact,
                             base,
                             names,
                             names + base->feature_count,
                             dx_value_places(fact),
                             dx_value_places(base),
                             .own_values = fact->is_variant ? fact->own_values : 0};
}

DX_INLINE bool dx_next_feature(DxFeatureCursor *at) {
    if (at->names == at->end) return false;
    at->name = *at->names++;
    at->value = at->own_values & 1 ? dx_value_at(at->fact, *at->own++)
                                   : dx_value_at(at->base, *at->inherited);
    at->inherited++;
    at->own_values >>= 1;
    return true;
}
