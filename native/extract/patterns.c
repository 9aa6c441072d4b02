/* Grows, depth first, every pattern that lies on a path of the input and occurs in the bitext. */
#include "rules.h"
#include <stdlib.h>

enum { UNREACHED = 127 };

/* A way to read the next word, perhaps after a gap. `span` counts the words since the pattern's
 * start, those under gaps included. */
typedef struct {
    int32_t word, end;
    int8_t span;
    bool after_gap;
} Step;

/* The least span with which a node is reached: by epsilons alone, and over at least one word. */
typedef struct {
    int8_t direct, gapped;
} Distance;

typedef struct {
    DxRules *rules;
    const DxQuery *query;
    Pattern pattern;
    DX_VECTOR(Step) steps; /* a stack, with a stretch for each symbol of the pattern */
    Distance *distances;
} Walk;

static int compare_steps(const void *left, const void *right) {
    const Step *a = left, *b = right;
    if (a->after_gap != b->after_gap) return a->after_gap - b->after_gap;
    return a->word != b->word ? a->word - b->word : a->end - b->end;
}

static void reach(Walk *walk, int32_t *known, int32_t node, int direct, int gapped) {
    while (*known <= node) walk->distances[(*known)++] = (Distance){UNREACHED, UNREACHED};
    Distance *distance = &walk->distances[node];
    distance->direct = (int8_t)DX_MIN(distance->direct, direct);
    distance->gapped = (int8_t)DX_MIN(distance->gapped, gapped);
}

/* Pushes the steps that can follow those from `first` to `last`, which ascend by their ends. */
static void push_steps(Walk *walk, size_t first, size_t last, bool allows_gap) {
    const DxQuery *query = walk->query;
    DxArena *arena = &walk->rules->arena;
    /* cdec looks one word further in the input than in the bitext, and so do we. */
    int limit = walk->rules->extractor->settings.max_span + 1;
    int32_t shares = walk->pattern.length == 1 ? query->shares : 0;
    for (int32_t node = 0, known = 0; first < last || node < known; node++) {
        if (node == known) node = known = walk->steps.at[first].end;
        for (; first < last && walk->steps.at[first].end == node; first++)
            reach(walk, &known, node, walk->steps.at[first].span, UNREACHED);
        Distance here = walk->distances[node];
        int nearest = DX_MIN(here.direct, here.gapped);
        if (nearest >= limit) continue;
        for (int32_t arc = query->first_arc[node]; arc < query->first_arc[node + 1]; arc++) {
            int32_t word = query->words[arc], end = query->ends[arc];
            if (word == DX_EPSILON)
                reach(walk, &known, end, here.direct, here.gapped);
            else if (word != DX_BOUNDARY && allows_gap)
                reach(walk, &known, end, UNREACHED, nearest + 1);
            if (word <= DX_BOUNDARY || (shares && word % shares != query->share)) continue;
            if (here.direct < limit)
                DX_PUSH(arena, walk->steps, (Step){word, end, (int8_t)(here.direct + 1), false});
            if (here.gapped < limit)
                DX_PUSH(arena, walk->steps, (Step){word, end, (int8_t)(here.gapped + 1), true});
        }
    }
}

/* False if the pattern's last chunk is then not in the bitext. */
static bool append(Pattern *pattern, const DxCorpus *source, Step step) {
    if (step.after_gap) pattern->symbols[pattern->length++] = GAP;
    if (step.after_gap || !pattern->length)
        pattern->chunks[pattern->chunk_count++] = (Chunk){.first = pattern->length};
    pattern->symbols[pattern->length++] = step.word;
    Chunk *chunk = &pattern->chunks[pattern->chunk_count - 1];
    chunk->suffixes = dx_narrow(source, chunk->suffixes, chunk->length++, step.word);
    return dx_width(chunk->suffixes);
}

static void take_steps(Walk *walk, size_t first, const Group *parent);

static void visit(Walk *walk, size_t first, size_t last, const Group *parent) {
    DxRules *rules = walk->rules;
    const Pattern *pattern = &walk->pattern;
    const DxExtraction *settings = &rules->extractor->settings;
    const Group *group = NULL;
    dx_check_cancelled(&rules->arena);
    if (pattern->length > 1 || !walk->query->share) {
        group = dx_group_of(rules, pattern, parent);
        if (!group->occurs) return;
        if (group->rule_count) DX_PUSH(&rules->arena, rules->groups, group);
        rules->count += group->rule_count;
    }
    if (pattern->length == settings->max_symbols) return;
    size_t top = walk->steps.count;
    push_steps(walk, first, last,
               pattern->chunk_count <= settings->max_gaps &&
                   pattern->length + 2 <= settings->max_symbols);
    take_steps(walk, top, group);
}

/* Extends the pattern by each kind of step from `first` on, and pops them. */
static void take_steps(Walk *walk, size_t first, const Group *parent) {
    size_t top = walk->steps.count;
    if (top - first > 1) qsort(walk->steps.at + first, top - first, sizeof(Step), compare_steps);
    Pattern *pattern = &walk->pattern;
    int32_t length = pattern->length, chunk_count = pattern->chunk_count;
    Chunk last_chunk = pattern->chunks[DX_MAX(chunk_count, 1) - 1];
    for (size_t i = first, next; i < top; i = next) {
        Step step = walk->steps.at[i];
        for (next = i + 1; next < top && walk->steps.at[next].word == step.word &&
                           walk->steps.at[next].after_gap == step.after_gap;)
            next++;
        if (append(pattern, &walk->rules->extractor->bitext.source, step))
            visit(walk, i, next, parent);
        pattern->length = length;
        pattern->chunk_count = chunk_count;
        pattern->chunks[DX_MAX(chunk_count, 1) - 1] = last_chunk;
    }
    walk->steps.count = first;
}

static void walk_lattice(DxRules *rules, const DxQuery *query) {
    Walk walk = {.rules = rules, .query = query};
    size_t size = (size_t)query->node_count * sizeof(Distance);
    walk.distances = dx_alloc(&rules->arena, size);
    for (int32_t i = 0; i < (query->shares ? query->start_count : query->node_count); i++) {
        int32_t node = query->shares ? query->starts[i] : i;
        for (int32_t arc = query->first_arc[node]; arc < query->first_arc[node + 1]; arc++) {
            int32_t word = query->words[arc];
            if (query->shares ? word == query->first_word : word > DX_BOUNDARY)
                DX_PUSH(&rules->arena, walk.steps, (Step){word, query->ends[arc], 1, false});
        }
    }
    take_steps(&walk, 0, NULL);
    dx_release(&rules->arena, walk.distances, size);
}

bool dx_rules_find(DxRules *rules, const DxQuery *query) {
    DX_GUARD(&rules->arena, false);
    rules->arena.max_bytes = (size_t)query->max_bytes;
    const int32_t *starts = rules->extractor->bitext.source.starts;
    if (query->leave_out >= 0)
        rules->left_out = (DxSpan){starts[query->leave_out], starts[query->leave_out + 1]};
    walk_lattice(rules, query);
    return true;
}
