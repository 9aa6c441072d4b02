/* Loop nests over arrays, which stand in for the agenda where items are dense and ordered.
 *
 * A kernel computes the goal from "base" tables, which the agenda has derived or which were given
 * as arrays. Symbols are numbered, so every column is an integer within a box that is found for
 * each input. A table is stored as a sheet: rows, made when first written, that run along one
 * direction through its columns, such as the start of a span of fixed width. A base table may
 * instead be a listing, whose entries are grouped by the columns that a loop has bound.
 *
 * Sums are taken in plain doubles. The processor's flags show whether anything overflowed or
 * underflowed; if so the values are scaled by their rank and tried again. Whenever a kernel cannot
 * vouch for its answer it declines, and the agenda does the work. */
#pragma once
#include "chart.h"

enum { DX_MAX_AXES = 8, DX_BLOCK_MARGIN = 64 };
#define DX_FAR ((int64_t)1 << 40) /* an end of a box that nothing limits */

typedef struct {
    int64_t low, high;
} DxInterval;

typedef struct {
    int relation;
    int lane; /* the first column that moves along a row, or -1 if there are no columns */
    int8_t direction[DX_MAX_AXES];
    int64_t floors[DX_MAX_AXES]; /* the least that each row coordinate can be */
    bool is_base, has_masks;
    bool shares_hull; /* its moving columns have the same box as those of all others that do */
} DxLayout;

typedef struct {
    int relation;
    int key_count, run_count; /* the first columns are the key; with the next, they make a run */
    uint8_t columns[DX_MAX_AXES];
    /* For x = b + Ax, where A is the table with these two columns: the entries are instead steps
     * that solve it in place. Otherwise -1. */
    int closure_head, closure_tail;
} DxListing;

typedef struct {
    int relation;
    bool is_base;
    int8_t domains[DX_MAX_AXES]; /* for each column, how its symbols are numbered; -1 for ints */
} DxKernelTable;

typedef struct {
    int constant, domain;
} DxKernelSymbol;

/* That in every item of a base table, one column is more than another or, for -1, than zero. */
typedef struct {
    int relation, column, exceeds;
} DxAssumption;

typedef enum { DX_MAXIMA, DX_SUMS, DX_WHOLE_SUMS } DxKernelKind;

struct DxKernel {
    DxKernelKind kind;
    const DxKernelTable *tables;
    int table_count;
    const DxLayout *layouts;
    int layout_count;
    const DxListing *listings;
    int listing_count;
    const DxAssumption *assumptions;
    int assumption_count;
    const DxKernelSymbol *symbols;
    int symbol_count, domain_count, vector_lanes;
    /* Those that return bool return false to decline. */
    bool (*propagate)(DxSheets *, DxInterval (*heads)[DX_MAX_AXES]);
    bool (*forward)(DxSheets *);
    bool (*backward)(DxSheets *);
    bool (*trace)(DxSheets *, int relation, const int64_t *coordinates);
    bool (*exponentiate)(const double *logs, double *values, size_t count);
};

/* Of the rows that share a first coordinate, those that exist lie from `first` up to `end`. */
typedef struct {
    int32_t first, end;
} DxUsed;

typedef struct {
    int32_t *offsets; /* into the pool, of lane `first_lane`; 0 leads to a row of zeros */
    uint64_t *masks;  /* bit l % 64 is clear if lane l is zero */
    DxUsed *used;     /* for each value of the first row coordinate */
    int64_t strides[DX_MAX_AXES], origin, lows[DX_MAX_AXES], first_lane;
    int64_t first_stride;            /* that of the first row coordinate */
    DxInterval extents[DX_MAX_AXES]; /* the table's box */
    int64_t row_count, longest_row;
    DxInterval cells; /* a base sheet's rows fill the pool from `low` up to `high` */
    int32_t *entries; /* the base's entry in each of those cells; made when first needed */
} DxSheet;

