/* Two methods that suit opposite graphs. Iteration is quick where the graph mixes well, which is
 * where elimination fills in; elimination is quick on rings and chains, where iteration crawls. */
#include "linear.h"
#include <math.h>

enum { ALWAYS_ELIMINATE = 100, MAX_SWEEPS = 1000 };
static const double SINGULAR = 1e-14, TOLERANCE = 1e-14, MAX_ELIMINATION_WORK = 1e11;

typedef enum { SOLVED, DIVERGES, UNDECIDED } Outcome;

static size_t row_start(const size_t *row_end, size_t row) { return row ? row_end[row - 1] : 0; }

/* Gauss-Seidel on the increments. If each is between `low` and `high` times the one before, so are
 * all later ones, and two geometric series bound what is still to come. */
static Outcome iterate(DxArena *arena, const DxMatrix *a, const double *b, double *x,
                       double *step) {
    for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
        dx_check_cancelled(arena);
        double low = INFINITY, high = 0, share = 0;
        for (size_t row = 0; row < a->size; row++) {
            double sum = sweep ? 0 : fmax(b[row], 0), pivot = 1;
            for (size_t e = row_start(a->row_end, row); e < a->row_end[row]; e++) {
                DxEntry entry = a->entries.at[e];
                if (entry.column == row)
                    pivot -= entry.value;
                else
                    sum += entry.value * step[entry.column];
            }
            if (pivot < SINGULAR) return DIVERGES;
            sum /= pivot;
            x[row] += sum;
            if (sum > 0 || step[row] > 0) {
                low = fmin(low, sum / step[row]);
                high = fmax(high, sum / step[row]);
                share = fmax(share, sum / x[row]);
            }
            step[row] = sum;
        }
        if (share == 0) return SOLVED;
        if (sweep && low > 1 - SINGULAR) return DIVERGES;
        double least = low / (1 - low), most = high / (1 - high);
        if (high < 1 && (share * (most - least) < TOLERANCE || high - low < TOLERANCE)) {
            for (size_t row = 0; row < a->size; row++) x[row] += step[row] * (least + most) / 2;
            return SOLVED;
        }
    }
    return UNDECIDED;
}

typedef struct {
    double *values;
    uint64_t *present;
} DenseRow;

static void add_entries(DenseRow row, const DxMatrix *matrix, size_t from_row, double scale) {
    for (size_t e = row_start(matrix->row_end, from_row); e < matrix->row_end[from_row]; e++) {
        DxEntry entry = matrix->entries.at[e];
        row.values[entry.column] += scale * entry.value;
        row.present[entry.column / 64] |= 1ull << entry.column % 64;
    }
}

/* Rewrites each unknown in terms of later ones alone. Only the pivots involve a subtraction. */
static bool eliminate(DxArena *arena, const DxMatrix *a, double *b) {
    size_t n = a->size, words = n / 64 + 1;
    DxMatrix upper = {n, DX_NEW(arena, size_t, n), {0}};
    DenseRow dense = {DX_NEW(arena, double, n), DX_NEW(arena, uint64_t, words)};
    double work = 0;
    for (size_t row = 0; row < n; row++) {
        dx_check_cancelled(arena);
        add_entries(dense, a, row, 1);
        double pivot = 1;
        for (size_t word = 0; word < words; word++) {
            while (dense.present[word]) {
                size_t column = 64 * word + (size_t)__builtin_ctzll(dense.present[word]);
                double value = dense.values[column];
                dense.present[word] &= dense.present[word] - 1;
                dense.values[column] = 0;
                if (column < row) {
                    add_entries(dense, &upper, column, value);
                    b[row] += value * b[column];
                    work += (double)(upper.row_end[column] - row_start(upper.row_end, column));
                } else if (column == row) {
                    pivot -= value;
                } else {
                    DX_PUSH(arena, upper.entries, (DxEntry){value / pivot, (uint32_t)column});
                }
            }
        }
        if (!(pivot >= SINGULAR)) return false;
        if (work > MAX_ELIMINATION_WORK)
            dx_fail(arena, "a cycle of %zu items converges too slowly to be summed", n);
        b[row] /= pivot;
        upper.row_end[row] = upper.entries.count;
    }
    for (size_t row = n; row--;)
        for (size_t e = row_start(upper.row_end, row); e < upper.row_end[row]; e++)
            b[row] += upper.entries.at[e].value * b[upper.entries.at[e].column];
    DX_RELEASE(arena, upper.entries);
    return true;
}

bool dx_solve_linear(DxArena *arena, const DxMatrix *a, double *b) {
    if (a->size <= ALWAYS_ELIMINATE) return eliminate(arena, a, b);
    double *x = DX_NEW(arena, double, 2 * a->size);
    Outcome outcome = iterate(arena, a, b, x, x + a->size);
    if (outcome == SOLVED) memcpy(b, x, a->size * sizeof *x);
    dx_release(arena, x, 2 * a->size * sizeof *x);
    return outcome == UNDECIDED ? eliminate(arena, a, b) : outcome == SOLVED;
}
