/* Moses's lexicalised reordering tables, read into a trie of source sides:
 *
 *     das haus ||| the house ||| 0.6 0.2 0.2 0.6 0.2 0.2
 */
#include "reader.h"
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

static DxWord read_source(ReorderingReader *reader, DxBytes side) {
    DxWord node = reader->trie.root;
    for (DxBytes token; (token = dx_token(&side)).size;)
        node = dx_trie_descend(&reader->trie, node, dx_symbol(&reader->base.store->terms, token),
                               false, reader->sources[WORD]);
    return node;
}

static DxWord read_target(ReorderingReader *reader, DxBytes side) {
    DxTerms *terms = &reader->base.store->terms;
    reader->words.count = 0;
    for (DxBytes token; (token = dx_token(&side)).size;)
        DX_PUSH(terms->arena, reader->words, dx_symbol(terms, token));
    return dx_list(terms, reader->words.at, reader->words.count, DX_NIL);
}

/* Makes the two terms o(Monotone, Swap, Discontinuous). */
static void read_scores(ReorderingReader *reader, DxBytes field, DxWord *directions) {
    DxTerms *terms = &reader->base.store->terms;
    double scores[SLOTS];
    int32_t count = 0;
    for (DxBytes token; (token = dx_token(&field)).size; count++)
        if (count < SLOTS) scores[count] = dx_read_log_probability(&reader->base, token);
    if (count != reader->column_count)
        DX_EXPECTED(&reader->base,
                    "%d scores, but found %d; a table is taken to be msd-bidirectional-fe unless "
                    "a moses.ini gives its type",
                    reader->column_count, count);
    for (int direction = 0; direction < 2; direction++) {
        DxWord term[1 + ORIENTATIONS] = {reader->functor};
        for (int i = 0; i < ORIENTATIONS; i++) {
            int32_t column = reader->columns[direction * ORIENTATIONS + i];
            term[1 + i] = dx_box_float(terms, column < 0 ? 0 : scores[column]);
        }
        directions[direction] = dx_compound(terms, term, ORIENTATIONS);
    }
}

static void read_line(DxReader *base, DxBytes line) {
    ReorderingReader *reader = (ReorderingReader *)base;
    DxBytes source, target, scores;
    if (!dx_next_bars(&line, &source) || !dx_next_bars(&line, &target))
        DX_EXPECTED(base, "an entry of the form `source ||| target ||| scores`");
    dx_next_bars(&line, &scores);
    DxWord args[4];
    args[0] = read_source(reader, source);
    args[1] = read_target(reader, target);
    read_scores(reader, scores, args + 2);

    /* As in Moses, a pair that is repeated keeps its last scores. */
    DxSlot *slot = dx_map_find(&reader->entries, args, 2, 0);
    if (slot->record) {
        memcpy(slot->record, args, sizeof args);
        return;
    }
    DxFact *fact = dx_finish_fact(base, reader->sources[ENTRY], args);
    if (fact)
        dx_map_claim(&base->store->arena, &reader->entries, slot, dx_hash(args, 2), fact->args);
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
    reader->base = (DxReader){.store = store, .read_line = read_line};
    memcpy(reader->sources, sources, sizeof reader->sources);
    reader->functor = dx_symbol(&store->terms, dx_bytes("o"));
    dx_trie_init(&reader->trie, store, sources[ROOT]);
    dx_map_init(&store->arena, &reader->entries);
    return &reader->base;
}
