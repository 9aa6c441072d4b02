"""`dedux compare`."""

import sys
from typing import Any

import click

from dedux.cli.flags import model_flags, trial_flags
from dedux.cli.spec_command import SpecCommand, given_inputs, own_options
from dedux.spec import Spec
lazy from dedux.diagnosis.comparison import compare as compare_models


def _compare(first: Spec, second: Spec, /, **flags: Any) -> None:
    """Find the smallest input on which two specs' values differ. Exit status 1 if there is one."""
    source, target = flags.pop("input", None), flags.pop("target_input", None)
    names = ("generate", "max_length", "seed", "tolerance", "threads")
    search = {name: flags.pop(name) for name in names if name in flags}
    one, other = (
        spec.load(
            **{k: v for k, v in flags.items() if k not in own_options(peer) - own_options(spec)}
        )
        for spec, peer in ((first, second), (second, first))
    )
    inputs = given_inputs(one, source, target)
    found = compare_models(one, other, inputs, flags["semiring"], **search)
    click.echo(found)
    sys.exit(0 if found.same else 1)


compare = SpecCommand(
    "compare",
    _compare,
    [
        click.Option(
            ["--semiring"],
            metavar="NAME",
            default="inside",
            show_default=True,
            help="As for `run`. viterbi overlooks spurious ambiguity, and boolean all weights.",
        ),
        click.Option(
            ["--tolerance"],
            type=float,
            default=1e-6,
            show_default=True,
            help="The difference to overlook, relative or absolute.",
        ),
        *trial_flags(),
        *model_flags(),
    ],
    specs=("a", "b"),
)
