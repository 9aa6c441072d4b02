/* Listings: a base table's entries, sorted for the loop that walks them. */
#include "kernel.h"

enum { MAX_DIRECT_KEYS = 1 << 22, MAX_CLOSURE_CORE = 512, MIN_SHARED_RUN = 4 };

/* A stable sort by one column, sixteen bits at a time. */
static void sort_by_column(DxArena *arena, const DxBase *base, int arity, int column,
                           int32_t **order, int32_t **spare, int32_t count) {
    DxInterval box = base->box[column];
    for (int shift = 0; count && (box.high - box.low) >> shift; shift += 16) {
        size_t bins = (size_t)DX_MIN((box.high - box.low) >> shift, 0xFFFF) + 2;
        int32_t *starts = DX_NEW(arena, int32_t, bins), *sorted = *spare;
#define DIGIT(entry)                                                                               \
    ((base->coordinates[(int64_t)(entry) * arity + column] - box.low) >> shift & 0xFFFF)
        for (int32_t i = 0; i < count; i++) starts[DIGIT((*order)[i]) + 1]++;
        for (size_t bin = 1; bin < bins; bin++) starts[bin] += starts[bin - 1];
        for (int32_t i = 0; i < count; i++) sorted[starts[DIGIT((*order)[i])]++] = (*order)[i];
        *spare = *order;
        *order = sorted;
        dx_release(arena, starts, bins * sizeof *starts);
    }
}

static void index_keys(DxArena *arena, const DxBase *base, const DxListing *listing, int arity,
                       DxList *list, bool lasts) {
    double keys = 1;
    for (int i = 0; i < listing->key_count; i++) {
        list->keys[i] = list->count ? base->box[listing->columns[i]] : (DxInterval){0, -1};
        keys *= (double)(list->keys[i].high - list->keys[i].low + 1);
    }
    if (!listing->key_count || keys > (lasts ? MAX_DIRECT_KEYS : 1024) + 16.0 * list->count) return;
    list->starts = DX_NEW(arena, int32_t, (size_t)keys + 1);
    for (int64_t entry = 0; entry < list->count; entry++) {
        int64_t place = 0;
        for (int i = 0; i < listing->key_count; i++)
            place = place * (list->keys[i].high - list->keys[i].low + 1) +
                    list->coordinates[entry * arity + listing->columns[i]] - list->keys[i].low;
        list->starts[place + 1]++;
    }
    for (size_t place = 0; place < (size_t)keys; place++)
        list->starts[place + 1] += list->starts[place];
}

static int compare_key(const DxList *list, const DxListing *listing, int arity, int64_t entry,
                       const int64_t *key) {
    for (int i = 0; i < listing->key_count; i++) {
        int64_t own = list->coordinates[entry * arity + listing->columns[i]];
        if (own != key[i]) return own < key[i] ? -1 : 1;
    }
    return 0;
}

