"""`dedux check`."""

import click

from dedux.errors import SpecError
from dedux.spec import Spec


@click.command()
@click.argument("specs", metavar="SPEC...", nargs=-1, required=True)
def check(specs: tuple[str, ...]) -> None:
    """Report every mistake in a spec, without running it."""
    mistakes = []
    for name in specs:
        try:
            if missing_goal := Spec(name).interface.missing_goal:
                raise SpecError([missing_goal])
            click.echo(f"{name}: ok")
        except SpecError as error:
            mistakes += error.diagnostics
    if mistakes:
        raise SpecError(mistakes)
