/* The items of a model or of one input, and the operations that generated rules are made of. */
#pragma once
#include "arithmetic.h"
#include "components.h"
#include "heap.h"
#include "keyed.h"
#include "ngrams.h"
#include "program.h"
#include "set.h"
#include "warming.h"

/* The published items that agree on some columns, in the order of publication. */
typedef struct {
    DxItems items;
    DxWord key[];
} DxGroup;

typedef struct {
    DxKeyed by_args;
    DxItems items;
    DxKeyed *indexes; /* of DxGroups */
    DxMap beams;
    bool has_gain; /* in a selective semiring: some item scores more than one */
} DxTable;

typedef struct {
    DxRank rank;
    DxItems items;
} DxBucket;

#define DX_BUCKET_BEFORE(a, b)                                                                     \
    ((a)->rank.first != (b)->rank.first ? (a)->rank.first < (b)->rank.first                        \
                                        : (a)->rank.second < (b)->rank.second)
DX_HEAP(DxBuckets, DxBucket *, DX_BUCKET_BEFORE)

typedef struct {
    double priority;
    DxItem *item;
} DxPromise;

#define DX_PROMISE_BEFORE(a, b) ((a).priority > (b).priority)
DX_HEAP(DxPromises, DxPromise, DX_PROMISE_BEFORE)

typedef struct {
    const DxComponent *component;
    bool by_score, uses_estimates, out_of_order, saw_gain;
    DxPromises promises;
    DxBuckets waiting;
    DxMap by_rank;
    DxBucket *only_bucket;
    DxBucket *near[64]; /* by the low bits of their ranks */
    uint32_t published;
    DxWalk walk;
} DxAgenda;

/* Which edges to record, beyond those that must wait for their tails. */
typedef enum { DX_KEEP_NONE, DX_KEEP_BEST, DX_KEEP_ALL } DxKeep;

typedef struct {
    DxLanguageModel given;
    DxWord name, unknown_words_name; /* of its features */
    DxMap classes;                   /* the facts of `given.classes`, by word */
    uint32_t *words;                 /* by the number of a term, below weight_count */
} DxOutputModel;

/* What a model fixes for all its inputs. */
typedef struct {
    DxWord *constants;
    double *weights; /* by the number of a feature's name */
    DxWord weight_count;
    DxWord penalty_name;
    double word_penalty, beam_unit;
    bool searches;
    DxOutputModel *language_models;
    int language_model_count;
    const DxControl *controls;
    DxLimits limits;
} DxSetup;

/* The only items of a relation that are to be derived, if its map has been made. */
typedef struct {
    DxMap by_args;
    DX_VECTOR(const DxWord *) args;
} DxWanted;

typedef struct DxSheets DxSheets;
typedef struct DxJoinCache DxJoinCache;
typedef struct DxScorer DxScorer;

struct DxChart {
    DxStore store;
    const DxProgram *program;
    const DxChart *model; /* NULL in the model's own chart */
    DxSetup setup;
    DxTable *tables;
    DxAgenda agenda;
    DxKeep keep;
    bool exhaustive;          /* every item is wanted, not just the goal */
    bool exact;               /* nothing has been pruned */
    bool edges_hold_features; /* the scorers' too */
    DxItem *root;             /* of the last run's forest, or NULL */
    int64_t item_count, vetting_from;
    DxItem *divergent; /* the item whose infinite value a rule asked for */
    DxWanted *wanted;  /* by relation, or NULL */
    DxItem *unwanted;  /* takes the contributions to all other items */
    DxWarming *warming;
    DxSheets *sheets;
    DxRuleProfile *profile; /* by rule, if the program was compiled to keep one */
    DxJoinCache *join_cache;
    const DxScorer *reference; /* that the output must match, or NULL */
    DxSearch *search;          /* while one is going on */
    DxBytes report;
};

/* The base is what a kernel reads, and comes first. */
typedef enum { DX_EVERYTHING, DX_BASE, DX_AFTER_BASE } DxPart;

/* Derives the components that are this chart's: the model's, or else the input's. */
void dx_derive_part(DxChart *chart, DxPart part);

/* A steady clock, in seconds, for profiles. */
double dx_now(void);

