/* Everything that Python calls. cffi reads this file too, skipping the preprocessor lines.
 *
 * Fill a store with facts; derive a model from it; then run inputs, one chart for each thread.
 * A parent is never changed by its children, must not change while they live, and must outlive
 * them. Functions that return bool leave the reason for a failure in the store's fault.
 * Buffers of values use the format in wire.h. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct DxRegion DxRegion;
typedef struct DxStore DxStore;
typedef struct DxReader DxReader;
typedef struct DxNgrams DxNgrams;
typedef struct DxProgram DxProgram;
typedef struct DxChart DxChart;

typedef struct {
    char message[512];
    int32_t rule;   /* the rule that was firing, or -1 */
    int32_t source; /* the relation whose fact was at fault, or -1 */
    int64_t line;   /* that fact's line, counted across all the files of its reader */
    bool is_limit;  /* nothing is wrong with the work but its size */
} DxFault;

typedef enum { DX_STOP, DX_GO_ON, DX_LITTLE_ROOM, DX_NO_ROOM } DxVerdict;

/* A thread that is at work calls `ask` ten times a second, with 0, and before it takes many more
 * bytes. DX_STOP makes the work fail, and so does DX_NO_ROOM if there is no other way to do it.
 * After DX_LITTLE_ROOM, a chart that is cleared keeps no memory for its next input. */
void dx_set_overseer(DxVerdict (*ask)(size_t wanted));

typedef struct {
    const char *data;
    size_t size;
} DxBytes;

enum { DX_HUGE_PAGE = 2097152, DX_MAX_SPANS = 1024 };

/* Maps `size` bytes of a file at `address`, or with a file of -1 starts an empty region there. The
 * address, and an empty one's size, are multiples of DX_HUGE_PAGE. NULL if the place is taken. A
 * store or a model that is made in a region is freed only with it, and points only into it and its
 * parents. */
DxRegion *dx_region_new(uintptr_t address, size_t size, int file);
/* Whether it has failed to grow. */
bool dx_region_is_blocked(const DxRegion *region);
/* Gives up what is not in use. Lists the start and end of each stretch that is, and counts them. */
size_t dx_region_finish(DxRegion *region, size_t (*spans)[2]);
void dx_region_free(DxRegion *region);

/* A store holds terms and the facts of `sources` relations. `types` gives each relation's column
 * types (i, f, s or t), followed by a semicolon. `region` may be NULL. Returns NULL when out of
 * memory. */
DxStore *dx_store_new(DxRegion *region, int32_t sources, const char *types);
void dx_store_free(DxStore *store);
const DxFault *dx_store_fault(const DxStore *store);
bool dx_store_add(DxStore *store, const char *wire, size_t size);
/* A store that shares its parent's facts, except that the `replaced` relations start empty. */
DxStore *dx_store_fork(const DxStore *parent, const bool *replaced);
/* Gives a relation a fact for each element of a C-ordered array, which the caller keeps alive. */
void dx_store_set_dense(DxStore *store, int32_t source, const double *log_weights,
                        const int64_t *shape);
int64_t dx_store_fact_count(const DxStore *store, int32_t source);
/* NaN stands for no weight. */
void dx_store_get_weights(const DxStore *store, int32_t source, double *weights);
/* Each fact's arguments and its features, written into a fork of the store. NULL with a size of 1
 * on failure. */
DxBytes dx_store_list(DxStore *scratch, const DxStore *store, int32_t source);

typedef enum { DX_ANY_DIALECT, DX_CDEC, DX_THRAX, DX_MOSES_PHRASES, DX_MOSES_RULES } DxDialect;

/* How to read one file of rules. See RuleFile in formats/rule_files.py. */
typedef struct {
    DxDialect dialect;
    const char *prefix, *counter;
    int32_t columns, longest;
} DxRuleFormat;

/* Readers belong to their store, and are NULL on failure. A source of -1 is left unfilled. */
DxReader *dx_facts_reader(DxStore *store, int32_t source, const char *header);
DxReader *dx_scfg_reader(DxStore *store, const int32_t *sources);
DxReader *dx_fragment_reader(DxStore *store, const int32_t *sources);
/* Comes before each file of those two. The caller keeps the format's strings until the file ends.
 */
