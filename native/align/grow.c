#include "api.h"
#include <string.h>

typedef struct {
    uint8_t *cells, *row_taken, *column_taken;
    int64_t rows, columns;
} Matrix;

static uint8_t *cell(const Matrix *m, int64_t i, int64_t j) {
    return m->cells + i * m->columns + j;
}

static void choose(const Matrix *m, int64_t i, int64_t j) {
    *cell(m, i, j) |= DX_CHOSEN_LINK;
    m->row_taken[i] = m->column_taken[j] = 1;
}

static int free_words(const Matrix *m, int64_t i, int64_t j) {
    return 2 - m->row_taken[i] - m->column_taken[j];
}

static bool has_neighbour(const Matrix *m, int64_t i, int64_t j, bool diagonally) {
    for (int64_t row = i - (i > 0); row <= i + 1 && row < m->rows; row++)
        for (int64_t column = j - (j > 0); column <= j + 1 && column < m->columns; column++)
            if ((diagonally || row == i || column == j) && *cell(m, row, column) & DX_CHOSEN_LINK)
                return true;
    return false;
}

static void grow(const Matrix *m, bool diagonally, DxFinal final) {
    for (int64_t i = 0; i < m->rows; i++)
        for (int64_t j = 0; j < m->columns; j++)
            if (*cell(m, i, j) == (DX_FORWARD_LINK | DX_REVERSE_LINK)) choose(m, i, j);
    for (bool grew = true; grew;) {
        grew = false;
        for (int64_t i = 0; i < m->rows; i++)
            for (int64_t j = 0; j < m->columns; j++)
                if (*cell(m, i, j) && free_words(m, i, j) && has_neighbour(m, i, j, diagonally))
                    choose(m, i, j), grew = true;
    }
    int needed = final == DX_FINAL_BOTH_FREE ? 2 : 1;
    for (int bit = DX_FORWARD_LINK; final != DX_NO_FINAL && bit <= DX_REVERSE_LINK; bit *= 2)
        for (int64_t i = 0; i < m->rows; i++)
            for (int64_t j = 0; j < m->columns; j++)
                if (*cell(m, i, j) & bit && free_words(m, i, j) >= needed) choose(m, i, j);
}

void dx_grow_links(uint8_t *cells, int64_t count, int64_t rows, int64_t columns, bool diagonally,
                   DxFinal final, uint8_t *taken) {
    for (int64_t n = 0; n < count; n++) {
        memset(taken, 0, (size_t)(rows + columns));
        grow(&(Matrix){cells + n * rows * columns, taken, taken + rows, rows, columns}, diagonally,
             final);
    }
}