/* Fails, or returns false if the item is not wanted. For the rare item that needs looking at. */
bool dx_vet_item(DxChart *chart, int relation, const DxWord *args);
void dx_review_table(DxChart *chart, int relation);
DxGroup *dx_new_group(DxChart *chart, DxKeyed *index, const DxWord *key, int length);
/* Gives a new item its place on the agenda. */
void dx_schedule(DxChart *chart, DxItem *item);
/* An item that belongs to no table, with no edges. */
DxItem *dx_loose_item(DxChart *chart, int relation, const DxWord *args, DxValue value);
DX_INLINE DxItem *dx_clone_item(DxChart *chart, const DxItem *like, DxValue value) {
    return dx_loose_item(chart, like->relation, like->args, value);
}
/* The item or, if it is the model's, a copy that may be written to. `copies` remembers them. */
DxItem *dx_private_item(DxChart *chart, DxMap *copies, DxItem *item);

/* In best-first order, an item is about to improve. False if it is to stay as it is. */
bool dx_promote(DxChart *chart, DxItem *item, double score);

/* Fills `target` with the items of `source`, each followed by its place among those that share its
 * first `group` columns, counted from 0 in sorted order, and by 1 if it is the last of them. */
void dx_number_items(DxChart *chart, int source, int target, int group);

/* What a finished item is worth to an estimate. In a search, that includes its words' scores. */
double dx_item_promise(DxChart *chart, DxSearch *search, DxItem *item);

/* The sum of an estimate over the runs of integers below `end` that are not in the set. */
DX_INLINE double dx_over_holes(DxChart *chart, DxSearch *search,
                               double (*estimate)(DxChart *, const DxWord *, DxSearch *),
                               DxWord set, int64_t end) {
    double sum = 0;
    for (DxWord hole[2] = {0};
         (hole[0] = dx_set_gap(&chart->store.terms, set, hole[1], end)) < end;) {
        hole[1] = dx_set_next(&chart->store.terms, set, hole[0], end);
        sum += estimate(chart, hole, search);
    }
    return sum;
}

extern const char dx_diverges[]; /* the mishap of reading an infinite value */
_Noreturn void dx_rule_fails(DxChart *chart, int rule, DxMishap mishap) __attribute__((cold));

extern DxItem dx_some_item; /* stands for any item that is kept as a bit */

DX_INLINE DxItem *dx_find(const DxChart *chart, int relation, const DxWord *args, int arity) {
    return dx_keyed_find(&chart->tables[relation].by_args, args, arity, offsetof(DxItem, args),
                         &dx_some_item);
}

/* Adds an item that is not there yet to its table and to the agenda. */
DX_INLINE DxItem *dx_new_item(DxChart *chart, int relation, const DxSemiring *semiring,
                              const DxWord *args, int arity) {
    DxArena *arena = &chart->store.arena;
    DxTable *table = &chart->tables[relation];
    if (DX_UNLIKELY(chart->item_count >= chart->vetting_from) &&
        !dx_vet_item(chart, relation, args))
        return chart->unwanted;
    chart->item_count++;
    size_t unused = semiring ? 0 : offsetof(DxItem, order);
    DxItem *item =
        (DxItem *)((uintptr_t)dx_alloc(arena, sizeof *item - unused + 8 * (size_t)arity) - unused);
    if (semiring) item->value = semiring->zero, item->edges = NULL, item->mark = item->slot = 0;
    item->order = DX_UNPUBLISHED;
    item->relation = (uint16_t)relation;
    item->flags = chart->model ? 0 : DX_SHARED;
#pragma GCC unroll 8
    for (int i = 0; i < arity; i++) item->args[i] = args[i];
    DX_PUSH(arena, table->items, item);
    if (DX_UNLIKELY(dx_keyed_add(arena, &table->by_args, args, arity, item)))
        dx_review_table(chart, relation);
    if (chart->agenda.only_bucket)
        DX_PUSH(arena, chart->agenda.only_bucket->items, item);
    else
        dx_schedule(chart, item);
    return item;
}

/* Defines a function that finds an item of one relation, or adds it. */
#define DX_DEFINE_ITEM(name, relation, semiring, arity)                                            \
    static __attribute__((noinline)) DxItem *new_##name(DxChart *chart, const DxWord *args) {      \
        return dx_new_item(chart, relation, semiring, args, arity);                                \
    }                                                                                              \
    DX_INLINE DxItem *name(DxChart *chart, const DxWord *args) {                                   \
        DxItem *item = dx_find(chart, relation, args, arity);                                      \
        return item ? item : new_##name(chart, args);                                              \
    }

/* The same for any relation. */
DxItem *dx_item(DxChart *chart, int relation, const DxWord *args);

DX_INLINE DxItems dx_lookup(const DxChart *chart, int relation, int index, const DxWord *key,
                            int length) {
    const DxGroup *group = dx_keyed_find(&chart->tables[relation].indexes[index], key, length,
                                         offsetof(DxGroup, key), NULL);
    return group ? group->items : (DxItems){0};
}

