/* The standard features. As in cdec, a probability is given as minus its base-10 logarithm. */
#include "rules.h"
#include <math.h>

/* clang-format off */
#define FEATURES(X) \
    X(EgivenFCoherent) X(SampleCountF) X(CountEF) X(MaxLexFgivenE) X(MaxLexEgivenF) \
    X(IsSingletonF) X(IsSingletonFE) \
    X(FgivenE) X(LexFgivenE) X(EgivenF) X(LexEgivenF) \
    X(SmoothEgivenF) X(SmoothFgivenE) X(Rarity) X(UnalignedF) X(UnalignedE) \
    X(NoGap) X(OneGap) X(TwoGaps) X(Reorders) \
    X(LabelsGivenRule) X(Constituent) X(Unlabelled)
/* clang-format on */
#define AS_NUMBER(name) name,
#define AS_TEXT(name) #name,

enum { FEATURES(AS_NUMBER) FEATURE_COUNT };
enum { WORTH_REMEMBERING = 4, TYPICAL_GAP_CHOICES = 6 };

const char *dx_feature_name(int32_t feature) {
    static const char *const names[FEATURE_COUNT + 1] = {FEATURES(AS_TEXT)};
    return names[feature];
}

void dx_plan_features(DxExtractor *extractor) {
    for (int i = 0; i < extractor->settings.feature_count; i++) {
        int feature = extractor->settings.features[i];
        bool is_smooth = feature == SmoothEgivenF || feature == SmoothFgivenE;
        extractor->needs_target_counts |= feature == FgivenE || feature == SmoothFgivenE;
        extractor->needs_lex |= feature == LexFgivenE || feature == LexEgivenF || is_smooth;
    }
}

/* How many pairs have the phrase at these suffixes as their target, judging by a sample. */
static double count_pairs(DxExtractor *extractor, DxSpan suffixes, int length) {
    /* Given its slot, a phrase's first suffix fixes its length, so that alone is the key. */
    uint64_t *slot = extractor->target_counts +
                     ((uint32_t)suffixes.low + (uint32_t)length * 40503u) % TARGET_COUNT_SLOTS;
    union {
        uint64_t bits;
        struct {
            int32_t key;
            float count;
        };
    } entry = {0};
    int32_t count = dx_width(suffixes), samples = extractor->settings.samples;
    if (count >= WORTH_REMEMBERING) entry.bits = __atomic_load_n(slot, __ATOMIC_RELAXED);
    if (entry.key == suffixes.low + 1) return entry.count;

    const DxCorpus *target = &extractor->bitext.target;
    int32_t tried = samples ? DX_MIN(samples, count) : count;
    uint32_t step = tried < count ? (uint32_t)dx_even_step(count) : 1, at = 0;
    double sum = 0;
    for (int32_t i = 0; i < tried; i++) {
        int32_t position = target->suffixes[suffixes.low + (int32_t)at];
        sum += dx_count_sources(extractor, (DxSpan){position, position + length}) *
               dx_weight_at(&extractor->bitext, target, position);
        if ((at += step) >= (uint32_t)count) at -= (uint32_t)count;
    }
    entry.key = suffixes.low + 1;
    entry.count = (float)(sum * count / tried);
    if (count >= WORTH_REMEMBERING) __atomic_store_n(slot, entry.bits, __ATOMIC_RELAXED);
    return entry.count;
}

/* The count of the rule's target, which is at least `own`, the rule's. With gaps it is estimated:
 * runs of words are taken to meet by chance, apart from where this rule brings them together. */
static double count_target(DxExtractor *extractor, const Sides *sides, double own) {
    const DxCorpus *target = &extractor->bitext.target;
    double chance = 0;
    int runs = 0;
    for (int i = 0; i < sides->target_length; i++) {
        DxSpan suffixes = {0, 0};
        int length = 0;
        for (; i < sides->target_length && sides->target[i] >= 0; i++)
            suffixes = dx_narrow(target, suffixes, length++, sides->target[i]);
        if (length == sides->target_length)
            return DX_MAX(own, count_pairs(extractor, suffixes, length));
        if (length)
            chance =
                dx_width(suffixes) * (runs++ ? chance * TYPICAL_GAP_CHOICES / target->size : 1);
    }
    return runs > 1 ? own + chance : DX_MAX(own, chance);
}

