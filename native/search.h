/* Intersects a forest's output with a scorer, by cube pruning (Chiang 2007).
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

/* Needs every edge under `goal`, and uses them up. Returns the root of an ordinary forest, with
 * best scores, of the derivations that were found, or NULL if there are none. Unless `keep` is
 * DX_KEEP_ALL, only what the best derivation needs is there. `with_features` puts the language
 * model's features on the edges. */
DxItem *dx_intersect(DxScorer scorer, DxItem *goal, DxKeep keep, bool with_features);

/* The goal's hypotheses, which still lack the score for the end of the output. */
const DxHypothesis *dx_search(DxCubeMaker *maker, DxItem *goal, bool all_rivals);
