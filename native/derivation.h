/* One derivation of an item, and its yield. Derivations share their parts. */
#pragma once
#include "yields.h"

typedef struct DxRope DxRope;

typedef struct DxDerivation {
    const DxItem *item;
    const DxEdge *edge;
    double score;
    const DxRope **strings;
    uint32_t string_count;
    uint32_t tree_position;    /* free for whoever prints it */
    struct DxDerivation *next; /* the item's next best, if that is known yet */
    struct DxDerivation *tails[];
} DxDerivation;

enum { DX_OPEN_BRACKET = -1, DX_CLOSE_BRACKET = -2 };

typedef struct {
    DxWord term;                /* or a bracket */
    const DxDerivation *writer; /* the step of the derivation that wrote it */
    const DxTemplate *template; /* the fact's template that it came from, or NULL */
    int position;               /* in that template */
} DxToken;

typedef DX_VECTOR(DxToken) DxTokens;

/* Sets the derivation's strings from its tails', in time that depends on its own rule alone. */
void dx_compose_yield(DxChart *chart, DxDerivation *derivation, DxSteps *scratch);
/* Equal for equal yields; different for others, but for a chance of about length / 2^61. */
uint64_t dx_yield_hash(const DxDerivation *derivation);
/* Replaces the contents of `tokens` by those of all the derivation's strings, notes included. */
void dx_flatten_yield(DxChart *chart, const DxDerivation *derivation, DxTokens *tokens);
