/* The stages of extraction, and what passes between them:
 *
 *     lattice -> patterns.c -> matching.c -> projection.c -> grouping.c -> groups of rules
 *
 * A pattern is a source side that begins and ends with a word. Its group also holds the rules that
 * add a gap at either edge, which is why those need no search of their own. */
#pragma once
#include "api.h"
#include "map.h"

#define DX_PAIR_HASH 0x9E3779B97F4A7C15u

enum { GAP = -1 };
enum { LEADING_GAP = 1, TRAILING_GAP = 2, EDGE_KINDS = 4 };
enum { MONOTONE, SWAP, DISCONTINUOUS, ORIENTATIONS };

/* A run of words, with its stretch of the suffix array. */
typedef struct {
    int32_t first, length;
    DxSpan suffixes;
} Chunk;

typedef struct {
    int32_t length, chunk_count;
    int32_t symbols[DX_MAX_SPAN];
    Chunk chunks[DX_MAX_GAPS + 1];
} Pattern;

typedef struct {
    int32_t starts[DX_MAX_GAPS + 1]; /* of the chunks */
} Match;

typedef struct {
    DxSpan source, target;
} Place;

/* A rule's label and then its gaps', in the source's order. With no trees they are all 0, or X. */
typedef struct {
    uint32_t of[1 + DX_MAX_GAPS];
} Labels;

/* How often the rule in hand has these labels. */
typedef struct {
    Labels labels;
    double count;
} Labelling;

/* One rule, read off one match. */
typedef struct {
    Place place;
    uint32_t shown; /* a bit for each target position that is a word, or the start of a gap */
    int32_t match, first_symbol;
    int32_t next; /* of the same rule, or -1 */
    uint8_t edges, length, orientations[2];
    int32_t labelling; /* its place in `labellings` */
    uint64_t hash;
} Instance;

/* What the features are computed from. Counts are weighted by sentence. */
typedef struct {
    int32_t first, last, instances;
    uint8_t edges, length;
    const int32_t *target;
    double count, max_lex_target, max_lex_source;
} Candidate;

typedef struct {
    double sampled, scale; /* the matches in the sample; how many of all each one stands for */
    double pairs[EDGE_KINDS];
    int32_t productive[EDGE_KINDS]; /* the matches that gave a rule */
    double orientations[2][ORIENTATIONS];
} Totals;

/* A row for each source symbol, with a bit for each target symbol. */
typedef struct {
    uint32_t rows[DX_MAX_SPAN];
} Alignment;

typedef struct {
    uint8_t source, target;
} Link;

/* Followed by its values, any probabilities of orientations, and its target, labels, places and
 * links. */
typedef struct {
    uint32_t size, place_count;
    uint16_t link_count;
    uint8_t edges, length, value_count, orientation_count;
    bool is_labelled;
    double count, source_count, target_count;
    double values[];
} Rule;

/* Followed by its matches and then its rules, those of one source side together. It has no
 * pointers, so it can move. */
typedef struct {
    uint64_t hash;
    size_t size;
    int32_t rule_count, length;
    int32_t match_count; /* 0 unless they are all known, and longer patterns can use them */
    bool occurs;
    _Alignas(8) int32_t symbols[];
} Group;

struct DxExtractor {
    DxBitext bitext;
    DxExtraction settings;
    bool needs_target_counts, needs_lex;
    /* Shared by threads with no lock. Nothing is ever removed. */
    Group **groups;
    int64_t cached_groups, cached_bytes;
    uint64_t *target_counts; /* here a later entry replaces an earlier one */
};

typedef struct {
    const char *name;
    const double *values;
} Column;

struct DxRules {
    DxArena arena;
    DxExtractor *extractor;
    DX_VECTOR(const Group *) groups;
    DX_VECTOR(Column) columns; /* the user's features */
    int64_t count;
    DxSpan left_out; /* of the source text */
    /* For the pattern in hand: */
    DX_VECTOR(Match) matches;
    DX_VECTOR(Instance) instances;
    DX_VECTOR(int32_t) symbols, table;
    DX_VECTOR(Candidate) candidates;
    DX_VECTOR(Labelling) labellings;
    DX_VECTOR(Alignment) alignments;
    DX_VECTOR(double) alignment_counts;
    DX_VECTOR(char) bytes;
};

DX_INLINE size_t dx_padded(size_t size) { return (size + 7) & ~(size_t)7; }
DX_INLINE int32_t dx_width(DxSpan span) { return span.high - span.low; }

DX_INLINE const int32_t *dx_rule_target(const Rule *rule) {
    return (const int32_t *)(rule->values + rule->value_count + rule->orientation_count);
}
DX_INLINE const Labels *dx_rule_labels(const Rule *rule) {
    static const Labels plain;
    return rule->is_labelled ? (const Labels *)(dx_rule_target(rule) + rule->length) : &plain;
}
DX_INLINE const Place *dx_rule_places(const Rule *rule) {
    return (const Place *)((const Labels *)(dx_rule_target(rule) + rule->length) +
                           rule->is_labelled);
}
DX_INLINE const Link *dx_rule_links(const Rule *rule) {
    return (const Link *)(dx_rule_places(rule) + rule->place_count);
}

DX_INLINE const Match *dx_group_matches(const Group *group) {
    return (const Match *)(group->symbols + group->length);
}
DX_INLINE size_t dx_head_size(const Group *group) {
    return sizeof *group +
           dx_padded(4 * (size_t)group->length + sizeof(Match) * (size_t)group->match_count);
}
DX_INLINE const Rule *dx_first_rule(const Group *group) {
    return (const Rule *)((const char *)group + dx_head_size(group));
}

