/* Hands the rules over as data: to the decoder's grammar, and to Python as arrays. */
#include "read_reordering.h"
#include "read_scfg.h"
#include "rules.h"
#include <math.h>

enum { REMEMBERED_WORDS = 4096 };

/* Recent target words' terms. */
typedef struct {
    int32_t word, term;
} Recent;

typedef struct {
    const DxRules *rules;
    DxScfgReader *reader;
    int64_t number; /* of the rule in hand */
    LabelRoom room;
    Recent recent[REMEMBERED_WORDS];
} Filler;

static int32_t target_term(Filler *filler, int32_t word) {
    Recent *recent = &filler->recent[word % REMEMBERED_WORDS];
    if (recent->word != word) {
        DxBytes spelling = dx_spelling(&filler->rules->extractor->bitext.target, word);
        *recent = (Recent){word, (int32_t)dx_symbol(&filler->reader->base.store->terms, spelling)};
    }
    return recent->term;
}

static void add_rule(Filler *filler, const Rule *rule) {
    const DxRules *rules = filler->rules;
    DxScfgReader *reader = filler->reader;
    const int32_t *target = dx_rule_target(rule);
    const Link *links = dx_rule_links(rule);
    reader->template.count = rule->length;
    for (int i = 0; i < rule->length; i++)
        reader->template.at[i] = target[i] < 0 ? target[i] : target_term(filler, target[i]);
    reader->links.count = rule->link_count;
    for (int i = 0; i < rule->link_count; i++)
        reader->links.at[i] = links[i].target << 16 | reader->side.at[links[i].source];
    double *values = reader->base.feature_values.at;
    memcpy(values, rule->values, rule->value_count * sizeof *values);
    for (size_t i = 0; i < rules->columns.count; i++)
        values[rule->value_count + i] = rules->columns.at[i].values[filler->number];
    filler->number++;
    dx_add_rule(reader, dx_spell_label(&rules->extractor->bitext, dx_rule_labels(rule)->of[0],
                                       &filler->room));
}

static bool have_one_source(const Rule *a, const Rule *b) {
    return a->edges == b->edges &&
           (!a->is_labelled || !memcmp(dx_rule_labels(a)->of + 1, dx_rule_labels(b)->of + 1,
                                       DX_MAX_GAPS * sizeof(uint32_t)));
}

static void add_source(Filler *filler, const Group *group, const Rule *rule) {
    const DxBitext *bitext = &filler->rules->extractor->bitext;
    int32_t side[DX_MAX_SPAN];
    int length = dx_source_side(group->symbols, group->length, rule->edges, side);
    dx_begin_source(filler->reader, (DxBytes){"", 0});
    for (int i = 0; i < length; i++) {
        DxBytes symbol =
            side[i] < 0 ? dx_spell_label(bitext, dx_rule_labels(rule)->of[-side[i]], &filler->room)
                        : dx_spelling(&bitext->source, side[i]);
        dx_add_source_symbol(filler->reader, symbol, side[i] < 0);
    }
}

static void add_group(Filler *filler, const Group *group) {
    const Rule *last = NULL;
    DX_EACH_RULE (rule, group) {
        if (!last || !have_one_source(last, rule)) add_source(filler, group, rule);
        add_rule(filler, last = rule);
    }
}

static void fill(const DxRules *rules, DxScfgReader *reader) {
    DxStore *store = reader->base.store;
    const DxExtraction *settings = &rules->extractor->settings;
    size_t standard = (size_t)settings->feature_count, count = standard + rules->columns.count;
    for (size_t i = 0; i < count; i++) {
        const char *name = i < standard ? dx_feature_name(settings->features[i])
                                        : rules->columns.at[i - standard].name;
        DX_PUSH(&store->arena, reader->base.feature_names,
                (int32_t)dx_symbol(&store->terms, dx_bytes(name)));
    }
    DX_RESERVE(&store->arena, reader->base.feature_values, count + 1);
    DX_RESERVE(&store->arena, reader->template, DX_MAX_SPAN);
    DX_RESERVE(&store->arena, reader->links, DX_MAX_SPAN * DX_MAX_SPAN);
    Filler filler = {.rules = rules, .reader = reader};
    for (size_t i = 0; i < rules->groups.count; i++) add_group(&filler, rules->groups.at[i]);
}

bool dx_rules_fill(const DxRules *rules, void *reader) {
    DX_GUARD(&((DxReader *)reader)->store->arena, false);
    fill(rules, reader);
    return true;
}

