/* Symbols, boxed numbers and compound terms, each stored once and known by its number.
 *
 * Term tables are layered: an input's table extends the model's, which extends that of the files.
 * A term keeps the number that it has in the lowest layer, so equal numbers mean equal terms. */
#pragma once
#include "map.h"

typedef enum { DX_SYMBOL, DX_INT, DX_FLOAT, DX_COMPOUND, DX_SCRATCH } DxKind;

/* The first terms of every table: four functors, and the empty list. */
enum { DX_CONS_FUNCTOR, DX_NIL_FUNCTOR, DX_SET_FUNCTOR, DX_NOTE_FUNCTOR, DX_NIL };

typedef struct {
    uint32_t id, size; /* `size` counts the bytes of `words` */
    uint32_t kind, depth;
    DxWord words[]; /* text, ended by a NUL; a number; or a functor and its arguments */
} DxTerm;

typedef struct DxTerms {
    DxArena *arena;
    const struct DxTerms *parent;
    DxWord first_id;
    DxMap map;
    DX_VECTOR(DxTerm *) by_id;
} DxTerms;

void dx_terms_init(DxTerms *terms, DxArena *arena, const DxTerms *parent);

DX_INLINE DxWord dx_term_count(const DxTerms *terms) {
    return terms->first_id + (DxWord)terms->by_id.count;
}

DX_INLINE const DxTerm *dx_term(const DxTerms *terms, DxWord id) {
    while (id < terms->first_id) terms = terms->parent;
    return terms->by_id.at[id - terms->first_id];
}

DX_INLINE DxBytes dx_text(const DxTerm *symbol) {
    return (DxBytes){(const char *)symbol->words, symbol->size};
}

DX_INLINE int dx_arity(const DxTerm *compound) { return (int)(compound->size / 8) - 1; }

/* The arguments of term `id` if it has this functor and arity, or else NULL. */
DX_INLINE const DxWord *dx_match(const DxTerms *terms, DxWord id, DxWord functor, int arity) {
    const DxTerm *term = dx_term(terms, id);
    bool fits = term->kind == DX_COMPOUND && dx_arity(term) == arity && term->words[0] == functor;
    return fits ? term->words + 1 : NULL;
}

/* What a note holds, or NULL. A note is a token of a yield that only scorers see. */
DX_INLINE const DxWord *dx_note(const DxTerms *terms, DxWord id) {
    return dx_match(terms, id, DX_NOTE_FUNCTOR, 1);
}

DX_INLINE double dx_as_double(DxWord word) {
    double value;
    return memcpy(&value, &word, 8), value;
}

DX_INLINE DxWord dx_from_double(double value) {
    DxWord word;
    value += 0.0; /* -0.0 and 0.0 are one key */
    return memcpy(&word, &value, 8), word;
}

DX_INLINE bool dx_is_integral(double value) {
    return value >= -0x1p63 && value < 0x1p63 && value == (double)(int64_t)value;
}

DxWord dx_symbol(DxTerms *terms, DxBytes text);
/* Any bytes, which are never a value. They are stored once in this layer, whatever lower ones hold.
 */
DxWord dx_scratch_term(DxTerms *terms, DxBytes bytes);
DxWord dx_find_symbol(const DxTerms *terms, DxBytes text); /* -1 if absent */
DxWord dx_concat(DxTerms *terms, DxWord a, DxWord b);      /* of two symbols */
bool dx_starts(const DxTerms *terms, DxWord symbol, DxWord prefix);
DxWord dx_box_int(DxTerms *terms, int64_t value);
DxWord dx_box_float(DxTerms *terms, double value); /* 2.0 is the term 2, as 2.0 == 2 */
DxWord dx_compound(DxTerms *terms, const DxWord *functor_and_args, int arity);
DxWord dx_list(DxTerms *terms, const DxWord *elements, size_t count, DxWord tail);

/* A term as a column of type i, f, s or t holds it. False if it does not fit. Only a rule can make
 * a column of sets, whose type is b. */
bool dx_unbox(const DxTerms *terms, DxWord id, char type, DxWord *column);
DxWord dx_box(DxTerms *terms, DxWord column, char type);
