/* The k best derivations of a forest whose items hold their best scores. Cycles are allowed.
 *
 * One agenda serves the whole forest, ordered by regret: how far the best complete derivation that
 * contains a part falls short of the very best. Only parts that could be in the list are built,
 * as in Pauls and Klein 2009, with the outside scores found on the way. */
#pragma once
#include "derivation.h"

/* The first of a list linked by `next`, best first. With `unique`, only each yield's best. */
DxDerivation *dx_k_best(DxChart *chart, const DxItem *root, int64_t k, bool unique);
