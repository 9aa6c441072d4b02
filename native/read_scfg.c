/* Synchronous grammars and phrase tables, read into a trie of source sides. */
#include "read_scfg.h"
#include <stdio.h>

enum { MAX_SIDE = 30000 };

/* Moses and Joshua wrap the input in <s> and </s>, and their rules copy these to the output. */
static bool is_marker(const DxScfgReader *reader, DxBytes word) {
    DxDialect dialect = reader->format.dialect;
    return (dialect == DX_MOSES_RULES || dialect == DX_THRAX) &&
           (dx_is(word, "<s>") || dx_is(word, "</s>"));
}

bool dx_begin_source(DxScfgReader *reader, DxBytes text) {
    if (text.size && dx_same(text, (DxBytes){reader->side_text.at, reader->side_text.count}))
        return false;
    DX_RESERVE(&reader->base.store->arena, reader->side_text, text.size + 1);
    memcpy(reader->side_text.at, text.data, reader->side_text.count = text.size);
    reader->node = reader->trie.root;
    reader->labels.count = reader->side.count = 0;
    reader->word_count = 0;
    reader->has_markers = false;
    return true;
}

void dx_add_source_symbol(DxScfgReader *reader, DxBytes text, bool is_gap) {
    DxTerms *terms = &reader->base.store->terms;
    DxWord symbol = is_gap ? dx_symbol(terms, text) : dx_read_word(&reader->base, text);
    if (is_gap) DX_PUSH(terms->arena, reader->labels, symbol);
    int32_t number = is_gap                    ? -(int32_t)reader->labels.count
                     : is_marker(reader, text) ? DX_UNPAIRED_GAP
                                               : reader->word_count++;
    reader->has_markers |= number == DX_UNPAIRED_GAP;
    DX_PUSH(terms->arena, reader->side, number);
    reader->node = dx_trie_descend(&reader->trie, reader->node, symbol, is_gap,
                                   reader->sources[is_gap ? SCFG_GAP : SCFG_WORD]);
}

int32_t dx_prefixed_name(DxScfgReader *reader, DxBytes suffix) {
    DxTerms *terms = &reader->base.store->terms;
    DxBytes prefix = dx_bytes(reader->format.prefix);
    DX_RESERVE(terms->arena, reader->name, prefix.size + suffix.size + 1);
    memcpy(reader->name.at, prefix.data, prefix.size);
    memcpy(reader->name.at + prefix.size, suffix.data, suffix.size);
    return (int32_t)dx_symbol(terms, (DxBytes){reader->name.at, prefix.size + suffix.size});
}

int32_t dx_column_name(DxScfgReader *reader, size_t column) {
    while (reader->columns.count <= column) {
        char digits[24];
        snprintf(digits, sizeof digits, "%zu", reader->columns.count);
        int32_t name = dx_prefixed_name(reader, dx_bytes(digits));
        DX_PUSH(&reader->base.store->arena, reader->columns, name);
    }
    return reader->columns.at[column];
}

void dx_read_links(DxScfgReader *reader, DxBytes field, bool pairs_gaps) {
    reader->links.count = 0;
    for (DxBytes token; (token = dx_token(&field)).size;) {
        DxBytes second = token, first = dx_field(&second, '-');
        int64_t source, target;
        if (!dx_scan_int(first, &source) || !dx_scan_int(second, &target) || target < 0)
            DX_EXPECTED(&reader->base, "an alignment link such as 0-1, but found '%.*s'",
                        DX_QUOTE(token));
        if ((size_t)source >= reader->side.count || (size_t)target >= reader->template.count)
            continue;
        int32_t from = reader->side.at[source], *to = &reader->template.at[target];
        if (from >= 0 && *to >= 0)
            DX_PUSH(&reader->base.store->arena, reader->links,
                    (int32_t)((uint32_t)target << 16 | (uint32_t)from));
        else if (pairs_gaps && from < 0 && *to == DX_UNPAIRED_GAP)
            *to = from;
    }
}

/* Here the output has no markers: the language model supplies its own. */
static void drop_target_markers(DxScfgReader *reader) {
    const DxTerms *terms = &reader->base.store->terms;
    size_t kept = 0;
    for (size_t i = 0; i < reader->template.count; i++) {
        int32_t symbol = reader->template.at[i];
        if (symbol < 0 || !is_marker(reader, dx_text(dx_term(terms, symbol)))) {
            reader->template.at[kept++] = symbol;
            continue;
        }
        size_t links = 0;
        for (size_t k = 0; k < reader->links.count; k++) {
            int32_t link = reader->links.at[k];
            size_t position = (size_t)link >> 16;
            if (position != kept) reader->links.at[links++] = link - (position > kept ? 65536 : 0);
        }
        reader->links.count = links;
    }
    reader->template.count = kept;
}

