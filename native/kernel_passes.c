/* A kernel's passes, and the scale that keeps their sums in the range of a double.
 *
 * Where no scale suits every cell, some must underflow, as a state does that is never entered
 * again. The pass is then also run with every operation rounded up, which loses nothing. All terms
 * are positive, so if the two agree, what underflowed did not matter. */
#include "kernel.h"
#include <fenv.h>

enum { MAX_ATTEMPTS = 5 };
static const double FAINT = 0x1p-700, AGREEMENT = 1e-10;

static bool stayed_in_range(const DxSheets *sheets) {
    int inexact = sheets->kernel->kind == DX_WHOLE_SUMS ? FE_INEXACT : 0;
    int underflow = sheets->may_underflow ? 0 : FE_UNDERFLOW;
    return !fetestexcept(underflow | FE_OVERFLOW | FE_INVALID | inexact);
}

typedef struct {
    double least, most;
} Spread;

static Spread spread_of(const DxSheets *sheets, DxInterval cells) {
    Spread spread = {INFINITY, 0};
    for (int64_t i = cells.low; i < cells.high; i++) {
        double value = sheets->pool[i];
        if (isnormal(value))
            spread = (Spread){DX_MIN(spread.least, value), DX_MAX(spread.most, value)};
    }
    return spread;
}

bool dx_next_bucket(DxSheets *sheets, int64_t rank) {
    dx_check_cancelled(&sheets->chart->store.arena);
    DxInterval rows = {sheets->bucket_start, sheets->used};
    bool has_new_rows = rows.high - rows.low >= 256;
    sheets->rank = rank;
    if (!has_new_rows && rank % 16) return true; /* asking costs more than the bucket did */
    if (!stayed_in_range(sheets)) return false;
    if (!has_new_rows) return true;
    if (!sheets->may_underflow || spread_of(sheets, rows).most >= FAINT)
        sheets->good = rows, sheets->good_rank = rank - 1;
    sheets->bucket_start = sheets->used;
    return true;
}

/* Tilts the scale so that the last rows that were in range would have been about one. */
static bool improve_slope(DxSheets *sheets) {
    if (sheets->kernel->kind != DX_SUMS || !sheets->rank) return false;
    if (sheets->good_rank * sheets->rank <= 0) {
        /* Rows that run along the ranks tell nothing, but the rank at which it failed does. */
        sheets->slope += (fetestexcept(FE_OVERFLOW) ? 1000 : -1000) / (double)sheets->rank;
        return true;
    }
    Spread spread = spread_of(sheets, sheets->good);
    if (spread.most == 0) return false;
    double drift =
        (log2(sheets->may_underflow ? spread.most : spread.least) + log2(spread.most)) / 2;
    sheets->slope += drift / (double)sheets->good_rank;
    return fabs(drift) > 20;
}

/* Each pass returns a positive sum that grows with all that the pass found, or NaN to decline. */
typedef double Pass(DxSheets *sheets);

static double forwards(DxSheets *sheets) {
    dx_clear_derived_sheets(sheets);
    sheets->bucket_start = sheets->used;
    sheets->rank = sheets->good_rank = 0;
    feclearexcept(FE_ALL_EXCEPT);
    return sheets->kernel->forward(sheets) ? *dx_goal_in(sheets, sheets->pool) : NAN;
}

static bool run_backwards(DxSheets *sheets) {
    size_t size = 8 * (size_t)(sheets->used + 2 * DX_BLOCK_MARGIN);
    sheets->adjoints = memset(dx_kernel_buffer(sheets, DX_ADJOINT_BUFFER, size), 0, size);
    for (int i = 0; i < sheets->kernel->listing_count; i++)
        sheets->lists[i].adjoints =
            DX_NEW(&sheets->chart->store.arena, double, sheets->lists[i].count + DX_BLOCK_MARGIN);
    feclearexcept(FE_ALL_EXCEPT);
    *dx_goal_in(sheets, sheets->adjoints) = 1 / *dx_goal_in(sheets, sheets->pool);
    return sheets->kernel->backward(sheets);
}

/* The sum is of all the expected counts. */
static double backwards(DxSheets *sheets) {
    if (!run_backwards(sheets)) return NAN;
    long double total = 0;
    for (int64_t i = sheets->zero_row; i < sheets->used; i++)
        total += sheets->adjoints[i] * sheets->pool[i];
    for (const DxList *list = sheets->lists; list < sheets->lists + sheets->kernel->listing_count;
         list++)
        for (int32_t e = 0; e < list->count; e++) total += list->adjoints[e] * list->values[e];
    return (double)total;
}

typedef struct {
    DxSheets *sheets;
    Pass *pass;
    double bound;
} Bounding;

static void find_bound(void *context) {
    Bounding *bounding = context;
    bounding->bound = bounding->pass(bounding->sheets);
}

/* Leaves the sheets as the pass makes them with the usual rounding. */
static bool underflow_is_harmless(DxSheets *sheets, Pass *pass) {
    Bounding bounding = {sheets, pass, NAN};
    if (fesetround(FE_UPWARD)) return false;
    dx_attempt(&sheets->chart->store.arena, find_bound, &bounding);
    fesetround(FE_TONEAREST);
    double found = pass(sheets);
    return stayed_in_range(sheets) && bounding.bound <= found * (1 + AGREEMENT);
}

bool dx_find_values(DxSheets *sheets) {
    for (int round = 0; round < (sheets->kernel->kind == DX_SUMS ? 2 : 1); round++) {
        sheets->may_underflow = round;
        sheets->slope = 0;
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            double goal = forwards(sheets);
            if (stayed_in_range(sheets)) {
                if (isnan(goal) || !fetestexcept(FE_UNDERFLOW)) return !isnan(goal);
                if (goal >= FAINT) return underflow_is_harmless(sheets, forwards);
            }
            if (!improve_slope(sheets)) break;
        }
    }
    return false;
}

bool dx_find_adjoints(DxSheets *sheets) {
    if (sheets->has_adjoints) return true;
    sheets->may_underflow = true;
    return sheets->has_adjoints =
               run_backwards(sheets) && stayed_in_range(sheets) &&
               (!fetestexcept(FE_UNDERFLOW) || underflow_is_harmless(sheets, backwards));
}
