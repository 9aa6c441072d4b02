/* Splitting text and reading numbers and terms from it, the same in every locale. */
#pragma once
#include "terms.h"

/* For "%.*s": at most the first 60 bytes. */
#define DX_QUOTE(text) (int)DX_MIN((text).size, 60), (text).data

DX_INLINE bool dx_is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
DX_INLINE bool dx_is_digit(char c) { return c >= '0' && c <= '9'; }

DX_INLINE bool dx_same(DxBytes a, DxBytes b) {
    return a.size == b.size && (!a.size || !memcmp(a.data, b.data, a.size));
}
DX_INLINE DxBytes dx_bytes(const char *text) { return (DxBytes){text, strlen(text)}; }
DX_INLINE bool dx_is(DxBytes text, const char *word) { return dx_same(text, dx_bytes(word)); }
DX_INLINE DxBytes dx_skip(DxBytes text, size_t n) {
    return (DxBytes){text.data + n, text.size - n};
}

DX_INLINE DxBytes dx_trim(DxBytes text) {
    while (text.size && dx_is_blank(text.data[text.size - 1])) text.size--;
    while (text.size && dx_is_blank(*text.data)) text = dx_skip(text, 1);
    return text;
}

/* Removes and returns the next run of non-blank bytes, which is empty at the end. */
DX_INLINE DxBytes dx_token(DxBytes *rest) {
    const char *start = rest->data, *end = start + rest->size;
    while (start < end && dx_is_blank(*start)) start++;
    const char *stop = start;
    while (stop < end && ((unsigned char)*stop > ' ' || !dx_is_blank(*stop))) stop++;
    *rest = (DxBytes){stop, (size_t)(end - stop)};
    return (DxBytes){start, (size_t)(stop - start)};
}

/* Removes and returns what precedes the next `separator`, or everything if there is none. */
DX_INLINE DxBytes dx_field(DxBytes *rest, char separator) {
    const char *stop = memchr(rest->data, separator, rest->size);
    DxBytes field = {rest->data, stop ? (size_t)(stop - rest->data) : rest->size};
    *rest = dx_skip(*rest, field.size + (stop != NULL));
    return field;
}

/* Each of these wants the whole text to be one value, and returns false otherwise. */
bool dx_scan_int(DxBytes text, int64_t *value);
bool dx_scan_float(DxBytes text, double *value); /* `inf` is a number; `nan` is not */
/* A term as a spec writes it, except that symbols need no quotes. Text that does not begin like a
 * number, a quoted symbol, a list or a compound term is one symbol. */
bool dx_scan_term(DxTerms *terms, DxBytes text, DxWord *id);
