/* An index may be anyone's file, so all that keeps the extractor in bounds is checked, in one pass.
 * The order of the suffixes is not, since a wrong one gives only wrong rules. */
#include "rules.h"

enum { PADDING = 2 * DX_MAX_SPAN };

DX_INLINE bool is_probability(double x) { return x >= 0 && x <= 1; }

/* `count` + 1 of them, which rise from 0 to `total`. */
static bool are_offsets(const int32_t *offsets, int64_t count, int64_t total) {
    bool rises = true;
    for (int64_t i = 0; i < count; i++) rises &= offsets[i] <= offsets[i + 1];
    return rises && offsets[0] == 0 && offsets[count] == total;
}

static bool has_sound_spellings(const DxCorpus *corpus, const DxCorpusSizes *sizes) {
    const int64_t *first = corpus->first_letter;
    if (first[0] || first[sizes->words] != sizes->letters) return false;
    for (int64_t word = 0; word < sizes->words; word++)
        if (first[word + 1] <= first[word] || first[word + 1] > sizes->letters ||
            corpus->spellings[first[word + 1] - 1] != '\n')
            return false;
    return true;
}

static bool has_sound_words(const DxCorpus *corpus, const DxCorpusSizes *sizes) {
    if (!has_sound_spellings(corpus, sizes)) return false;
    for (int64_t word = 0; word < sizes->words; word++)
        if (!is_probability(corpus->given_null[word])) return false;
    bool is_sound = are_offsets(corpus->first_suffix, sizes->words, sizes->suffixes);
    for (int64_t i = 0; i < sizes->suffixes; i++)
        is_sound &=
            (corpus->suffixes[i] >= PADDING) & (corpus->suffixes[i] < corpus->size - PADDING);
    return is_sound;
}

static bool has_sound_text(const DxCorpus *corpus, int32_t sentences, int64_t words) {
    const int32_t *starts = corpus->starts, *text = corpus->text;
    if (starts[0] != PADDING || starts[sentences] != corpus->size - PADDING) return false;
    for (int32_t n = 0; n < sentences; n++)
        if (starts[n + 1] <= starts[n] || starts[n + 1] > starts[sentences] ||
            text[starts[n + 1] - 1] != DX_BOUNDARY)
            return false;
    int64_t boundaries = 0;
    bool is_sound = true;
    for (int32_t i = 0; i < corpus->size; i++) {
        is_sound &= (text[i] >= 0) & (text[i] < words);
        boundaries += text[i] == DX_BOUNDARY;
    }
    for (int32_t i = 0; i < PADDING; i++) is_sound &= !text[i] && !text[corpus->size - 1 - i];
    return is_sound && boundaries == 2 * PADDING + sentences;
}

/* Whether the position's links ascend within `range`, and agree with both sides' reach. `ends`
 * counts those that are the first or the last of their target's. */
DX_INLINE bool has_sound_links(const DxBitext *bitext, int32_t at, DxSpan range, int64_t *ends) {
    DxSpan own = {INT32_MAX, 0}, stated = bitext->source.reach[at];
    for (int32_t i = bitext->first_link[at]; i < bitext->first_link[at + 1]; i++) {
        int32_t to = bitext->links[i];
        if (to < range.low || to >= range.high || to < own.high) return false;
        own = (DxSpan){DX_MIN(own.low, to), to + 1};
        DxSpan back = bitext->target.reach[to];
        if (at < back.low || at >= back.high) return false;
        *ends += (at == back.low) + (at == back.high - 1);
    }
    return own.low == stated.low && own.high == stated.high;
}

static bool is_soundly_linked(const DxBitext *bitext) {
    const DxCorpus *source = &bitext->source, *target = &bitext->target;
    int64_t ends = 0;
    int32_t at = 0;
    for (int32_t n = 0; n <= bitext->sentence_count; n++) {
        int32_t boundary = target->starts[n] - 1;
        DxSpan words = {n ? target->starts[n - 1] : boundary, boundary};
        if (n && (at == source->starts[n] - 1) != !dx_width(words)) return false;
        for (; at < source->starts[n] - 1; at++)
            if (!has_sound_links(bitext, at, words, &ends)) return false;
        if (!source->reach[at].high ||
            !has_sound_links(bitext, at++, (DxSpan){boundary, boundary + 1}, &ends))
            return false;
    }
    for (; at < source->size; at++)
        if (!has_sound_links(bitext, at, (DxSpan){0, 0}, &ends)) return false;
    for (int32_t to = 0; to < target->size; to++)
        ends -= target->reach[to].high || target->reach[to].low != INT32_MAX ? 2 : 0;
    return !ends;
}

static bool has_sound_constituents(const DxBitext *bitext, const DxBitextSizes *sizes) {
    if (!has_sound_spellings(&bitext->labels, &sizes->labels) ||
        !are_offsets(bitext->first_constituent, bitext->target.size, sizes->constituents))
        return false;
    bool is_sound = sizes->labels.words <= 1 << DX_LABEL_BITS;
    for (int32_t label = 0; is_sound && label < sizes->labels.words; label++)
        is_sound = dx_spelling(&bitext->labels, label).size <= LONGEST_LABEL;
    for (int64_t i = 0; i < sizes->constituents; i++) {
        DxConstituent own = bitext->constituents[i];
        is_sound &= own.high >= 0 && own.high < bitext->target.size && own.label > 0 &&
                    own.label < sizes->labels.words;
    }
    return is_sound;
}

bool dx_bitext_is_sound(const DxBitext *bitext, const DxBitextSizes *sizes) {
    bool is_sound =
        has_sound_text(&bitext->source, bitext->sentence_count, sizes->source.words) &&
        has_sound_text(&bitext->target, bitext->sentence_count, sizes->target.words) &&
        has_sound_words(&bitext->source, &sizes->source) &&
        has_sound_words(&bitext->target, &sizes->target) &&
        are_offsets(bitext->first_word_pair, 1ll << bitext->bucket_bits, sizes->word_pairs) &&
        are_offsets(bitext->first_link, bitext->source.size, sizes->links) &&
        is_soundly_linked(bitext) &&
        (!bitext->first_constituent || has_sound_constituents(bitext, sizes));
    for (int64_t i = 0; i < sizes->word_pairs; i++)
        is_sound &= is_probability(bitext->word_pairs[i].target_given_source) &&
                    is_probability(bitext->word_pairs[i].source_given_target);
    for (int32_t n = 0; bitext->weights && n < bitext->sentence_count; n++)
        is_sound &= bitext->weights[n] >= 1e-12 && bitext->weights[n] <= 1e12;
    return is_sound;
}
