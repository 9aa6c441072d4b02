/* Sheets: where each row of each table lies in one pool of doubles. */
#include "kernel.h"
#include <stdlib.h>

static const double MAX_ROWS = 1 << 26, MAX_POOL = INT32_MAX - (1 << 27), MAX_CELLS_PER_ENTRY = 200,
                    SMALL_SHEET = 1 << 18;

static int arity_of(const DxSheets *sheets, const DxLayout *layout) {
    return sheets->chart->program->relations[layout->relation].arity;
}

static bool lasts(const DxSheets *sheets, const DxLayout *layout) {
    return layout->is_base && !sheets->chart->program->relations[layout->relation].per_input;
}

static DxInterval times(int sign, DxInterval x) {
    return sign < 0 ? (DxInterval){-x.high, -x.low} : (DxInterval){sign * x.low, sign * x.high};
}
static int64_t length(DxInterval x) { return DX_MAX(x.high - x.low + 1, 0); }

/* A cell's lane is its lane column, signed by the direction. Its row coordinates are its other
 * columns, moved back along the direction to lane 0. */
static double measure(const DxSheets *sheets, const DxLayout *layout, DxSheet *sheet) {
    const DxInterval *box = sheets->boxes[layout->relation];
    DxInterval lanes = layout->lane < 0 ? (DxInterval){0, 0}
                                        : times(layout->direction[layout->lane], box[layout->lane]);
    memset(sheet, 0, sizeof *sheet);
    sheet->first_lane = lanes.low;
    sheet->longest_row = length(lanes);
    double rows = 1;
    for (int c = arity_of(sheets, layout); c--;) {
        sheet->extents[c] = box[c];
        if (c == layout->lane) continue;
        DxInterval moved = times(layout->direction[c], lanes);
        int64_t low = DX_MAX(box[c].low - moved.high, layout->floors[c]);
        sheet->strides[c] = (int64_t)rows;
        sheet->origin -= low * sheet->strides[c];
        sheet->first_stride = sheet->strides[c];
        sheet->lows[c] = low;
        if ((rows *= (double)length((DxInterval){low, box[c].high - moved.low})) > MAX_ROWS)
            return -1;
    }
    sheet->row_count = (int64_t)rows;
    return rows * (double)(sheet->longest_row + sheets->kernel->vector_lanes);
}

static double allowed_cells(const DxSheets *sheets) {
    return fmin(MAX_POOL, (double)sheets->chart->setup.limits.max_bytes / 24);
}

double dx_measure_sheets(DxSheets *sheets, DxSheet *planned) {
    double total = 0;
    for (int i = 0; i < sheets->kernel->layout_count; i++) {
        const DxLayout *layout = &sheets->kernel->layouts[i];
        double cells = measure(sheets, layout, &planned[i]);
        bool too_sparse =
            layout->is_base && cells > SMALL_SHEET &&
            cells > MAX_CELLS_PER_ENTRY * (double)sheets->bases[layout->relation].count;
        /* The row of zeros and the scratch rows are as long as the longest. */
        bool too_long = (double)planned[i].longest_row > fmin(MAX_ROWS, allowed_cells(sheets) / 4);
        if (cells < 0 || too_sparse || too_long) return -1;
        total += cells;
    }
    return total;
}

static void fill(double *cells, int64_t count, double value) {
    if (value == 0) memset(cells, 0, (size_t)count * sizeof *cells);
    for (int64_t i = 0; value != 0 && i < count; i += 4)
        cells[i] = cells[i + 1] = cells[i + 2] = cells[i + 3] = value;
}

int32_t dx_new_row(DxSheets *sheets, int number, int64_t row) {
    const DxLayout *layout = &sheets->kernel->layouts[number];
    DxSheet *sheet = &sheets->sheets[number];
    DxInterval lanes = {sheet->first_lane, sheet->first_lane + sheet->longest_row - 1};
    uint32_t rest = (uint32_t)row;
    for (int c = 0; c < arity_of(sheets, layout); c++) {
        if (c == layout->lane) continue;
        int64_t coordinate = sheet->lows[c] + rest / (uint32_t)sheet->strides[c];
        rest %= (uint32_t)sheet->strides[c];
        if (!layout->direction[c]) continue;
        DxInterval allowed =
            times(layout->direction[c], (DxInterval){sheet->extents[c].low - coordinate,
                                                     sheet->extents[c].high - coordinate});
        lanes = (DxInterval){DX_MAX(lanes.low, allowed.low), DX_MIN(lanes.high, allowed.high)};
    }
    int64_t start = sheets->used, width = sheets->kernel->vector_lanes;
    sheets->used += (length(lanes) + width - 1) & -width;
    if (sheets->used + 2 * DX_BLOCK_MARGIN > sheets->capacity)
        dx_fail(&sheets->chart->store.arena, "the sheets are full");
    /* A block of vectors may read past the last row, so a margin after it is kept clean. */
    fill(sheets->pool + start + DX_BLOCK_MARGIN, sheets->used - start, sheets->zero);
    if (sheet->used) {
        DxUsed *used = &sheet->used[(uint32_t)row / (uint32_t)sheet->first_stride];
        int32_t place = (int32_t)((uint32_t)row % (uint32_t)sheet->first_stride);
        *used =
            (DxUsed){used->end ? DX_MIN(used->first, place) : place, DX_MAX(used->end, place + 1)};
    }
    return sheet->offsets[row] = (int32_t)(start - (lanes.low - sheet->first_lane));
}

