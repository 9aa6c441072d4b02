"""What the gallery's models share: a command line, timing, and a comparison with a baseline."""

import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import binomtest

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


def data_file(folder: Path, name: str) -> Path:
    """Corpora come with their larger files compressed."""
    compressed = folder / f"{name}.gz"
    return compressed if compressed.exists() else folder / name


def _results(model: dedux.Model, inputs: Iterable[Any]) -> Iterator[dedux.Result]:
    for result in model.run_many(inputs):
        if result.error:
            raise dedux.InputError(result.error)
        yield result


def translate(model: dedux.Model, inputs: Iterable[Any]) -> list[str]:
    """An input with no derivation gives an empty line, and any other failure is raised."""
    return [result.output or "" for result in _results(model, inputs)]


def translate_and_time(
    name: str, model: dedux.Model, inputs: Sequence[Any], sentences: Sequence[str]
) -> list[str]:
    """Prints the CPU time for an input: over all, and for the shortest and the longest fifth of
    the `sentences` that they stand for."""
    lengths = np.array([len(sentence.split()) for sentence in sentences])
    results, times, total = dict[int, dedux.Result](), [], 0.0
    translate(model, inputs[:1])  # which may compile the spec
    for group in filter(len, np.array_split(np.argsort(lengths, kind="stable"), 5)):
        numbers, start = group.tolist(), time.process_time()
        results.update(zip(numbers, _results(model, [inputs[n] for n in numbers]), strict=True))
        total += (spent := 1000 * (time.process_time() - start))
        times.append(f"{spent / len(group):.2f} ms for {lengths[group].mean():.0f} words")
    score = np.mean([result.value or 0 for result in results.values()])
    print(
        f"{name}: {total / len(inputs):.2f} ms an input ({times[0]}, {times[-1]}), "
        f"mean score {score:.3f}",
        flush=True,
    )
    return [results[n].output or "" for n in range(len(inputs))]


def sign_test(scores: ArrayLike, baseline: ArrayLike) -> str:
    """Over paired scores, of which higher is better."""
    differences = np.asarray(scores, np.float64) - np.asarray(baseline, np.float64)
    wins, losses = int((differences > 1e-9).sum()), int((differences < -1e-9).sum())
    p = binomtest(wins, wins + losses).pvalue if wins + losses else 1.0
    return f"{wins} better, {losses} worse, p = {p:.2g}"


def compare_systems(outputs: Mapping[str, Lines], references: References, **options: Any) -> None:
    """Prints BLEU and chrF, with a paired bootstrap test of each system against the first."""
    scores = dedux.evaluate(outputs, references, **{"tokenize": "none", **options})
    print("\n".join(score_table(scores)))
