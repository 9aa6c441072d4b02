"""`dedux ambiguity`."""

import sys
from typing import Any

import click

from dedux.cli.flags import best_semiring_flag, model_flags, trial_flags
from dedux.cli.spec_command import SpecCommand, given_inputs
from dedux.spec import Spec
lazy from dedux.diagnosis.ambiguity import find_ambiguity


def _ambiguity(spec: Spec, /, **flags: Any) -> None:
    """Find the smallest input with two derivations of one output. Exit status 1 if there is one."""
    source, target = flags.pop("input", None), flags.pop("target_input", None)
    names = ("generate", "max_length", "seed", "k_best", "threads")
    search = {name: flags.pop(name) for name in names if name in flags}
    model = spec.load(**flags)
    result = find_ambiguity(model, given_inputs(model, source, target), **search)
    click.echo(result)
    sys.exit(1 if result.found else 0)


ambiguity = SpecCommand(
    "ambiguity",
    _ambiguity,
    [
        click.Option(
            ["--k-best"],
            metavar="K",
            type=int,
            default=500,
            show_default=True,
            help="How many derivations of each input to look among.",
        ),
        best_semiring_flag(),
        *trial_flags(),
        *model_flags(),
    ],
)
