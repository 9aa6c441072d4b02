/* How a table of rules spells a word that would be taken for syntax, such as [X,1] or |||.
 *
 * The characters &<[]| may be written in hexadecimal, as &#x7C;. Moses's tokeniser writes decimal
 * or named escapes, and those stay as they are, since the input has them too. */
#pragma once
#include "scan.h"

enum { DX_ESCAPE_SIZE = 6 };

DX_INLINE char *dx_write_escape(char *at, char c) {
    const char *hex = "0123456789ABCDEF";
    char escape[DX_ESCAPE_SIZE] = {'&', '#', 'x', hex[c >> 4], hex[c & 15], ';'};
    return (char *)memcpy(at, escape, sizeof escape) + sizeof escape;
}

/* The character whose escape begins the text, or 0. */
static inline char dx_escaped(DxBytes text) {
    if (text.size < DX_ESCAPE_SIZE || text.data[0] != '&' || text.data[2] != 'x') return 0;
    for (const char *c = "&<[]|"; *c; c++) {
        char escape[DX_ESCAPE_SIZE];
        dx_write_escape(escape, *c);
        if (!memcmp(escape, text.data, sizeof escape)) return *c;
    }
    return 0;
}
