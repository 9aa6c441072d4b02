/* Facts become items, weighed in the chart's semiring. */
#include "agenda.h"

static double feature_score(const DxChart *chart, const DxFact *fact) {
    const DxTemplate *template = dx_fact_template(fact);
    double score = 0;
    for (DxFeatureCursor at = dx_fact_features(fact); dx_next_feature(&at);)
        score += dx_weight(chart, at.name) * at.value;
    if (template)
        score += dx_weight(chart, chart->setup.penalty_name) * chart->setup.word_penalty *
                 (template->length - template->gap_count);
    return score;
}

static void reject(DxChart *chart, const DxRelation *relation, const DxFact *fact,
                   DxMishap mishap) {
    chart->store.arena.fault.source = relation->source;
    chart->store.arena.fault.line = fact->per_input ? 0 : fact->line;
    dx_rule_fails(chart, -1, mishap);
}

/* False if the fact weighs zero. */
static bool weigh(DxChart *chart, const DxRelation *relation, const DxFact *fact, DxValue *value) {
    const DxSemiring *semiring = relation->semiring;
    DxFactor factor = DX_NO_FACTOR;
    double weight = dx_fact_weight(fact);
    bool is_plain = !isnan(weight) && !fact->is_log;
    if (relation->reading != DX_UNWEIGHTED) {
        double score = feature_score(chart, fact) + (fact->is_log ? weight : 0);
        DxMishap mishap = dx_times_logweight(&factor, score);
        if (!mishap && is_plain && relation->reading != DX_OWN_READING)
            mishap = dx_times_weight(&factor, relation->reading, weight);
        if (mishap) reject(chart, relation, fact, mishap);
    }
    if (relation->reading == DX_OWN_READING) {
        *value = semiring->one;
        return (!is_plain || semiring->weigh(&chart->store.arena, value, weight)) &&
               (factor.score == 0 ||
                semiring->weigh(&chart->store.arena, value, exp(factor.score)));
    }
    if (semiring && !dx_is_zero(factor)) *value = semiring->factor(factor.potential, factor.score);
    return !dx_is_zero(factor);
}

/* Returns the fact's edge, if one is recorded, for the caller to point at the fact. */
static DxEdge *load(DxChart *chart, int number, const DxFact *fact) {
    const DxRelation *relation = &chart->program->relations[number];
    DxValue value;
    if (!weigh(chart, relation, fact, &value)) return NULL;
    DxItem *item = dx_item(chart, number, dx_fact_args(fact));
    if (!relation->semiring) return NULL;
    return dx_contribute(chart, relation->semiring, item, DX_FACT, &value, NULL, 0, 1);
}

static void load_dense(DxChart *chart, int number, const DxSource *source, bool per_input) {
    size_t size = sizeof(DxFact) + 8 * ((size_t)source->arity + 1);
    DxFact *fact = dx_zeroed(&chart->store.arena, size);
    *fact = (DxFact){.arg_count = (uint8_t)source->arity,
                     .has_weight = true,
                     .is_log = true,
                     .per_input = per_input};
    int64_t count = 1;
    for (int column = 0; column < source->arity; column++) count *= source->shape[column];
    const DxWanted *wanted =
        chart->wanted && chart->wanted[number].by_args.slots ? &chart->wanted[number] : NULL;
    for (int64_t i = 0; i < (wanted ? (int64_t)wanted->args.count : count); i++) {
        fact->index = wanted ? 0 : (uint32_t)i;
        for (int c = 0; wanted && c < source->arity; c++)
            fact->index = (uint32_t)(fact->index * source->shape[c] +
                                     (fact->args[c] = wanted->args.at[i][c]));
        double weight = source->dense[fact->index];
        memcpy(fact->args + source->arity, &weight, sizeof weight);
        DxEdge *edge = weight == -INFINITY ? NULL : load(chart, number, fact);
        if (edge) dx_payload(edge)[0] = (intptr_t)dx_copy(&chart->store.arena, fact, size);
        for (int c = source->arity; c-- && ++fact->args[c] == source->shape[c];) fact->args[c] = 0;
    }
}

const DxSource *dx_sole_array(const DxChart *chart, int number) {
    const DxRelation *relation = &chart->program->relations[number];
    if (!relation->only_facts || !relation->arity) return NULL;
    const DxSource *shared = &chart->model->store.parent->sources[relation->source],
                   *own = &chart->store.sources[relation->source];
    if (shared->facts.count || own->facts.count || !shared->dense == !own->dense) return NULL;
    return own->dense ? own : shared;
}

bool dx_is_deferred(const DxChart *chart, int number) {
    const DxRelation *relation = &chart->program->relations[number];
    return relation->only_for_kernel && relation->per_input && dx_sole_array(chart, number);
}

typedef struct Cluster {
    size_t count;
    struct Cluster *next;
} Cluster;

/* The facts with those that agree on the column together, so that their items lie together too. */
static DxFact **cluster(DxArena *arena, DxFact *const *facts, size_t count, int column) {
    DxMap by_key;
    Cluster *first = NULL, **link = &first, **of_fact = dx_alloc(arena, count * sizeof *of_fact);
    dx_map_init(arena, &by_key);
    for (size_t i = 0; i < count; i++) {
        if (!(of_fact[i] = dx_map_get(&by_key, dx_fact_args(facts[i])[column]))) {
            dx_map_put(arena, &by_key, dx_fact_args(facts[i])[column],
                       *link = of_fact[i] = DX_NEW(arena, Cluster, 1));
            link = &of_fact[i]->next;
        }
        of_fact[i]->count++;
    }
    for (size_t start = 0, size; first; start += size, first = first->next)
        size = first->count, first->count = start;
    DxFact **sorted = dx_alloc(arena, count * sizeof *sorted);
    for (size_t i = 0; i < count; i++) sorted[of_fact[i]->count++] = facts[i];
    dx_release(arena, of_fact, count * sizeof *of_fact);
    dx_release(arena, by_key.slots, (by_key.mask + 1) * sizeof(DxSlot));
    return sorted;
}

static bool is_scattered(DxFact *const *facts, size_t count, int column) {
    enum { CACHED_FACTS = 50000, SAMPLE = 1000 };
    if (column < 0 || count < CACHED_FACTS) return false;
    size_t repeats = 0;
    for (size_t i = 1; i < count; i += count / SAMPLE)
        repeats += dx_fact_args(facts[i])[column] == dx_fact_args(facts[i - 1])[column];
    return repeats < SAMPLE / 10;
}

void dx_load_facts(DxChart *chart, int relation, const DxStore *store) {
    const DxRelation *about = &chart->program->relations[relation];
    const DxSource *source = &store->sources[about->source];
    size_t count = source->facts.count;
    if (source->dense) load_dense(chart, relation, source, store->per_input);
    bool sorts = !chart->model && is_scattered(source->facts.at, count, about->cluster_column);
    DxFact **facts =
        sorts ? cluster(&chart->store.arena, source->facts.at, count, about->cluster_column)
              : source->facts.at;
    for (size_t i = 0; i < count; i++) {
        if (i + 8 < count) __builtin_prefetch(facts[i + 8]);
        DxEdge *edge = load(chart, relation, facts[i]);
        if (edge) dx_payload(edge)[0] = (intptr_t)facts[i];
    }
    if (sorts) dx_release(&chart->store.arena, facts, count * sizeof *facts);
}
