/* Finishes the values of items whose edges were recorded before their tails' values were known. */
#pragma once
#include "components.h"
#include "semiring.h"

/* Makes `root` DX_FINAL, and with it all that its pending edges lead to. */
void dx_solve(DxArena *arena, DxWalk *walk, const DxSemiring *semiring, DxItem *root);
