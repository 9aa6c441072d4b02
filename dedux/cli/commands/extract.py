"""`dedux extract`."""

import sys
from collections.abc import Callable
from dataclasses import fields
from typing import Any

import click

from dedux.cli.flags import limit_flags
from dedux.errors import LimitError
from dedux.options import INPUT_FORMATS, flag
from dedux.training.extraction import (
    PRESETS,
    Extractor,
    Index,
    Settings,
    build_index,
    score_pairs,
    write_each_grammar,
    write_grammar,
)
from dedux.training.extraction.extractor import EXTRACTION_LIMITS
from dedux.training.extraction.ghkm import extract_ghkm
from dedux.training.extraction.ghkm.formats import FORMATS as TREE_FORMATS
from dedux.training.extraction.ghkm.fragments import MAX_UNALIGNED
from dedux.training.extraction.rules import OCCURRENCE_FORMATS
from dedux.training.extraction.settings import choose_settings
from dedux.training.output import write_lines
from dedux.training.text import read_sentences

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

BITEXT = ("source", "target", "links", "sentence_weights", "trees", "max_length")
OUT = click.option("--out", metavar="FILE", help="Write here; .gz, .bz2, .xz and .zst compress.")
THREADS = click.option("--threads", metavar="N", type=int, help="[default: the cores available]")


def _all(*options: Decorator) -> Decorator:
    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def _bitext_options(required: bool) -> Decorator:
    def file(name: str, about: str) -> Decorator:
        return click.option(name, metavar="FILE", required=required, help=about)

    return _all(
        file("--source", "One tokenised sentence a line."),
        file("--target", "Their translations."),
        file("--links", "A line of i-j links for each pair: source first, from 0."),
        click.option("--sentence-weights", metavar="FILE", help="How much each pair counts."),
        click.option("--trees", metavar="FILE", help="The target's parses, to label rules with."),
        click.option("--max-length", metavar="N", type=int, help="Skip pairs with more words."),
    )


def _rule_options(presets: tuple[str, ...], formats: list[str]) -> Decorator:
    """The first preset and the first format are the defaults."""
    usual = PRESETS[presets[0]]

    def number(name: str, about: str) -> Decorator:
        about += f"  [default: {getattr(usual, name)}]"
        return click.option(flag(name), metavar="N", type=int, help=about)

    return _all(
        click.option("--index", metavar="FILE", help="What `dedux extract index` wrote."),
        _bitext_options(required=False),
        click.option(
            "--input", "inputs", metavar="FILE", help="Only the rules for these; - is stdin."
        ),
        click.option("--input-format", type=click.Choice(INPUT_FORMATS), default="auto"),
        OUT,
        click.option("--format", type=click.Choice(formats), default=formats[0], show_default=True),
        click.option(
            "--each",
            metavar="DIR",
            help="Write a file for each input, and print inputs that name them.",
        ),
        click.option(
            "--leave-one-out",
            is_flag=True,
            help="With --each, read no rule for input N from pair N.",
        ),
        click.option(
            "--preset",
            type=click.Choice(presets),
            default=presets[0],
            show_default=True,
            help="The defaults of the options below: the peer's, or those of `dedux train`.",
        ),
        *[number("max_gaps", "Gaps in a rule.")] * bool(usual.max_gaps),
        number("max_symbols", "Words and gaps on the source side."),
        number("max_span", "Words of the bitext that a rule covers on either side."),
        number("samples", "Matches to read for each source side; 0 for all."),
        number("max_targets", "Keep a source side's most frequent rules; 0 for all."),
        click.option(
            "--loose/--tight",
            default=None,
            help="Whether a rule or a gap may begin or end with an unaligned word.  "
            f"[default: {'loose' if usual.loose else 'tight'}]",
        ),
        click.option("--features", metavar="NAMES", help=f"[default: {', '.join(usual.features)}]"),
        THREADS,
    )


@click.group()
def extract() -> None:
    """Extract translation rules from a word-aligned bitext."""


@extract.command("index")
@_bitext_options(required=True)
@click.option("--out", metavar="FILE", required=True, help="Write the index here.")
def _index(**flags: Any) -> None:
    """Index a bitext, so that rules can be looked up for any input."""
    click.echo(build_index(**flags).summary(), err=True)


@extract.command("hiero")
@_rule_options(("cdec", "hiero", "samt"), ["cdec", "moses"])
def _hiero(**flags: Any) -> None:
    """Write a grammar of rules with gaps. Give --index, or --source, --target and --links."""
    _write(**flags)


@extract.command("phrases")
@_rule_options(("moses", "phrase"), ["moses", "cdec", "pairs", "orientations"])
@click.option("--reordering", metavar="FILE", help="Also write an msd-bidirectional-fe table here.")
@click.option(
    "--orient-by",
    type=click.Choice(["word", "phrase"]),
    help="What a phrase's neighbour is, in that table.  [default: word]",
)
def _phrases(**flags: Any) -> None:
    """Write a phrase table. Give --index, or --source, --target and --links."""
    _write(**flags)