static void describe_shape(const Sides *sides, const Alignment *alignment, double *values) {
    uint32_t linked = 0;
    int gaps = 0, unaligned_source = 0, unaligned_target = 0, reorders = 0;
    for (int i = 0; i < sides->source_length; i++) {
        linked |= alignment->rows[i];
        unaligned_source += sides->source[i] >= 0 && !alignment->rows[i];
    }
    for (int j = 0; j < sides->target_length; j++) {
        unaligned_target += sides->target[j] >= 0 && !(linked >> j & 1);
        if (sides->target[j] < 0) reorders |= sides->target[j] != -++gaps;
    }
    /* A gap also moves if it is at an edge on one side only. */
    reorders |= (sides->source[0] < 0) != (sides->target[0] < 0) ||
                (sides->source[sides->source_length - 1] < 0) !=
                    (sides->target[sides->target_length - 1] < 0);
    values[UnalignedF] = unaligned_source;
    values[UnalignedE] = unaligned_target;
    values[NoGap] = gaps == 0;
    values[OneGap] = gaps == 1;
    values[TwoGaps] = gaps >= 2;
    values[Reorders] = reorders;
}

void dx_score_rule(DxRules *rules, const Sides *sides, const Candidate *candidate,
                   const Totals *totals, const Alignment *alignment, Rule *rule) {
    DxExtractor *extractor = rules->extractor;
    double count = candidate->count, values[FEATURE_COUNT];
    values[LabelsGivenRule] = values[Constituent] = 0, values[Unlabelled] = 1;
    rule->count = count * totals->scale;
    rule->source_count = totals->pairs[candidate->edges] * totals->scale;
    values[EgivenFCoherent] = count / totals->sampled;
    values[SampleCountF] = 1 / (1 + totals->sampled);
    values[CountEF] = 1 / (1 + count);
    values[MaxLexFgivenE] = candidate->max_lex_source;
    values[MaxLexEgivenF] = candidate->max_lex_target;
    values[IsSingletonF] = totals->productive[candidate->edges] == 1;
    values[IsSingletonFE] = candidate->instances == 1;
    values[EgivenF] = count / totals->pairs[candidate->edges];
    values[Rarity] = 1.0 / candidate->instances;
    values[LexEgivenF] = values[LexFgivenE] = 0;
    describe_shape(sides, alignment, values);
    if (extractor->needs_lex) {
        values[LexEgivenF] = dx_lexical_weight(&extractor->bitext, sides,
                                               dx_best_alignment(rules, sides, AS_MOSES), false);
        values[LexFgivenE] = dx_lexical_weight(
            &extractor->bitext, sides, dx_best_alignment(rules, sides, AS_MOSES_INVERSE), true);
    }
    /* Absolute discounting, which leaves its mass to the lexical weight. */
    const double discount = 0.9, kept = 1 - discount / candidate->instances;
    values[SmoothEgivenF] = (count * kept + values[LexEgivenF]) / (totals->sampled + 1);
    if (extractor->needs_target_counts) {
        rule->target_count = count_target(extractor, sides, rule->count);
        values[FgivenE] = rule->count / rule->target_count;
        values[SmoothFgivenE] =
            (rule->count * kept + values[LexFgivenE]) / (rule->target_count + 1);
    }
    for (int i = 0; i < rule->value_count; i++) {
        int feature = extractor->settings.features[i];
        bool is_plain = feature >= Rarity || feature == IsSingletonF || feature == IsSingletonFE;
        rule->values[i] = is_plain ? values[feature] : 0 - log10(DX_MAX(values[feature], 1e-300));
    }
}

void dx_score_labels(const DxExtraction *settings, const Candidate *candidate,
                     const Labelling *labelling, Rule *rule) {
    int parts = dx_label_parts(labelling->labels.of[0]);
    for (int i = 0; i < rule->value_count; i++)
        if (settings->features[i] == LabelsGivenRule)
            rule->values[i] = log10(candidate->count / labelling->count);
        else if (settings->features[i] == Constituent)
            rule->values[i] = parts == 1;
        else if (settings->features[i] == Unlabelled)
            rule->values[i] = parts == 0;
}
