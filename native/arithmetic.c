#include "arithmetic.h"

DxMishap dx_term_apply(DxTerms *terms, DxIntOperation *on_ints, DxFloatOperation *on_floats,
                       DxWord a, DxWord b, DxWord *out) {
    DxWord x, y;
    DxMishap mishap = DX_NOT_A_NUMBER;
    if (dx_unbox(terms, a, 'i', &x) && dx_unbox(terms, b, 'i', &y)) {
        int64_t result;
        if (!(mishap = on_ints(x, y, &result))) *out = dx_box_int(terms, result);
    } else if (dx_unbox(terms, a, 'f', &x) && dx_unbox(terms, b, 'f', &y)) {
        double result;
        if (!(mishap = on_floats(dx_as_double(x), dx_as_double(y), &result)))
            *out = dx_box_float(terms, result);
    }
    return mishap;
}

#define SIGN(a, b) (((a) > (b)) - ((a) < (b)))

DxMishap dx_term_compare(const DxTerms *terms, DxWord a, DxWord b, int *sign) {
    const DxTerm *x = dx_term(terms, a), *y = dx_term(terms, b);
    if (x->kind == DX_COMPOUND || y->kind == DX_COMPOUND ||
        (x->kind == DX_SYMBOL) != (y->kind == DX_SYMBOL))
        return "only two numbers or two symbols can be put in order";
    if (x->kind == DX_SYMBOL) {
        int order = memcmp(x->words, y->words, DX_MIN(x->size, y->size));
        *sign = order ? order : SIGN(x->size, y->size);
    } else if (x->kind == DX_INT) {
        *sign = y->kind == DX_INT ? SIGN(x->words[0], y->words[0])
                                  : dx_compare_int_float(x->words[0], dx_as_double(y->words[0]));
    } else {
        *sign = y->kind == DX_INT ? -dx_compare_int_float(y->words[0], dx_as_double(x->words[0]))
                                  : SIGN(dx_as_double(x->words[0]), dx_as_double(y->words[0]));
    }
    return NULL;
}