void dx_scfg_begin_file(DxReader *reader, const DxRuleFormat *format);
DxReader *dx_reordering_reader(DxStore *store, const int32_t *sources);
/* Comes before each file. See ReorderingFile in formats/rule_files.py. */
void dx_reordering_begin_file(DxReader *reader, const int32_t *columns);
DxReader *dx_arpa_reader(DxStore *store);
bool dx_reader_feed(DxReader *reader, const char *whole_lines, size_t size);
bool dx_reader_end_file(DxReader *reader);
void dx_reader_close(DxReader *reader); /* after the last file */
int64_t dx_reader_line(const DxReader *reader);
const DxNgrams *dx_arpa_model(const DxReader *reader);
bool dx_ngrams_to_facts(const DxNgrams *ngrams, DxStore *store, const int32_t *sources);

/* Base-10 log probabilities of a line's words and </s>, and of the unknown words among them. */
typedef struct {
    double total, of_unknown;
    int64_t tokens, unknown;
} DxLineScore;

DxLineScore dx_ngrams_score_line(const DxNgrams *model, const char *line, size_t size);

typedef struct {
    int64_t max_items;
    int64_t max_bytes;
    int64_t max_depth; /* of a term */
} DxLimits;

/* How one relation is searched. Zero, and for `within` infinity, is no limit. */
typedef struct {
    int64_t pop_limit, top, keep;
    double within;
    uint64_t group_columns; /* for `keep` and `within` */
    uint64_t stack_columns; /* for the pop limit, if is_stacked */
    bool is_stacked;
} DxControl;

typedef struct {
    const DxNgrams *ngrams;
    int32_t factor;         /* which of a word's parts between bars it reads, from 0; -1 for all */
    const DxStore *classes; /* whose first relation gives each word's class; or NULL */
} DxLanguageModel;

typedef struct {
    /* The constants; the names of the word penalty and of each language model's two features; and
     * then the weights. */
    const char *wire;
    size_t wire_size;
    double word_penalty;
    bool searches; /* the output is scored, or pruned in stacks */
    const DxLanguageModel *language_models;
    int32_t language_model_count;
    double beam_unit;          /* the weight of what the search can only estimate */
    const DxControl *controls; /* one for each relation */
    DxLimits limits;
} DxSettings;

typedef struct {
    int64_t k_best; /* 0 for the value alone */
    bool unique;
    bool fixed_beams; /* take what the search for the best finds, however few */
    bool trees;
    /* Report a sum over a forest that was built with best scores: 'i' for inside, 'c' to count. */
    char sum;
    bool exhaustive;  /* derive every item, even if the goal is settled sooner */
    bool counts;      /* dx_kernel_counts will follow; report nothing if the kernel declines */
    bool profile;     /* the program was compiled to fill in dx_chart_profile */
    bool forest;      /* keep every edge, for dx_chart_graph */
    bool constrained; /* the facts are followed by a reference, as scorer.h describes */
} DxRequest;

/* A forest as arrays. Tails come before their heads, and the items of a cycle stand together. */
typedef struct {
    int64_t item_count, edge_count, root;
    const int64_t *first_edge, *first_tail; /* one longer than the items, and than the edges */
    const int32_t *tails;
    const int32_t *cycle_sizes; /* for each item; 0 if it is on no cycle */
    const double *scores;
    void *items, *edges; /* what they are in the chart */
} DxGraph;

/* What a graph's items and edges stand for. Terms are known by their place in `terms`. */
typedef struct {
    DxBytes terms;
    const int64_t *first_feature;
    const int32_t *feature_names;
    const double *feature_values;
    const int32_t *relations, *args, *rules;
    const int64_t *first_step;
    const int32_t *steps; /* three numbers each */
    /* Only when importing: */
    int32_t relation_count;
    const int32_t *arities, *shapes;
    DxLimits limits;
} DxLabels;

/* The one function of a spec's own library. */
const DxProgram *dx_program(void);

DxChart *dx_model_new(const DxProgram *program, const DxStore *store);
DxChart *dx_model_new_in(DxRegion *region, const DxProgram *program, const DxStore *store);
bool dx_model_derive(DxChart *model, const DxSettings *settings);
/* A model that shares what was derived in a region, perhaps by another process, under the same
 * settings but for their pop limits. */
DxChart *dx_model_reuse(const DxChart *derived, const DxProgram *program,
                        const DxSettings *settings);

/* For each input: clear the chart, add facts to its store, and run. */
DxChart *dx_chart_new(const DxChart *model);
bool dx_chart_clear(DxChart *chart);
DxStore *dx_chart_store(DxChart *chart);
bool dx_chart_run(DxChart *chart, const char *wire, size_t size, const DxRequest *request);
/* What the last run reported, valid until the chart is cleared. See report.h. */
DxBytes dx_chart_report(const DxChart *chart);
/* Adds the expected counts of a relation's facts, which only the kernel may use, to `counts`. */
bool dx_kernel_counts(DxChart *chart, int32_t relation, bool given_by_input, double *counts,
                      int64_t size);
