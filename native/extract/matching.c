/* Finds a sample of a pattern's matches.
 *
 * It tries the suffixes of the rarest chunk, looks for the other chunks nearby, and stops when the
 * sample is full. The suffixes come in an order that spreads any first few evenly over the array,
 * so a frequent pattern costs no more in a large corpus than in a small one. */
#include "rules.h"

enum { LOOK_AHEAD = 8, LANES = 4 };
typedef int32_t Words __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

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

/* Most suffixes fail because some chunk's first word is nowhere near, which is quick to see. */
DX_INLINE bool is_promising(const Search *search, int32_t position) {
    const Pattern *pattern = search->pattern;
    int vectors = (search->max_span + LANES - 3) / LANES;
    for (int i = 0; i < pattern->chunk_count; i++) {
        if (i == search->anchor) continue;
        int32_t start = i < search->anchor ? position - 1 - vectors * LANES : position + 2;
        const Words *near = (const Words *)(search->text + start);
        Words found = {0};
        for (int v = 0; v < vectors; v++)
            found |= near[v] == pattern->symbols[pattern->chunks[i].first];
        if (!(found[0] | found[1] | found[2] | found[3])) return false;
    }
    return true;
}

int32_t dx_sample_matches(DxRules *rules, const Pattern *pattern, int32_t *available) {
    const DxExtraction *settings = &rules->extractor->settings;
    const DxCorpus *source = &rules->extractor->bitext.source;
    Search search = {.rules = rules,
                     .pattern = pattern,
                     .text = source->text,
                     .max_span = settings->max_span,
                     .wanted = settings->samples ? (size_t)settings->samples : SIZE_MAX};
    for (int i = 1; i < pattern->chunk_count; i++)
        if (dx_width(pattern->chunks[i].suffixes) <
            dx_width(pattern->chunks[search.anchor].suffixes))
            search.anchor = i;
    const Chunk *anchor = &pattern->chunks[search.anchor];
    const int32_t *suffixes = source->suffixes + anchor->suffixes.low;
    uint32_t count = (uint32_t)(*available = dx_width(anchor->suffixes)), tried = 0;
    rules->matches.count = 0;
    if (anchor->length > settings->max_span) return (int32_t)count;
    uint32_t step = (uint32_t)dx_even_step((int32_t)count);
    uint32_t ahead = (uint32_t)((uint64_t)step * LOOK_AHEAD % count);
    for (uint32_t at = 0; tried < count && rules->matches.count < search.wanted; tried++) {
        int32_t position = suffixes[at];
        const int32_t *soon = source->text + suffixes[ahead];
        __builtin_prefetch(soon - 8);
        __builtin_prefetch(soon + 8);
        if ((at += step) >= count) at -= count;
        if ((ahead += step) >= count) ahead -= count;
        if (!is_promising(&search, position) ||
            (position >= rules->left_out.low && position < rules->left_out.high))
            continue;
        __builtin_prefetch(source->reach + position);
        search.match.starts[search.anchor] = position;
        place_left(&search, search.anchor - 1);
    }
    return (int32_t)tried;
}