DX_INLINE void dx_index(DxChart *chart, DxItem *item, int index, const DxWord *key, int length) {
    DxKeyed *groups = &chart->tables[item->relation].indexes[index];
    DxGroup *group = dx_keyed_find(groups, key, length, offsetof(DxGroup, key), NULL);
    if (!group) group = dx_new_group(chart, groups, key, length);
    DX_PUSH(&chart->store.arena, group->items, item);
}

/* A model's items are seldom in the cache, and a loop's branches would wait for each in turn. */
DX_INLINE void dx_prefetch_items(DxItems items) {
    for (size_t i = 1; i < items.count && i < 8; i++) __builtin_prefetch(items.at[i]->args);
}

#define DX_EACH(item, items)                                                                       \
    for (DxItem **item##_at = (items).at, **item##_end = item##_at + (items).count, *item;         \
         item##_at != item##_end && (item = *item##_at, true); item##_at++)

/* Both ends are included, and either may be the most extreme integer. */
#define DX_RANGE(chart, i, low, high)                                                              \
    for (int64_t i = low, i##_more = low <= high; i##_more;                                        \
         i##_more = i < high, i += i##_more, dx_check_cancelled(&(chart)->store.arena))

DX_INLINE double dx_weight(const DxChart *chart, DxWord feature) {
    return feature < chart->setup.weight_count ? chart->setup.weights[feature] : 0;
}

/* Adds one rule instance or fact to its head's value, now or once its tails are finished. Returns
 * the edge if one was recorded; the caller then fills its payload. */
DX_INLINE DxEdge *dx_contribute(DxChart *chart, const DxSemiring *semiring, DxItem *head, int rule,
                                const DxValue *factor, DxItem *const *tails, int tail_count,
                                int payload_size) {
    DxArena *arena = &chart->store.arena;
    int ready = DX_FINAL;
    bool is_best = false;
#pragma GCC unroll 8
    for (int i = 0; i < tail_count; i++) ready &= tails[i]->flags;
    if (ready) {
        DxValue product = factor ? *factor : tail_count ? tails[0]->value : semiring->one;
#pragma GCC unroll 8
        for (int i = !factor; i < tail_count; i++)
            product = semiring->times(arena, product, tails[i]->value);
        if (semiring->selective && product.score > head->value.score && chart->agenda.by_score &&
            !dx_promote(chart, head, product.score))
            product = semiring->zero;
        is_best = semiring->add(arena, &head->value, product);
        if (chart->keep < (is_best ? DX_KEEP_BEST : DX_KEEP_ALL)) return NULL;
    } else {
        head->flags |= DX_WAITING;
    }
    DxEdge *edge = dx_alloc(arena, dx_edge_size(tail_count, payload_size));
    *edge = (DxEdge){.factor = factor ? *factor : semiring->one,
                     .rule = (int16_t)rule,
                     .tail_count = (uint16_t)tail_count,
                     .payload_size = (uint16_t)payload_size,
                     .pending = !ready};
#pragma GCC unroll 8
    for (int i = 0; i < tail_count; i++) edge->tails[i] = tails[i];
    dx_attach(head, edge, is_best);
    return edge;
}

/* A product of weights as it is built up: potential * exp(score). */
typedef struct {
    double potential, score;
} DxFactor;

#define DX_NO_FACTOR ((DxFactor){1, 0})

DX_INLINE DxMishap dx_times_logweight(DxFactor *factor, double score) {
    factor->score += score;
    return factor->score < INFINITY ? NULL : "a weight is infinite";
}

DX_INLINE DxMishap dx_times_weight(DxFactor *factor, DxReading reading, double weight) {
    if (reading == DX_COSTS) return dx_times_logweight(factor, -weight);
    if (weight < 0)
        return "a weight is negative, which only --semiring tropical allows; "
               "if it is a log, write it as a feature or use logweight";
    if (factor->potential != 1 || weight == 0 || weight == INFINITY)
        return dx_times_logweight(factor, log(weight));
    factor->potential = weight;
    return NULL;
}

DX_INLINE bool dx_is_zero(DxFactor factor) { return factor.score == -INFINITY; }

DX_INLINE double dx_log_factor(DxFactor factor) {
    return factor.potential == 1 ? factor.score : log(factor.potential) + factor.score;
}

/* How many words a term yields: the elements of a list, those that are gaps apart. */
int64_t dx_count_words(const DxTerms *terms, DxWord term, bool has_gaps);
