/* Translation rules from an indexed, word-aligned bitext (Lopez 2007). cffi reads this file too.
 *
 * Make an extractor once; then, on any thread, find the rules of a lattice and give them to a
 * grammar's reader, or take them as text or as arrays. The core must be loaded first. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    DX_MAX_SPAN = 32, /* the suffixes are sorted this deep */
    DX_MAX_GAPS = 4,
    DX_MAX_STANDARD_FEATURES = 64,
    DX_LABEL_BITS = 15,
    DX_BOUNDARY = 0, /* the word between sentences; no pattern or gap crosses it */
    DX_UNKNOWN_WORD = -1,
    DX_EPSILON = -2
};

/* The positions from `low` up to, but not including, `high`. An empty one is (INT32_MAX, 0). */
typedef struct {
    int32_t low, high;
} DxSpan;

/* One language. The text begins and ends with 2 * DX_MAX_SPAN boundaries. The boundary after each
 * sentence is linked to that after its translation, and so are the two before the first. */
typedef struct {
    int32_t size;
    const int32_t *text;
    const DxSpan *reach;         /* the extent of each position's links, in the other text */
    const int32_t *suffixes;     /* the positions of words, in the order of the text from there */
    const int32_t *first_suffix; /* for each word */
    const int32_t *starts;       /* of the sentences */
    const double *given_null;    /* for each word: p(word | NULL) */
    const char *spellings;       /* each ends in a line feed */
    const int64_t *first_letter;
} DxCorpus;

typedef struct {
    int32_t source, target;
    double target_given_source, source_given_target;
} DxWordPair;

typedef struct {
    int32_t high, label;
} DxConstituent;

typedef struct {
    DxCorpus source, target;
    const int32_t *first_link, *links; /* each source position's target positions, ascending */
    int32_t sentence_count;
    const double *weights; /* of the sentences, or NULL */
    /* A hash table. A pair's bucket is the top bits of (source << 32 | target) * DX_PAIR_HASH. */
    const DxWordPair *word_pairs;
    const int32_t *first_word_pair;
    int32_t bucket_bits;
    /* The target's constituents, or NULL: those that start at each position, the shortest first. */
    const int32_t *first_constituent;
    const DxConstituent *constituents;
    DxCorpus labels; /* only their spellings; number 0 is X */
} DxBitext;

/* The lengths of the arrays that do not follow from a DxBitext's own fields. */
typedef struct {
    int64_t words, letters, suffixes;
} DxCorpusSizes;

typedef struct {
    DxCorpusSizes source, target, labels;
    int64_t links, word_pairs, constituents;
} DxBitextSizes;

/* The extractor trusts a bitext that passes. The caller checks that the arrays have these sizes. */
bool dx_bitext_is_sound(const DxBitext *bitext, const DxBitextSizes *sizes);

typedef enum { DX_NO_REORDERING, DX_WORD_BASED, DX_PHRASE_BASED } DxReordering;

typedef struct {
    int32_t max_gaps, max_symbols, max_span;
    int32_t samples, max_targets; /* 0 is no limit */
    bool loose;                   /* a rule or a gap may begin or end with an unaligned word */
    bool whole;                   /* each sentence pair is one phrase pair, and holds no others */
    bool keep_occurrences;
    DxReordering reordering;
    int32_t feature_count;
    int32_t features[DX_MAX_STANDARD_FEATURES]; /* numbered as by dx_feature_name */
    int64_t cache_bytes;
} DxExtraction;

typedef struct {
    int32_t node_count;
    const int32_t *first_arc;    /* for each node, and one more */
    const int32_t *words, *ends; /* for each arc */
    int32_t leave_out;           /* a sentence of the bitext, or -1 */
    int64_t max_bytes;
    /* A large job is cut into shares. One has the patterns that begin with `first_word`, which
     * leaves the ascending nodes `starts`, and whose second word is `share` modulo `shares`. */
    int32_t first_word, share, shares; /* no shares means everything */
    const int32_t *starts;
    int32_t start_count;
} DxQuery;

typedef struct DxExtractor DxExtractor;
typedef struct DxRules DxRules;

/* NULL past the last. */
const char *dx_feature_name(int32_t feature);

/* The arrays must outlive the extractor, and it its rules. Both are NULL when out of memory. */
DxExtractor *dx_extractor_new(const DxBitext *bitext, const DxExtraction *settings);
void dx_extractor_free(DxExtractor *extractor);
DxRules *dx_rules_new(DxExtractor *extractor);
void dx_rules_free(DxRules *rules);

/* The functions below return false on failure, and this says why. */
const char *dx_rules_fault(const DxRules *rules);
bool dx_rules_find(DxRules *rules, const DxQuery *query);
int64_t dx_rules_count(const DxRules *rules);
/* Gives each rule one more feature. The name and the values are copied. */
bool dx_rules_add_feature(DxRules *rules, const char *name, const double *values);
/* Adds the rules to the store of one of the core's scfg readers. A failure is that store's. */
bool dx_rules_fill(const DxRules *rules, void *reader);
/* Likewise their orientations, to a reader of reordering tables. */
bool dx_rules_fill_reordering(const DxRules *rules, void *reader);

typedef enum {
    DX_CDEC_GRAMMAR,
    DX_MOSES_TABLE,
    DX_MOSES_REORDERING,
    DX_MOSES_PAIRS, /* this and the next need the occurrences */
    DX_MOSES_ORIENTATIONS
} DxTextFormat;

/* What these two hand over lasts as long as the rules. */
bool dx_rules_write(DxRules *rules, DxTextFormat format, const char **text, size_t *size);

typedef struct {
    int32_t rule, sentence, source_start, source_end, target_start, target_end;
} DxOccurrence;

/* Rule n has the symbols from first_symbol[2n] as its source and from first_symbol[2n + 1] as its
 * target. Gap k is -k. `labels` has a line for each rule: its own label, and then its gaps'. */
typedef struct {
    int64_t *first_symbol, *first_link, *first_occurrence;
    int32_t *symbols, *links;
    double *values;
    DxOccurrence *occurrences;
    const char *labels;
} DxRuleArrays;

bool dx_rules_list(DxRules *rules, DxRuleArrays *arrays);
