/* Moses's phrase tables and hierarchical rule tables:
 *
 *     das haus ||| the house ||| 0.8 0.5 ||| 0-0 1-1 ||| counts ||| sparse 1 ||| properties
 *     [X][X] de [X][X] [X] ||| [X][X] 's [X][X] [X] ||| 0.8 0.5 ||| 0-2 2-0
 *
 * A rule's sides end in its source and target labels, and its links pair the gaps.
 */
#include "read_scfg.h"

static bool is_bracketed(DxBytes token) {
    return token.size > 2 && token.data[0] == '[' && token.data[token.size - 1] == ']';
}

static DxBytes unbracketed(DxBytes token) { return (DxBytes){token.data + 1, token.size - 2}; }

/* Removes and returns the last token of a trimmed side. */
static DxBytes last_token(DxBytes *side) {
    size_t start = side->size;
    while (start && !dx_is_blank(side->data[start - 1])) start--;
    DxBytes token = dx_skip(*side, start);
    side->size = start;
    return token;
}

DxDialect dx_recognise_moses(DxBytes line) {
    DxBytes source, target, scores;
    double number;
    if (!dx_next_bars(&line, &source) || !dx_next_bars(&line, &target)) return DX_ANY_DIALECT;
    dx_next_bars(&line, &scores);
    DxBytes first = dx_token(&scores); /* a decimal comma is reported later */
    if (!dx_scan_float(dx_field(&first, ','), &number)) return DX_ANY_DIALECT;
    if (!is_bracketed(last_token(&source))) return DX_MOSES_PHRASES;
    return source.size && is_bracketed(last_token(&target)) ? DX_MOSES_RULES : DX_ANY_DIALECT;
}

/* Whether the token is a gap, `[source label][target label]`. */
static bool read_gap(DxScfgReader *reader, DxBytes token, DxBytes *label) {
    if (reader->format.dialect != DX_MOSES_RULES || !is_bracketed(token)) return false;
    DxBytes rest = dx_skip(token, 1), source_label = dx_field(&rest, ']');
    if (!is_bracketed(rest))
        DX_EXPECTED(&reader->base, "a gap such as [X][X], but found '%.*s'", DX_QUOTE(token));
    if (!dx_is(source_label, "X"))
        DX_EXPECTED(&reader->base,
                    "the source label X, but found '%.*s'; source trees are not supported",
                    DX_QUOTE(token));
    *label = unbracketed(rest);
    return true;
}

static DxBytes take_label(DxScfgReader *reader, DxBytes *side) {
    DxBytes token = last_token(side);
    if (!is_bracketed(token) || memchr(token.data + 1, '[', token.size - 1))
        DX_EXPECTED(&reader->base, "each side to end in a label such as [X], but found '%.*s'",
                    DX_QUOTE(token));
    return unbracketed(token);
}

/* The links must pair each gap of the target with a gap of the source that has its label. */
static void check_gaps(DxScfgReader *reader, DxBytes target) {
    DxTerms *terms = &reader->base.store->terms;
    size_t gaps = 0;
    for (size_t i = 0; i < reader->template.count; i++) {
        DxBytes token = dx_token(&target), label;
        if (!read_gap(reader, token, &label)) continue;
        int32_t gap = reader->template.at[i];
        bool paired = gap != DX_UNPAIRED_GAP &&
                      dx_same(label, dx_text(dx_term(terms, reader->labels.at[-gap - 1])));
        for (size_t before = 0; before < i; before++) paired &= reader->template.at[before] != gap;
        if (!paired)
            DX_EXPECTED(&reader->base,
                        "a link, in the fourth field, from its own gap of the source to '%.*s' at "
                        "position %zu of the target",
                        DX_QUOTE(token), i);
        gaps++;
    }
    if (gaps != reader->labels.count)
        DX_EXPECTED(&reader->base, "%zu gaps in the target, but found %zu", reader->labels.count,
                    gaps);
}

static void read_scores(DxScfgReader *reader, DxBytes scores, DxBytes sparse) {
    DxReader *base = &reader->base;
    int32_t count = 0;
    for (DxBytes token; (token = dx_token(&scores)).size; count++)
        dx_put_feature(base, dx_column_name(reader, (size_t)count),
                       dx_read_log_probability(base, token));
    if (!reader->format.columns) reader->format.columns = count;
    if (count != reader->format.columns)
        DX_EXPECTED(base, "%d scores, but found %d", reader->format.columns, count);
    for (DxBytes name; (name = dx_token(&sparse)).size;)
        dx_put_feature(base, dx_prefixed_name(reader, name),
                       dx_read_number(base, dx_token(&sparse), "a sparse feature's value"));
}

void dx_read_moses_rule(DxScfgReader *reader, DxBytes line) {
    DxTerms *terms = &reader->base.store->terms;
    DxBytes source, target, scores, links, counts, sparse, label, head = dx_bytes("X");
    if (!dx_next_bars(&line, &source) || !dx_next_bars(&line, &target))
        DX_EXPECTED(&reader->base, "an entry of the form `source ||| target ||| scores`");
    dx_next_bars(&line, &scores);
    dx_next_bars(&line, &links);
    dx_next_bars(&line, &counts);
    dx_next_bars(&line, &sparse);
    if (reader->format.dialect == DX_MOSES_RULES) {
        take_label(reader, &source);
        head = take_label(reader, &target);
    }
    if (dx_begin_source(reader, source))
        for (DxBytes token; (token = dx_token(&source)).size;) {
            bool is_gap = read_gap(reader, token, &label);
            dx_add_source_symbol(reader, is_gap ? label : token, is_gap);
        }
    if (!reader->side.count) return; /* as Moses does */

    bool has_gaps = reader->labels.count;
    reader->template.count = 0;
    for (DxBytes rest = target, token; (token = dx_token(&rest)).size;) {
        bool is_gap = read_gap(reader, token, &label);
        has_gaps |= is_gap;
        DX_PUSH(terms->arena, reader->template,
                is_gap ? DX_UNPAIRED_GAP : (int32_t)dx_read_word(&reader->base, token));
    }
    read_scores(reader, scores, sparse);
    dx_read_links(reader, links, true);
    if (has_gaps) check_gaps(reader, target);
    dx_add_rule(reader, head);
}
