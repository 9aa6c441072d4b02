/* Joins the links of the two directions, by the heuristics of Koehn, Och and Marcu (2003). */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* The bits of a cell. */
enum { DX_FORWARD_LINK = 1, DX_REVERSE_LINK = 2, DX_CHOSEN_LINK = 4 };

/* What the last step asks of a link's two words. */
typedef enum { DX_NO_FINAL, DX_FINAL_EITHER_FREE, DX_FINAL_BOTH_FREE } DxFinal;

/* Chooses links in each of `count` matrices, whose rows are the source words. `taken` is scratch,
 * with a place for each row and each column. */
void dx_grow_links(uint8_t *cells, int64_t count, int64_t rows, int64_t columns, bool diagonally,
                   DxFinal final, uint8_t *taken);
