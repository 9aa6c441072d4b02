/* Lexicalised reordering: is a phrase's neighbour in the target also its neighbour in the source,
 * on the same side (monotone) or on the other (swap)? */
#include "rules.h"

/* How many instances of its own a pair needs to count as much as its source side's average. */
enum { PRIOR_WEIGHT = 5 };

bool dx_are_linked(const DxBitext *bitext, int32_t source, int32_t target) {
    DxSpan reach = bitext->source.reach[source];
    if (target < reach.low || target >= reach.high) return false;
    if (dx_width(reach) <= 2) return true;
    for (int32_t i = bitext->first_link[source]; i < bitext->first_link[source + 1]; i++)
        if (bitext->links[i] == target) return true;
    return false;
}

int dx_word_orientation(const DxBitext *bitext, Place place, bool forwards) {
    int32_t neighbour = forwards ? place.target.high : place.target.low - 1;
    bool before = dx_are_linked(bitext, place.source.low - 1, neighbour);
    bool after = dx_are_linked(bitext, place.source.high, neighbour);
    return before == after ? DISCONTINUOUS : after == forwards ? MONOTONE : SWAP;
}

static bool is_unaligned(const DxCorpus *corpus, int32_t low, int32_t high) {
    while (low < high && !corpus->reach[low].high) low++;
    return low == high;
}

/* Whether some phrase pair could be the neighbour, as in the decoder. A word with no link, or with
 * a crossing one, then does not make a phrase discontinuous. */
static int phrase_orientation(const DxExtractor *extractor, Place place, bool forwards) {
    const DxCorpus *source = &extractor->bitext.source, *target = &extractor->bitext.target;
    int32_t edge = forwards ? place.target.high : place.target.low;
    for (int32_t width = 1; width <= extractor->settings.max_span; width++) {
        DxSpan span = forwards ? (DxSpan){edge, edge + width} : (DxSpan){edge - width, edge}, found;
        bool is_last = target->text[forwards ? span.high - 1 : span.low] == DX_BOUNDARY;
        if (dx_is_closed(target, source, span, &found)) {
            if (is_unaligned(source, found.high, place.source.low))
                return forwards ? SWAP : MONOTONE;
            if (is_unaligned(source, place.source.high, found.low))
                return forwards ? MONOTONE : SWAP;
        }
        if (is_last) break;
    }
    return DISCONTINUOUS;
}

void dx_orient_instances(DxRules *rules, Totals *totals) {
    const DxExtractor *extractor = rules->extractor;
    const DxBitext *bitext = &extractor->bitext;
    for (size_t i = 0; i < rules->instances.count; i++) {
        Instance *instance = &rules->instances.at[i];
        double weight = dx_weight_at(bitext, &bitext->source, instance->place.source.low);
        for (int forwards = 0; forwards < 2; forwards++) {
            int orientation = extractor->settings.reordering == DX_WORD_BASED
                                  ? dx_word_orientation(bitext, instance->place, forwards)
                                  : phrase_orientation(extractor, instance->place, forwards);
            instance->orientations[forwards] = (uint8_t)orientation;
            totals->orientations[forwards][orientation] += weight;
        }
    }
}

void dx_estimate_orientations(const DxRules *rules, const Candidate *candidate,
                              const Totals *totals, double *probabilities) {
    /* Most phrases are monotone in any language pair that a phrase-based system suits. */
    static const double usual[ORIENTATIONS] = {0.8, 0.05, 0.15};
    const DxBitext *bitext = &rules->extractor->bitext;
    double counts[2][ORIENTATIONS] = {{0}};
    for (int32_t i = candidate->first; i >= 0; i = rules->instances.at[i].next) {
        const Instance *instance = &rules->instances.at[i];
        double weight = dx_weight_at(bitext, &bitext->source, instance->place.source.low);
        for (int forwards = 0; forwards < 2; forwards++)
            counts[forwards][instance->orientations[forwards]] += weight;
    }
    bool as_moses = rules->extractor->settings.reordering == DX_WORD_BASED;
    for (int forwards = 0; forwards < 2; forwards++)
        for (int i = 0; i < ORIENTATIONS; i++) {
            double average = (totals->orientations[forwards][i] + PRIOR_WEIGHT * usual[i]) /
                             (totals->pairs[0] + PRIOR_WEIGHT);
            *probabilities++ = as_moses ? (counts[forwards][i] + 0.5) / (candidate->count + 1.5)
                                        : (counts[forwards][i] + PRIOR_WEIGHT * average) /
                                              (candidate->count + PRIOR_WEIGHT);
        }
}
