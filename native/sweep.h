/* Fills nodes with hypotheses. There is no heap: each cube is swept from its best corner for as
 * long as the estimates come within a margin of a threshold, which rises as hypotheses arrive.
 *
 * Begin with a beam, sweep the cubes of one node or of several, and commit. A hypothesis competes
 * by its score plus its node's outlook. Those of one node with equal states merge. */
#pragma once
#include "corner.h"

typedef struct {
    int64_t limit; /* on the hypotheses, or 0 */
    double floor;  /* below which none is wanted */
    double width;  /* how far below the best one may be */
    double margin; /* by how much joins may beat an estimate */
} DxBeam;

/* The ways to reach one state of one node, the latest first. */
typedef struct DxRival {
    DxHypothesis hypothesis;
    struct DxRival *next;
} DxRival;

typedef struct {
    DxCubes cubes;
    DxBeam beam;
    double threshold, depth;
    bool keeps_rivals; /* everywhere; they are always kept on a cycle */
    bool improved;     /* some state is new, or better by more than rounding explains */
    uint64_t accepted;
    DX_VECTOR(DxHypothesis) candidates;
    DX_VECTOR(DxHypothesis) sorted;
    DX_VECTOR(uint64_t) keys;
    /* A hash table of the candidates' places, each plus `stamp`. Those below it are stale. */
    uint32_t *places, stamp;
    int place_bits;
    DxMap rivals;
    DxStates strings;
} DxSweeper;

typedef enum { DX_WHOLE_CUBE, DX_CORNER, DX_ALL_BUT_CORNER } DxExtent;

void dx_sweeper_init(DxSweeper *sweeper, DxChart *chart, bool keeps_rivals);
void dx_begin_sweep(DxSweeper *sweeper, DxBeam beam);
/* Makes a filled node's hypotheses compete again. */
void dx_offer_again(DxSweeper *sweeper, const DxNode *node);
/* The cube's nodes must be filled. A corner is not tried if the product of its ranks along the
 * axes, each counted from 1, is more than `depth`. */
void dx_sweep(DxSweeper *sweeper, uint32_t cube, DxExtent extent, double depth);
/* Gives the survivors to their nodes, all of which must be listed. */
void dx_commit(DxSweeper *sweeper, const uint32_t *nodes, size_t count);

/* NULL if they were not kept. */
const DxRival *dx_rivals_of(const DxSweeper *sweeper, uint32_t node, DxState state);
