/* Counts a pattern's instances into rules, keeps the best of each source side, and packs them. */
#include "rules.h"
#include <stdlib.h>

static void project_matches(DxRules *rules, const Pattern *pattern, Totals *totals) {
    const DxBitext *bitext = &rules->extractor->bitext;
    rules->instances.count = rules->symbols.count = 0;
    for (size_t i = 0; i < rules->matches.count; i++) {
        if (i + 4 < rules->matches.count) {
            int32_t soon = bitext->source.reach[rules->matches.at[i + 4].starts[0]].high;
            __builtin_prefetch(bitext->target.reach + soon);
            __builtin_prefetch(bitext->target.text + soon);
        }
        totals->sampled += dx_weight_at(bitext, &bitext->source, rules->matches.at[i].starts[0]);
        dx_project_match(rules, pattern, (int32_t)i);
    }
}

static bool is_instance_of(const DxRules *rules, const Instance *instance, const Candidate *rule) {
    return rules->instances.at[rule->first].hash == instance->hash &&
           rule->edges == instance->edges && rule->length == instance->length &&
           !memcmp(rule->target, rules->symbols.at + instance->first_symbol, 4 * rule->length);
}

static void count_instances(DxRules *rules, Totals *totals) {
    const DxBitext *bitext = &rules->extractor->bitext;
    size_t count = rules->instances.count;
    int bits = 65 - __builtin_clzll(count | 1);
    size_t mask = ((size_t)1 << bits) - 1;
    DX_RESERVE(&rules->arena, rules->table, mask + 1);
    DX_RESERVE(&rules->arena, rules->candidates, count);
    int32_t *table = memset(rules->table.at, -1, 4 * (mask + 1));
    int32_t latest_match[EDGE_KINDS] = {-1, -1, -1, -1};
    Candidate *candidates = rules->candidates.at;
    for (int32_t i = 0; (size_t)i < count; i++) {
        const Instance *instance = &rules->instances.at[i];
        size_t slot = instance->hash >> (64 - bits);
        while (table[slot] >= 0 && !is_instance_of(rules, instance, &candidates[table[slot]]))
            slot = (slot + 1) & mask;
        if (table[slot] < 0)
            candidates[table[slot] = (int32_t)rules->candidates.count++] =
                (Candidate){.first = i,
                            .edges = instance->edges,
                            .length = instance->length,
                            .target = rules->symbols.at + instance->first_symbol};
        else
            rules->instances.at[candidates[table[slot]].last].next = i;
        Candidate *candidate = &candidates[table[slot]];
        double weight = dx_weight_at(bitext, &bitext->source, instance->place.source.low);
        candidate->last = i;
        candidate->instances++;
        candidate->count += weight;
        totals->pairs[instance->edges] += weight;
        totals->productive[instance->edges] += latest_match[instance->edges] != instance->match;
        latest_match[instance->edges] = instance->match;
    }
}

static int better_first(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    if (a->edges != b->edges) return a->edges - b->edges;
    if (a->count != b->count) return a->count > b->count ? -1 : 1;
    double a_lex = a->max_lex_source * a->max_lex_target;
    double b_lex = b->max_lex_source * b->max_lex_target;
    return a_lex != b_lex ? (a_lex > b_lex ? -1 : 1) : a->first - b->first;
}

static Sides sides_of(const Pattern *pattern, const Candidate *candidate, int32_t *source) {
    return (Sides){source, candidate->target,
                   dx_source_side(pattern->symbols, pattern->length, candidate->edges, source),
                   candidate->length};
}

/* Starts a rule at the end of `bytes`, with room for all that may follow it. */
static Rule *reserve_rule(DxRules *rules, const Candidate *candidate) {
    size_t places = rules->extractor->settings.keep_occurrences ? (size_t)candidate->instances : 0;
    DX_RESERVE(&rules->arena, rules->bytes,
               rules->bytes.count + sizeof(Rule) + 8 * DX_MAX_STANDARD_FEATURES + 4 * DX_MAX_SPAN +
                   sizeof(Labels) + sizeof(Place) * places +
                   sizeof(Link) * DX_MAX_SPAN * DX_MAX_SPAN);
    return (Rule *)(rules->bytes.at + rules->bytes.count);
}

/* Adds the places of one labelling's instances, or with -1 of all, and then the links. */
static void finish_rule(DxRules *rules, Rule *rule, const Candidate *candidate, int32_t labelling,
                        const Alignment *alignment, int source_length) {
    bool keeps_places = rules->extractor->settings.keep_occurrences;
    Place *place = (Place *)dx_rule_places(rule);
    rule->place_count = rule->link_count = 0;
    for (int32_t i = candidate->first; keeps_places && i >= 0; i = rules->instances.at[i].next)
        if (labelling < 0 || rules->instances.at[i].labelling == labelling)
            place[rule->place_count++] = rules->instances.at[i].place;
    Link *link = (Link *)dx_rule_links(rule);
    for (int i = 0; i < source_length; i++)
        for (uint32_t row = alignment->rows[i]; row; row &= row - 1)
            link[rule->link_count++] = (Link){(uint8_t)i, (uint8_t)__builtin_ctz(row)};
    rule->size = (uint32_t)dx_padded((size_t)((char *)(link + rule->link_count) - (char *)rule));
    rules->bytes.count += rule->size;
}

