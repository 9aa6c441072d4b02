"""`dedux align`."""

from functools import partial
from typing import Any

import click

from dedux.cli.flags import scheduler_flag
from dedux.training.align import Settings
from dedux.training.align import align as run
from dedux.training.align.settings import METHODS


@click.command(context_settings={"show_default": True})
@click.option("--source", metavar="FILE", required=True, help="One tokenised sentence a line.")
@click.option("--target", metavar="FILE", required=True, help="Their translations.")
@click.option("--out", metavar="FILE", help="Write here; .gz, .bz2, .xz and .zst compress.")
@click.option(
    "--models",
    metavar="LIST",
    default=Settings.models,
    help="What to train, in turn, each with its iterations: ibm1, ibm2, hmm or a spec's path.",
)
@click.option(
    "--method",
    metavar="NAME",
    type=click.Choice(METHODS),
    default=Settings.method,
    help=f"How the two directions choose the links: {', '.join(METHODS)}.",
)
@click.option(
    "--threshold",
    metavar="P",
    default=Settings.threshold,
    help="The posterior that a link must exceed, for `posterior` and `itg`.",
)
@click.option(
    "--agreement/--no-agreement",
    default=Settings.agreement,
    help="Train the two directions to agree.",
)
@click.option(
    "--unaligned",
    metavar="P",
    type=float,
    help="The prior probability that a word has no link.  [default: learnt]",
)
@click.option(
    "--stem-length",
    metavar="N",
    default=Settings.stem_length,
    help="Words that start with the same N letters share evidence; 0 for none.",
)
@click.option(
    "--max-length",
    metavar="N",
    default=Settings.max_length,
    help="Skip a pair with more words than this on either side.",
)
@click.option("--save", metavar="DIR", help="Keep the trained tables here, as facts files.")
@click.option("--load", metavar="DIR", help="Align with saved tables, and do not train.")
@click.option("--threads", metavar="N", type=click.IntRange(1, 1024), help="[default: all cores]")
@click.option("--quiet", is_flag=True, help="Report only skipped pairs.")
def align(source: str, target: str, out: str | None, quiet: bool, **options: Any) -> None:
    """Align the words of a parallel corpus.

    Each line gets its links as i-j, with the source position first, counted from 0. A pair that is
    empty or too long gets an empty line.
    """
    tell = partial(click.echo, err=True)
    found = run(source, target, out or "-", report=None if quiet else tell, **options)
    if quiet and found.empty + found.overlong:
        tell(f"dedux: warning: skipped {found.empty} empty and {found.overlong} overlong pairs")


align.params.append(scheduler_flag())
