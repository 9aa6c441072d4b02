/* Finds a sample of a pattern's matches.
 *
 * It tries the suffixes of the rarest chunk, looks for the other chunks nearby, and stops when the
 * sample is full. The suffixes come in an order that spreads any first few evenly over the array,
 * so a frequent pattern costs no more in a large corpus than in a small one. A pattern whose
 * parent has few matches, all of them known, extends those instead. */
#include "rules.h"

enum { BATCH = 128, LANES = 4 };
typedef int32_t Words __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int64_t Halves __attribute__((vector_size(4 * LANES)));

static int32_t first_at_least(const DxCorpus *corpus, DxSpan range, int depth, int32_t word) {
    while (range.low < range.high) {
        int32_t middle = range.low + dx_width(range) / 2;
        if (corpus->text[corpus->suffixes[middle] + depth] < word)
            range.low = middle + 1;
        else
            range.high = middle;
    }
    return range.low;
}

DxSpan dx_narrow(const DxCorpus *corpus, DxSpan suffixes, int depth, int32_t word) {
    if (!depth) return (DxSpan){corpus->first_suffix[word], corpus->first_suffix[word + 1]};
    suffixes.low = first_at_least(corpus, suffixes, depth, word);
    suffixes.high = first_at_least(corpus, suffixes, depth, word + 1);
    return suffixes;
}

int32_t dx_sentence_at(const DxBitext *bitext, const DxCorpus *corpus, int32_t position) {
    int32_t low = 0;
    for (int32_t count = bitext->sentence_count; count > 1; count -= count / 2)
        if (corpus->starts[low + count / 2] <= position) low += count / 2;
    return low;
}

int32_t dx_even_step(int32_t count) {
    for (int32_t step = (int32_t)(count * 0.6180339887498949 + 0.5);; step++) {
        int32_t a = count, b = step;
        for (int32_t rest; b; a = b, b = rest) rest = a % b;
        if (a <= 1) return step;
    }
}

typedef struct {
    DxRules *rules;
    const Pattern *pattern;
    const int32_t *text;
    int anchor, max_span;
    size_t wanted;
    Match match;
} Search;

DX_INLINE bool holds_chunk(const Search *search, int number, int32_t start) {
    const Chunk *chunk = &search->pattern->chunks[number];
    for (int i = 0; i < chunk->length; i++)
        if (search->text[start + i] != search->pattern->symbols[chunk->first + i]) return false;
    return true;
}

DX_INLINE int32_t end_of(const Search *search, int number) {
    return search->match.starts[number] + search->pattern->chunks[number].length;
}

static void place_right(Search *search, int number) {
    DxRules *rules = search->rules;
    if (number == search->pattern->chunk_count) {
        if (rules->matches.count < search->wanted)
            DX_PUSH(&rules->arena, rules->matches, search->match);
        return;
    }
    int32_t last =
        search->match.starts[0] + search->max_span - search->pattern->chunks[number].length;
    for (int32_t start = end_of(search, number - 1) + 1;
         start <= last && search->text[start - 1] != DX_BOUNDARY; start++) {
        if (!holds_chunk(search, number, start)) continue;
        search->match.starts[number] = start;
        place_right(search, number + 1);
    }
}

static void place_left(Search *search, int number) {
    if (number < 0) return place_right(search, search->anchor + 1);
    int32_t length = search->pattern->chunks[number].length;
    int32_t first = end_of(search, search->anchor) - search->max_span;
    for (int32_t start = search->match.starts[number + 1] - 1 - length;
         start >= first && search->text[start + length] != DX_BOUNDARY; start--) {
        if (!holds_chunk(search, number, start)) continue;
        search->match.starts[number] = start;
        place_left(search, number - 1);
    }
}

/* Most suffixes fail because some chunk's first word is nowhere near. That is seen for a batch at
 * a time, with vectors and no branches. Returns how many of `kept` remain. */
