/* Synchronous grammars in cdec's format, read into a trie of source sides:
 *
 *     [X] ||| [X,1] de [X,2] ||| [X,2] 's [X,1] ||| Name=0.3 1.5 ||| 1-1
 */
#include "reader.h"
#include <stdio.h>

/* The relations that are filled, in the order of `sources`. */
enum { ROOT, WORD, GAP, RULE, TARGET, RELATIONS };
enum { MAX_SIDE = 30000 };

typedef struct {
    DxWord key[2]; /* the parent node; a word, or the complement of a label */
    DxWord node;
} Branch;

typedef struct {
    DxReader base;
    int32_t sources[RELATIONS];
    DxWord root;
    DxMap trie;
    /* The last source side: its text, its node, its gaps' labels, and for each of its symbols the
     * number of the word, or -1. Files list the rules of a source side together. */
    DX_VECTOR(char) side_text;
    DxWord node;
    DX_VECTOR(DxWord) labels;
    DX_VECTOR(int32_t) word_numbers;
    DX_VECTOR(int32_t) template;
    DX_VECTOR(DxWord) scratch;
} ScfgReader;

/* Removes and returns the text before the next token `|||`. False if there is no such token. */
static bool next_field(DxBytes *rest, DxBytes *field) {
    const char *start = rest->data, *end = start + rest->size;
    for (const char *bar = start; (bar = memchr(bar, '|', (size_t)(end - bar))); bar++) {
        if (end - bar < 3 || bar[1] != '|' || bar[2] != '|') continue;
        if ((bar > start && !dx_is_blank(bar[-1])) || (bar + 3 < end && !dx_is_blank(bar[3])))
            continue;
        *field = dx_trim((DxBytes){start, (size_t)(bar - start)});
        *rest = dx_skip(*rest, (size_t)(bar + 3 - start));
        return true;
    }
    *field = dx_trim(*rest);
    *rest = dx_skip(*rest, rest->size);
    return false;
}

/* Reads `[label]`, with an index of 0, or `[label,index]`. */
static bool is_bracketed(DxBytes token, DxBytes *label, int64_t *index) {
    if (token.size < 3 || token.data[0] != '[' || token.data[token.size - 1] != ']') return false;
    DxBytes inner = {token.data + 1, token.size - 2};
    *label = dx_field(&inner, ',');
    *index = 0;
    for (size_t i = 0; i < label->size; i++)
        if (strchr("[] \t", label->data[i])) return false;
    return label->size == token.size - 2 ||
           (label->size && dx_scan_int(inner, index) && *index > 0);
}

static DxWord descend(ScfgReader *reader, DxWord parent, DxWord symbol, bool is_gap) {
    DxStore *store = reader->base.store;
    Branch branch = {{parent, is_gap ? ~symbol : symbol}, store->trie_nodes};
    DxSlot *slot = dx_map_find(&reader->trie, branch.key, 2, 0);
    if (slot->record) return ((Branch *)slot->record)->node;
    dx_map_claim(&store->arena, &reader->trie, slot, dx_hash(branch.key, 2),
                 dx_copy(&store->arena, &branch, sizeof branch));
    dx_add_fact(store, reader->sources[is_gap ? GAP : WORD],
                (DxWord[]){parent, symbol, branch.node}, (DxFeatures){0});
    return store->trie_nodes++;
}

static void read_source(ScfgReader *reader, DxBytes side) {
    DxTerms *terms = &reader->base.store->terms;
    if (dx_same(side, (DxBytes){reader->side_text.at, reader->side_text.count})) return;
    DX_RESERVE(terms->arena, reader->side_text, side.size + 1);
    memcpy(reader->side_text.at, side.data, reader->side_text.count = side.size);
    reader->node = reader->root;
    reader->labels.count = reader->word_numbers.count = 0;
    int32_t words = 0;
    for (DxBytes token, label; (token = dx_token(&side)).size;) {
        int64_t index;
        bool is_gap = is_bracketed(token, &label, &index);
        DxWord symbol = dx_symbol(terms, is_gap ? label : token);
        if (is_gap) DX_PUSH(terms->arena, reader->labels, symbol);
        if (is_gap && index && (size_t)index != reader->labels.count)
            DX_EXPECTED(&reader->base,
                        "the source side to number its gaps 1, 2, ... from left to "
                        "right, but found '%.*s'",
                        DX_QUOTE(token));
        DX_PUSH(terms->arena, reader->word_numbers, is_gap ? -1 : words++);
        reader->node = descend(reader, reader->node, symbol, is_gap);
    }
}

static void read_target(ScfgReader *reader, DxBytes side) {
    DxTerms *terms = &reader->base.store->terms;
    size_t rank = reader->labels.count, gaps = 0;
    reader->template.count = 0;
    for (DxBytes token, label; (token = dx_token(&side)).size;) {
        int64_t index = 0;
        bool bracketed = is_bracketed(token, &label, &index), labelled = index > 0;
        if (!bracketed || (!labelled && !(dx_scan_int(label, &index) && index > 0))) {
            DX_PUSH(terms->arena, reader->template, (int32_t)dx_symbol(terms, token));
            continue;
        }
        if ((size_t)index > rank ||
            (labelled && !dx_same(label, dx_text(dx_term(terms, reader->labels.at[index - 1])))))
            DX_EXPECTED(&reader->base, "a gap of the source side, but found '%.*s' in the target",
                        DX_QUOTE(token));
        for (size_t i = 0; i < reader->template.count; i++)
            if (reader->template.at[i] == -index)
                DX_EXPECTED(&reader->base, "each gap once in the target, but '%.*s' is repeated",
                            DX_QUOTE(token));
        DX_PUSH(terms->arena, reader->template, (int32_t)-index);
        gaps++;
    }
    if (gaps != rank)
        DX_EXPECTED(&reader->base, "%zu gaps such as [X,1] or [1] in the target, but found %zu",
                    rank, gaps);
}