static void add_orientations(const DxBitext *bitext, const Group *group, DxReader *reader) {
    DxTerms *terms = &reader->store->terms;
    DxWord words[2 * DX_MAX_SPAN];
    for (int i = 0; i < group->length; i++)
        words[i] = dx_symbol(terms, dx_spelling(&bitext->source, group->symbols[i]));
    DX_EACH_RULE (rule, group) {
        for (int i = 0; i < rule->length; i++)
            words[group->length + i] =
                dx_symbol(terms, dx_spelling(&bitext->target, dx_rule_target(rule)[i]));
        double scores[2 * ORIENTATIONS];
        for (int i = 0; i < 2 * ORIENTATIONS; i++)
            scores[i] = log(rule->values[rule->value_count + i]);
        dx_add_reordering(reader, words, (size_t)group->length, rule->length, scores);
    }
}

bool dx_rules_fill_reordering(const DxRules *rules, void *reader) {
    DX_GUARD(&((DxReader *)reader)->store->arena, false);
    for (size_t i = 0; i < rules->groups.count; i++)
        add_orientations(&rules->extractor->bitext, rules->groups.at[i], reader);
    return true;
}

static DxOccurrence locate(const DxBitext *bitext, int64_t rule, Place place) {
    int32_t sentence = dx_sentence_at(bitext, &bitext->source, place.source.low);
    int32_t source = bitext->source.starts[sentence], target = bitext->target.starts[sentence];
    return (DxOccurrence){(int32_t)rule,
                          sentence,
                          place.source.low - source,
                          place.source.high - source,
                          place.target.low - target,
                          place.target.high - target};
}

static void allocate_arrays(DxRules *rules, DxRuleArrays *arrays) {
    DxArena *arena = &rules->arena;
    size_t count = (size_t)rules->count, symbols = 0, links = 0, places = 0;
    for (size_t i = 0; i < rules->groups.count; i++)
        DX_EACH_RULE (rule, rules->groups.at[i]) {
            symbols += (size_t)rules->groups.at[i]->length + 2 + rule->length;
            links += rule->link_count;
            places += rule->place_count;
        }
    *arrays = (DxRuleArrays){
        .first_symbol = DX_NEW(arena, int64_t, 2 * count + 1),
        .first_link = DX_NEW(arena, int64_t, count + 1),
        .first_occurrence = DX_NEW(arena, int64_t, count + 1),
        .symbols = DX_NEW(arena, int32_t, symbols),
        .links = DX_NEW(arena, int32_t, 2 * links),
        .values = DX_NEW(arena, double, count *(size_t)rules->extractor->settings.feature_count),
        .occurrences = DX_NEW(arena, DxOccurrence, places)};
}

static const char *list_labels(DxRules *rules) {
    DX_VECTOR(char) text = {0};
    LabelRoom room;
    for (size_t g = 0; g < rules->groups.count; g++)
        DX_EACH_RULE (rule, rules->groups.at[g]) {
            int gaps = 0;
            for (int i = 0; i < rule->length; i++) gaps += dx_rule_target(rule)[i] < 0;
            for (int i = 0; i <= gaps; i++) {
                DxBytes label =
                    dx_spell_label(&rules->extractor->bitext, dx_rule_labels(rule)->of[i], &room);
                for (size_t k = 0; k < label.size; k++) DX_PUSH(&rules->arena, text, label.data[k]);
                DX_PUSH(&rules->arena, text, i < gaps ? ' ' : '\n');
            }
        }
    DX_PUSH(&rules->arena, text, 0);
    return text.at;
}

static void list(DxRules *rules, DxRuleArrays *arrays) {
    allocate_arrays(rules, arrays);
    arrays->labels = list_labels(rules);
    int64_t n = 0, symbols = 0, links = 0, places = 0;
    for (size_t g = 0; g < rules->groups.count; g++) {
        const Group *group = rules->groups.at[g];
        DX_EACH_RULE (rule, group) {
            symbols += dx_source_side(group->symbols, group->length, rule->edges,
                                      arrays->symbols + symbols);
            arrays->first_symbol[2 * n + 1] = symbols;
            memcpy(arrays->symbols + symbols, dx_rule_target(rule), 4 * rule->length);
            arrays->first_symbol[2 * n + 2] = symbols += rule->length;
            for (int i = 0; i < rule->link_count; i++, links++) {
                arrays->links[2 * links] = dx_rule_links(rule)[i].source;
                arrays->links[2 * links + 1] = dx_rule_links(rule)[i].target;
            }
            for (uint32_t i = 0; i < rule->place_count; i++)
                arrays->occurrences[places++] =
                    locate(&rules->extractor->bitext, n, dx_rule_places(rule)[i]);
            memcpy(arrays->values + n * rule->value_count, rule->values, 8 * rule->value_count);
            arrays->first_link[++n] = links;
            arrays->first_occurrence[n] = places;
        }
    }
}

bool dx_rules_list(DxRules *rules, DxRuleArrays *arrays) {
    DX_GUARD(&rules->arena, false);
    list(rules, arrays);
    return true;
}