typedef struct {
    int64_t place;
    double count;
} DxUse;
/* The same for the model's facts that are no array, listing only those that are used; a place may
 * repeat. Returns how many, or -1. They last until the chart is cleared. */
int64_t dx_kernel_uses(DxChart *chart, int32_t relation, const DxUse **first);

/* A relation in a batch. Unless `facts` is NULL, each input gives it an array whose cells are tied
 * to facts: cell c has the weight `weights[facts[c]]`, and its count is added to `counts[c]`.
 * Otherwise it is the model's, and `counts` has a place for each fact. */
typedef struct {
    int32_t relation;
    const double *weights;
    const int32_t *facts;
    double *counts; /* or NULL, if they are not wanted */
    /* For each input: its first cell, and for each column the size and then the stride. */
    const int64_t *places;
} DxBatchRelation;

/* Runs a kernel forwards and backwards on many inputs. Input i's other facts are the wire from
 * `spans[2 * i]` up to `spans[2 * i + 1]`. Its value is NaN, and it adds no counts, if the kernel
 * declines or fails. If it is stopped, the later values are left as they were. */
void dx_kernel_batch(DxChart *chart, int64_t count, const char *wire, const int64_t *spans,
                     const DxBatchRelation *relations, int32_t relation_count, double *values);
/* Finds each given row among the `count` known ones, or adds it, and returns how many there are
 * then. `slots` is a hash table of their numbers plus one. Both must have room for them all. */
int64_t dx_number_rows(const int32_t *given, int64_t given_count, int32_t width, int32_t *known,
                       int64_t count, int32_t *slots, int32_t slot_bits, int32_t *numbers);

typedef struct {
    double seconds;
    int64_t firings, items;
    bool in_kernel; /* firings then counts the cells that loops visited, zeros included */
} DxRuleProfile;

/* One for each rule, of the last run. */
const DxRuleProfile *dx_chart_profile(const DxChart *chart);
void dx_chart_free(DxChart *chart);

/* Reports the items of a relation that match a pattern, which is one term for each column with
 * variable n as the compound $(n). Each is two values: its arguments, and then its place in the
 * graph or, with no graph, its value in the last run. A value that diverges is none, unless the run
 * kept the forest that lets its cycle be named. */
bool dx_chart_query(DxChart *chart, const DxGraph *graph, int32_t relation, const char *wire,
                    size_t size);

/* Graphs belong to their chart, and last until it is cleared. Each of these is NULL on failure, and
 * has no items if there is no derivation. A score of minus infinity removes an edge. */
const DxGraph *dx_chart_graph(DxChart *chart);
/* Its root passes on every item of these relations, which must have best scores and edges. */
const DxGraph *dx_chart_graph_over(DxChart *chart, const int32_t *relations, size_t count);
const DxGraph *dx_graph_rescore(DxChart *chart, const DxGraph *graph, const double *scores);
const DxGraph *dx_graph_import(DxChart *empty_model, const DxGraph *structure,
                               const DxLabels *labels);

/* For each item or edge: natural logs, and expected numbers of uses. */
typedef struct {
    double *inside, *outside, *item_counts, *edge_counts;
    double *choices; /* the log probability of each edge, given its head */
} DxPosteriors;

/* Without `sums`, the scores are those of best derivations, and the counts those of the best one.
 */
bool dx_graph_posteriors(DxChart *chart, const DxGraph *graph, bool sums, const DxPosteriors *out);
/* For each edge: the source whose fact it is, doubled, plus 1 if the input gave it, or else -1; and
 * the fact's place there. */
void dx_graph_facts(const DxChart *chart, const DxGraph *graph, int32_t *sources, int64_t *places);

/* These leave one value in the report: a number of derivations; a list of derivations; or the
 * terms and arrays of DxLabels, in the order given there. */
bool dx_graph_count(DxChart *chart, const DxGraph *graph);
bool dx_graph_best(DxChart *chart, const DxGraph *graph, const DxRequest *request);
bool dx_graph_sample(DxChart *chart, const DxGraph *graph, const double *choices, uint64_t seed,
                     const DxRequest *request);
bool dx_graph_most_gain(DxChart *chart, const DxGraph *graph, const double *gains,
                        const DxRequest *request);
bool dx_graph_labels(DxChart *chart, const DxGraph *graph, bool features_only);
