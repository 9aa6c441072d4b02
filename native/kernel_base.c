/* Base tables become numbers: coordinates, values and boxes. */
#include "agenda.h"
#include "kernel.h"
#include "semiring_count.h"
#include "semiring_inside.h"

const DxKernelTable *dx_kernel_table(const DxKernel *kernel, int relation) {
    for (int i = 0; i < kernel->table_count; i++)
        if (kernel->tables[i].relation == relation) return &kernel->tables[i];
    return NULL;
}

int64_t dx_symbol_id(DxSheets *sheets, DxArena *arena, int domain, DxWord term) {
    DxDomain *model = &sheets->model_domains[domain];
    DxDomain *own = arena == &sheets->lasting ? model : &sheets->input_domains[domain];
    intptr_t id = (intptr_t)dx_map_get(&model->ids, term);
    if (!id && own != model) id = (intptr_t)dx_map_get(&own->ids, term);
    if (id) return id - 1;
    DX_PUSH(arena, own->terms, term);
    id = (intptr_t)(own->terms.count + (own == model ? 0 : model->terms.count));
    dx_map_put(arena, &own->ids, term, (void *)id);
    return id - 1;
}

static bool read_value(DxKernelKind kind, const DxRelation *relation, const DxItem *item,
                       double *value) {
    if (!relation->semiring) return *value = kind != DX_MAXIMA, true;
    if (kind == DX_MAXIMA) return isfinite(*value = item->value.score);
    if (kind == DX_WHOLE_SUMS) {
        int64_t count = dx_count_number(item->value);
        return *value = (double)count, count >= 0 && count < (int64_t)1 << 53;
    }
    *value = dx_inside_double(item->value);
    return isnormal(*value);
}

static bool read_array(DxSheets *sheets, DxArena *arena, const DxSource *source, DxBase *base) {
    *base = (DxBase){.count = 1, .shape = source->shape};
    for (int c = 0; c < source->arity; c++) {
        base->count *= source->shape[c];
        base->box[c] = (DxInterval){0, source->shape[c] - 1};
    }
    if (!dx_is_small(base->count)) return false;
    if (sheets->given_weights) {
        base->values = (double *)source->dense;
        return true;
    }
    if (sheets->kernel->kind == DX_MAXIMA) {
        bool valid = true;
        for (int64_t i = 0; i < base->count; i++) valid &= source->dense[i] < INFINITY;
        base->values = (double *)source->dense;
        return valid;
    }
    base->values = dx_alloc(arena, (size_t)base->count * sizeof(double));
    if (sheets->kernel->kind == DX_SUMS)
        return sheets->kernel->exponentiate(source->dense, base->values, (size_t)base->count);
    for (int64_t i = 0; i < base->count; i++) base->values[i] = source->dense[i] != -INFINITY;
    return true;
}

bool dx_read_base(DxSheets *sheets, DxArena *arena, const DxKernelTable *table) {
    const DxChart *chart = sheets->chart;
    const DxRelation *relation = &chart->program->relations[table->relation];
    DxBase *base = &sheets->bases[table->relation];
    const DxSource *array = dx_sole_array(chart, table->relation);
    if (array) return read_array(sheets, arena, array, base);
    DxItems items = chart->tables[table->relation].items;
    *base = (DxBase){(int64_t)items.count,
                     dx_alloc(arena, items.count * (size_t)relation->arity * sizeof(int32_t)),
                     dx_alloc(arena, items.count * sizeof(double)),
                     NULL,
                     {{0}}};
    for (int c = 0; c < relation->arity; c++) base->box[c] = (DxInterval){DX_FAR, -DX_FAR};
    int32_t *next = base->coordinates;
    for (size_t i = 0; i < items.count; i++) {
        if (!read_value(sheets->kernel->kind, relation, items.at[i], &base->values[i]))
            return false;
        for (int c = 0; c < relation->arity; c++) {
            int64_t x = items.at[i]->args[c];
            if (table->domains[c] >= 0) x = dx_symbol_id(sheets, arena, table->domains[c], x);
            if (!dx_is_small(x)) return false;
            dx_cover(&base->box[c], x, x);
            *next++ = (int32_t)x;
        }
    }
    return true;
}

void dx_list_coordinates(DxArena *arena, DxBase *base, int arity) {
    if (base->coordinates) return;
    int32_t *next = base->coordinates =
        DX_NEW(arena, int32_t, (size_t)(base->count + 1) * (size_t)arity);
    for (int64_t i = 1; i < base->count; i++, next += arity) {
        memcpy(next + arity, next, (size_t)arity * sizeof *next);
        for (int c = arity; c-- && ++next[arity + c] == base->shape[c];) next[arity + c] = 0;
    }
}

