/* Syntactic labels for any span of the target (Zollmann and Venugopal 2006). A span is the first
 * that fits of: a constituent A; two, A+B; A/B, an A that lacks a B on its right; B\A, likewise on
 * its left; and X. A label packs the kind and its two parts into one number. */
#include "rules.h"

enum { WHOLE, JOINED, LACKS_RIGHT, LACKS_LEFT };
enum { PART_MASK = (1 << DX_LABEL_BITS) - 1 };

#define EACH_CONSTITUENT(name, bitext, low)                                                        \
    for (const DxConstituent *name = (bitext)->constituents + (bitext)->first_constituent[low];    \
         name < (bitext)->constituents + (bitext)->first_constituent[(low) + 1]; name++)

/* Its label, or 0 if the span is none. */
static int32_t constituent(const DxBitext *bitext, int32_t low, int32_t high) {
    EACH_CONSTITUENT(found, bitext, low)
    if (found->high == high) return found->label;
    return 0;
}

static uint32_t pack(uint32_t kind, int32_t first, int32_t second) {
    return (kind << DX_LABEL_BITS | (uint32_t)second) << DX_LABEL_BITS | (uint32_t)first;
}

static uint32_t label_of(const DxBitext *bitext, int32_t low, int32_t high) {
    int32_t other = constituent(bitext, low, high);
    if (other) return pack(WHOLE, other, 0);
    /* Those that are too short come first, so A+B is preferred. */
    EACH_CONSTITUENT(own, bitext, low) {
        if (own->high < high && (other = constituent(bitext, own->high, high)))
            return pack(JOINED, own->label, other);
        if (own->high > high && (other = constituent(bitext, high, own->high)))
            return pack(LACKS_RIGHT, own->label, other);
    }
    for (int32_t start = low - 1; bitext->target.text[start] != DX_BOUNDARY; start--) {
        int32_t whole = constituent(bitext, start, high);
        if (whole && (other = constituent(bitext, start, low)))
            return pack(LACKS_LEFT, other, whole);
    }
    return 0;
}

static Labels labels_of(const DxRules *rules, const Instance *instance) {
    const DxBitext *bitext = &rules->extractor->bitext;
    DxSpan span = instance->place.target;
    Labels labels = {{label_of(bitext, span.low, span.high)}};
    const int32_t *symbol = rules->symbols.at + instance->first_symbol;
    for (uint32_t shown = instance->shown; shown; symbol++) {
        int32_t low = span.low + __builtin_ctz(shown);
        shown &= shown - 1;
        if (*symbol < 0)
            labels.of[-*symbol] =
                label_of(bitext, low, shown ? span.low + __builtin_ctz(shown) : span.high);
    }
    return labels;
}

void dx_collect_labellings(DxRules *rules, const Candidate *candidate) {
    const DxBitext *bitext = &rules->extractor->bitext;
    rules->labellings.count = 0;
    for (int32_t i = candidate->first; i >= 0; i = rules->instances.at[i].next) {
        Instance *instance = &rules->instances.at[i];
        Labels labels = labels_of(rules, instance);
        size_t n = 0;
        while (n < rules->labellings.count &&
               memcmp(&rules->labellings.at[n].labels, &labels, sizeof labels))
            n++;
        if (n == rules->labellings.count)
            DX_PUSH(&rules->arena, rules->labellings, (Labelling){labels, 0});
        rules->labellings.at[n].count +=
            dx_weight_at(bitext, &bitext->source, instance->place.source.low);
        instance->labelling = (int32_t)n;
    }
}

int dx_label_parts(uint32_t label) { return (label > 0) + (label > PART_MASK); }

DxBytes dx_spell_label(const DxBitext *bitext, uint32_t label, LabelRoom *room) {
    if (!label) return (DxBytes){"X", 1};
    DxBytes first = dx_spelling(&bitext->labels, label & PART_MASK);
    if (label <= PART_MASK) return first;
    DxBytes second = dx_spelling(&bitext->labels, label >> DX_LABEL_BITS & PART_MASK);
    memcpy(room->text, first.data, first.size);
    room->text[first.size] = " +/\\"[label >> 2 * DX_LABEL_BITS];
    memcpy(room->text + first.size + 1, second.data, second.size);
    return (DxBytes){room->text, first.size + 1 + second.size};
}
