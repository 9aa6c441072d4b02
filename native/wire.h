/* Values passed between Python and C in one buffer, so that no text is ever parsed as syntax.
 *
 * The format is postfix. Each instruction is a tag byte and an 8-byte native operand:
 *
 *   i  an integer             s  a symbol: its size, then its bytes
 *   f  a double               b  raw bytes, likewise (from C only)
 *   c  a compound term from the functor and n arguments before it
 *   l  a list from the n elements and the tail before it (from C only)
 *   e  a proper list from the n elements before it
 *   n  no value (from C only)
 *
 * Four more describe facts (to C only):
 *
 *   w  the next fact's weight                W  the same, as a natural log
 *   v  the value of one of its features, which the value before it names
 *   a  add a fact to the given source, from the values before it
 */
#pragma once
#include "store.h"

typedef DX_VECTOR(DxWord) DxWords;

/* Adds the buffer's facts to the store. Returns the terms that no fact consumed. */
DxWords dx_read_facts(DxStore *store, DxBytes wire);

typedef struct {
    DxTerms *terms;
    DX_VECTOR(char) bytes;
} DxWriter;

void dx_write(DxWriter *writer, char tag, DxWord operand);
void dx_write_bytes(DxWriter *writer, char tag, DxBytes bytes);
void dx_write_term(DxWriter *writer, DxWord id);
void dx_write_column(DxWriter *writer, DxWord column, char type);

DX_INLINE void dx_write_float(DxWriter *writer, double value) {
    dx_write(writer, 'f', dx_from_double(value));
}
DX_INLINE void dx_write_list(DxWriter *writer, size_t count) {
    dx_write(writer, 'e', (DxWord)count);
}
DX_INLINE DxBytes dx_written(const DxWriter *writer) {
    return (DxBytes){writer->bytes.at, writer->bytes.count};
}
#define DX_WRITE_VECTOR(writer, vector)                                                            \
    dx_write_bytes(writer, 'b',                                                                    \
                   (DxBytes){(const char *)(vector).at, (vector).count * sizeof *(vector).at})
