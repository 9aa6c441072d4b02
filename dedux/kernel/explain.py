"""A kernel, or the reason for none, in words."""

from collections.abc import Iterator

from dedux.kernel.model import Layout, Loop, Nest, Walk
from dedux.plan.planner import Plan
from dedux.syntax.unparse import unparse


def explain_kernel(plan: Plan) -> Iterator[str]:
    for rule in plan.spec.rules:
        if "@fold" in rule.head.relation:
            yield f"folded out of {rule.label or rule.at}, to lower its degree: {unparse(rule)}"
    kernel = plan.kernel
    if isinstance(kernel, str):
        yield f"no loop nests over arrays, because {kernel}"
        return
    yield (
        "loop nests over arrays, wherever the input's ranges are small and its values fit a double:"
    )
    for x in kernel.assumptions:
        least = 0 if x.exceeds is None else f"${x.exceeds + 1}"
        yield (
            f"    only if every item of {x.table} has ${x.column + 1} > {least}, which gives "
            "an order"
        )
    for layout in kernel.floors:
        yield f"    {layout.table}: {_rows(layout)}"
    for nest in kernel.forward:
        rule = nest.affine.rule
        yield f"    {rule.label or rule.at}: {'; '.join(_features(nest))}"


def _rows(layout: Layout) -> str:
    moving = [
        f"{'-' * (step < 0)}${column}" for column, step in enumerate(layout.direction, 1) if step
    ]
    return f"rows along {', '.join(moving)}" if moving else "one cell"


def _features(nest: Nest) -> Iterator[str]:
    yield "vectorised along rows" if nest.lanes else "cell by cell"
    if sums := sum(isinstance(step, Loop) for step in nest.inner):
        yield f"sums over {sums} inner loop{'s' * (sums > 1)}"
    for step in nest.steps:
        if isinstance(step, Walk) and step.listing.closure:
            yield f"the cycles of `{step.listing.table}` are closed in advance"
        elif isinstance(step, Walk):
            yield f"walks `{step.listing.table}`" + ", sharing each sum among its entries" * bool(
                step.scattered
            )
    if nest.picks_rows:
        yield "skips empty rows"
