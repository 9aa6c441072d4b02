/* Panels: where every run of a listing sends its sum to the same heads, as a dense rule tensor
 * does, the listing is a matrix. The sums of consecutive runs are then gathered, and applied to all
 * the heads by one matrix product. */
#pragma once
#include "kernel_loops.h"

enum { DX_TILE_ROWS = 4, DX_TILE_WIDTH = 2 * DX_LANES, DX_PANEL_RUNS = 64, DX_GATHERED_RUNS = 8 };

typedef struct {
    const DxList *list; /* NULL until it is opened */
    bool is_backward;
    int64_t low, high, lane_stride, head_stride;
    int64_t first_entry, run_count; /* of the sums that wait */
    int64_t first_gathered, gathered_end;
    uint64_t mask;
    double *sums, *gathered;   /* by run and lane */
    double *by_lane, *by_head; /* the heads' values, or their adjoints in both orders */
} DxPanel;

/* z[m][n] += a[m][k] b[k][n], with n rounded up to whole tiles. */
static void dx_multiply(int64_t m, int64_t k, int64_t n, const double *a, int64_t a_row,
                        int64_t a_column, const double *b, int64_t b_row, double *z,
                        int64_t z_row) {
    for (int64_t column = 0; column < n; column += DX_TILE_WIDTH)
        for (int64_t row = 0; row < m; row += DX_TILE_ROWS) {
            DxVec sums[DX_TILE_ROWS][2];
            const double *rows[DX_TILE_ROWS];
#pragma GCC unroll 4
            for (int i = 0; i < DX_TILE_ROWS; i++) {
                sums[i][0] = sums[i][1] = dx_splat(DX_ZERO);
                rows[i] = a + dx_min(row + i, m - 1) * a_row;
            }
            for (int64_t j = 0; j < k; j++) {
                const double *right = b + j * b_row + column;
#pragma GCC unroll 4
                for (int i = 0; i < DX_TILE_ROWS; i++) {
                    double left = rows[i][j * a_column];
                    sums[i][0] = dx_vector_plus(sums[i][0], left DX_TIMES DX_AT(right));
                    sums[i][1] = dx_vector_plus(sums[i][1], left DX_TIMES DX_AT(right + DX_LANES));
                }
            }
#pragma GCC unroll 4
            for (int i = 0; i < DX_TILE_ROWS; i++) {
                if (row + i >= m) break;
                double *cell = z + (row + i) * z_row + column;
                DX_AT(cell) = dx_vector_plus(DX_AT(cell), sums[i][0]);
                DX_AT(cell + DX_LANES) = dx_vector_plus(DX_AT(cell + DX_LANES), sums[i][1]);
            }
        }
}

static void dx_open_panel(DxPanel *panel, DxSheets *sheets, const DxList *list, int64_t low,
                          int64_t high, bool is_backward) {
    int64_t lanes = (high - low + DX_TILE_WIDTH) & -DX_TILE_WIDTH,
            heads = (list->run_length - 1 + DX_TILE_WIDTH) & -DX_TILE_WIDTH;
    size_t cells = (size_t)(lanes * (2 * heads + DX_PANEL_RUNS + DX_GATHERED_RUNS));
    *panel = (DxPanel){list, is_backward, low, high, lanes, heads};
    panel->by_lane = dx_kernel_buffer(sheets, DX_PANEL_BUFFER, 8 * cells);
    panel->by_head = panel->by_lane + lanes * heads;
    panel->sums = panel->by_head + lanes * heads;
    panel->gathered = panel->sums + lanes * DX_PANEL_RUNS;
    for (double *cell = panel->by_lane; cell != panel->sums; cell++) *cell = DX_ZERO;
}

/* Forwards the sums go to the heads. Backwards they go to the adjoints of the runs' entries. */
static void dx_flush_panel(DxPanel *p) {
    const DxList *list = p->list;
    int64_t lanes = p->high - p->low + 1, heads = list->run_length;
    if (p->is_backward)
        dx_multiply(p->run_count, lanes, heads, p->sums, p->lane_stride, 1, p->by_lane,
                    p->head_stride, list->adjoints + p->first_entry, heads);
    else if (p->run_count)
        dx_multiply(lanes, p->run_count, heads, p->sums, 1, p->lane_stride,
                    list->values + p->first_entry, heads, p->by_lane, p->head_stride);
    p->run_count = 0;
}

static inline void dx_add_to_panel(DxPanel *p, int64_t entry, const double *sum, double scale) {
    if (p->run_count == DX_PANEL_RUNS ||
        entry != p->first_entry + p->run_count * p->list->run_length) {
        dx_flush_panel(p);
        p->first_entry = entry;
    }
    double *row = p->sums + p->run_count++ * p->lane_stride;
    for (int64_t l = 0; l <= p->high - p->low; l += DX_LANES)
        DX_AT(row + l) = scale DX_TIMES DX_AT(sum + l);
}

DX_INLINE double *dx_panel_cell(const DxPanel *p, int64_t head, int64_t lane) {
    return p->by_lane + (lane - p->low) * p->head_stride + head;
}

DX_INLINE void dx_set_panel_adjoint(DxPanel *p, int64_t head, int64_t lane, double adjoint) {
    *dx_panel_cell(p, head, lane) = p->by_head[head * p->lane_stride + lane - p->low] = adjoint;
}

/* The adjoint of a run's sum. The next few runs' are found with it. */
static inline void dx_gather_from_panel(DxPanel *p, int64_t entry, double *adjoint) {
    int64_t heads = p->list->run_length, lanes = p->high - p->low + 1;
    if (entry < p->first_gathered || entry >= p->gathered_end) {
        p->first_gathered = entry;
        p->gathered_end = dx_min(entry + DX_GATHERED_RUNS * heads, p->list->count);
        memset(p->gathered, 0, sizeof(double) * DX_GATHERED_RUNS * (size_t)p->lane_stride);
        dx_multiply((p->gathered_end - entry) / heads, heads, lanes, p->list->values + entry, heads,
                    1, p->by_head, p->lane_stride, p->gathered, p->lane_stride);
    }
    const double *row = p->gathered + (entry - p->first_gathered) / heads * p->lane_stride;
    for (int64_t l = 0; l < lanes; l += DX_LANES) DX_AT(adjoint + l) = DX_AT(row + l);
}
