/* Intersects a forest's output with the language model, by cube pruning (Chiang 2007).
 *
 * An item that yields a string gets its best hypotheses, at most its relation's pop limit, with
 * equal states merged. An item that yields a tuple has no state of its own: its combinations are
 * made only as they are asked for, so a rule of any rank costs two axes. Items on a cycle are
 * filled over and over until nothing improves. */
#pragma once
#include "cube.h"

typedef struct {
    DxHypothesis *hypothesis;
    double score;
} DxCandidate;

#define DX_CANDIDATE_BEFORE(a, b) ((a).score > (b).score)
DX_HEAP(DxCandidates, DxCandidate, DX_CANDIDATE_BEFORE)

struct DxNode {
    DxItem *item;
    DxCube *cubes;
    uint32_t cube_count;
    uint32_t cycle_size; /* 0 if it is on no cycle */
    uint32_t lazy_depth; /* the longest chain of lazy nodes that ends here; 0 if it is not lazy */
    bool starts_output;  /* wherever it is used, its string is the first in the output */
    bool expanded;
    double best_score;
    DxHypothesis *best, *last;
    const DxCube *best_cube;
    DxCandidates frontier; /* of a lazy node */
};

/* Needs every edge under `goal`. Returns the goal's hypotheses, which still lack </s>. With
 * `all_rivals` false, only what the best derivation needs is kept. Clears *exact if it prunes. */
const DxHypothesis *dx_search(DxCubeMaker *maker, DxItem *goal, bool all_rivals, bool *exact);

/* The root of an ordinary forest, with best scores, that holds the hypotheses' derivations. */
DxItem *dx_forest_of_hypotheses(DxCubeMaker *maker, const DxItem *goal,
                                const DxHypothesis *hypotheses, bool all_rivals);