/* Returns how many rules it makes: one or, with trees, one for each labelling. */
static int32_t pack_rule(DxRules *rules, const Pattern *pattern, const Candidate *candidate,
                         const Totals *totals) {
    const DxExtraction *settings = &rules->extractor->settings;
    int32_t source[DX_MAX_SPAN];
    Sides sides = sides_of(pattern, candidate, source);
    dx_collect_alignments(rules, pattern, &sides, candidate);
    const Alignment *alignment =
        dx_best_alignment(rules, &sides, settings->max_gaps ? AS_CDEC : AS_MOSES);
    Rule *rule = reserve_rule(rules, candidate);
    *rule = (Rule){.edges = candidate->edges,
                   .length = candidate->length,
                   .value_count = (uint8_t)settings->feature_count,
                   .orientation_count = settings->reordering ? 2 * ORIENTATIONS : 0,
                   .is_labelled = settings->max_gaps && rules->extractor->bitext.first_constituent};
    if (settings->reordering)
        dx_estimate_orientations(rules, candidate, totals, rule->values + rule->value_count);
    dx_score_rule(rules, &sides, candidate, totals, alignment, rule);
    memcpy((int32_t *)dx_rule_target(rule), candidate->target, 4 * candidate->length);
    if (!rule->is_labelled)
        return finish_rule(rules, rule, candidate, -1, alignment, sides.source_length), 1;

    size_t first = rules->bytes.count,
           shared = (size_t)((char *)dx_rule_labels(rule) - (char *)rule);
    dx_collect_labellings(rules, candidate);
    for (int32_t i = 0; (size_t)i < rules->labellings.count; i++) {
        rule = reserve_rule(rules, candidate);
        memmove(rule, rules->bytes.at + first, shared);
        *(Labels *)dx_rule_labels(rule) = rules->labellings.at[i].labels;
        dx_score_labels(settings, candidate, &rules->labellings.at[i], rule);
        finish_rule(rules, rule, candidate, i, alignment, sides.source_length);
    }
    return (int32_t)rules->labellings.count;
}

static int32_t pack_best_rules(DxRules *rules, const Pattern *pattern, const Totals *totals) {
    Candidate *candidates = rules->candidates.at;
    size_t count = rules->candidates.count;
    for (size_t i = 0; i < count; i++) {
        int32_t source[DX_MAX_SPAN];
        Sides sides = sides_of(pattern, &candidates[i], source);
        dx_max_lex(&rules->extractor->bitext, &sides, &candidates[i]);
    }
    if (count > 1) qsort(candidates, count, sizeof *candidates, better_first);
    int32_t limit = rules->extractor->settings.max_targets, kept[EDGE_KINDS] = {0}, total = 0;
    for (size_t i = 0; i < count; i++) {
        if (limit && kept[candidates[i].edges]++ >= limit) continue;
        total += pack_rule(rules, pattern, &candidates[i], totals);
    }
    return total;
}

const Group *dx_make_group(DxRules *rules, const Pattern *pattern, const Group *parent,
                           int64_t *effort) {
    const DxExtraction *settings = &rules->extractor->settings;
    Sample sample = dx_sample_matches(rules, pattern, parent);
    int32_t count = (int32_t)rules->matches.count;
    bool is_extensible = pattern->chunk_count > 1 && pattern->length < settings->max_symbols &&
                         (count < settings->samples || !settings->samples);
    Group head = {
        .length = pattern->length, .match_count = is_extensible ? count : 0, .occurs = count};
    rules->bytes.count = dx_head_size(&head);
    DX_RESERVE(&rules->arena, rules->bytes, rules->bytes.count);
    if (count) {
        Totals totals = {.scale = sample.scale};
        rules->candidates.count = 0;
        project_matches(rules, pattern, &totals);
        count_instances(rules, &totals);
        if (settings->reordering) dx_orient_instances(rules, &totals);
        head.rule_count = pack_best_rules(rules, pattern, &totals);
    }
    *effort = sample.tried / 8 + (int64_t)count * 2;
    head.size = rules->bytes.count;
    Group *group = memcpy(rules->bytes.at, &head, sizeof head);
    memcpy(group->symbols, pattern->symbols, 4 * (size_t)pattern->length);
    if (head.match_count)
        memcpy((Match *)dx_group_matches(group), rules->matches.at, (size_t)count * sizeof(Match));
    return group;
}
