/* The beam that each node gets. The constants make the search about as good as cube pruning with
 * the same pop limit.
 *
 * A node's regret is how much worse its best derivation of the goal is than the best of all, by the
 * estimates. Its surprise is how much better its best hypothesis is than its estimate. A node is
 * filled when a cube first needs it, and by then that cube's head has often found a surprise by
 * other routes. The node's hypotheses must come near to matching that, the more so the greater its
 * regret. For a glue rule, this compares a span with the best translation of the prefix that ends
 * with it. */
#include "search.h"

static const DxWidth BELOW_BEST = {0.85, 0.4}, BELOW_OTHER_ROUTES = {0.9, 0.6};
/* What a unit of regret costs a node: units of its beam, and halvings of its limit. */
static const double NARROWING = 0.5, HALVINGS = 0.2;

int64_t dx_pop_limit(const DxSearch *search, int relation) {
    const DxChart *chart = search->sweeper.cubes.chart;
    int64_t limit = chart->setup.controls[relation].pop_limit;
    if (!limit && chart->program->relations[relation].shape == DX_TUPLE)
        limit = search->widest_limit;
    return (int64_t)ceil(
        DX_MIN((double)limit * (double)search->effort.factor * search->share, 0x1p30));
}

double dx_beam_width(const DxSearch *search, int64_t limit, DxWidth width) {
    double unit = search->sweeper.cubes.chart->setup.beam_unit;
    if (!limit || !(unit > 0) || search->effort.doublings == INFINITY) return INFINITY;
    return unit * (width.base + width.slope * (log2((double)limit) + search->effort.doublings));
}

DxBeam dx_beam(const DxSearch *search, int64_t pops, DxWidth below_best) {
    /* Cube pruning spends most of its pops on states that it has already, or that lead nowhere. */
    enum { POPS_PER_HYPOTHESIS = 8 };
    static const double MARGIN = 0.45;
    double width = dx_beam_width(search, pops, below_best);
    int64_t limit = search->effort.doublings == INFINITY
                        ? pops
                        : (pops + POPS_PER_HYPOTHESIS - 1) / POPS_PER_HYPOTHESIS;
    return (DxBeam){limit, -INFINITY, width, MARGIN * search->sweeper.cubes.chart->setup.beam_unit};
}

DxBeam dx_node_beam(const DxSearch *search, const DxNode *node, double surprise) {
    const DxSetup *setup = &search->sweeper.cubes.chart->setup;
    int64_t pops = dx_pop_limit(search, node->item->relation);
    DxBeam beam = dx_beam(search, pops, BELOW_BEST);
    /* A node under a stack has no outside score. */
    if (beam.width < INFINITY && node->outside > -INFINITY) {
        double regret = DX_MAX(-(node->inside + node->outside), 0);
        double allowance = dx_beam_width(search, pops, BELOW_OTHER_ROUTES) - NARROWING * regret;
        beam.floor = node->inside + surprise - allowance;
        beam.width = DX_MIN(beam.width, DX_MAX(allowance, 0));
        if (!node->starts_output)
            beam.limit =
                (int64_t)ceil((double)beam.limit * exp2(-HALVINGS * regret / setup->beam_unit));
        beam.limit = DX_MAX(beam.limit, 1);
    }
    int64_t top = search->effort.factor ? setup->controls[node->item->relation].top : 0;
    if (top) beam.limit = pops ? DX_MIN(beam.limit, top) : top;
    return beam;
}
