"""`dedux lm`."""

import json
import sys
from dataclasses import asdict

import click

from dedux.training.lm import ORDER, estimate_lm, perplexity
lazy from dedux.training.classes import as_classes


def counts(_context: click.Context, _option: click.Parameter, given: str | None) -> list[int]:
    if given == "none":
        return []
    try:
        return [int(count) for count in (given or "").replace(",", " ").split()]
    except ValueError:
        raise click.BadParameter(f"expected counts such as 0,0,1, but found {given!r}") from None


@click.command()
@click.argument("text", default="-")
@click.option("-o", "--order", metavar="N", type=int, help=f"[default: {ORDER}]")
@click.option(
    "--prune",
    metavar="COUNTS",
    callback=counts,
    help="Drop the n-grams that occur at most this often, by order: 0,0,1.",
)
@click.option("--classes", metavar="FILE", help="Read each word as its class in this file.")
@click.option("--out", metavar="FILE", help="Write here; .gz, .bz2, .xz and .zst compress.")
@click.option(
    "--perplexity", "model", metavar="ARPA", help="Print this model's perplexity on the text."
)
@click.option("--json", "as_json", is_flag=True, help="Print the perplexity as JSON.")
def lm(
    text: str,
    order: int | None,
    prune: list[int],
    classes: str | None,
    out: str | None,
    model: str | None,
    as_json: bool,
) -> None:
    """Estimate a Kneser-Ney language model in ARPA format, or measure a model's perplexity.

    TEXT has one tokenised sentence a line. Without it, read standard input.
    """
    lines: str | list[str] = text
    if classes is not None:
        lines = as_classes(text, classes)
    if model is None:
        if as_json:
            raise click.UsageError("--json needs --perplexity")
        estimate = estimate_lm(lines, out, ORDER if order is None else order, prune)
        click.echo(estimate.summary(), file=sys.stderr)
        return
    if order is not None or prune or out:
        raise click.UsageError("--perplexity reads a model; estimate it with a command of its own")
    found = perplexity(model, lines)
    line = (
        f"perplexity = {found.perplexity:.4f} ({found.known_perplexity:.4f} without the "
        f"{found.unknown} unknown words; {found.tokens} tokens)"
    )
    click.echo(json.dumps(asdict(found)) if as_json else line)