static int keep_promising(const Search *search, int number, const int32_t *positions, uint8_t *kept,
                          int count) {
    int vectors = (search->max_span + LANES - 3) / LANES, remaining = 0;
    const int32_t *text = search->text + (number < search->anchor ? -1 - vectors * LANES : 2);
    int32_t word = search->pattern->symbols[search->pattern->chunks[number].first];
    for (int i = 0; i < count; i++) {
        const Words *near = (const Words *)(text + positions[kept[i]]);
        Words found = (near[0] == word) | (near[1] == word) | (near[2] == word) | (near[3] == word);
        for (int v = 4; v < vectors; v++) found |= near[v] == word;
        kept[remaining] = kept[i];
        remaining += (((Halves)found)[0] | ((Halves)found)[1]) != 0;
    }
    return remaining;
}

static int32_t try_suffixes(Search *search) {
    DxRules *rules = search->rules;
    const DxCorpus *source = &rules->extractor->bitext.source;
    DxSpan range = search->pattern->chunks[search->anchor].suffixes;
    int32_t count = dx_width(range), step = dx_even_step(count), at = 0;
    for (int32_t tried = 0; tried < count; tried += BATCH) {
        int32_t positions[BATCH];
        uint8_t kept[BATCH];
        int size = DX_MIN(BATCH, count - tried);
        for (int i = 0; i < size; i++) {
            positions[kept[i] = (uint8_t)i] = source->suffixes[range.low + at];
            at += step - (at + step >= count ? count : 0);
        }
        for (int number = 0; number < search->pattern->chunk_count; number++)
            if (number != search->anchor)
                size = keep_promising(search, number, positions, kept, size);
        for (int i = 0; i < size; i++) {
            int32_t position = positions[kept[i]];
            if (position >= rules->left_out.low && position < rules->left_out.high) continue;
            __builtin_prefetch(source->reach + position);
            search->match.starts[search->anchor] = position;
            place_left(search, search->anchor - 1);
            if (rules->matches.count == search->wanted) return tried + kept[i] + 1;
        }
    }
    return count;
}

/* False if there are more matches than the sample holds, since the first would be a biased few. */
static bool extend_matches(Search *search, const Group *parent) {
    const Pattern *pattern = search->pattern;
    int last = pattern->chunk_count - 1;
    for (int32_t i = 0; i < parent->match_count; i++) {
        search->match = dx_group_matches(parent)[i];
        int32_t end = pattern->chunks[last].length > 1 ? end_of(search, last) : 0;
        if (!end)
            place_right(search, last);
        else if (search->text[end - 1] == pattern->symbols[pattern->length - 1] &&
                 end - search->match.starts[0] <= search->max_span)
            place_right(search, last + 1);
    }
    return search->rules->matches.count < search->wanted;
}

Sample dx_sample_matches(DxRules *rules, const Pattern *pattern, const Group *parent) {
    const DxExtraction *settings = &rules->extractor->settings;
    Search search = {.rules = rules,
                     .pattern = pattern,
                     .text = rules->extractor->bitext.source.text,
                     .max_span = settings->max_span,
                     .wanted = settings->samples ? (size_t)settings->samples : SIZE_MAX};
    for (int i = 1; i < pattern->chunk_count; i++)
        if (dx_width(pattern->chunks[i].suffixes) <
            dx_width(pattern->chunks[search.anchor].suffixes))
            search.anchor = i;
    const Chunk *anchor = &pattern->chunks[search.anchor];
    int32_t available = dx_width(anchor->suffixes);
    rules->matches.count = 0;
    if (anchor->length > settings->max_span) return (Sample){0, 1};
    if (parent && parent->match_count && parent->match_count < available &&
        extend_matches(&search, parent))
        return (Sample){parent->match_count, 1};
    rules->matches.count = 0;
    int32_t tried = try_suffixes(&search);
    return (Sample){tried, (double)available / tried};
}
