/* Moses's lexicalised reordering tables, read into a trie of source sides:
 *
 *     das haus ||| the house ||| 0.6 0.2 0.2 0.6 0.2 0.2
 */
#include "read_reordering.h"
#include "source_trie.h"

/* The relations that are filled, in the order of `sources`. */
enum { ROOT, WORD, ENTRY, RELATIONS };
enum { ORIENTATIONS = 3, SLOTS = 2 * ORIENTATIONS };

typedef struct {
    DxReader base;
    int32_t sources[RELATIONS];
    int32_t columns[SLOTS], column_count;
    DxSourceTrie trie;
    DxMap entries; /* the arguments of each fact, by its node and target side */
    DxWord functor;
    DX_VECTOR(DxWord) words;
} ReorderingReader;

void dx_add_reordering(DxReader *base, const DxWord *words, size_t source_length,
                       size_t target_length, const double *scores) {
    ReorderingReader *reader = (ReorderingReader *)base;
    DxTerms *terms = &base->store->terms;
    DxWord args[4] = {reader->trie.root,
                      dx_list(terms, words + source_length, target_length, DX_NIL)};
    for (size_t i = 0; i < source_length; i++)
        args[0] = dx_trie_descend(&reader->trie, args[0], words[i], false, reader->sources[WORD]);
    for (int direction = 0; direction < 2; direction++) {
        DxWord term[1 + ORIENTATIONS] = {reader->functor};
        for (int i = 0; i < ORIENTATIONS; i++) term[1 + i] = dx_box_float(terms, *scores++);
        args[2 + direction] = dx_compound(terms, term, ORIENTATIONS);
    }

    /* As in Moses, a pair that is repeated keeps its last scores. */
    DxSlot *slot = dx_map_find(&reader->entries, args, 2, 0);
    if (slot->record) {
        memcpy(slot->record, args, sizeof args);
        return;
    }
    DxFact *fact = dx_finish_fact(base, reader->sources[ENTRY], args, NULL, NULL);
    if (fact)
        dx_map_claim(&base->store->arena, &reader->entries, slot, dx_hash(args, 2), fact->args);
}

/* Appends them to `words`, and returns how many there were. */
static size_t read_words(ReorderingReader *reader, DxBytes side) {
    DxTerms *terms = &reader->base.store->terms;
    size_t before = reader->words.count;
    for (DxBytes token; (token = dx_token(&side)).size;)
        DX_PUSH(terms->arena, reader->words, dx_read_word(&reader->base, token));
    return reader->words.count - before;
}

static void read_scores(ReorderingReader *reader, DxBytes field, double *slots) {
    double scores[SLOTS];
    int32_t count = 0;
    for (DxBytes token; (token = dx_token(&field)).size; count++)
        if (count < SLOTS) scores[count] = dx_read_log_probability(&reader->base, token);
    if (count != reader->column_count)
        DX_EXPECTED(&reader->base,
                    "%d scores, but found %d; a table is taken to be msd-bidirectional-fe unless "
                    "a moses.ini gives its type",
                    reader->column_count, count);
    for (int i = 0; i < SLOTS; i++)
        slots[i] = reader->columns[i] < 0 ? 0 : scores[reader->columns[i]];
}

static void read_line(DxReader *base, DxBytes line) {
    ReorderingReader *reader = (ReorderingReader *)base;
    DxBytes source, target, scores;
    if (!dx_next_bars(&line, &source) || !dx_next_bars(&line, &target))
        DX_EXPECTED(base, "an entry of the form `source ||| target ||| scores`");
    dx_next_bars(&line, &scores);
    double slots[SLOTS];
    read_scores(reader, scores, slots);
    reader->words.count = 0;
    size_t source_length = read_words(reader, source), target_length = read_words(reader, target);
    dx_add_reordering(base, reader->words.at, source_length, target_length, slots);
}

static void close_reader(DxReader *base) {
    ReorderingReader *reader = (ReorderingReader *)base;
    dx_trie_free(&reader->trie);
    dx_release(&base->store->arena, reader->entries.slots,
               (reader->entries.mask + 1) * sizeof(DxSlot));
}

void dx_reordering_begin_file(DxReader *base, const int32_t *columns) {
    ReorderingReader *reader = (ReorderingReader *)base;
    memcpy(reader->columns, columns, sizeof reader->columns);
    reader->column_count = 0;
    for (int i = 0; i < SLOTS; i++)
        reader->column_count = DX_MAX(reader->column_count, columns[i] + 1);
}

DxReader *dx_reordering_reader(DxStore *store, const int32_t *sources) {
    DX_GUARD(&store->arena, NULL);
    ReorderingReader *reader = DX_NEW(&store->arena, ReorderingReader, 1);
    reader->base = (DxReader){.store = store, .read_line = read_line, .close = close_reader};
    memcpy(reader->sources, sources, sizeof reader->sources);
    reader->functor = dx_symbol(&store->terms, dx_bytes("o"));
    dx_trie_init(&reader->trie, store, sources[ROOT]);
    dx_map_init(&store->arena, &reader->entries);
    return &reader->base;
}