static void start_rows_at(DxSheets *sheets, int64_t start) {
    fill(sheets->pool + (sheets->used = start), DX_BLOCK_MARGIN, sheets->zero);
}

static void clear_sheet(DxSheet *sheet) {
    memset(sheet->offsets, 0, (size_t)sheet->row_count * sizeof *sheet->offsets);
    if (!sheet->masks) return;
    memset(sheet->masks, 0, (size_t)sheet->row_count * sizeof *sheet->masks);
    memset(sheet->used, 0,
           (size_t)(sheet->row_count / DX_MAX(sheet->first_stride, 1) + 1) * sizeof *sheet->used);
}

void dx_clear_derived_sheets(DxSheets *sheets) {
    for (int i = 0; i < sheets->kernel->layout_count; i++)
        if (!sheets->kernel->layouts[i].is_base) clear_sheet(&sheets->sheets[i]);
    start_rows_at(sheets, sheets->base_used);
}

/* Copies a base table into its sheet, or else reads out its `counts` or each cell's entry. An array
 * is taken a stretch at a time: a whole row, if its rows follow one axis. */
DX_INLINE void visit_cells(DxSheets *sheets, int number, double *counts, int32_t *entries) {
    const DxLayout *layout = &sheets->kernel->layouts[number];
    const DxBase *base = &sheets->bases[layout->relation];
    const DxSheet *sheet = &sheets->sheets[number];
    int arity = arity_of(sheets, layout), sign = layout->direction[layout->lane];
    int64_t steps[DX_MAX_AXES] = {0}, at[DX_MAX_AXES] = {0}; /* how each column moves the row */
    int64_t strides[DX_MAX_AXES] = {0};                      /* and the place in an array */
    for (int c = arity; c--;) {
        steps[c] += sheet->strides[c];
        steps[layout->lane] -= sign * layout->direction[c] * sheet->strides[c];
        if (base->shape) strides[c] = c == arity - 1 ? 1 : strides[c + 1] * base->shape[c + 1];
    }
    int along = steps[layout->lane] ? arity - 1 : layout->lane;
    int64_t run = base->shape ? base->shape[along] : 1, stride = strides[along];
    int64_t lane_step = along == layout->lane ? sign : 0, stretch = steps[along] ? 1 : run;
    for (int64_t entry = 0; entry < base->count; entry += run) {
        int64_t row = sheet->origin, place = base->shape ? 0 : entry;
        for (int c = 0; c < arity; c++) {
            if (!base->shape) at[c] = base->coordinates[entry * arity + c];
            row += at[c] * steps[c];
            place += at[c] * strides[c];
        }
        int64_t lane = sign * at[layout->lane] - sheet->first_lane;
        for (int64_t done = 0; done < run; done += stretch, row += steps[along]) {
            int64_t offset = sheet->offsets[row];
            if (!offset && !counts) offset = dx_new_row(sheets, number, row);
            double *cells = (counts ? sheets->adjoints : sheets->pool) + offset;
            for (int64_t i = 0; i < stretch; i++, place += stride, lane += lane_step) {
                if (counts)
                    counts[place] += cells[lane] * base->values[place];
                else if (entries)
                    entries[offset + lane - sheet->cells.low] = (int32_t)place;
                else
                    cells[lane] = base->values[place];
            }
        }
        for (int c = arity; base->shape && c-- && (c == along || ++at[c] == base->shape[c]);)
            at[c] = 0;
    }
}

void dx_count_cells(DxSheets *sheets, int layout, double *counts) {
    visit_cells(sheets, layout, counts, NULL);
}

static void *reserve(DxSheets *sheets, void **memory, size_t *size, size_t needed) {
    if (needed <= *size) return *memory;
    free(*memory);
    *memory = NULL, *size = 0;
    if (needed >= DX_WORTH_ASKING)
        dx_ask_for_room(&sheets->chart->store.arena, needed + needed / 2);
    if (posix_memalign(memory, 64, needed + needed / 2))
        *memory = NULL, dx_out_of_memory(&sheets->chart->store.arena);
    *size = needed + needed / 2;
    return *memory;
}