static void read_features(ScfgReader *reader, DxBytes field) {
    int position = 0;
    for (DxBytes group; (group = dx_token(&field)).size;) {
        while (group.size) {
            /* A name may hold a semicolon, as in `&quot;=1`; one after a value separates. */
            const char *equals = memchr(group.data, '=', group.size);
            double number;
            DxBytes rest = group, token = dx_field(&rest, ';');
            if (equals && equals >= rest.data && token.size && !dx_scan_float(token, &number)) {
                rest = dx_skip(group, (size_t)(equals - group.data));
                token.size = (size_t)(equals - group.data) + dx_field(&rest, ';').size;
            }
            group = rest;
            if (!token.size) continue;
            if (!dx_read_named_feature(&reader->base, token)) {
                char name[32];
                snprintf(name, sizeof name, "PhraseModel_%d", position);
                dx_set_feature(&reader->base, dx_bytes(name), token);
            }
            position++;
        }
    }
}

/* Appends the links to the template. Those that join no two words say nothing, and are dropped. */
static void read_links(ScfgReader *reader, DxBytes field) {
    size_t length = reader->template.count;
    for (DxBytes token; (token = dx_token(&field)).size;) {
        DxBytes second = token, first = dx_field(&second, '-');
        int64_t source, target;
        if (!dx_scan_int(first, &source) || !dx_scan_int(second, &target) || target < 0)
            DX_EXPECTED(&reader->base, "an alignment link such as 0-1, but found '%.*s'",
                        DX_QUOTE(token));
        if ((size_t)source < reader->word_numbers.count && (size_t)target < length &&
            reader->word_numbers.at[source] >= 0 && reader->template.at[target] >= 0)
            DX_PUSH(&reader->base.store->arena, reader->template,
                    (int32_t)((uint32_t)target << 16 | (uint32_t)reader->word_numbers.at[source]));
    }
}

static const DxTemplate *keep_template(ScfgReader *reader, size_t length) {
    size_t size = reader->template.count * sizeof(int32_t);
    DxTemplate *kept = dx_alloc(&reader->base.store->arena, sizeof *kept + size);
    *kept = (DxTemplate){(uint16_t)length, (uint16_t)reader->labels.count,
                         (uint16_t)(reader->template.count - length)};
    if (size) memcpy(kept->symbols, reader->template.at, size);
    return kept;
}

static DxWord template_as_list(ScfgReader *reader, size_t length) {
    DxTerms *terms = &reader->base.store->terms;
    DX_RESERVE(terms->arena, reader->scratch, length);
    for (size_t i = 0; i < length; i++) {
        int32_t symbol = reader->template.at[i];
        reader->scratch.at[i] = symbol < 0 ? dx_box_int(terms, -symbol) : symbol;
    }
    return dx_list(terms, reader->scratch.at, length, DX_NIL);
}

static void read_line(DxReader *base, DxBytes line) {
    ScfgReader *reader = (ScfgReader *)base;
    DxBytes head, source, target, features, links, label;
    int64_t index;
    if (*dx_trim(line).data == '#') return;
    if (!next_field(&line, &head) || !next_field(&line, &source))
        DX_EXPECTED(base, "a rule of the form `[X] ||| source ||| target ||| features`");
    if (!is_bracketed(head, &label, &index) || index)
        DX_EXPECTED(base, "a label such as [X] before the first |||, but found '%.*s'",
                    DX_QUOTE(head));
    next_field(&line, &target);
    next_field(&line, &features);
    next_field(&line, &links);
    read_source(reader, source);
    read_target(reader, target);
    size_t length = reader->template.count;
    read_features(reader, features);
    read_links(reader, links);
    if (reader->word_numbers.count > MAX_SIDE || reader->template.count > MAX_SIDE)
        DX_EXPECTED(base, "at most %d symbols and links on a side of a rule", MAX_SIDE);

    DxWord args[3] = {reader->node, dx_symbol(&base->store->terms, label)};
    DxFact *rule = dx_finish_fact(base, reader->sources[RULE], args);
    if (rule) rule->template = keep_template(reader, length);
    if (reader->sources[TARGET] < 0) return;
    args[2] = template_as_list(reader, length);
    dx_finish_fact(base, reader->sources[TARGET], args);
}

DxReader *dx_scfg_reader(DxStore *store, const int32_t *sources) {
    DX_GUARD(&store->arena, NULL);
    ScfgReader *reader = DX_NEW(&store->arena, ScfgReader, 1);
    reader->base = (DxReader){.store = store, .read_line = read_line};
    memcpy(reader->sources, sources, sizeof reader->sources);
    reader->node = reader->root = store->trie_nodes++;
    dx_map_init(&store->arena, &reader->trie);
    dx_add_fact(store, sources[ROOT], &reader->root, (DxFeatures){0});
    return &reader->base;
}