typedef struct {
    int32_t count;
    int32_t *coordinates;      /* all of an entry's columns, in their own order */
    double *values, *adjoints; /* each followed by DX_BLOCK_MARGIN zeros */
    int32_t *origins;          /* places in the base table */
    int32_t *run_ends;         /* for each entry, the first one after its run */
    int32_t run_length;        /* 0 unless the runs are long, and alike in their other columns */
    int32_t *starts; /* by key, if the keys' box is small; otherwise entries are bisected */
    DxInterval keys[DX_MAX_AXES];
} DxList;

/* A base table as numbers. */
typedef struct {
    int64_t count;
    int32_t *coordinates; /* made only if it is needed, for an array */
    double *values;
    const int64_t *shape; /* NULL unless it was given as an array */
    DxInterval box[DX_MAX_AXES];
} DxBase;

typedef struct {
    DxMap ids;
    DxWords terms;
} DxDomain;

typedef struct {
    void *memory;
    size_t size;
} DxBuffer;

enum {
    DX_POOL_BUFFER,
    DX_ADJOINT_BUFFER,
    DX_SCRATCH_BUFFER,
    DX_PANEL_BUFFER,
    DX_FIRST_SHEET_BUFFER /* each sheet has two: for its rows' offsets, and its `entries` */
};

typedef DX_VECTOR(DxUse) DxUses;

typedef enum { DX_DECLINED, DX_NO_GOAL, DX_SOLVED, DX_LEFT_TO_AGENDA } DxKernelOutcome;

struct DxSheets {
    DxChart *chart;
    const DxKernel *kernel;
    DxArena lasting;   /* what depends on the model alone, kept from one input to the next */
    DxBuffer *buffers; /* likewise kept, so that their pages stay mapped */
    bool usable, has_adjoints, seeks_limits, given_weights, may_underflow;
    DxKernelOutcome outcome;
    DxDomain *model_domains, *input_domains;
    int64_t *symbols;
    DxBase *bases;                    /* by relation */
    DxInterval (*boxes)[DX_MAX_AXES]; /* likewise */
    DxSheet *sheets;
    DxList *lists;
    double zero;
    double *pool, *adjoints; /* a cell has the same place in both */
    double *scratch;         /* three rows of `zero_row` cells */
    /* The pool holds a row of zeros, the model's sheets, the input's base sheets, and the rest. */
    int64_t zero_row, lasting_used, base_used, used, capacity;
    double slope;     /* a value is stored as itself times 2^(-slope * rank) */
    int64_t top_rank; /* that of the tables after the ordered component */
    int64_t rank, bucket_start, good_rank;
    DxInterval good; /* the last rows that are known to be in range */
    DX_VECTOR(DxWord *) to_trace;
};

/* Call it once the components before the kernel are derived. DX_LEFT_TO_AGENDA means that the
 * chart proved so sparse that the agenda has already finished it. */
DxKernelOutcome dx_run_kernel(DxChart *chart, DxValue *goal);
/* The same, where the input's arrays hold plain weights. The agenda, which reads logs, is not
 * tried. */
DxKernelOutcome dx_run_kernel_on_weights(DxChart *chart, DxValue *goal);
/* Makes the agenda derive only the items of a best derivation. False if it cannot. */
bool dx_want_best_derivation(DxChart *chart);
void dx_free_sheets(DxSheets *sheets);

/* ---- Between the parts of the kernel's runtime */

