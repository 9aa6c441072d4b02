/* Word classes by the exchange algorithm (Kneser and Ney 1993): each word in turn moves to the
 * class that makes a class bigram model likeliest. A pass takes time bigrams times classes. */
#pragma once
#include <stdint.h>

/* Word w has the neighbours words[first[w]] up to words[first[w + 1]], each with a count. */
typedef struct {
    const int64_t *first;
    const int32_t *words;
    const int64_t *counts;
} ClassesNeighbours;

/* Improves `classes`, until no word moves or `passes` are made. The last word is the sentence
 * boundary, and is alone in the last class. Returns the passes made, or -1 when out of memory. */
int32_t classes_exchange(int32_t word_count, ClassesNeighbours before, ClassesNeighbours after,
                         int32_t class_count, int32_t passes, int32_t *classes);
