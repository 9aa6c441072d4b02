/* The links inside a rule, and the scores that come from word translation probabilities. */
#include "rules.h"

/* The entry, or NULL if the words were never linked. */
DX_INLINE const DxWordPair *word_pair(const DxBitext *bitext, int32_t source, int32_t target) {
    uint64_t key = (uint64_t)source << 32 | (uint32_t)target;
    const int32_t *first =
        bitext->first_word_pair + (key * DX_PAIR_HASH >> (64 - bitext->bucket_bits));
    for (const DxWordPair *pair = bitext->word_pairs + first[0];
         pair < bitext->word_pairs + first[1]; pair++)
        if (pair->source == source && pair->target == target) return pair;
    return NULL;
}

void dx_max_lex(const DxBitext *bitext, const Sides *sides, Candidate *candidate) {
    double best_source[DX_MAX_SPAN];
    for (int i = 0; i < sides->source_length; i++)
        best_source[i] = sides->source[i] < 0 ? 1 : bitext->source.given_null[sides->source[i]];
    candidate->max_lex_source = candidate->max_lex_target = 1;
    for (int j = 0; j < sides->target_length; j++) {
        if (sides->target[j] < 0) continue;
        double best = bitext->target.given_null[sides->target[j]];
        for (int i = 0; i < sides->source_length; i++) {
            if (sides->source[i] < 0) continue;
            const DxWordPair *pair = word_pair(bitext, sides->source[i], sides->target[j]);
            if (!pair) continue;
            best = DX_MAX(best, pair->target_given_source);
            best_source[i] = DX_MAX(best_source[i], pair->source_given_target);
        }
        candidate->max_lex_target *= best;
    }
    for (int i = 0; i < sides->source_length; i++) candidate->max_lex_source *= best_source[i];
}

/* Only a lexicon from elsewhere can lack an entry, and Moses then takes 1. */
DX_INLINE double or_one(double probability) { return probability ? probability : 1; }

/* The symbols of the other side that are linked to source symbol `i`, or else to target `i`. */
DX_INLINE uint32_t partners(const Sides *sides, const Alignment *alignment, bool of_source, int i) {
    if (of_source) return alignment->rows[i];
    uint32_t column = 0;
    for (int k = 0; k < sides->source_length; k++) column |= (alignment->rows[k] >> i & 1) << k;
    return column;
}

double dx_lexical_weight(const DxBitext *bitext, const Sides *sides, const Alignment *alignment,
                         bool inverse) {
    const int32_t *words = inverse ? sides->source : sides->target;
    const double *given_null = inverse ? bitext->source.given_null : bitext->target.given_null;
    double weight = 1;
    for (int i = 0; i < (inverse ? sides->source_length : sides->target_length); i++) {
        if (words[i] < 0) continue;
        double sum = 0;
        int count = 0;
        for (uint32_t rest = partners(sides, alignment, inverse, i); rest; rest &= rest - 1) {
            int j = __builtin_ctz(rest);
            const DxWordPair *pair = inverse ? word_pair(bitext, words[i], sides->target[j])
                                             : word_pair(bitext, sides->source[j], words[i]);
            sum += or_one(!pair     ? 0
                          : inverse ? pair->source_given_target
                                    : pair->target_given_source);
            count++;
        }
        weight *= count ? sum / count : or_one(given_null[words[i]]);
    }
    return weight;
}

DX_INLINE uint32_t bit_of(const Instance *instance, int32_t position) {
    uint32_t below = instance->shown & ((1u << (position - instance->place.target.low)) - 1);
    /* With no gap before it, as is usual, the bits below need no counting. */
    return below & (below + 1) || !(instance->shown & (below + 1)) ? 1u << __builtin_popcount(below)
                                                                   : below + 1;
}

static void read_alignment(const DxRules *rules, const Pattern *pattern, const Instance *instance,
                           uint32_t *rows) {
    const DxBitext *bitext = &rules->extractor->bitext;
    if (instance->edges & LEADING_GAP) *rows++ = 0;
    for (int number = 0; number < pattern->chunk_count; number++) {
        int32_t start = rules->matches.at[instance->match].starts[number];
        for (int32_t at = start; at < start + pattern->chunks[number].length; at++) {
            DxSpan reach = bitext->source.reach[at];
            uint32_t row = reach.high ? bit_of(instance, reach.low) : 0;
            if (reach.high && dx_width(reach) > 1)
                for (int32_t i = bitext->first_link[at] + 1; i < bitext->first_link[at + 1]; i++)
                    row |= bit_of(instance, bitext->links[i]);
            *rows++ = row;
        }
        if (number + 1 < pattern->chunk_count || instance->edges & TRAILING_GAP) *rows++ = 0;
    }
}

void dx_collect_alignments(DxRules *rules, const Pattern *pattern, const Sides *sides,
                           const Candidate *candidate) {
    const DxBitext *bitext = &rules->extractor->bitext;
    rules->alignments.count = rules->alignment_counts.count = 0;
    for (int32_t i = candidate->first; i >= 0; i = rules->instances.at[i].next) {
        const Instance *instance = &rules->instances.at[i];
        DX_RESERVE(&rules->arena, rules->alignments, rules->alignments.count + 1);
        uint32_t *rows = rules->alignments.at[rules->alignments.count].rows;
        read_alignment(rules, pattern, instance, rows);
        size_t same = 0;
        for (;; same++) {
            uint32_t difference = 0;
            for (int k = 0; k < sides->source_length; k++)
                difference |= rules->alignments.at[same].rows[k] ^ rows[k];
            if (!difference) break;
        }
        if (same == rules->alignments.count) {
            rules->alignments.count++;
            DX_PUSH(&rules->arena, rules->alignment_counts, 0);
        }
        rules->alignment_counts.at[same] +=
            dx_weight_at(bitext, &bitext->source, instance->place.source.low);
    }
}

/* cdec takes the least list of links. Moses takes the greatest list of each word's partners. */
static bool wins_tie(const Sides *sides, const Alignment *a, const Alignment *b, TieBreak ties) {
    bool of_source = ties != AS_MOSES;
    int length = of_source ? sides->source_length : sides->target_length;
    for (int i = 0; i < length; i++) {
        uint32_t x = partners(sides, a, of_source, i), y = partners(sides, b, of_source, i);
        if (x == y) continue;
        uint32_t first = (x ^ y) & -(x ^ y);
        const Alignment *lacking = x & first ? b : a;
        bool goes_on = (x & first ? y : x) > first;
        for (int k = i + 1; ties == AS_CDEC && k < length; k++) goes_on |= lacking->rows[k] != 0;
        bool a_is_less = (lacking == a) != goes_on;
        return a_is_less == (ties == AS_CDEC);
    }
    return false;
}

const Alignment *dx_best_alignment(const DxRules *rules, const Sides *sides, TieBreak ties) {
    const Alignment *alignments = rules->alignments.at;
    const double *counts = rules->alignment_counts.at;
    size_t best = 0;
    for (size_t i = 1; i < rules->alignments.count; i++)
        if (counts[i] > counts[best] ||
            (counts[i] == counts[best] && wins_tie(sides, &alignments[i], &alignments[best], ties)))
            best = i;
    return &alignments[best];
}
