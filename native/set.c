#include "set.h"

static bool has(const DxTerms *terms, DxWord set, int64_t i) {
    if (i < 0) return false;
    if (set >= 0) return i < dx_set_run(set) || dx_set_bits_from(set, i) & 1;
    const DxTerm *bits = dx_term(terms, ~set);
    return i / 8 < bits->size && dx_text(bits).data[i / 8] >> i % 8 & 1;
}

/* No member is this large. */
static int64_t bound(const DxTerms *terms, DxWord set) {
    return set < 0 ? 8 * (int64_t)dx_term(terms, ~set)->size : dx_set_run(set) + DX_SET_WINDOW;
}

int64_t dx_set_find_slowly(const DxTerms *terms, DxWord set, int64_t i, int64_t j, bool member) {
    for (i = member ? DX_MAX(i, 0) : i; i < j && i < bound(terms, set); i++)
        if (has(terms, set, i) == member) return i;
    return member ? j : DX_MIN(i, j);
}

int64_t dx_set_count(const DxTerms *terms, DxWord set, int64_t i, int64_t j) {
    int64_t count = 0;
    while ((i = dx_set_next(terms, set, i, j)) < j) {
        int64_t end = dx_set_gap(terms, set, i, j);
        count += end - i;
        i = end;
    }
    return count;
}

DxMishap dx_set_change_slowly(DxTerms *terms, DxWord set, int64_t i, int64_t j, bool member,
                              DxWord *result) {
    if (member && i < j && (i < 0 || j > DX_SET_LIMIT))
        return "a set holds only the integers from 0 to 1048575";
    int64_t end = member && i < j ? DX_MAX(bound(terms, set), j) : bound(terms, set);
    int64_t run = 0, last = -1;
    char bits[end / 8 + 1];
    memset(bits, 0, sizeof bits);
    for (int64_t at = 0; at < end; at++) {
        if (!(at >= i && at < j ? member : has(terms, set, at))) continue;
        bits[at / 8] |= (char)(1 << at % 8);
        run += run == at;
        last = at;
    }
    if (run >= 1 << DX_SET_RUN_BITS || last >= run + DX_SET_WINDOW) {
        *result = ~dx_symbol(terms, (DxBytes){bits, (size_t)last / 8 + 1});
        return NULL;
    }
    *result = run;
    for (int64_t at = run; at <= last; at++)
        *result |= (DxWord)(bits[at / 8] >> at % 8 & 1) << (DX_SET_RUN_BITS + at - run);
    return NULL;
}

DxWord dx_box_set(DxTerms *terms, DxWord set) {
    DX_VECTOR(DxWord) words = {0};
    DX_PUSH(terms->arena, words, DX_SET_FUNCTOR);
    for (int64_t i = 0, end = bound(terms, set); (i = dx_set_next(terms, set, i, end)) < end; i++)
        DX_PUSH(terms->arena, words, dx_box_int(terms, i));
    return dx_compound(terms, words.at, (int)words.count - 1);
}

bool dx_unbox_set(DxTerms *terms, DxWord id, DxWord *set) {
    const DxTerm *term = dx_term(terms, id);
    if (term->kind != DX_COMPOUND || term->words[0] != DX_SET_FUNCTOR) return false;
    *set = 0;
    for (int i = 1; i <= dx_arity(term); i++) {
        DxWord member;
        if (!dx_unbox(terms, term->words[i], 'i', &member) || member == INT64_MAX ||
            dx_set_add(terms, *set, member, member + 1, set))
            return false;
    }
    return true;
}
