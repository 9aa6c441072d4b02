/* Solves x = Ax + b for a sparse matrix A with no negative entry. */
#pragma once
#include "arena.h"

typedef struct {
    double value;
    uint32_t column;
} DxEntry;

typedef struct {
    size_t size;
    size_t *row_end; /* where each row's entries stop; a column may repeat */
    DX_VECTOR(DxEntry) entries;
} DxMatrix;

/* Replaces b by x. Returns false if b + Ab + AAb + ... diverges. */
bool dx_solve_linear(DxArena *arena, const DxMatrix *a, double *b);