#define DX_EACH_RULE(rule, group)                                                                  \
    for (const Rule *rule = dx_first_rule(group);                                                  \
         (const char *)rule < (const char *)(group) + (group)->size;                               \
         rule = (const Rule *)((const char *)rule + rule->size))

/* Writes a pattern with its edge gaps, gap k being -k, and returns the length. */
DX_INLINE int dx_source_side(const int32_t *pattern, int length, int edges, int32_t *side) {
    int size = 0, gaps = 0;
    if (edges & LEADING_GAP) side[size++] = -++gaps;
    for (int i = 0; i < length; i++) side[size++] = pattern[i] == GAP ? -++gaps : pattern[i];
    if (edges & TRAILING_GAP) side[size++] = -++gaps;
    return size;
}

DX_INLINE DxBytes dx_spelling(const DxCorpus *corpus, int32_t word) {
    int64_t start = corpus->first_letter[word];
    return (DxBytes){corpus->spellings + start,
                     (size_t)(corpus->first_letter[word + 1] - start - 1)};
}

/* matching.c */

/* Of `suffixes`, which agree in `depth` words, those that go on with `word`. */
DxSpan dx_narrow(const DxCorpus *corpus, DxSpan suffixes, int depth, int32_t word);
/* A step that visits each of `count` places once, spreading any first few evenly. */
int32_t dx_even_step(int32_t count);
typedef struct {
    int32_t tried; /* places, in looking for the matches */
    double scale;  /* how many of all the matches each one stands for */
} Sample;
/* Fills `matches`. `parent` is the group of the pattern less its last word, or NULL. */
Sample dx_sample_matches(DxRules *rules, const Pattern *pattern, const Group *parent);
int32_t dx_sentence_at(const DxBitext *bitext, const DxCorpus *corpus, int32_t position);

DX_INLINE double dx_weight_at(const DxBitext *bitext, const DxCorpus *corpus, int32_t position) {
    return bitext->weights ? bitext->weights[dx_sentence_at(bitext, corpus, position)] : 1;
}

/* projection.c */

/* Appends to `instances` the rules that the links allow at one match. */
void dx_project_match(DxRules *rules, const Pattern *pattern, int32_t match);
/* How many gapless rules have this span of the target text as their target. */
int dx_count_sources(const DxExtractor *extractor, DxSpan target);
/* The extent of what the span is linked to. False unless nothing there is linked outside it. */
bool dx_is_closed(const DxCorpus *from, const DxCorpus *to, DxSpan span, DxSpan *projection);

/* orientations.c */

bool dx_are_linked(const DxBitext *bitext, int32_t source, int32_t target);
/* As Moses sees it: towards the target's previous word or, with `forwards`, its next one. */
int dx_word_orientation(const DxBitext *bitext, Place place, bool forwards);
/* Sets the orientations of all the instances, and counts them. */
void dx_orient_instances(DxRules *rules, Totals *totals);
/* Towards the previous phrase, and then the next. */
void dx_estimate_orientations(const DxRules *rules, const Candidate *candidate,
                              const Totals *totals, double *probabilities);

/* labels.c */

/* Counts the rule's distinct labels into `labellings`, and notes each instance's. */
void dx_collect_labellings(DxRules *rules, const Candidate *candidate);
/* How many constituents the label is made of: 0 for X. */
int dx_label_parts(uint32_t label);
/* The text lasts until the next call with this `room`. */
enum { LONGEST_LABEL = 255 };
typedef struct {
    char text[2 * LONGEST_LABEL + 1];
} LabelRoom;
DxBytes dx_spell_label(const DxBitext *bitext, uint32_t label, LabelRoom *room);

/* grouping.c */

/* The group is in `bytes`, until the next call. `effort` says what it cost to make. */
const Group *dx_make_group(DxRules *rules, const Pattern *pattern, const Group *parent,
                           int64_t *effort);

/* lexical.c */

/* A rule as the features see it. */
typedef struct {
    const int32_t *source, *target;
    int source_length, target_length;
} Sides;

void dx_max_lex(const DxBitext *bitext, const Sides *sides, Candidate *candidate);
/* Moses's lexical weight of the target given the source or, with `inverse`, the reverse. */
double dx_lexical_weight(const DxBitext *bitext, const Sides *sides, const Alignment *alignment,
                         bool inverse);
/* Counts the rule's distinct alignments into `alignments`. */
void dx_collect_alignments(DxRules *rules, const Pattern *pattern, const Sides *sides,
                           const Candidate *candidate);
/* Where alignments are equally frequent, each peer has its own choice. */
typedef enum { AS_CDEC, AS_MOSES, AS_MOSES_INVERSE } TieBreak;
const Alignment *dx_best_alignment(const DxRules *rules, const Sides *sides, TieBreak ties);

/* features.c */

void dx_plan_features(DxExtractor *extractor);
/* Sets the rule's counts and values. The alignments must have been collected. */
void dx_score_rule(DxRules *rules, const Sides *sides, const Candidate *candidate,
                   const Totals *totals, const Alignment *alignment, Rule *rule);
/* Sets the values that differ between a rule's labellings. */
void dx_score_labels(const DxExtraction *settings, const Candidate *candidate,
                     const Labelling *labelling, Rule *rule);

/* extractor.c */

/* From the cache, or else newly made. It lasts as long as the rules do. */
const Group *dx_group_of(DxRules *rules, const Pattern *pattern, const Group *parent);
enum { TARGET_COUNT_SLOTS = 1 << 19 };
