#include "semiring_count.h"

/* A sum owns its DxBig and grows it in place. Limbs come least significant first. */
struct DxBig {
    size_t count, capacity;
    uint64_t limbs[];
};

DxBig dx_count_infinity;

typedef struct {
    const uint64_t *at;
    size_t count;
} Limbs;

static Limbs limbs_of(const DxValue *value) {
    const DxBig *big = value->count.big;
    return big ? (Limbs){big->limbs, big->count} : (Limbs){&value->count.small, 1};
}

static DxBig *new_big(DxArena *arena, size_t needed) {
    size_t capacity = needed + needed / 4 + 1;
    DxBig *big = dx_alloc(arena, sizeof *big + 8 * capacity);
    big->capacity = capacity;
    return big;
}

DxValue dx_count_times_big(DxArena *arena, DxValue a, DxValue b) {
    if (dx_count_is_infinite(a) || dx_count_is_infinite(b)) return dx_count.infinite;
    Limbs x = limbs_of(&a), y = limbs_of(&b);
    if (y.count == 1 && y.at[0] == 1) return a;
    if (x.count == 1 && x.at[0] == 1) return b;
    void **scratch = &arena->scratch[arena->scratch[0] && a.count.big == arena->scratch[0]];
    DxBig *product = *scratch;
    if (!product || product->capacity < x.count + y.count)
        *scratch = product = new_big(arena, x.count + y.count);
    memset(product->limbs, 0, 8 * y.count);
    for (size_t i = 0; i < x.count; i++) {
        dx_check_cancelled(arena);
        unsigned __int128 carry = 0;
        for (size_t j = 0; j < y.count; j++) {
            carry += (unsigned __int128)x.at[i] * y.at[j] + product->limbs[i + j];
            product->limbs[i + j] = (uint64_t)carry;
            carry >>= 64;
        }
        product->limbs[i + y.count] = (uint64_t)carry;
    }
    product->count = x.count + y.count - !product->limbs[x.count + y.count - 1];
    return (DxValue){.count = {0, product}};
}

void dx_count_add_big(DxArena *arena, DxValue *sum, DxValue term) {
    if (dx_count_is_infinite(*sum) || dx_count_is_infinite(term)) {
        *sum = dx_count.infinite;
        return;
    }
    Limbs x = limbs_of(sum), y = limbs_of(&term);
    size_t count = DX_MAX(x.count, y.count);
    DxBig *total = sum->count.big;
    if (!total || total->capacity <= count) total = new_big(arena, count + 1);
    unsigned __int128 carry = 0;
    for (size_t i = 0; i < count; i++) {
        carry += (unsigned __int128)(i < x.count ? x.at[i] : 0) + (i < y.count ? y.at[i] : 0);
        total->limbs[i] = (uint64_t)carry;
        carry >>= 64;
    }
    total->limbs[count] = (uint64_t)carry;
    total->count = count + (carry != 0);
    sum->count.big = total;
}

/* Every item has a derivation, and each trip round the cycle makes another. */
bool dx_count_solve_cycle(DxArena *arena, DxItem **items, size_t count) {
    (void)arena, (void)items, (void)count;
    return false;
}

void dx_count_write(DxWriter *writer, DxValue value) {
    Limbs limbs = limbs_of(&value);
    unsigned char *bytes = dx_alloc(writer->terms->arena, 8 * limbs.count);
    for (size_t i = 0; i < 8 * limbs.count; i++)
        bytes[i] = (unsigned char)(limbs.at[i / 8] >> i % 8 * 8);
    dx_write_bytes(writer, 'b', (DxBytes){(const char *)bytes, 8 * limbs.count});
}
