/* What the readers of model files share: lines, and `Name=value` features.
 *
 * A format embeds DxReader as its first member, and sees each line that is not blank. */
#pragma once
#include "scan.h"
#include "store.h"

struct DxReader {
    DxStore *store;
    int64_t line, first_line; /* counted across files; `first_line` is this file's */
    void (*read_line)(DxReader *, DxBytes line);
    void (*end_file)(DxReader *); /* may be NULL */
    void (*close)(DxReader *);    /* frees what only reading needs; may be NULL */
    DX_VECTOR(int32_t) feature_names;
    DX_VECTOR(double) feature_values;
    bool may_hold_escapes; /* the lines in hand */
    DX_VECTOR(char) unescaped;
    size_t known_names; /* how many of the names are left over from earlier lines */
};

#define DX_EXPECTED(reader, ...) dx_fail(&(reader)->store->arena, "expected " __VA_ARGS__)

/* Removes the text before the next `|||`, even within a token. False if there is none. */
bool dx_next_bars(DxBytes *rest, DxBytes *field);

/* The result lasts until the next call. */
DxBytes dx_unescape(DxReader *reader, DxBytes token);
/* The word that a token of a rule spells; see escapes.h. */
DX_INLINE DxWord dx_read_word(DxReader *reader, DxBytes token) {
    if (DX_UNLIKELY(reader->may_hold_escapes)) token = dx_unescape(reader, token);
    return dx_symbol(&reader->store->terms, token);
}

/* A finite number, or an error that says what it was meant to be. */
double dx_read_number(DxReader *reader, DxBytes text, const char *what);
/* The natural log of a score in one of Moses's tables, which is at least -100. */
double dx_read_log_probability(DxReader *reader, DxBytes text);

/* Sets one of the line's features. A name that is repeated keeps its last value. */
void dx_put_feature(DxReader *reader, int32_t name, double value);
void dx_set_feature(DxReader *reader, DxBytes name, DxBytes value);
/* Sets a feature from `Name=value`. False if there is no equals sign. */
bool dx_read_named_feature(DxReader *reader, DxBytes token);
/* Adds a fact that takes the line's features. The weight and the template may be NULL. */
DxFact *dx_finish_fact(DxReader *reader, int32_t source, const DxWord *args, const double *weight,
                       const DxTemplate *template);