bool dx_meets_assumptions(DxSheets *sheets, DxArena *arena, int relation) {
    DxBase *base = &sheets->bases[relation];
    int arity = sheets->chart->program->relations[relation].arity;
    for (int i = 0; i < sheets->kernel->assumption_count; i++) {
        DxAssumption x = sheets->kernel->assumptions[i];
        if (x.relation != relation) continue;
        dx_list_coordinates(arena, base, arity);
        for (int64_t entry = 0; entry < base->count; entry++) {
            const int32_t *own = base->coordinates + entry * arity;
            if (own[x.column] <= (x.exceeds < 0 ? 0 : own[x.exceeds]) &&
                base->values[entry] != sheets->zero)
                return false;
        }
    }
    return true;
}

/* ---- Boxes. One that keeps growing jumps to the furthest limit that any rule sets on it whatever
 * the other boxes are. If it grows even then, it is let out to infinity and drawn in again. */

typedef DxInterval (*Boxes)[DX_MAX_AXES];

#define EACH_DERIVED_COLUMN(r, c, sheets)                                                          \
    for (int t_ = 0, r; t_ < (sheets)->kernel->table_count; t_++)                                  \
        if (r = (sheets)->kernel->tables[t_].relation, !(sheets)->kernel->tables[t_].is_base)      \
            for (int c = 0; c < (sheets)->chart->program->relations[r].arity; c++)

static const DxInterval EMPTY = {DX_FAR, -DX_FAR}, EVERYTHING = {-DX_FAR, DX_FAR};

static bool propagate(DxSheets *sheets, Boxes heads) {
    EACH_DERIVED_COLUMN (r, c, sheets) heads[r][c] = EMPTY;
    return sheets->kernel->propagate(sheets, heads);
}

static bool grow_boxes(DxSheets *sheets, int patience) {
    int relations = sheets->chart->program->relation_count;
    DxInterval limits[relations][DX_MAX_AXES], heads[relations][DX_MAX_AXES];
    EACH_DERIVED_COLUMN (r, c, sheets) sheets->boxes[r][c] = EVERYTHING;
    sheets->seeks_limits = true;
    bool changed = propagate(sheets, limits);
    sheets->seeks_limits = false;
    if (!changed) return false;
    EACH_DERIVED_COLUMN (r, c, sheets) sheets->boxes[r][c] = EMPTY;
    for (int round = 0; changed; round++) {
        propagate(sheets, heads);
        changed = false;
        EACH_DERIVED_COLUMN (r, c, sheets) {
            DxInterval *box = &sheets->boxes[r][c], found = heads[r][c];
            DxInterval jump = round > 3 * patience ? EVERYTHING
                              : round > patience   ? limits[r][c]
                                                   : found;
            changed |= found.low < box->low || found.high > box->high;
            if (found.low < box->low) box->low = DX_MIN(found.low, jump.low);
            if (found.high > box->high) box->high = DX_MAX(found.high, jump.high);
        }
    }
    for (int round = 0; round < patience; round++) {
        propagate(sheets, heads);
        EACH_DERIVED_COLUMN (r, c, sheets) sheets->boxes[r][c] = heads[r][c];
    }
    return true;
}

static void share_hull(DxSheets *sheets) {
    const DxLayout *layouts = sheets->kernel->layouts,
                   *end = layouts + sheets->kernel->layout_count;
    DxInterval hull = {DX_FAR, -DX_FAR};
    for (int pass = 0; pass < 2; pass++) {
        for (const DxLayout *layout = layouts; layout < end; layout++) {
            for (int c = 0; layout->shares_hull && c < DX_MAX_AXES; c++) {
                DxInterval *box = &sheets->boxes[layout->relation][c];
                if (layout->direction[c]) dx_cover(&hull, box->low, box->high);
                if (layout->direction[c] && pass) *box = hull;
            }
        }
    }
}

bool dx_find_boxes(DxSheets *sheets) {
    const DxKernel *kernel = sheets->kernel;
    int derived = 0;
    for (const DxKernelTable *table = kernel->tables; table < kernel->tables + kernel->table_count;
         table++) {
        derived += !table->is_base;
        memcpy(sheets->boxes[table->relation], sheets->bases[table->relation].box,
               sizeof *sheets->boxes);
    }
    if (!grow_boxes(sheets, derived + 1)) return false;
    share_hull(sheets);
    for (const DxKernelTable *table = kernel->tables; table < kernel->tables + kernel->table_count;
         table++) {
        for (int c = 0; c < sheets->chart->program->relations[table->relation].arity; c++) {
            DxInterval *box = &sheets->boxes[table->relation][c];
            if (box->low > box->high) *box = (DxInterval){0, -1};
            if (!dx_is_small(box->low) || !dx_is_small(box->high)) return false;
        }
    }
    return true;
}
