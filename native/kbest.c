#include "kbest.h"

typedef struct Candidate Candidate;

typedef struct {
    const DxItem *item;
    double regret; /* of its best derivation */
    DxDerivation *first, *last;
    int64_t count, wanted;
    DxMap yields;
    Candidate *waiting; /* for its next derivation */
} Node;

/* A derivation in the making. A tail that is still NULL stands for that item's best. */
struct Candidate {
    Node *node;
    DxDerivation *derivation;
    Candidate *next_waiting;
    int axis;     /* the tails before this one never advance, so no candidate is made twice */
    bool advance; /* whether tail `axis` has yet to be replaced by its next best */
};

typedef struct {
    double regret;
    uint64_t arrival;
    Candidate *candidate;
} Entry;

/* Among ties the latest goes first, so that each new part is carried to the root at once. */
#define BEFORE(a, b)                                                                               \
    ((a).regret < (b).regret || ((a).regret == (b).regret && (a).arrival > (b).arrival))
DX_HEAP(Agenda, Entry, BEFORE)

typedef struct {
    DxChart *chart;
    DxArena *arena;
    int64_t k;
    bool unique;
    DxMap nodes;
    Agenda agenda;
    uint64_t arrivals;
    double now; /* the regret of the last candidate taken */
    DxSteps steps;
} Search;

static double score_of(const DxDerivation *derivation) {
    double score = derivation->edge->factor.score;
    for (int i = 0; i < derivation->edge->tail_count; i++)
        score += derivation->tails[i] ? derivation->tails[i]->score
                                      : derivation->edge->tails[i]->value.score;
    return score;
}

/* Differences that rounding could explain are ties. */
static void schedule(Search *search, Candidate *candidate) {
    double best = candidate->node->item->value.score, loss = best - score_of(candidate->derivation);
    double regret = candidate->node->regret + loss, noise = 1e-14 * (fabs(best) + search->now);
    if (regret < search->now + noise || search->k == 1) regret = search->now;
    Agenda_push(search->arena, &search->agenda, (Entry){regret, search->arrivals++, candidate});
}

static Candidate *new_candidate(Search *search, Node *node, const DxEdge *edge) {
    Candidate *candidate = DX_NEW(search->arena, Candidate, 1);
    candidate->node = node;
    candidate->derivation =
        dx_zeroed(search->arena, sizeof(DxDerivation) + 8 * (size_t)edge->tail_count);
    candidate->derivation->item = node->item;
    candidate->derivation->edge = edge;
    return candidate;
}

static Node *node_of(Search *search, const DxItem *item) {
    Node *node = dx_map_get(&search->nodes, (intptr_t)item);
    if (node) return node;
    DxShape shape = dx_shape(search->chart, item);
    node = DX_NEW(search->arena, Node, 1);
    *node = (Node){.item = item, .regret = search->now, .wanted = search->k};
    if (search->unique && search->k > 1) {
        /* Different tuples and templates may still make the same string. */
        if (shape != DX_STRING) node->wanted = shape == DX_SILENT ? 1 : INT64_MAX;
        dx_map_init(search->arena, &node->yields);
    }
    dx_map_put(search->arena, &search->nodes, (intptr_t)item, node);
    for (const DxEdge *edge = item->edges->next; edge && node->wanted > 1; edge = edge->next)
        schedule(search, new_candidate(search, node, edge));
    Entry best = {search->now, search->arrivals++, new_candidate(search, node, item->edges)};
    Agenda_push(search->arena, &search->agenda, best);
    return node;
}

static void wait_for(Node *tail, Candidate *candidate) {
    candidate->next_waiting = tail->waiting;
    tail->waiting = candidate;
}

static void offer(Search *search, Candidate *candidate) {
    if (candidate->advance) {
        DxDerivation **tail = &candidate->derivation->tails[candidate->axis];
        if (!(*tail)->next) {
            wait_for(node_of(search, (*tail)->item), candidate);
            return;
        }
        *tail = (*tail)->next;
        candidate->advance = false;
    }
    schedule(search, candidate);
}

static void offer_successors(Search *search, const Candidate *candidate) {
    const DxDerivation *derivation = candidate->derivation;
    int tail_count = derivation->edge->tail_count;
    for (int axis = candidate->axis; axis < tail_count; axis++) {
        Candidate *next = new_candidate(search, candidate->node, derivation->edge);
        memcpy(next->derivation->tails, derivation->tails, 8 * (size_t)tail_count);
        next->axis = axis;
        next->advance = true;
        offer(search, next);
    }
}

static bool is_new(Search *search, Node *node, DxDerivation *derivation) {
    if (!node->yields.slots) return true;
    DxWord hash = (DxWord)dx_yield_hash(derivation);
    if (dx_map_get(&node->yields, hash)) return false;
    dx_map_put(search->arena, &node->yields, hash, derivation);
    return true;
}

static void take(Search *search, Candidate *candidate) {
    Node *node = candidate->node;
    DxDerivation *derivation = candidate->derivation;
    if (node->count == node->wanted) return;
    for (int i = 0; i < derivation->edge->tail_count; i++) {
        if (derivation->tails[i]) continue;
        Node *tail = node_of(search, derivation->edge->tails[i]);
        if (!(derivation->tails[i] = tail->first)) {
            wait_for(tail, candidate);
            return;
        }
    }
    derivation->score = score_of(derivation);
    dx_compose_yield(search->chart, derivation, &search->steps);
    if (node->count + 1 < node->wanted || node->yields.slots) offer_successors(search, candidate);
    if (!is_new(search, node, derivation)) return;
    *(node->last ? &node->last->next : &node->first) = derivation;
    node->last = derivation;
    node->count++;
    Candidate *waiting = node->waiting;
    node->waiting = NULL;
    for (Candidate *next; waiting; waiting = next) {
        next = waiting->next_waiting;
        offer(search, waiting);
    }
}

DxDerivation *dx_k_best(DxChart *chart, const DxItem *root, int64_t k, bool unique) {
    Search search = {.chart = chart, .arena = &chart->store.arena, .k = k, .unique = unique};
    dx_map_init(search.arena, &search.nodes);
    Node *top = node_of(&search, root);
    while (top->count < k && search.agenda.count) {
        dx_check_cancelled(search.arena);
        Entry entry = Agenda_pop(&search.agenda);
        search.now = entry.regret;
        take(&search, entry.candidate);
    }
    return top->first;
}
