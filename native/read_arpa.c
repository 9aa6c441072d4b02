/* Language models in ARPA format, and the same model as facts for specs that score by hand. */
#include "ngrams.h"
#include "reader.h"
#include <math.h>

typedef struct {
    DxReader base;
    enum { PREAMBLE, COUNTS, NGRAMS, ENDED } part;
    int order, section;
    int64_t promised[DX_MAX_ORDER + 1], seen;
    DxNgrams model;
} ArpaReader;

static void read_count(ArpaReader *reader, DxBytes line) {
    DxBytes rest = line;
    int64_t order, count;
    if (!dx_is(dx_token(&rest), "ngram") || !dx_scan_int(dx_trim(dx_field(&rest, '=')), &order) ||
        !dx_scan_int(dx_trim(rest), &count) || order != reader->order + 1 || count < 0 ||
        count > INT32_MAX)
        DX_EXPECTED(&reader->base, "`ngram %d=COUNT` or `\\1-grams:`, but found '%.*s'",
                    reader->order + 1, DX_QUOTE(line));
    if (order > DX_MAX_ORDER) DX_EXPECTED(&reader->base, "an order of at most %d", DX_MAX_ORDER);
    reader->promised[++reader->order] = count;
}

static void next_section(ArpaReader *reader, DxBytes line) {
    if (!reader->order) DX_EXPECTED(&reader->base, "`ngram 1=COUNT` after \\data\\");
    if (reader->seen != reader->promised[reader->section])
        DX_EXPECTED(&reader->base, "%lld %d-grams, as the header says, but found %lld",
                    (long long)reader->promised[reader->section], reader->section,
                    (long long)reader->seen);
    if (reader->part == COUNTS)
        dx_ngrams_init(&reader->model, &reader->base.store->terms, reader->order, reader->promised);
    reader->seen = 0;
    reader->part = NGRAMS;
    int remaining = reader->order;
    while (remaining > reader->section && !reader->promised[remaining]) remaining--;
    if (dx_is(line, "\\end\\") && remaining == reader->section) {
        dx_ngrams_finish(&reader->model);
        reader->part = ENDED;
        return;
    }
    DxBytes rest = dx_skip(line, 1);
    int64_t order;
    if (reader->section == reader->order)
        DX_EXPECTED(&reader->base, "\\end\\, but found '%.*s'", DX_QUOTE(line));
    if (!dx_scan_int(dx_field(&rest, '-'), &order) || order != reader->section + 1 ||
        !dx_is(rest, "grams:"))
        DX_EXPECTED(&reader->base, "\\%d-grams:, but found '%.*s'", reader->section + 1,
                    DX_QUOTE(line));
    reader->section++;
}

static double read_log(ArpaReader *reader, DxBytes text, const char *what) {
    double value;
    if (!dx_scan_float(text, &value) || value == INFINITY)
        dx_read_number(&reader->base, text, what);
    return value == -INFINITY ? -99 : value; /* the format's usual spelling of log 0 */
}

static void read_ngram(ArpaReader *reader, DxBytes line) {
    uint32_t words[DX_MAX_ORDER];
    DxBytes word = {0};
    int length = reader->section;
    double probability = read_log(reader, dx_token(&line), "a log probability");
    for (int i = 0; i < length; i++) {
        if (!(word = dx_token(&line)).size)
            DX_EXPECTED(&reader->base, "%d words after the probability, but found %d", length, i);
        if (length > 1 && !(words[i] = dx_ngrams_word(&reader->model, word)))
            DX_EXPECTED(&reader->base, "a word that is listed among the unigrams, but found '%.*s'",
                        DX_QUOTE(word));
    }
    line = dx_trim(line);
    double backoff = line.size ? read_log(reader, line, "a back-off weight after the words") : 0;
    if (!(length == 1 ? dx_ngrams_add_word(&reader->model, word, probability, backoff)
                      : dx_ngrams_add(&reader->model, words, length, probability, backoff)))
        DX_EXPECTED(&reader->base, "each n-gram once, but this one is repeated");
    reader->seen++;
}

static void read_line(DxReader *base, DxBytes line) {
    ArpaReader *reader = (ArpaReader *)base;
    line = dx_trim(line);
    if (reader->part == PREAMBLE && dx_is(line, "iARPA"))
        DX_EXPECTED(base,
                    "ARPA, but found IRSTLM's own format; convert it with compile-lm --text yes");
    else if (reader->part == PREAMBLE)
        reader->part = dx_is(line, "\\data\\") ? COUNTS : PREAMBLE;
    else if (reader->part == ENDED)
        DX_EXPECTED(base, "nothing after \\end\\");
    else if (*line.data == '\\')
        next_section(reader, line);
    else if (reader->part == COUNTS)
        read_count(reader, line);
    else
        read_ngram(reader, line);
}

static void end_file(DxReader *base) {
    ArpaReader *reader = (ArpaReader *)base;
    if (reader->part == PREAMBLE) DX_EXPECTED(base, "a \\data\\ line; this is not an ARPA file");
    if (reader->part != ENDED) DX_EXPECTED(base, "\\end\\; the file is cut short");
}

DxReader *dx_arpa_reader(DxStore *store) {
    DX_GUARD(&store->arena, NULL);
    ArpaReader *reader = DX_NEW(&store->arena, ArpaReader, 1);
    reader->base = (DxReader){.store = store, .read_line = read_line, .end_file = end_file};
    return &reader->base;
}

const DxNgrams *dx_arpa_model(const DxReader *reader) { return &((ArpaReader *)reader)->model; }

/* The relations that are filled, in the order of `sources`. */
enum { ORDER, KNOWN, PROBABILITY, BACKOFF };

/* The model keeps sums, so taking them apart leaves noise in the last digits. */
static double as_written(double value) { return round(value * 1e13) / 1e13; }

static void add_facts(const DxNgrams *model, DxStore *store, const int32_t *sources) {
    dx_add_fact(store, sources[ORDER], &(DxWord){model->order}, (DxFeatures){0});
    for (uint32_t id = 1; id < model->ngrams.count; id++) {
        DxWord words[DX_MAX_ORDER] = {0};
        size_t length = model->ngrams.at[id].length;
        for (const DxNgram *g = &model->ngrams.at[id]; g->length;
             g = &model->ngrams.at[g->prefix]) {
            const DxTerm *word = dx_term(model->vocabulary, model->term_of_unigram.at[g->word]);
            words[g->length - 1] = dx_symbol(&store->terms, dx_text(word));
        }
        double probability = as_written(dx_ngrams_probability(model, id));
        double backoff = as_written(dx_ngrams_backoff(model, id));
        if (length == 1 && id != model->unknown)
            dx_add_fact(store, sources[KNOWN], words, (DxFeatures){0});
        DxWord context = dx_list(&store->terms, words, length - 1, DX_NIL);
        DxWord entry[] = {context, words[length - 1], dx_from_double(probability)};
        dx_add_fact(store, sources[PROBABILITY], entry, (DxFeatures){0});
        if (backoff == 0) continue;
        DxWord context_entry[] = {dx_list(&store->terms, words, length, DX_NIL),
                                  dx_from_double(backoff)};
        dx_add_fact(store, sources[BACKOFF], context_entry, (DxFeatures){0});
    }
}

bool dx_ngrams_to_facts(const DxNgrams *model, DxStore *store, const int32_t *sources) {
    DX_GUARD(&store->arena, false);
    add_facts(model, store, sources);
    return true;
}
