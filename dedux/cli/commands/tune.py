"""`dedux tune`."""

import sys
from pathlib import Path
from typing import Any

import click

from dedux.cli.flags import model_flags, scheduler_flag
from dedux.cli.spec_command import SpecCommand, read_inputs
from dedux.formats.weights import format_weights
from dedux.spec import Spec
from dedux.training.evaluate import METRICS, TOKENIZERS
from dedux.training.output import open_output
from dedux.training.tune import METHODS, Tuning, tune


def tuning_flags(usual: Tuning) -> list[click.Option]:
    return [
        click.Option(
            ["--method"], type=click.Choice(list(METHODS)), default=usual.method, show_default=True
        ),
        click.Option(
            ["--metric"],
            type=click.Choice(METRICS, case_sensitive=False),
            default=usual.metric,
            show_default=True,
        ),
        click.Option(
            ["--tokenize"],
            type=click.Choice(TOKENIZERS),
            help="For BLEU. [default: none; 13a for outputs of raw text]",
        ),
        click.Option(["--iterations"], metavar="N", default=usual.iterations, show_default=True),
        click.Option(["--k-best"], metavar="K", default=usual.k_best, show_default=True),
        click.Option(
            ["--fix"], metavar="FEATURE", multiple=True, help="Keep its weight. It may repeat."
        ),
        click.Option(["--seed"], metavar="N", default=usual.seed, show_default=True),
    ]


def _tune(spec: Spec, /, **flags: Any) -> None:
    """Tune the feature weights so that the outputs match references, and print them."""
    source, target, threads, out, references = (
        flags.pop(name, None) for name in ("input", "target_input", "threads", "out", "reference")
    )
    options = {name: flags.pop(name) for name in vars(Tuning()).keys() & flags.keys()}
    options["scheduler"] = flags.pop("scheduler", None)
    model = spec.load(**flags)
    inputs = read_inputs(model, source, target)
    with open_output(out) as file:  # first, so that a bad path does not waste the tuning
        tuned = tune(
            model, inputs, list(map(Path, references)), threads=threads, progress=True, **options
        )
        file.write(format_weights(tuned.weights))
    click.echo(f"best: {tuned.metric} {tuned.score:.2f}", err=True)
    sys.exit(1 if tuned.failed else 0)


tune_command = SpecCommand(
    "tune",
    _tune,
    [
        click.Option(
            ["--reference"], metavar="FILE", multiple=True, required=True, help="It may repeat."
        ),
        click.Option(["--out"], metavar="FILE", help="Write the weights here."),
        *tuning_flags(Tuning()),
        click.Option(["--semiring"], type=click.Choice(["viterbi", "tropical"])),
        *model_flags(),
        scheduler_flag(),
    ],
)
