#include "reader.h"
#include "escapes.h"
#include <math.h>

static bool holds_escape(DxBytes text) {
    const char *at = text.data, *end = at + text.size;
    for (; (at = memchr(at, '&', (size_t)(end - at))); at++)
        if (dx_escaped((DxBytes){at, (size_t)(end - at)})) return true;
    return false;
}

bool dx_reader_feed(DxReader *reader, const char *whole_lines, size_t size) {
    DX_GUARD(&reader->store->arena, false);
    const char *nul = memchr(whole_lines, 0, size);
    reader->may_hold_escapes = holds_escape((DxBytes){whole_lines, size});
    for (DxBytes rest = {whole_lines, size}; rest.size;) {
        DxBytes line = dx_field(&rest, '\n');
        reader->line++;
        if (nul && nul < rest.data)
            DX_EXPECTED(reader, "text, but found NUL bytes; save UTF-16 as UTF-8, and give a "
                                "binary model in its text form");
        if (!dx_trim(line).size) continue;
        reader->feature_names.count = reader->feature_values.count = 0;
        reader->read_line(reader, line);
    }
    return true;
}

bool dx_reader_end_file(DxReader *reader) {
    DX_GUARD(&reader->store->arena, false);
    if (reader->end_file) reader->end_file(reader);
    reader->first_line = reader->line;
    reader->may_hold_escapes = false;
    return true;
}

void dx_reader_close(DxReader *reader) {
    if (reader->close) reader->close(reader);
    dx_store_settle(reader->store);
}

int64_t dx_reader_line(const DxReader *reader) { return reader->line; }

bool dx_next_bars(DxBytes *rest, DxBytes *field) {
    const char *start = rest->data, *end = start + rest->size, *bar = start;
    while ((bar = memchr(bar, '|', (size_t)(end - bar))) &&
           (end - bar < 3 || bar[1] != '|' || bar[2] != '|'))
        bar++;
    *field = dx_trim((DxBytes){start, (size_t)((bar ? bar : end) - start)});
    *rest = dx_skip(*rest, bar ? (size_t)(bar + 3 - start) : rest->size);
    return bar;
}

DxBytes dx_unescape(DxReader *reader, DxBytes token) {
    DX_RESERVE(&reader->store->arena, reader->unescaped, token.size + 1);
    size_t size = 0;
    while (token.size) {
        char c = dx_escaped(token);
        reader->unescaped.at[size++] = c ? c : *token.data;
        token = dx_skip(token, c ? DX_ESCAPE_SIZE : 1);
    }
    return (DxBytes){reader->unescaped.at, size};
}

double dx_read_number(DxReader *reader, DxBytes text, const char *what) {
    double value;
    if (dx_scan_float(text, &value) && isfinite(value)) return value;
    bool has_comma = text.size && memchr(text.data, ',', text.size);
    DX_EXPECTED(reader, "%s, but found '%.*s'%s", what, DX_QUOTE(text),
                has_comma ? "; write decimals with a point, not a comma" : "");
}

double dx_read_log_probability(DxReader *reader, DxBytes text) {
    double value = dx_read_number(reader, text, "a probability");
    if (value < 0)
        DX_EXPECTED(reader, "a probability, but found '%.*s'; Moses's tables hold no logs",
                    DX_QUOTE(text));
    return value > 0 ? fmax(log(value), -100) : -100;
}

void dx_put_feature(DxReader *reader, int32_t name, double value) {
    size_t position = reader->feature_names.count;
    for (size_t i = 0; i < position; i++) {
        if (reader->feature_names.at[i] != name) continue;
        reader->feature_values.at[i] = value;
        return;
    }
    DX_PUSH(&reader->store->arena, reader->feature_names, name);
    DX_PUSH(&reader->store->arena, reader->feature_values, value);
    reader->known_names = DX_MAX(reader->known_names, position + 1);
}

void dx_set_feature(DxReader *reader, DxBytes name, DxBytes value) {
    DxTerms *terms = &reader->store->terms;
    size_t position = reader->feature_names.count;
    double number = dx_read_number(reader, value, "a number as a feature's value");
    /* The line before usually has the same name here, which saves looking it up. */
    bool as_before = position < reader->known_names &&
                     dx_same(name, dx_text(dx_term(terms, reader->feature_names.at[position])));
    int32_t id = as_before ? reader->feature_names.at[position] : (int32_t)dx_symbol(terms, name);
    dx_put_feature(reader, id, number);
}

bool dx_read_named_feature(DxReader *reader, DxBytes token) {
    size_t value_start = token.size;
    while (value_start && token.data[value_start - 1] != '=') value_start--;
    if (value_start < 2) return false;
    dx_set_feature(reader, (DxBytes){token.data, value_start - 1}, dx_skip(token, value_start));
    return true;
}

DxFact *dx_finish_fact(DxReader *reader, int32_t source, const DxWord *args, const double *weight,
                       const DxTemplate *template) {
    DxFeatures features = {(uint32_t)reader->feature_names.count, reader->feature_names.at,
                           reader->feature_values.at};
    DxFact *fact =
        dx_add_fact_with(reader->store, source, args, (DxFactParts){features, weight, template});
    if (fact) fact->line = (uint32_t)reader->line;
    return fact;
}
