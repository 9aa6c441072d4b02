/* Facts files: one tab-separated fact a line, then perhaps a weight and `Name=value` features. */
#include "reader.h"
#include <math.h>

typedef struct {
    DxReader base;
    int32_t source;
    DxBytes header; /* the declared column names, separated by tabs */
    bool past_header;
    DxWord *args;
} FactsReader;

static bool repeats_names(DxBytes header, DxBytes line) {
    while (header.size)
        if (!dx_same(dx_field(&header, '\t'), dx_trim(dx_field(&line, '\t')))) return false;
    double weight;
    return !dx_scan_float(dx_trim(line), &weight) && !memchr(line.data, '=', line.size);
}

static DxWord read_cell(FactsReader *reader, DxBytes cell, int column) {
    DxStore *store = reader->base.store;
    char type = store->sources[reader->source].types[column];
    DxWord value;
    double real;
    if (cell.size && type == 's') return dx_symbol(&store->terms, cell);
    if (cell.size && type == 't' && dx_scan_term(&store->terms, cell, &value)) return value;
    if (type == 'i' && dx_scan_int(cell, &value)) return value;
    if (type == 'f' && dx_scan_float(cell, &real)) return dx_from_double(real);
    DxBytes names = reader->header, name = {0};
    for (int i = 0; i <= column; i++) name = dx_field(&names, '\t');
    DX_EXPECTED(&reader->base, "%s in column %d (%.*s), but found '%.*s'",
                type == 'i'   ? "a 64-bit integer"
                : type == 'f' ? "a number with a decimal point"
                : type == 's' ? "a symbol"
                              : "a term",
                column + 1, DX_QUOTE(name), DX_QUOTE(cell));
}

static void require_columns(FactsReader *reader, DxBytes line, int arity) {
    int columns = 0;
    for (DxBytes rest = line; rest.size && columns < arity; columns++) dx_field(&rest, '\t');
    if (columns == arity) return;
    const char *cause = columns > 1                         ? ""
                        : memchr(line.data, ',', line.size) ? "; use tabs, not commas"
                        : memchr(line.data, ';', line.size) ? "; use tabs, not semicolons"
                        : memchr(line.data, ' ', line.size) ? "; use tabs, not spaces"
                                                            : "";
    DX_EXPECTED(&reader->base, "%d tab-separated columns, but found %d%s", arity, columns, cause);
}

static void read_line(DxReader *base, DxBytes line) {
    FactsReader *reader = (FactsReader *)base;
    int arity = base->store->sources[reader->source].arity;
    bool is_header = !reader->past_header && arity && repeats_names(reader->header, line);
    reader->past_header = true;
    if (is_header) return;
    require_columns(reader, line, arity);
    for (int i = 0; i < arity; i++)
        reader->args[i] = read_cell(reader, dx_trim(dx_field(&line, '\t')), i);
    double weight = NAN;
    for (DxBytes token; (token = dx_token(&line)).size;) {
        if (dx_read_named_feature(base, token)) continue;
        if (!isnan(weight))
            DX_EXPECTED(base, "%d columns and one weight, but '%.*s' follows them", arity,
                        DX_QUOTE(token));
        if (!dx_scan_float(token, &weight))
            dx_read_number(base, token, "a weight or Name=value features after the last column");
    }
    dx_finish_fact(base, reader->source, reader->args, &weight, NULL);
}

static void end_file(DxReader *base) { ((FactsReader *)base)->past_header = false; }

DxReader *dx_facts_reader(DxStore *store, int32_t source, const char *header) {
    DX_GUARD(&store->arena, NULL);
    FactsReader *reader = DX_NEW(&store->arena, FactsReader, 1);
    reader->base = (DxReader){.store = store, .read_line = read_line, .end_file = end_file};
    reader->source = source;
    reader->header = dx_bytes(dx_copy(&store->arena, header, strlen(header) + 1));
    reader->args = DX_NEW(&store->arena, DxWord, store->sources[source].arity);
    return &reader->base;
}