static void place_sheet(DxSheets *sheets, int number, const DxSheet *planned) {
    const DxLayout *layout = &sheets->kernel->layouts[number];
    DxSheet *sheet = &sheets->sheets[number];
    DxBuffer *buffer = &sheets->buffers[DX_FIRST_SHEET_BUFFER + 2 * number];
    size_t rows = (size_t)planned->row_count + 1;
    *sheet = *planned;
    char *memory =
        reserve(sheets, &buffer->memory, &buffer->size, rows * (layout->has_masks ? 20 : 4));
    sheet->masks = layout->has_masks ? (uint64_t *)memory : NULL;
    sheet->offsets = (int32_t *)(memory + 8 * rows * layout->has_masks);
    sheet->used = layout->has_masks ? (DxUsed *)(sheet->offsets + rows) : NULL;
    if (!layout->is_base) return;
    clear_sheet(sheet);
    sheet->cells.low = sheets->used;
    visit_cells(sheets, number, NULL, NULL);
    sheet->cells.high = sheets->used;
}

double *dx_kernel_buffer(DxSheets *sheets, int which, size_t size) {
    return reserve(sheets, &sheets->buffers[which].memory, &sheets->buffers[which].size, size);
}

static bool is_clear(const double *cells, int count) {
    uint64_t bits = 0, word;
    for (int i = 0; i < count; i++) memcpy(&word, cells + i, sizeof word), bits |= word;
    return !bits;
}

/* One input uses little of a large model, so whole blocks are skipped. The pool has a margin. */
void dx_list_cells(DxSheets *sheets, int layout, DxUses *uses) {
    enum { BLOCK = 32 };
    DxSheet *sheet = &sheets->sheets[layout];
    int64_t low = sheet->cells.low, high = sheet->cells.high;
    if (!sheet->entries && high > low) {
        sheet->entries = (int32_t *)dx_kernel_buffer(sheets, DX_FIRST_SHEET_BUFFER + 2 * layout + 1,
                                                     (size_t)(high - low) * sizeof *sheet->entries);
        visit_cells(sheets, layout, NULL, sheet->entries);
    }
    for (int64_t start = low; start < high; start += BLOCK) {
        if (is_clear(sheets->adjoints + start, BLOCK)) continue;
        for (int64_t i = start; i < DX_MIN(start + BLOCK, high); i++)
            if (sheets->adjoints[i] && sheets->pool[i])
                DX_PUSH(&sheets->chart->store.arena, *uses,
                        (DxUse){sheet->entries[i - low], sheets->adjoints[i] * sheets->pool[i]});
    }
}

/* The model's sheets come first in the pool, and stay if their boxes are as they were. */
void dx_lay_out_sheets(DxSheets *sheets, const DxSheet *planned, double cells) {
    const DxKernel *kernel = sheets->kernel;
    int64_t longest = 0;
    bool same = sheets->lasting_used > 0;
    for (int i = 0; i < kernel->layout_count; i++) {
        longest = DX_MAX(longest, planned[i].longest_row);
        if (lasts(sheets, &kernel->layouts[i]))
            same &= !memcmp(planned[i].extents, sheets->sheets[i].extents, sizeof planned->extents);
    }
    int64_t zero_row = (longest + 2 * DX_BLOCK_MARGIN) & -DX_BLOCK_MARGIN,
            lasting_used = sheets->lasting_used;
    sheets->lasting_used = 0;
    sheets->capacity = (int64_t)fmin(cells, allowed_cells(sheets)) + zero_row + 2 * DX_BLOCK_MARGIN;
    same &= zero_row == sheets->zero_row &&
            8 * (size_t)sheets->capacity <= sheets->buffers[DX_POOL_BUFFER].size;
    sheets->pool = dx_kernel_buffer(sheets, DX_POOL_BUFFER, 8 * (size_t)sheets->capacity);
    sheets->scratch = dx_kernel_buffer(sheets, DX_SCRATCH_BUFFER, 24 * (size_t)zero_row);
    sheets->zero_row = zero_row;
    if (!same) fill(sheets->pool, zero_row, sheets->zero);
    start_rows_at(sheets, same ? lasting_used : zero_row);
    for (int i = 0; !same && i < kernel->layout_count; i++)
        if (lasts(sheets, &kernel->layouts[i])) place_sheet(sheets, i, &planned[i]);
    lasting_used = sheets->used;
    for (int i = 0; i < kernel->layout_count; i++)
        if (!lasts(sheets, &kernel->layouts[i])) place_sheet(sheets, i, &planned[i]);
    sheets->lasting_used = lasting_used;
    sheets->base_used = sheets->used;
}
