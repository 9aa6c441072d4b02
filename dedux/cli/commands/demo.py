"""`dedux demo`."""

import click

from dedux.formats.files import read_lines
from dedux.locations import GRAMMARS
from dedux.spec import load


@click.command()
def demo() -> None:
    """Translate a few sentences with a small shipped Hiero system."""
    folder = GRAMMARS / "zh-en"
    model = load("hiero", config=folder / "cdec.ini")
    for line in read_lines(folder / "input.txt"):
        click.echo(f"{line}\n  -> {model.run(line).output}")
