/* Gives the reader of reordering tables an entry as data. */
#pragma once
#include "reader.h"

/* `words` holds the source's and then the target's. `scores` are six natural logs: monotone, swap
 * and discontinuous towards the previous phrase, and then towards the next. */
void dx_add_reordering(DxReader *reader, const DxWord *words, size_t source_length,
                       size_t target_length, const double *scores);
