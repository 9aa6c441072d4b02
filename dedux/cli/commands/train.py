"""`dedux train`."""

from pathlib import Path
from typing import Any

import click

from dedux.cli.commands.lm import counts
from dedux.cli.commands.tune import tuning_flags
from dedux.cli.flags import scheduler_flag
from dedux.training.bitext import MAX_LENGTH
from dedux.training.train import CLASSES, ITERATIONS, ORDER, SYSTEMS, train
from dedux.training.tune import Tuning


@click.command("train")
@click.option("--source", metavar="FILE", required=True, help="One sentence a line.")
@click.option("--target", metavar="FILE", required=True, help="Their translations.")
@click.option("--dev-source", metavar="FILE", help="To tune on. [default: held out of the bitext]")
@click.option("--dev-target", metavar="FILE", multiple=True, help="It may repeat.")
@click.option("--out", metavar="DIR", required=True, help="The model's folder.")
@click.option(
    "--system",
    "systems",
    metavar="SPEC",
    multiple=True,
    default=SYSTEMS,
    help=f"A spec to tune. It may repeat. [default: {' and '.join(SYSTEMS)}]",
)
@click.option("--alignment", metavar="FILE", help="Use these `i-j` links, and do not align.")
@click.option(
    "--monolingual", metavar="FILE", multiple=True, help="More text for the language model."
)
@click.option("--order", metavar="N", default=ORDER, show_default=True, help="Of that model.")
@click.option("--lm", metavar="ARPA", help="Use this language model, and estimate none.")
@click.option(
    "--classes",
    metavar="COUNTS",
    default=",".join(map(str, CLASSES)),
    show_default=True,
    callback=counts,
    help="For each count, add a language model over that many word classes; or none.",
)
@click.option(
    "--max-length", metavar="N", default=MAX_LENGTH, show_default=True, help="Skip longer pairs."
)
@click.option("--raw", is_flag=True, help="Tokenise and truecase, here and in `dedux run`.")
@click.option("--source-language", metavar="CODE", help="For --raw. [default: the file's suffix]")
@click.option("--target-language", metavar="CODE", help="Likewise.")
@click.option("--lowercase", is_flag=True, help="With --raw, put the text in lower case.")
@click.option("--threads", metavar="N", type=int, help="[default: the cores available]")
@click.option("--quiet", is_flag=True, help="Show no progress.")
def train_command(
    dev_target: tuple[str, ...], monolingual: tuple[str, ...], quiet: bool, **options: Any
) -> None:
    """Train translation systems from a bitext, for `dedux run hiero --model DIR` or `phrase`.

    After an interruption, the same command resumes.
    """
    train(
        dev_target=list(map(Path, dev_target)) or None,
        monolingual=list(map(Path, monolingual)),
        progress=not quiet,
        **options,
    )


train_command.params += [scheduler_flag(), *tuning_flags(Tuning(iterations=ITERATIONS))]
