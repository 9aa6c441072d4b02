/* Items, and the edges that derive them: a hypergraph in arena memory. */
#pragma once
#include "store.h"

typedef struct DxBig DxBig;
typedef struct DxTemplates DxTemplates;

/* The ways in which an item collects strings. See cube.h. */
typedef struct {
    uint32_t first;
    uint16_t count, depth;
} DxWays;

/* A value in some semiring. Only that semiring looks inside. */
typedef union {
    double score;
    struct {
        double mantissa, exponent;
    } real;
    struct {
        uint64_t small;
        DxBig *big;
    } count;
    /* A best score leaves room for what the search knows of the item. */
    struct {
        double score;
        union {
            const DxTemplates *templates;
            DxWays ways;
        };
    } searched;
} DxValue;

typedef struct DxEdge DxEdge;

enum {
    DX_FINAL = 1,     /* the value is complete */
    DX_WAITING = 2,   /* some edge is pending */
    DX_SHARED = 4,    /* the item is the model's, so an input must not write to it */
    DX_PRUNED = 8,    /* a beam has made it absent */
    DX_REBUILT = 16,  /* it holds best scores, whatever its relation's semiring */
    DX_SEARCHED = 32, /* the search has given it a node, or ways */
};

#define DX_UNPUBLISHED UINT32_MAX

/* An item with no value, whose existence is all that matters, has only the part from `order` on. */
typedef struct {
    DxValue value;
    DxEdge *edges;  /* in a selective semiring, the best comes first */
    uint32_t mark;  /* for dx_visit_components, which leaves it 0 */
    uint32_t slot;  /* for whichever algorithm is running */
    uint32_t order; /* when it left the agenda */
    uint16_t relation, flags;
    DxWord args[];
} DxItem;

/* Edges of no rule. A pass hands on its tail's yield; a stored edge was read from a file. */
enum { DX_FACT = -1, DX_PASS = -2, DX_STORED = -3 };

struct DxEdge {
    DxEdge *next;
    DxValue factor; /* the weights and features of the rule instance or fact */
    int16_t rule;
    uint16_t tail_count, payload_size;
    bool pending; /* not yet part of its head's value */
    /* Then the payload: a rule's yielded terms, or the address of a fact or of stored steps; and
     * after that the features, each a name and a value. */
    DxItem *tails[];
};

DX_INLINE DxWord *dx_payload(const DxEdge *edge) {
    return (DxWord *)(edge->tails + edge->tail_count);
}

DX_INLINE const DxFact *dx_edge_fact(const DxEdge *edge) {
    return (const DxFact *)(intptr_t)dx_payload(edge)[0];
}

DX_INLINE size_t dx_edge_size(int tail_count, int payload_size) {
    return sizeof(DxEdge) + sizeof(DxItem *) * tail_count + sizeof(DxWord) * payload_size;
}

DX_INLINE DxEdge *dx_copy_edge(DxArena *arena, const DxEdge *edge) {
    return dx_copy(arena, edge, dx_edge_size(edge->tail_count, edge->payload_size));
}

DX_INLINE void dx_attach(DxItem *head, DxEdge *edge, bool is_best) {
    DxEdge **link = is_best || !head->edges ? &head->edges : &head->edges->next;
    edge->next = *link;
    *link = edge;
}

typedef DX_VECTOR(DxItem *) DxItems;
