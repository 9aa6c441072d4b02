"""`dedux trees`."""

from typing import Any

import click

from dedux.training.output import write_lines
from dedux.training.trees import DIRECTIONS, prepare_trees


@click.command()
@click.argument("file", default="-")
@click.option("--strip", is_flag=True, help="Remove function tags, indices and empty elements.")
@click.option("--lowercase", is_flag=True, help="Lower-case the words.")
@click.option(
    "--tags",
    metavar="FILE",
    multiple=True,
    help="Add entities or roles to the labels, from a line of BIO tags for each tree. May repeat.",
)
@click.option(
    "--binarize", type=click.Choice(DIRECTIONS), help="Give each node at most two children."
)
@click.option("--out", metavar="FILE", help="Write here; .gz, .bz2, .xz and .zst compress.")
def trees(file: str, out: str | None, **flags: Any) -> None:
    """Prepare Penn-style trees for extraction or translation, and print one a line."""
    write_lines(out, prepare_trees(file, **flags))