@extract.command("score")
@click.argument("pairs", default="-")
@click.option("--lex-f2e", metavar="FILE", help="Lines `target source p(target | source)`.")
@click.option("--lex-e2f", metavar="FILE", help="Lines `source target p(source | target)`.")
@OUT
@click.option("--format", type=click.Choice(["moses", "cdec"]), default="moses", show_default=True)
@THREADS
def _score(**flags: Any) -> None:
    """Make a phrase table from PAIRS, which has lines `source ||| target ||| links`."""
    click.echo(f"{score_pairs(**flags)} rules", err=True)


@extract.command("ghkm")
@click.option("--trees", metavar="FILE", required=True, help="One bracketed tree a line.")
@click.option("--strings", metavar="FILE", required=True, help="Their tokenised translations.")
@click.option("--links", metavar="FILE", required=True, help="Lines of leaf-word links, from 0.")
@click.option("--string-first", is_flag=True, help="The links are word-leaf.")
@click.option(
    "--compose",
    metavar="N",
    default=1,
    show_default=True,
    help="Join up to N minimal rules into one; 0 for any number.",
)
@click.option(
    "--all-attachments",
    is_flag=True,
    help="Attach unaligned words everywhere, not only at the top.",
)
@click.option(
    "--max-unaligned",
    metavar="N",
    default=MAX_UNALIGNED,
    show_default=True,
    help="A rule that touches more unaligned words gets only the highest attachment.",
)
@click.option(
    "--format",
    type=click.Choice(TREE_FORMATS),
    default="isi",
    show_default=True,
    help="cdec is for the spec string_to_tree, and t2s for tree_to_string.",
)
@click.option(
    "--max-scope",
    metavar="N",
    default=0,
    help="Drop rules whose string side has more boundaries with no word beside them; 3 is usual.",
)
@click.option(
    "--min-abstract",
    metavar="N",
    default=1,
    help="Drop rules whose string side has no word, if they are seen fewer times.",
)
@click.option("--binarize", is_flag=True, help="Split rules into ones with two gaps, if possible.")
@click.option("--keep-case", is_flag=True, help="Do not lower-case as the format usually does.")
@OUT
def _ghkm(out: str | None, **flags: Any) -> None:
    """Write rules that pair tree fragments with strings."""
    click.echo(extract_ghkm(out=out or "-", **flags).summary(), err=True)


def _open_index(path: str | None, bitext: dict[str, Any]) -> Index:
    if path and not any(value is not None for value in bitext.values()):
        return Index(path)
    if path or not all(bitext[name] for name in BITEXT[:3]):
        raise click.UsageError("give either --index, or --source, --target and --links")
    index = build_index(**bitext)
    click.echo(index.summary(), err=True)
    return index


def _write(
    index: str | None,
    preset: str,
    inputs: str | None,
    out: str | None,
    each: str | None,
    leave_one_out: bool,
    reordering: str | None = None,
    orient_by: str | None = None,
    **flags: Any,
) -> None:
    if leave_one_out and not each:
        raise click.UsageError("--leave-one-out needs --each")
    if each and reordering:
        raise click.UsageError("--reordering cannot be used with --each")
    bitext = {name: flags.pop(name) for name in BITEXT}
    changes = {f.name: flags.pop(f.name, None) for f in fields(Settings)} | {
        "reordering": orient_by
    }
    settings = choose_settings(preset, {name: x for name, x in changes.items() if x is not None})
    given = {name: flags.pop(name) for name in EXTRACTION_LIMITS}
    refused: set[str] = set()

    def refuse(error: LimitError) -> None:
        if str(error) not in refused:
            click.echo(f"dedux: error: {error}", err=True)
        refused.add(str(error))

    flags |= {"limits": {name: x for name, x in given.items() if x is not None}, "refused": refuse}
    opened = _open_index(index, bitext)
    if each:
        keeps = flags["format"] in OCCURRENCE_FORMATS
        extractor = Extractor(opened, settings, keep_occurrences=keeps)
        lines = write_each_grammar(
            extractor, inputs or "-", each, leave_one_out=leave_one_out, **flags
        )
        write_lines(out, lines)
    else:
        # A pipe can be read only once.
        flags["inputs"] = read_sentences(inputs) if inputs and reordering else inputs
        click.echo(f"{write_grammar(opened, out, settings, **flags)} rules", err=True)
    if reordering:
        flags["format"] = "reordering"
        write_grammar(opened, reordering, settings, **flags)
    if refused:
        sys.exit(1)


for command in (_hiero, _phrases):
    command.params += [x for x in limit_flags() if x.name in EXTRACTION_LIMITS]
