"""`dedux check`."""

import sys

import click

from dedux.errors import SpecError
from dedux.layout import counted
from dedux.spec import Spec
lazy from dedux.analysis.cost import cost
lazy from dedux.analysis.warnings import warnings


@click.command()
@click.argument("specs", metavar="SPEC...", nargs=-1, required=True)
@click.option("--no-cost", is_flag=True, help="Report only mistakes and warnings.")
@click.option("--strict", is_flag=True, help="Exit with status 2 after a warning too.")
def check(specs: tuple[str, ...], no_cost: bool, strict: bool) -> None:
    """Report a spec's mistakes, warnings and cost, without running it."""
    mistakes, warned = [], False
    for name in specs:
        try:
            spec = Spec(name)
            if missing_goal := spec.interface.missing_goal:
                raise SpecError([missing_goal])
        except SpecError as error:
            mistakes += error.diagnostics
            continue
        found = warnings(spec)
        warned |= bool(found)
        for warning in found:
            click.echo(warning, err=True)
        click.echo(f"{name}: {counted(len(found), 'warning') if found else 'ok'}")
        if not no_cost:
            click.echo(f"{cost(spec)}" + "\n" * (name is not specs[-1]))
    if mistakes:
        raise SpecError(mistakes)
    sys.exit(2 if warned and strict else 0)
