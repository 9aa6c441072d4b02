"""`dedux eval`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from dedux.training.error_rate import AlignmentScore, alignment_error_rate, read_gold
from dedux.training.evaluate import METRICS, TESTS, TOKENIZERS, evaluate, score_table
from dedux.training.text import name_of
lazy from dedux.display.systems import systems_page


@click.command("eval")
@click.argument("outputs", metavar="[OUTPUT]...", nargs=-1)
@click.option("--reference", metavar="FILE", multiple=True, help="It may repeat.")
@click.option(
    "--metric",
    "metrics",
    type=click.Choice(METRICS, case_sensitive=False),
    multiple=True,
    default=("bleu", "chrf"),
    help="It may repeat. [default: bleu and chrf]",
)
@click.option(
    "--tokenize", type=click.Choice(TOKENIZERS), default="13a", show_default=True, help="For BLEU."
)
@click.option("--lowercase", is_flag=True, help="Ignore case.")
@click.option("--confidence", is_flag=True, help="Add 95% confidence intervals.")
@click.option(
    "--test",
    type=click.Choice(list(TESTS)),
    default="bootstrap",
    show_default=True,
    help="The paired test of each output against the first.",
)
@click.option("--samples", metavar="N", type=int, help="[default: 1000; 10000 for randomization]")
@click.option("--gold", metavar="FILE", help="Score word alignments against these links.")
@click.option(
    "--gold-base",
    type=click.IntRange(0, 1),
    help="The gold links' first position. [default: 0; 1 in NAACL's format]",
)
@click.option("--gold-reversed", is_flag=True, help="The gold links give the target first.")
@click.option("--html", metavar="FILE", help="Write a page that compares two outputs by sentence.")
@click.option("--source", metavar="FILE", help="What was translated, for that page.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each score.")
def evaluate_command(
    outputs: tuple[str, ...],
    reference: tuple[str, ...],
    gold: str | None,
    gold_base: int | None,
    gold_reversed: bool,
    html: str | None,
    source: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Score translations with sacrebleu, or alignments by their error rate.

    With no OUTPUT, read standard input. With several, test each against the first.
    """
    if bool(reference) == bool(gold):
        raise click.UsageError("give --reference for translations, or --gold for alignments")
    if (html and (gold or len(outputs) != 2)) or (source and not html):
        raise click.UsageError("--html takes two outputs and --reference; --source needs --html")
    systems: dict[str, str] = {}
    for number, path in enumerate(outputs or ["-"], 1):
        name = name_of(path, "")
        systems[f"{name} ({number})" if name in systems else name] = path
    if gold:
        links = read_gold(gold)
        for name, path in systems.items():
            score = alignment_error_rate(path, links, gold_base, gold_reversed)
            _print_error_rate(name, score, as_json, len(systems) > 1)
        return
    references = list(map(Path, reference))
    if html:
        _, scores = systems_page(systems, references, html, source, **options)
    else:
        scores = evaluate(systems, references, **options)
    if as_json:
        lines = [json.dumps(asdict(score)) for score in scores]
    elif len(systems) > 1:
        lines = score_table(scores)
    else:
        lines = [f"{s.metric}|{s.signature} = {s} {s.details}".rstrip() for s in scores]
    click.echo("\n".join(lines))


def _print_error_rate(name: str, score: AlignmentScore, as_json: bool, named: bool) -> None:
    if score.warning:
        click.echo(f"dedux: warning: {score.warning}", err=True)
    text = (
        f"{name}: " * named + f"AER = {score.error_rate:.2f} (precision = {score.precision:.2f} "
        f"recall = {score.recall:.2f} links = {score.links})"
    )
    click.echo(json.dumps({"system": name, **asdict(score)}) if as_json else text)