const DxKernelTable *dx_kernel_table(const DxKernel *kernel, int relation);
/* Finds the values. False to decline. */
bool dx_find_values(DxSheets *sheets);
/* Finds the adjoints, unless that is done. False if they leave the range of a double. */
bool dx_find_adjoints(DxSheets *sheets);
/* Adds the count of each of the facts that made a base table to its place in `counts`. */
void dx_count_facts(DxSheets *sheets, int relation, bool given_by_input, double *counts);
bool dx_read_base(DxSheets *sheets, DxArena *arena, const DxKernelTable *table);
bool dx_meets_assumptions(DxSheets *sheets, DxArena *arena, int relation);
void dx_list_coordinates(DxArena *arena, DxBase *base, int arity);
int64_t dx_symbol_id(DxSheets *sheets, DxArena *arena, int domain, DxWord term);
bool dx_build_list(DxSheets *sheets, DxArena *arena, int listing);
bool dx_find_boxes(DxSheets *sheets);
/* Returns the most cells that the sheets could take, or -1 if they are too large or too sparse. */
double dx_measure_sheets(DxSheets *sheets, DxSheet *planned);
void dx_lay_out_sheets(DxSheets *sheets, const DxSheet *planned, double cells);
double *dx_kernel_buffer(DxSheets *sheets, int which, size_t size);
void dx_clear_derived_sheets(DxSheets *sheets);
/* For a base that is an array: adds each entry's count, adjoint times value, to its place in
 * `counts`. */
void dx_count_cells(DxSheets *sheets, int layout, double *counts);
/* For any other base: appends the entries that have a count. */
void dx_list_cells(DxSheets *sheets, int layout, DxUses *uses);

/* The goal's sheet is the first. */
DX_INLINE double *dx_goal_in(const DxSheets *sheets, double *pool) {
    return pool + sheets->sheets[0].offsets[0];
}

/* ---- For generated loops */

int32_t dx_new_row(DxSheets *sheets, int layout, int64_t row);
DxInterval dx_bisect(const DxList *list, const DxListing *listing, int arity, const int64_t *key);
/* Call it before each bucket. False if the arithmetic has left the range of a double. */
bool dx_next_bucket(DxSheets *sheets, int64_t rank);
void dx_want(DxSheets *sheets, int relation, const int64_t *coordinates);

DX_INLINE DxWord dx_symbol_of(const DxSheets *sheets, int domain, int64_t id) {
    const DxWords *model = &sheets->model_domains[domain].terms;
    return (size_t)id < model->count
               ? model->at[id]
               : sheets->input_domains[domain].terms.at[(size_t)id - model->count];
}

DX_INLINE void dx_cover(DxInterval *box, int64_t low, int64_t high) {
    box->low = DX_MIN(box->low, low < -DX_FAR / 2 ? -DX_FAR : low);
    box->high = DX_MAX(box->high, high > DX_FAR / 2 ? DX_FAR : high);
}

/* Notes how far a rule can take a column. */
DX_INLINE void dx_reach(const DxSheets *sheets, DxInterval *box, int64_t low, int64_t high) {
    bool finite_only = sheets->seeks_limits;
    dx_cover(box, finite_only && low < -DX_FAR / 2 ? DX_FAR : low,
             finite_only && high > DX_FAR / 2 ? -DX_FAR : high);
}

DX_INLINE int64_t dx_min(int64_t a, int64_t b) { return DX_MIN(a, b); }
DX_INLINE int64_t dx_max(int64_t a, int64_t b) { return DX_MAX(a, b); }
DX_INLINE bool dx_is_small(int64_t value) { return value > -(1 << 30) && value < 1 << 30; }

/* The entries with this key, from `low` up to but not including `high`. */
DX_INLINE DxInterval dx_entries(const DxList *list, const DxListing *listing, int arity,
                                const int64_t *key, int key_count) {
    if (!key_count) return (DxInterval){0, list->count};
    if (DX_UNLIKELY(!list->starts)) return dx_bisect(list, listing, arity, key);
    int64_t place = 0;
#pragma GCC unroll 8
    for (int i = 0; i < key_count; i++) {
        uint64_t size = (uint64_t)(list->keys[i].high - list->keys[i].low + 1),
                 offset = (uint64_t)(key[i] - list->keys[i].low);
        if (offset >= size) return (DxInterval){0, 0};
        place = place * (int64_t)size + (int64_t)offset;
    }
    return (DxInterval){list->starts[place], list->starts[place + 1]};
}
