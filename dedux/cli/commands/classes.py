"""`dedux classes`."""

import click

from dedux.training.classes import PASSES, word_classes, write_classes


@click.command()
@click.argument("text", default="-")
@click.option("--count", metavar="N", default=50, show_default=True, help="How many classes.")
@click.option(
    "--passes", metavar="N", type=click.IntRange(1, 1000), default=PASSES, show_default=True
)
@click.option("--out", metavar="FILE", help="Write here, not to standard output.")
def classes(text: str, count: int, passes: int, out: str | None) -> None:
    """Cluster the words of a text, and print `word class` lines for a class language model."""
    write_classes(out, word_classes(text, count, passes))
