"""`dedux pcfg`."""

import click

from dedux.formats.cfg import format_cfg
from dedux.formats.treebank import UNKNOWN, induce_pcfg
from dedux.formats.trees import read_trees
from dedux.training.output import write_lines


@click.command()
@click.argument("files", metavar="TREES...", nargs=-1, required=True)
@click.option("--strip", is_flag=True, help="Remove function tags, indices and empty elements.")
@click.option(
    "--min-count",
    metavar="N",
    type=click.IntRange(1),
    default=1,
    help=f"Write {UNKNOWN} for words that are seen fewer times.",
)
def pcfg(files: tuple[str, ...], strip: bool, min_count: int) -> None:
    """Read a PCFG off Penn-style trees, and print it in NLTK's notation."""
    trees = (tree for path in files for tree in read_trees(path, strip))
    write_lines(None, list(format_cfg(induce_pcfg(trees, min_count))))
