#include "scan.h"
#include "wire.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_NESTING = 1000, MAX_DIGITS = 780 };

static bool take_sign(DxBytes *text) {
    bool negative = text->size && *text->data == '-';
    if (negative || (text->size && *text->data == '+')) *text = dx_skip(*text, 1);
    return negative;
}

bool dx_scan_int(DxBytes text, int64_t *value) {
    int sign = take_sign(&text) ? -1 : 1;
    *value = 0;
    for (size_t i = 0; i < text.size; i++)
        if (!dx_is_digit(text.data[i]) || __builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, sign * (text.data[i] - '0'), value))
            return false;
    return text.size > 0;
}

static bool spells(DxBytes text, const char *lower_case) {
    for (size_t i = 0; i < text.size; i++)
        if ((text.data[i] | 0x20) != lower_case[i]) return false;
    return !lower_case[text.size];
}

/* The decimal point is left out, because strtod would take its spelling from the locale. */
static double round_correctly(DxBytes mantissa, int64_t exponent) {
    char digits[MAX_DIGITS + 32];
    int count = 0;
    for (size_t i = 0; i < mantissa.size; i++) {
        char digit = mantissa.data[i];
        if (digit == '.' || (digit == '0' && !count)) continue;
        if (count < MAX_DIGITS)
            digits[count++] = digit;
        else
            exponent++;
    }
    snprintf(digits + count, 32, "e%lld", (long long)exponent);
    return count ? strtod(digits, NULL) : 0;
}

bool dx_scan_float(DxBytes text, double *value) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    double sign = take_sign(&text) ? -1 : 1;
    uint64_t mantissa = 0;
    int64_t exponent = 0, written = 0;
    size_t end = 0;
    for (; end < text.size && dx_is_digit(text.data[end]); end++)
        mantissa = 10 * mantissa + (uint64_t)(text.data[end] - '0');
    size_t digits = end;
    if (end < text.size && text.data[end] == '.')
        for (end++; end < text.size && dx_is_digit(text.data[end]); end++, digits++, exponent--)
            mantissa = 10 * mantissa + (uint64_t)(text.data[end] - '0');
    if (!digits) {
        *value = sign * INFINITY;
        return spells(text, "inf") || spells(text, "infinity");
    }
    if (end < text.size &&
        ((text.data[end] | 0x20) != 'e' || !dx_scan_int(dx_skip(text, end + 1), &written)))
        return false;
    exponent += DX_MAX(DX_MIN(written, INT32_MAX), INT32_MIN);
    /* Both operands are then exact, so that one operation rounds correctly (Clinger 1990). */
    if (digits > 19 || mantissa > 1ull << 53 || exponent < -22 || exponent > 22)
        *value = sign * round_correctly((DxBytes){text.data, end}, exponent);
    else if (exponent < 0)
        *value = sign * ((double)mantissa / powers[-exponent]);
    else
        *value = sign * ((double)mantissa * powers[exponent]);
    return isfinite(*value);
}

typedef struct {
    DxTerms *terms;
    DxBytes rest;
    DxWords stack;
} Parser;

static bool accept(Parser *parser, char c) {
    parser->rest = dx_trim(parser->rest);
    if (!parser->rest.size || *parser->rest.data != c) return false;
    parser->rest = dx_skip(parser->rest, 1);
    return true;
}

static DxWord atomic_term(DxTerms *terms, DxBytes text) {
    int64_t integer;
    double real;
    if (dx_scan_int(text, &integer)) return dx_box_int(terms, integer);
    if (dx_scan_float(text, &real) && isfinite(real)) return dx_box_float(terms, real);
    return dx_symbol(terms, text);
}

static DxWord quoted_symbol(Parser *parser) {
    char *text = dx_alloc(parser->terms->arena, parser->rest.size);
    for (size_t size = 0, i = 0; i < parser->rest.size; i++) {
        char c = parser->rest.data[i];
        if (c == '"') {
            parser->rest = dx_skip(parser->rest, i + 1);
            return dx_symbol(parser->terms, (DxBytes){text, size});
        }
        const char *escapes = "ntr\"\\", *escape = NULL;
        if (c == '\\' && i + 1 < parser->rest.size)
            escape = memchr(escapes, parser->rest.data[i + 1], 5);
        text[size++] = escape ? "\n\t\r\"\\"[escape - escapes] : c;
        i += escape != NULL;
    }
    return -1;
}

static DxBytes bare_word(DxBytes *rest) {
    DxBytes word = {rest->data, 0};
    while (word.size < rest->size && !strchr(" \t\"(),|[]", word.data[word.size])) word.size++;
    *rest = dx_skip(*rest, word.size);
    return word;
}

/* Returns -1 on a mistake. */
static DxWord parse_term(Parser *parser, int nesting) {
    DxTerms *terms = parser->terms;
    size_t base = parser->stack.count;
    if (nesting > MAX_NESTING) return -1;
    if (accept(parser, '"')) return quoted_symbol(parser);
    bool is_list = accept(parser, '[');
    if (is_list && accept(parser, ']')) return DX_NIL;
    if (!is_list) {
        DxBytes word = bare_word(&parser->rest);
        if (!word.size) return -1;
        if (!accept(parser, '(')) return atomic_term(terms, word);
        DX_PUSH(terms->arena, parser->stack, dx_symbol(terms, word));
    }
    do {
        DX_PUSH(terms->arena, parser->stack, parse_term(parser, nesting + 1));
        if (DX_LAST(parser->stack) < 0) return -1;
    } while (accept(parser, ','));
    DxWord tail = is_list && accept(parser, '|') ? parse_term(parser, nesting + 1) : DX_NIL;
    if (tail < 0 || !accept(parser, is_list ? ']' : ')')) return -1;
    size_t count = parser->stack.count - base;
    parser->stack.count = base;
    return is_list ? dx_list(terms, parser->stack.at + base, count, tail)
                   : dx_compound(terms, parser->stack.at + base, (int)count - 1);
}

bool dx_scan_term(DxTerms *terms, DxBytes text, DxWord *id) {
    DxBytes after = text, word = bare_word(&after);
    bool structured = after.size > 1 && strchr(word.size ? "(" : "[\"", *after.data);
    if (!structured) return *id = atomic_term(terms, text), true;
    Parser parser = {terms, text, {0}};
    *id = parse_term(&parser, 0);
    return *id >= 0 && !dx_trim(parser.rest).size;
}
