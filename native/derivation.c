#include "derivation.h"

/* A string is a token, or two strings joined. The empty string is NULL. */
struct DxRope {
    uint64_t hash, power; /* a polynomial in BASE, and BASE to the length, modulo PRIME */
    const DxRope *left, *right;
    DxToken token[];
};

static const uint64_t PRIME = (1ull << 61) - 1, BASE = 0x0F3A5C6E9D1B7425;

static uint64_t multiply_add(uint64_t a, uint64_t b, uint64_t c) {
    unsigned __int128 wide = (unsigned __int128)a * b + c;
    return ((uint64_t)(wide >> 61) + ((uint64_t)wide & PRIME)) % PRIME;
}

static const DxRope *join(DxArena *arena, const DxRope *a, const DxRope *b) {
    if (!a || !b) return a ? a : b;
    DxRope both = {multiply_add(a->hash, b->power, b->hash), multiply_add(a->power, b->power, 0), a,
                   b};
    return dx_copy(arena, &both, sizeof both);
}

static const DxRope *append(const DxTerms *terms, const DxRope *string, DxToken token) {
    DxArena *arena = terms->arena;
    DxRope *leaf = dx_alloc(arena, sizeof *leaf + sizeof token);
    bool is_heard = token.term < 0 || !dx_note(terms, token.term);
    *leaf = is_heard ? (DxRope){(uint64_t)(token.term - DX_CLOSE_BRACKET + 1), BASE, NULL, NULL}
                     : (DxRope){0, 1, NULL, NULL};
    leaf->token[0] = token;
    return join(arena, string, leaf);
}

static const DxRope *apply(DxChart *chart, const DxRope *string, const DxDerivation *derivation,
                           DxStep step) {
    DxArena *arena = &chart->store.arena;
    const DxTemplate *template = dx_edge_template(derivation->tails[step.a]->edge);
    const DxDerivation *filler = step.b < 0 ? NULL : derivation->tails[step.b];
    dx_require_strings(chart, derivation->edge, filler ? filler->string_count : 0,
                       template->gap_count);
    for (int i = 0; i < template->length; i++) {
        int32_t symbol = template->symbols[i];
        string = symbol < 0 ? join(arena, string, filler->strings[-symbol - 1])
                            : append(&chart->store.terms, string,
                                     (DxToken){symbol, derivation, template, i});
    }
    return string;
}

void dx_compose_yield(DxChart *chart, DxDerivation *derivation, DxSteps *steps) {
    DxArena *arena = &chart->store.arena;
    DX_VECTOR(const DxRope *) strings = {0};
    const DxRope *string = NULL;
    dx_yield_steps(chart, derivation->edge, steps);
    for (size_t i = 0; i < steps->count; i++) {
        DxStep step = steps->at[i];
        DxDerivation *const *tails = derivation->tails;
        switch (step.operation) {
        case DX_JOIN:
            for (uint32_t s = 0; s < tails[step.a]->string_count; s++)
                string = join(arena, string, tails[step.a]->strings[s]);
            break;
        case DX_SPLICE:
            for (uint32_t s = 0; s < tails[step.a]->string_count; s++)
                DX_PUSH(arena, strings, tails[step.a]->strings[s]);
            break;
        case DX_SLOT:
            if ((uint32_t)step.b >= tails[step.a]->string_count)
                dx_fail(arena, "a template has too many gaps");
            string = join(arena, string, tails[step.a]->strings[step.b]);
            break;
        case DX_REQUIRE:
            dx_require_strings(chart, derivation->edge, tails[step.a]->string_count,
                               (size_t)step.b);
            break;
        case DX_APPLY:
            string = apply(chart, string, derivation, step);
            break;
        case DX_END:
            DX_PUSH(arena, strings, string);
            string = NULL;
            break;
        default: {
            DxWord term = step.operation == DX_OPEN    ? DX_OPEN_BRACKET
                          : step.operation == DX_CLOSE ? DX_CLOSE_BRACKET
                                                       : step.a;
            string = append(&chart->store.terms, string, (DxToken){term, derivation, NULL, 0});
        }
        }
    }
    if (!strings.count && dx_shape(chart, derivation->item) == DX_STRING)
        DX_PUSH(arena, strings, NULL);
    derivation->strings = strings.at;
    derivation->string_count = (uint32_t)strings.count;
}

uint64_t dx_yield_hash(const DxDerivation *derivation) {
    uint64_t hash = derivation->string_count;
    for (uint32_t i = 0; i < derivation->string_count; i++)
        hash = dx_mix(dx_mix(hash, 0), derivation->strings[i] ? derivation->strings[i]->hash : 0);
    const DxTemplate *template = dx_edge_template(derivation->edge);
    return template ? dx_hash_bytes(0, template->symbols, template->length * sizeof(int32_t))
                    : hash;
}

void dx_flatten_yield(DxChart *chart, const DxDerivation *derivation, DxTokens *tokens) {
    DxArena *arena = &chart->store.arena;
    DX_VECTOR(const DxRope *) todo = {0};
    tokens->count = 0;
    for (uint32_t i = derivation->string_count; i--;) DX_PUSH(arena, todo, derivation->strings[i]);
    while (todo.count) {
        const DxRope *rope = DX_POP(todo);
        for (; rope && rope->left; rope = rope->left) DX_PUSH(arena, todo, rope->right);
        if (rope) DX_PUSH(arena, *tokens, rope->token[0]);
    }
}