static const DxTemplate *pack_template(DxScfgReader *reader) {
    size_t length = reader->template.count, links = reader->links.count;
    DX_RESERVE(&reader->base.store->arena, reader->packed,
               sizeof(DxTemplate) + (length + 1 + links) * sizeof(int32_t));
    DxTemplate *packed = (DxTemplate *)reader->packed.at;
    int32_t *end = packed->symbols + length;
    *packed = (DxTemplate){(uint16_t)length, (uint16_t)reader->labels.count,
                           links ? (DxNear)(end - (int32_t *)packed) : 0};
    if (length) memcpy(packed->symbols, reader->template.at, length * sizeof(int32_t));
    *end = (int32_t)links;
    if (links) memcpy(end + 1, reader->links.at, links * sizeof(int32_t));
    return packed;
}

static DxWord template_as_list(DxScfgReader *reader) {
    DxTerms *terms = &reader->base.store->terms;
    size_t length = reader->template.count;
    DX_RESERVE(terms->arena, reader->scratch, length);
    for (size_t i = 0; i < length; i++) {
        int32_t symbol = reader->template.at[i];
        reader->scratch.at[i] = symbol < 0 ? dx_box_int(terms, -symbol) : symbol;
    }
    return dx_list(terms, reader->scratch.at, length, DX_NIL);
}

void dx_add_rule(DxScfgReader *reader, DxBytes label) {
    DxReader *base = &reader->base;
    if (reader->side.count > MAX_SIDE || reader->template.count + reader->links.count > MAX_SIDE)
        DX_EXPECTED(base, "at most %d symbols and links on a side of a rule", MAX_SIDE);
    if (reader->format.longest && reader->side.count > (size_t)reader->format.longest) return;
    if (reader->has_markers) drop_target_markers(reader);
    if (*reader->format.counter) {
        if (reader->counter < 0)
            reader->counter = dx_symbol(&base->store->terms, dx_bytes(reader->format.counter));
        dx_put_feature(base, (int32_t)reader->counter, 1);
    }
    DxWord args[3] = {reader->node, dx_symbol(&base->store->terms, label)};
    dx_finish_fact(base, reader->sources[SCFG_RULE], args, NULL, pack_template(reader));
    if (reader->sources[SCFG_TARGET] < 0) return;
    args[2] = template_as_list(reader);
    dx_finish_fact(base, reader->sources[SCFG_TARGET], args, NULL, NULL);
}

static void read_line(DxReader *base, DxBytes line) {
    DxScfgReader *reader = (DxScfgReader *)base;
    DxDialect *dialect = &reader->format.dialect;
    if (*dialect == DX_ANY_DIALECT) *dialect = dx_recognise_moses(line);
    if (*dialect == DX_MOSES_PHRASES || *dialect == DX_MOSES_RULES) {
        dx_read_moses_rule(reader, line);
    } else if (*dx_trim(line).data != '#') {
        if (*dialect == DX_ANY_DIALECT) *dialect = DX_CDEC;
        dx_read_cdec_rule(reader, line);
    }
}

static void close_reader(DxReader *base) { dx_trie_free(&((DxScfgReader *)base)->trie); }

void dx_scfg_begin_file(DxReader *base, const DxRuleFormat *format) {
    DxScfgReader *reader = (DxScfgReader *)base;
    reader->format = *format;
    reader->counter = -1;
    reader->columns.count = reader->side_text.count = 0;
}

void dx_scfg_init(DxScfgReader *reader, DxStore *store, const int32_t *sources) {
    reader->base = (DxReader){.store = store, .read_line = read_line, .close = close_reader};
    reader->format = (DxRuleFormat){.prefix = "", .counter = ""};
    memcpy(reader->sources, sources, sizeof reader->sources);
    dx_trie_init(&reader->trie, store, sources[SCFG_ROOT]);
}

DxReader *dx_scfg_reader(DxStore *store, const int32_t *sources) {
    DX_GUARD(&store->arena, NULL);
    DxScfgReader *reader = DX_NEW(&store->arena, DxScfgReader, 1);
    dx_scfg_init(reader, store, sources);
    return &reader->base;
}
