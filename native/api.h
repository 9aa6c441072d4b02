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
} DxFault;

typedef struct {
    const char *data;
    size_t size;
} DxBytes;

/* A store holds terms and the facts of `sources` relations. `types` gives each relation's column
 * types (i, f, s or t), followed by a semicolon. Returns NULL when out of memory. */
DxStore *dx_store_new(int32_t sources, const char *types);
void dx_store_free(DxStore *store);
const DxFault *dx_store_fault(const DxStore *store);
bool dx_store_add(DxStore *store, const char *wire, size_t size);

/* Readers belong to their store, and are NULL on failure. A source of -1 is left unfilled. */
DxReader *dx_facts_reader(DxStore *store, int32_t source, const char *header);
DxReader *dx_scfg_reader(DxStore *store, const int32_t *sources);
DxReader *dx_arpa_reader(DxStore *store);
bool dx_reader_feed(DxReader *reader, const char *whole_lines, size_t size);
bool dx_reader_end_file(DxReader *reader);
int64_t dx_reader_line(const DxReader *reader);
const DxNgrams *dx_arpa_model(const DxReader *reader);
bool dx_ngrams_to_facts(const DxNgrams *ngrams, DxStore *store, const int32_t *sources);

typedef struct {
    int64_t max_items;
    int64_t max_bytes;
} DxLimits;

typedef struct {
    const char *wire; /* the constants, the scorer's feature names, then the weights */
    size_t wire_size;
    double word_penalty;
    const DxNgrams *ngrams;    /* NULL for no intersection */
    const int64_t *pop_limits; /* one for each relation, 0 for no limit */
    DxLimits limits;
} DxSettings;

typedef struct {
    int64_t k_best; /* 0 for the value alone */
    bool unique;
    bool trees;
    bool sum; /* report the inside score of a forest that was built under `viterbi` */
} DxRequest;

/* The one function of a spec's own library. */
const DxProgram *dx_program(void);

DxChart *dx_model_new(const DxProgram *program, const DxStore *store);
bool dx_model_derive(DxChart *model, const DxSettings *settings);

/* For each input: clear the chart, add facts to its store, and run. */
DxChart *dx_chart_new(const DxChart *model);
bool dx_chart_clear(DxChart *chart);
DxStore *dx_chart_store(DxChart *chart);
bool dx_chart_run(DxChart *chart, const char *wire, size_t size, const DxRequest *request);
/* What the last run reported, valid until the chart is cleared. See report.h. */
DxBytes dx_chart_report(const DxChart *chart);
/* Safe from any thread: makes the run in progress fail soon. */
void dx_chart_cancel(DxChart *chart);
void dx_chart_free(DxChart *chart);
