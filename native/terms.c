#include "set.h"

static DxSlot *find(const DxTerms *terms, uint64_t hash, DxKind kind, DxBytes content) {
    for (DxSlot *slot = dx_map_first(&terms->map, hash);; slot = dx_map_next(&terms->map, slot)) {
        const DxTerm *term = slot->record;
        if (!term || (slot->hash == hash && term->kind == kind && term->size == content.size &&
                      !memcmp(term->words, content.data, content.size)))
            return slot;
    }
}

static DxWord find_in_layers(const DxTerms *terms, uint64_t hash, DxKind kind, DxBytes content) {
    for (; terms; terms = terms->parent) {
        const DxTerm *term = find(terms, hash, kind, content)->record;
        if (term) return term->id;
    }
    return -1;
}

static uint32_t depth_of(const DxTerms *terms, const DxTerm *term) {
    uint32_t depth = 0;
    for (int i = 1; term->kind == DX_COMPOUND && i <= dx_arity(term); i++)
        depth = DX_MAX(depth, 1 + dx_term(terms, term->words[i])->depth);
    return depth;
}

static DxWord add(DxTerms *terms, DxSlot *slot, uint64_t hash, DxKind kind, DxBytes content) {
    DxWord id = dx_term_count(terms);
    if (id == INT32_MAX || content.size > INT32_MAX) dx_fail(terms->arena, "too many terms");
    DxTerm *term = dx_alloc(terms->arena, sizeof *term + content.size + (kind == DX_SYMBOL));
    *term = (DxTerm){(uint32_t)id, (uint32_t)content.size, kind, 0};
    memcpy(term->words, content.data, content.size);
    if (kind == DX_SYMBOL) ((char *)term->words)[content.size] = 0;
    uint32_t limit = terms->arena->max_depth;
    if ((term->depth = depth_of(terms, term)) > limit && limit)
        dx_refuse(terms->arena,
                  "a term grew more than %u levels deep; if that is meant, raise --max-term-depth",
                  limit);
    DX_PUSH(terms->arena, terms->by_id, term);
    dx_map_claim(terms->arena, &terms->map, slot, hash, term);
    return id;
}

static DxWord intern(DxTerms *terms, DxKind kind, DxBytes content) {
    uint64_t hash = dx_hash_bytes(kind, content.data, content.size);
    DxSlot *slot = find(terms, hash, kind, content);
    if (slot->record) return ((DxTerm *)slot->record)->id;
    DxWord id = kind == DX_SCRATCH ? -1 : find_in_layers(terms->parent, hash, kind, content);
    return id >= 0 ? id : add(terms, slot, hash, kind, content);
}

DxWord dx_scratch_term(DxTerms *terms, DxBytes bytes) { return intern(terms, DX_SCRATCH, bytes); }

void dx_terms_init(DxTerms *terms, DxArena *arena, const DxTerms *parent) {
    *terms = (DxTerms){arena, parent, parent ? dx_term_count(parent) : 0, {0}, {0}};
    dx_map_init(arena, &terms->map);
    if (parent) return;
    dx_symbol(terms, (DxBytes){"[|]", 3});
    dx_symbol(terms, (DxBytes){"[]", 2});
    dx_symbol(terms, (DxBytes){"{}", 2});
    dx_symbol(terms, (DxBytes){"<>", 2});
    dx_compound(terms, &(DxWord){DX_NIL_FUNCTOR}, 0);
}

DxWord dx_symbol(DxTerms *terms, DxBytes text) { return intern(terms, DX_SYMBOL, text); }

DxWord dx_find_symbol(const DxTerms *terms, DxBytes text) {
    return find_in_layers(terms, dx_hash_bytes(DX_SYMBOL, text.data, text.size), DX_SYMBOL, text);
}

DxWord dx_concat(DxTerms *terms, DxWord a, DxWord b) {
    DxBytes first = dx_text(dx_term(terms, a)), second = dx_text(dx_term(terms, b));
    if (!second.size) return a;
    char *text = dx_alloc(terms->arena, first.size + second.size);
    memcpy(text, first.data, first.size);
    memcpy(text + first.size, second.data, second.size);
    return dx_symbol(terms, (DxBytes){text, first.size + second.size});
}

bool dx_starts(const DxTerms *terms, DxWord symbol, DxWord prefix) {
    DxBytes whole = dx_text(dx_term(terms, symbol)), start = dx_text(dx_term(terms, prefix));
    return start.size <= whole.size && !memcmp(whole.data, start.data, start.size);
}

DxWord dx_box_int(DxTerms *terms, int64_t value) {
    return intern(terms, DX_INT, (DxBytes){(const char *)&value, 8});
}

DxWord dx_box_float(DxTerms *terms, double value) {
    if (dx_is_integral(value)) return dx_box_int(terms, (int64_t)value);
    return intern(terms, DX_FLOAT, (DxBytes){(const char *)&value, 8});
}

DxWord dx_compound(DxTerms *terms, const DxWord *functor_and_args, int arity) {
    DxBytes content = {(const char *)functor_and_args, 8 * (size_t)(arity + 1)};
    return intern(terms, DX_COMPOUND, content);
}

DxWord dx_list(DxTerms *terms, const DxWord *elements, size_t count, DxWord tail) {
    while (count--)
        tail = dx_compound(terms, (DxWord[]){DX_CONS_FUNCTOR, elements[count], tail}, 2);
    return tail;
}

bool dx_unbox(const DxTerms *terms, DxWord id, char type, DxWord *column) {
    const DxTerm *term = dx_term(terms, id);
    *column = id;
    if (type == 't') return true;
    if (type == 's') return term->kind == DX_SYMBOL;
    if (term->kind != DX_INT && (term->kind != DX_FLOAT || type == 'i')) return false;
    bool widen = type == 'f' && term->kind == DX_INT;
    *column = widen ? dx_from_double((double)term->words[0]) : term->words[0];
    return true;
}

DxWord dx_box(DxTerms *terms, DxWord column, char type) {
    if (type == 'i') return dx_box_int(terms, column);
    if (type == 'b') return dx_box_set(terms, column);
    return type == 'f' ? dx_box_float(terms, dx_as_double(column)) : column;
}
