"""What the gallery's models share: a command line, tuning, and a comparison with a baseline."""

import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

import dedux
from dedux.training.evaluate import score_table
from dedux.training.text import Lines

References = Lines | Sequence[Lines]


def run_experiment(experiment: Callable[[Path, Path], object], sample: Path) -> None:
    """Calls `experiment(data, work)` with the folders that the command line names."""

    @click.command(help=experiment.__doc__)
    @click.argument(
        "data", default=sample, type=click.Path(exists=True, file_okay=False, path_type=Path)
    )
    @click.option(
        "--work",
        type=click.Path(file_okay=False, path_type=Path),
        help="Keep the models and outputs in this folder.",
    )
    def command(data: Path, work: Path | None) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            work = work or Path(scratch)
            work.mkdir(parents=True, exist_ok=True)
            try:
                experiment(data, work)
            except dedux.DeduxError as error:
                raise click.ClickException(str(error)) from None

    command()


def translate(model: dedux.Model, inputs: Iterable[Any]) -> list[str]:
    """An input with no derivation gives an empty line, and any other failure is raised."""
    outputs = []
    for result in model.run_many(inputs):
        if result.error:
            raise dedux.InputError(result.error)
        outputs.append(result.output or "")
    return outputs


def tune_and_translate(
    model: dedux.Model,
    dev: Iterable[Any],
    references: References,
    test: Iterable[Any],
    **tuning: Any,
) -> list[str]:
    dedux.tune(model, dev, references, **{"iterations": 4, **tuning})
    return translate(model, test)


def compare_systems(outputs: Mapping[str, Lines], references: References, **options: Any) -> None:
    """Prints BLEU and chrF, with a paired bootstrap test of each system against the first."""
    scores = dedux.evaluate(outputs, references, **{"tokenize": "none", **options})
    print("\n".join(score_table(scores)))
