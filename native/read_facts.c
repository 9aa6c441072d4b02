/* Facts files: one tab-separated fact a line, then perhaps a weight and `Name=value` features. */
#include "reader.h"
#include <math.h>

typedef struct {
    DxReader base;
    int32_t source;
    DxBytes header; /* the declared column names, separated by tabs */
    bool past_header;
    /* Some exports are valid line by line, and show only in that every row is alike. */
    bool has_plain_end, has_unquoted_symbol, has_quoted_symbol;
    char doubtful_separator;
    DxWord *args;
} FactsReader;

/* Case counts only for a single letter, which may well be a nonterminal. */
static bool is_name(DxBytes name, DxBytes cell) {
    if (name.size != cell.size || name.size == 1) return dx_same(name, cell);
    for (size_t i = 0; i < name.size; i++)
        if ((name.data[i] | 0x20) != (cell.data[i] | 0x20)) return false;
    return true;
}

static bool has_cell(DxBytes line, int arity, DxBytes name) {
    while (arity--)
        if (is_name(name, dx_trim(dx_field(&line, '\t')))) return true;
    return false;
}

/* Whether the line starts with the columns' names, in any order, and has no weight after them. */
static bool lists_names(DxBytes header, int arity, DxBytes line) {
    DxBytes rest = line;
    for (int i = 0; i < arity; i++) {
        if (!has_cell(line, arity, dx_field(&header, '\t'))) return false;
        dx_field(&rest, '\t');
    }
    double weight;
    return !memchr(rest.data, '=', rest.size) && !dx_scan_float(dx_token(&rest), &weight);
}

static bool is_header(FactsReader *reader, DxBytes line, int arity) {
    size_t size = reader->header.size;
    if (arity == 1 && line.size > size && strchr(",;", line.data[size]) &&
        is_name(reader->header, (DxBytes){line.data, size}))
        DX_EXPECTED(&reader->base, "tabs in the header, but found '%c'", line.data[size]);
    if (!lists_names(reader->header, arity, line)) return false;
    /* A list of words may begin with "Word". */
    if (arity == 1 && !memchr(line.data, '\t', line.size))
        return dx_same(reader->header, dx_trim(line));
    for (DxBytes names = reader->header; names.size;) {
        DxBytes name = dx_field(&names, '\t'), cell = dx_trim(dx_field(&line, '\t'));
        if (!is_name(name, cell))
            DX_EXPECTED(&reader->base,
                        "the column '%.*s' where the header has '%.*s'; put the columns in the "
                        "order of their declaration",
                        DX_QUOTE(name), DX_QUOTE(cell));
    }
    return true;
}

/* Notes whether the last cell could be a symbol and a weight that no tab separates. */
static void watch_last_cell(FactsReader *reader, DxBytes cell, DxBytes rest) {
    size_t start = cell.size;
    while (start && !strchr(",; ", cell.data[start - 1])) start--;
    DxBytes tail = dx_skip(cell, start);
    double number;
    if (start < 2 || dx_is_digit(*cell.data) || dx_trim(rest).size || !dx_scan_float(tail, &number))
        reader->has_plain_end = true;
    else if (memchr(tail.data, '.', tail.size))
        reader->doubtful_separator = cell.data[start - 1];
}

static DxWord read_cell(FactsReader *reader, DxBytes cell, int column) {
    DxStore *store = reader->base.store;
    char type = store->sources[reader->source].types[column];
    DxWord value;
    double real;
    if (cell.size && type == 's') {
        bool is_quoted = cell.size > 2 && *cell.data == '"' && cell.data[cell.size - 1] == '"';
        *(is_quoted ? &reader->has_quoted_symbol : &reader->has_unquoted_symbol) = true;
        return dx_symbol(&store->terms, cell);
    }
    if (cell.size && type == 't' && dx_scan_term(&store->terms, cell, &value)) return value;
    if (type == 'i' && dx_scan_int(cell, &value)) return value;
    if (type == 'f' && dx_scan_float(cell, &real)) return dx_from_double(real);
    if (type == 'f' && memchr(cell.data, ',', cell.size))
        dx_read_number(&reader->base, cell, "a number");
    DxBytes names = reader->header, name = {0};
    for (int i = 0; i <= column; i++) name = dx_field(&names, '\t');
    DX_EXPECTED(&reader->base, "%s in column %d (%.*s), but found '%.*s'",
                type == 'i'   ? "a 64-bit integer"
                : type == 'f' ? "a number"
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
    bool is_first = !reader->past_header;
    reader->past_header = true;
    if (is_first && arity && is_header(reader, line, arity)) {
        /* The header that dedux writes vouches for the rest. */
        reader->has_plain_end = reader->has_unquoted_symbol =
            dx_same(reader->header, dx_trim(line));
        return;
    }
    require_columns(reader, line, arity);
    DxBytes cell = dx_bytes("");
    for (int i = 0; i < arity; i++)
        reader->args[i] = read_cell(reader, cell = dx_trim(dx_field(&line, '\t')), i);
    if (!reader->has_plain_end) watch_last_cell(reader, cell, line);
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

static void end_file(DxReader *base) {
    FactsReader *reader = (FactsReader *)base;
    if (reader->doubtful_separator && !reader->has_plain_end)
        DX_EXPECTED(base,
                    "a tab before each weight, but every line has '%c'; if the numbers belong to "
                    "the symbols, end a line with a tab and the weight 1",
                    reader->doubtful_separator);
    if (reader->has_quoted_symbol && !reader->has_unquoted_symbol)
        DX_EXPECTED(base, "symbols without quotes, but every one has them; save the file "
                          "unquoted, or declare its columns as `term`");
    reader->past_header = reader->has_plain_end = false;
    reader->has_quoted_symbol = reader->has_unquoted_symbol = false;
    reader->doubtful_separator = 0;
}

DxReader *dx_facts_reader(DxStore *store, int32_t source, const char *header) {
    DX_GUARD(&store->arena, NULL);
    FactsReader *reader = DX_NEW(&store->arena, FactsReader, 1);
    reader->base = (DxReader){.store = store, .read_line = read_line, .end_file = end_file};
    reader->source = source;
    reader->header = dx_bytes(dx_copy(&store->arena, header, strlen(header) + 1));
    reader->args = DX_NEW(&store->arena, DxWord, store->sources[source].arity);
    return &reader->base;
}
