"""Adds to a result what the options ask of its forest."""

from dedux.forest.chart import Chart
from dedux.options import RunOptions
from dedux.results import Result
from dedux.semirings import SYMBOLIC
lazy from dedux.forest.symbolic import polynomial

# Spreads the seeds of successive inputs far apart.
_SEED_STEP = 0xD1342543DE82EF95


def add_extras(chart: Chart, options: RunOptions, number: int) -> Result:
    result, forest = chart.result, chart.forest
    trees = options.show_tree or options.show_alignment
    if options.chosen_semiring is SYMBOLIC:
        result.value = polynomial(chart)
    if options.query:
        result.answers = chart.query(options.query, options.show_marginals)
    if options.prune_forest is not None:
        forest = forest.prune(options.prune_forest)
        result.exact = forest.exact
        if options.chosen_semiring is not SYMBOLIC:
            result.value = forest.value if options.chosen_semiring.has_scores else forest.count()
        if result.derivations:
            result.derivations = forest.best(options.k_best or 1, options.unique_k_best, trees)
    if options.draw_samples:
        result.derivations = forest.sample(
            options.draw_samples, options.sample_seed + number * _SEED_STEP, trees
        )
    elif options.min_risk:
        result.derivations = list(filter(None, [forest.min_risk(options.min_risk, trees=trees)]))
    for derivation in result.derivations:
        if not options.show_tree:
            derivation.tree = derivation.proof = None
        if not options.show_alignment:
            derivation.alignment = None
    if options.show_expectations:
        result.expectations, result.entropy = forest.expectations(), forest.entropy()
    if options.show_forest:
        result.forest = forest
    return result