DxInterval dx_bisect(const DxList *list, const DxListing *listing, int arity, const int64_t *key) {
    int64_t low = 0, high = list->count;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (compare_key(list, listing, arity, middle, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    while (high < list->count && !compare_key(list, listing, arity, high, key)) high++;
    return (DxInterval){low, high};
}

static int32_t shared_run_length(const DxList *list, const DxListing *listing, int arity) {
    int32_t length = list->count ? list->run_ends[0] : 0;
    if (length < MIN_SHARED_RUN || length == list->count) return 0;
    bool is_sorted[DX_MAX_AXES] = {0};
    for (int i = 0; i < listing->key_count + listing->run_count; i++)
        is_sorted[listing->columns[i]] = true;
    for (int64_t entry = length; entry < list->count; entry++) {
        if (list->run_ends[entry] != list->run_ends[entry - length] + length) return 0;
        const int32_t *own = list->coordinates + entry * arity, *earlier = own - length * arity;
        for (int c = 0; c < arity; c++)
            if (!is_sorted[c] && own[c] != earlier[c]) return 0;
    }
    return length;
}

static void sort_entries(DxSheets *sheets, DxArena *arena, const DxListing *listing, int arity,
                         DxList *list) {
    DxBase *base = &sheets->bases[listing->relation];
    dx_list_coordinates(arena, base, arity);
    int32_t count = 0, *order = DX_NEW(arena, int32_t, base->count),
            *spare = DX_NEW(arena, int32_t, base->count);
    for (int32_t i = 0; i < base->count; i++)
        if (base->values[i] != sheets->zero) order[count++] = i;
    int sorted_columns = listing->key_count + listing->run_count;
    for (int i = sorted_columns; i--;)
        sort_by_column(arena, base, arity, listing->columns[i], &order, &spare, count);
    *list = (DxList){count, DX_NEW(arena, int32_t, (size_t)count *(size_t)arity),
                     DX_NEW(arena, double, count + DX_BLOCK_MARGIN), .origins = order,
                     .run_ends = spare};
    for (int64_t entry = count; entry--;) {
        int32_t *own = list->coordinates + entry * arity;
        for (int c = 0; c < arity; c++)
            own[c] = base->coordinates[(int64_t)order[entry] * arity + c];
        list->values[entry] = base->values[order[entry]];
        bool continues = entry + 1 < count;
        for (int i = 0; continues && i < sorted_columns; i++)
            continues = own[listing->columns[i]] == own[arity + listing->columns[i]];
        list->run_ends[entry] = continues ? list->run_ends[entry + 1] : (int32_t)entry + 1;
    }
    list->run_length = shared_run_length(list, listing, arity);
    index_keys(arena, base, listing, arity, list, arena == &sheets->lasting);
}

/* ---- Closure. Entries that lead into no cycle, or out of none, need only be put in order. The
 * rest are replaced by the steps of Gaussian elimination. */

typedef struct {
    int32_t head, tail;
    double weight;
} Step;

typedef DX_VECTOR(Step) Steps;

typedef struct {
    DxArena *arena;
    bool sums;
    double zero;
    int32_t size;
    Steps left;
} Closure;

static int32_t end_of(Step step, bool tail) { return tail ? step.tail : step.head; }

/* Moves into `out` the entries whose tail is no other's head, until there are none; or, without
 * `from_tails`, those whose head is no other's tail. */
static void peel(Closure *closure, bool from_tails, Steps *out) {
    int32_t *blockers = DX_NEW(closure->arena, int32_t, closure->size);
    int32_t *first = DX_NEW(closure->arena, int32_t, closure->size),
            *next = DX_NEW(closure->arena, int32_t, closure->left.count + 1);
    DX_VECTOR(int32_t) ready = {0};
    for (int32_t e = 1; e <= (int32_t)closure->left.count; e++) {
        Step step = closure->left.at[e - 1];
        blockers[end_of(step, !from_tails)]++;
        next[e] = first[end_of(step, from_tails)];
        first[end_of(step, from_tails)] = e;
    }
    for (int32_t node = 0; node < closure->size; node++)
        if (!blockers[node]) DX_PUSH(closure->arena, ready, node);
    while (ready.count) {
        for (int32_t e = first[DX_POP(ready)]; e; e = next[e]) {
            Step step = closure->left.at[e - 1];
            DX_PUSH(closure->arena, *out, step);
            if (!--blockers[end_of(step, !from_tails)])
                DX_PUSH(closure->arena, ready, end_of(step, !from_tails));
        }
    }
    size_t kept = 0;
    for (size_t e = 0; e < closure->left.count; e++)
        if (blockers[end_of(closure->left.at[e], from_tails)])
            closure->left.at[kept++] = closure->left.at[e];
    closure->left.count = kept;
}

static bool eliminate(Closure *closure, Steps *out) {
    DX_VECTOR(int32_t) nodes = {0};
    int32_t *place = DX_NEW(closure->arena, int32_t, closure->size);
    for (size_t e = 0; e < closure->left.count; e++) {
        int32_t head = closure->left.at[e].head;
        if (!place[head]) DX_PUSH(closure->arena, nodes, head);
        if (!place[head]) place[head] = (int32_t)nodes.count;
    }
    size_t n = nodes.count;
    if (n > MAX_CLOSURE_CORE) return false;
    double (*a)[n + 1] = dx_alloc(closure->arena, n * (n + 1) * sizeof(double));
    for (size_t i = 0; i < n * n; i++) a[i / n][i % n] = closure->zero;
    for (const Step *s = closure->left.at; s != closure->left.at + closure->left.count; s++)
        a[place[s->head] - 1][place[s->tail] - 1] = s->weight;
    for (size_t k = 0; k < n; k++) {
        /* Close to divergence, only the agenda's solver can tell. */
        if (closure->sums ? a[k][k] > 1 - 1e-6 : a[k][k] > 0) return false;
        if (closure->sums && a[k][k] > 0) {
            double star = 1 / (1 - a[k][k]);
            DX_PUSH(closure->arena, *out, (Step){nodes.at[k], nodes.at[k], a[k][k] * star});
            for (size_t j = k + 1; j < n; j++) a[k][j] *= star;
        }
        for (size_t i = k + 1; i < n; i++) {
            if (a[i][k] == closure->zero) continue;
            DX_PUSH(closure->arena, *out, (Step){nodes.at[i], nodes.at[k], a[i][k]});
            for (size_t j = k + 1; j < n; j++)
                a[i][j] =
                    closure->sums ? a[i][j] + a[i][k] * a[k][j] : fmax(a[i][j], a[i][k] + a[k][j]);
        }
    }
    for (size_t k = n; k--;)
        for (size_t j = k + 1; j < n; j++)
            if (a[k][j] != closure->zero)
                DX_PUSH(closure->arena, *out, (Step){nodes.at[k], nodes.at[j], a[k][j]});
    return true;
}

static bool list_closure(DxSheets *sheets, DxArena *arena, const DxListing *listing, DxList *list) {
    const DxInterval *box = sheets->bases[listing->relation].box;
    if (!list->count) return true;
    int64_t low = DX_MIN(box[0].low, box[1].low), size = DX_MAX(box[0].high, box[1].high) - low + 1;
    if (size > MAX_DIRECT_KEYS) return false;
    Closure closure = {arena, sheets->kernel->kind != DX_MAXIMA, sheets->zero, (int32_t)size, {0}};
    for (int32_t e = 0; e < list->count; e++) {
        const int32_t *own = list->coordinates + 2 * e;
        DX_PUSH(arena, closure.left,
                (Step){(int32_t)(own[listing->closure_head] - low),
                       (int32_t)(own[listing->closure_tail] - low), list->values[e]});
    }
    Steps steps = {0}, last = {0};
    peel(&closure, true, &steps);
    peel(&closure, false, &last);
    if (!eliminate(&closure, &steps)) return false;
    while (last.count) DX_PUSH(arena, steps, DX_POP(last));
    *list = (DxList){.count = (int32_t)steps.count,
                     .coordinates = DX_NEW(arena, int32_t, 2 * steps.count),
                     .values = DX_NEW(arena, double, steps.count)};
    for (size_t e = 0; e < steps.count; e++) {
        list->coordinates[2 * e + (size_t)listing->closure_head] =
            (int32_t)(steps.at[e].head + low);
        list->coordinates[2 * e + (size_t)listing->closure_tail] =
            (int32_t)(steps.at[e].tail + low);
        list->values[e] = steps.at[e].weight;
    }
    return true;
}

bool dx_build_list(DxSheets *sheets, DxArena *arena, int number) {
    const DxListing *listing = &sheets->kernel->listings[number];
    sort_entries(sheets, arena, listing, sheets->chart->program->relations[listing->relation].arity,
                 &sheets->lists[number]);
    return listing->closure_head < 0 ||
           list_closure(sheets, arena, listing, &sheets->lists[number]);
}
