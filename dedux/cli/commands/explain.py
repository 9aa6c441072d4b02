"""`dedux explain`."""

import sys
from collections import Counter
from pathlib import Path
from typing import Any

import click

from dedux.cli.flags import best_semiring_flag, model_flags
from dedux.cli.spec_command import SpecCommand, input_place, read_inputs
from dedux.errors import InputError, OptionError
from dedux.formats.references import split_reference
from dedux.spec import Spec
lazy from dedux.diagnosis.explanation import explain as explain_item
lazy from dedux.diagnosis.reference import Verdict, explain_reference


def _explain(spec: Spec, /, **flags: Any) -> None:
    """Print an item's best proof, or why it was not derived, or why a reference was missed."""
    source, target, references, _ = (
        flags.pop(name, None) for name in ("input", "target_input", "reference", "threads")
    )
    asked = {name: flags.pop(name) for name in ("query", "all_steps") if name in flags}
    limit = flags.pop("at_most")
    if references:
        if target or asked:
            raise OptionError("--reference takes no --target-input, --query or --all-steps")
        if not Path(references).exists():
            raise OptionError(f"{references}: no such file")
        if spec.interface.has_brackets or not spec.interface.has_output:
            raise OptionError("--reference needs a spec whose goal yields words, and no brackets")
        flags["constrained"] = True
    model = spec.load(**flags)
    judges = model.options.constrained and not asked

    verdicts: Counter[Verdict] = Counter()
    failed = False
    for number, given in enumerate(read_inputs(model, source, references or target), 1):
        place = input_place(model, source, number)
        try:
            if judges:
                miss = explain_reference(model, *split_reference(given))
                verdicts[miss.verdict] += 1
            story = miss if judges else explain_item(model, given, limit=limit, **asked)
        except InputError as error:
            failed = True
            click.echo(f"dedux: error: {place}{error}", err=True)
        else:
            click.echo("\n" * (number > 1) + f"{place}{story}")
    if verdicts.total() > 1:
        click.echo("\n" + ", ".join(f"{verdict}: {verdicts[verdict]}" for verdict in verdicts))
    sys.exit(1 if failed else 0)


explain = SpecCommand(
    "explain",
    _explain,
    [
        click.Option(
            ["--query"],
            metavar="PATTERN",
            help="The item to explain, such as 'span(\"NP\", 0, 2)'. [default: goal]",
        ),
        click.Option(
            ["--reference"],
            metavar="FILE",
            help="Say why each input's line of this file was missed.",
        ),
        click.Option(
            ["--at-most"],
            metavar="N",
            type=click.IntRange(1),
            default=3,
            show_default=True,
            help="How many proofs or attempts to print.",
        ),
        click.Option(
            ["--all-steps"],
            is_flag=True,
            default=None,
            help="Also prove the input's words, from its reader's facts.",
        ),
        best_semiring_flag(),
        *model_flags(),
    ],
)
