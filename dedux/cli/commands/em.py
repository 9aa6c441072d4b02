"""`dedux em`."""

import sys
from pathlib import Path
from typing import Any

import click

from dedux.cli.flags import model_flags, scheduler_flag
from dedux.cli.spec_command import SpecCommand, input_place, read_inputs
from dedux.spec import Spec
lazy from dedux.learning.em import Normalizer
lazy from dedux.learning.em import em as iterate


def _em(spec: Spec, /, **flags: Any) -> None:
    """Re-estimate the weights of facts by expectation maximisation."""
    source, target, threads, scheduler = (
        flags.pop(name, None) for name in ("input", "target_input", "threads", "scheduler")
    )
    normalize, iterations, smoothing, out = map(
        flags.pop, ("normalize", "iterations", "smoothing", "out")
    )
    Path(out).mkdir(parents=True, exist_ok=True)
    model = spec.load(semiring="inside", **flags)
    normalizer = Normalizer.parse(model.interface, normalize, smoothing)
    tables: dict[str, Any] = {}

    def m_step(counts: Any) -> dict[str, Any]:
        """Keeps the tables, as reading them back from the model would take longer than EM does."""
        tables.update(normalizer(counts))
        return tables

    inputs = read_inputs(model, source, target)
    steps = iterate(
        model, inputs, normalize, iterations, m_step=m_step, threads=threads, scheduler=scheduler
    )
    refused: set[int] = set()
    for number, counts in enumerate(steps, 1):
        for place in sorted(counts.refused.keys() - refused):
            where = input_place(model, source, place + 1)
            click.echo(f"dedux: error: {where}{counts.refused[place]}", err=True)
        refused.update(counts.refused)
        skipped = f"; {counts.underivable} of {counts.inputs} inputs have no derivation" * bool(
            counts.underivable
        )
        pruned = "" if counts.exact else "; the search was pruned"
        click.echo(
            f"iteration {number}: log likelihood {counts.log_likelihood:.12g}{skipped}{pruned}"
        )
        for name, table in tables.items():
            table.save(Path(out) / f"{name}.tsv")
    sys.exit(1 if refused else 0)


em = SpecCommand(
    "em",
    _em,
    [
        click.Option(
            ["--normalize"],
            metavar="PATTERN",
            multiple=True,
            required=True,
            help=(
                "Facts that sum to one for each value of the variables: 'binary(X, _, _), "
                "lexical(X, _)'. Repeat it for each distribution."
            ),
        ),
        click.Option(
            ["--out"], metavar="DIR", required=True, help="Write DIR/NAME.tsv after each iteration."
        ),
        click.Option(["--iterations"], type=click.IntRange(1), default=10, show_default=True),
        click.Option(
            ["--smoothing"], type=click.FloatRange(0), default=0.0, help="Add this to each count."
        ),
        *model_flags(),
        scheduler_flag(),
    ],
)
