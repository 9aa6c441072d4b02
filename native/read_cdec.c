/* Rules as cdec and Thrax write them:
 *
 *     [X] ||| [X,1] de [X,2] ||| [X,2] 's [X,1] ||| Name=0.3 1.5 ||| 1-1
 *
 * To Thrax an unnamed value is a cost, and its number counts only the unnamed ones.
 */
#include "read_scfg.h"

bool dx_next_cdec_field(DxBytes *rest, DxBytes *field) {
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

static void read_source(DxScfgReader *reader, DxBytes side) {
    if (!dx_begin_source(reader, side)) return;
    for (DxBytes token, label; (token = dx_token(&side)).size;) {
        int64_t index;
        bool is_gap = is_bracketed(token, &label, &index);
        dx_add_source_symbol(reader, is_gap ? label : token, is_gap);
        if (is_gap && index && (size_t)index != reader->labels.count)
            DX_EXPECTED(&reader->base,
                        "the source side to number its gaps 1, 2, ... from left to "
                        "right, but found '%.*s'",
                        DX_QUOTE(token));
    }
}

static void read_target(DxScfgReader *reader, DxBytes side) {
    DxTerms *terms = &reader->base.store->terms;
    size_t rank = reader->labels.count, gaps = 0;
    reader->template.count = 0;
    for (DxBytes token, label; (token = dx_token(&side)).size;) {
        int64_t index = 0;
        bool bracketed = is_bracketed(token, &label, &index), labelled = index > 0;
        if (!bracketed || (!labelled && !(dx_scan_int(label, &index) && index > 0))) {
            DX_PUSH(terms->arena, reader->template, (int32_t)dx_read_word(&reader->base, token));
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

static void read_features(DxScfgReader *reader, DxBytes field) {
    bool is_thrax = reader->format.dialect == DX_THRAX;
    size_t position = 0;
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
            if (dx_read_named_feature(&reader->base, token)) {
                position += !is_thrax;
                continue;
            }
            number = dx_read_number(&reader->base, token, "a number as a feature's value");
            dx_put_feature(&reader->base, dx_column_name(reader, position++),
                           is_thrax ? 0 - number : number);
        }
    }
}

void dx_finish_cdec_rule(DxScfgReader *reader, DxBytes label, DxBytes rest) {
    DxBytes target, features, links;
    dx_next_cdec_field(&rest, &target);
    dx_next_cdec_field(&rest, &features);
    dx_next_cdec_field(&rest, &links);
    read_target(reader, target);
    read_features(reader, features);
    dx_read_links(reader, links, false);
    dx_add_rule(reader, label);
}

void dx_read_cdec_rule(DxScfgReader *reader, DxBytes line) {
    DxReader *base = &reader->base;
    DxBytes head, source, label;
    int64_t index;
    if (!dx_next_cdec_field(&line, &head) || !dx_next_cdec_field(&line, &source))
        DX_EXPECTED(base, "a rule of the form `[X] ||| source ||| target ||| features`");
    if (!is_bracketed(head, &label, &index) || index)
        DX_EXPECTED(base, "a label such as [X] before the first |||, but found '%.*s'",
                    DX_QUOTE(head));
    read_source(reader, source);
    dx_finish_cdec_rule(reader, label, line);
}
