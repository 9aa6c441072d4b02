/* Intersects a forest's output with the chart's scorers, under beams.
 *
 * Start a search, deduce with every edge kept, and finish it. Most nodes are filled at the finish,
 * one at a time, when the whole forest can tell what each is worth. A relation whose forest would
 * be too large is in stacks instead: its items are filled a group at a time while they are deduced,
 * and those that get no hypothesis are pruned. */
#pragma once
#include "sweep.h"

typedef struct {
    int64_t factor;   /* by which the pop limits are multiplied; 0 for no beams at all */
    double doublings; /* the beams are as wide as if the limits were doubled this often */
    bool sums;        /* a small forest then gets no thresholds, even if it has a cycle */
} DxEffort;

struct DxSearch {
    DxSweeper sweeper;
    DxEffort effort;
    double share; /* of the pop limits that a forest of this size needs */
    bool has_stacks;
    int64_t widest_limit; /* for the tuples that have no pop limit of their own */
    DX_VECTOR(struct DxDemand) demands;
    DX_VECTOR(struct DxHope) hopes;
    DX_VECTOR(uint32_t) stack;
};

DxSearch *dx_start_search(DxChart *chart, bool keeps_rivals, DxEffort effort);
/* Takes in a bucket whose values are finished, while its edges are still in the cache. */
void dx_search_bucket(DxSearch *search, DxItems items);
/* Returns the root of an ordinary forest, with best scores, of the derivations that were found, or
 * NULL if there are none. Without rivals, only what the best derivation needs is there.
 * `with_features` puts the scorers' features on the edges. */
DxItem *dx_finish_search(DxSearch *search, DxItem *goal, bool with_features);

/* ---- Between the search's own files */

/* Of a node of this relation, under the effort; 0 for none. */
int64_t dx_pop_limit(const DxSearch *search, int relation);

typedef struct {
    double base, slope;
} DxWidth;

/* As a score: `base` units, and `slope` more for each doubling of the limit. Infinite if there is
 * no limit or no unit. */
double dx_beam_width(const DxSearch *search, int64_t limit, DxWidth width);
DxBeam dx_beam(const DxSearch *search, int64_t pops, DxWidth below_best);
/* `surprise` is what other routes have found, or minus infinity. */
DxBeam dx_node_beam(const DxSearch *search, const DxNode *node, double surprise);

/* `sizes`, by node, stands in for their numbers of hypotheses unless it is NULL. */
double dx_cube_corners(const DxCubes *cubes, const DxCube *cube, const double *sizes);
/* Of the nodes' cubes, whose own nodes are filled. */
double dx_corner_count(const DxCubes *cubes, const uint32_t *nodes, size_t count);
/* Fills the node, and first all that it needs. */
void dx_demand(DxSearch *search, uint32_t node);
/* Sweeps the cubes of some nodes together, and commits them. */
void dx_fill(DxSearch *search, const uint32_t *nodes, size_t count, DxBeam beam);
/* Makes the cubes of a node that starts the output meet what comes before it. */
void dx_anchor(DxCubes *cubes, const DxNode *node);
DxItem *dx_export_forest(DxSweeper *sweeper, uint32_t goal, bool with_features);
