"""Tunes the feature weights of any model that has output, on its growing k-best lists."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from dedux.errors import ModelError, OptionError, suggest
from dedux.model import Model
from dedux.options import require_count, require_integer, require_number
from dedux.runtime.spreading import Scheduler
from dedux.runtime.threads import thread_count
from dedux.training.evaluate import as_references, make_metric, require_choice
from dedux.training.native import Floats
from dedux.training.progress import Progress
from dedux.training.raw import RawModel
from dedux.training.text import Lines, name_of, read_parallel, read_sentences
from dedux.training.tuning.decoding import Decoder, Pass
from dedux.training.tuning.mert import mert
from dedux.training.tuning.mira import mira
from dedux.training.tuning.objectives import make_objective
from dedux.training.tuning.pool import Pool
from dedux.training.tuning.smooth import pro, risk

METHODS = {"risk": risk, "mert": mert, "mira": mira, "pro": pro}
# Tuning ends when the lists grow by less than this share, or promise less gain than this.
MIN_GROWTH, MIN_GAIN = 0.01, 0.02


@dataclass(frozen=True)
class Tuning:
    method: str = "risk"
    metric: str = "bleu"
    tokenize: str | None = None  # for BLEU: none, or 13a if the model writes raw text
    iterations: int = 10
    k_best: int = 100
    fix: Collection[str] = ()  # features that keep their weights
    seed: int = 0

    @staticmethod
    def of(keywords: Mapping[str, Any]) -> Tuning:
        known = vars(Tuning())
        for name in keywords.keys() - known:
            remedy = suggest(name, known, f"tuning has: {', '.join(known)}")
            raise OptionError(f"there is no option `{name}`; {remedy}")
        return Tuning(**keywords)

    def __post_init__(self) -> None:
        require_choice("--method", self.method, list(METHODS))
        make_metric(self.metric, self.tokenize or "none")
        require_count("--iterations", self.iterations)
        require_count("--k-best", self.k_best)
        require_integer("--seed", self.seed)
        require_number("--seed", self.seed, 0)


@dataclass(frozen=True)
class Iteration:
    weights: dict[str, float]
    metric: str
    score: float  # sacrebleu's, of the decoder's output under these weights


@dataclass(frozen=True)
class Tuned(Iteration):
    """The best iteration."""

    history: list[Iteration]
    failed: int  # the most inputs that failed in one pass, such as by passing a limit


def tune(
    model: Model,
    inputs: Lines | Iterable[Any],
    reference: Lines | Sequence[Lines],
    *,
    threads: int | None = None,
    scheduler: Scheduler = None,
    checkpoints: str | os.PathLike[str] | None = None,
    progress: bool | Progress = False,
    **options: Any,
) -> Tuned:
    """Starts from the model's weights, and leaves it with the best that it found.

    The options are the fields of Tuning. The k-best lists are saved in the folder `checkpoints`,
    from which a call with the same arguments goes on.
    """
    settings = Tuning.of(options)
    if not model.interface.has_output:
        raise OptionError("tuning needs a spec whose goal yields an output")
    sources, references = _read(inputs, reference)
    shown = progress if isinstance(progress, Progress) else Progress(progress)
    tokenize = settings.tokenize or ("13a" if isinstance(model, RawModel) else "none")
    objective = make_objective(settings.metric, references, tokenize)
    fixed = {settings.fix} if isinstance(settings.fix, str) else set(settings.fix)
    decoder = Decoder(model, sources, objective, settings.k_best, fixed, threads, shown, scheduler)

    start, names, rng = model.weights, list[str](), np.random.default_rng(settings.seed)
    history: list[tuple[float, Iteration]] = []
    vector, pool, failed = np.ones(1), None, 0
    for number in range(settings.iterations + 1):
        if number == settings.iterations:  # only its score is wanted
            decoder = replace(decoder, k_best=1)
        found = _decode(
            decoder, names, checkpoints and Path(checkpoints, f"{number}-{decoder.k_best}.npz")
        )
        vector = np.r_[vector, [start.get(name, 0.0) for name in found.names[len(names) :]]]
        failed = max(failed, found.failed)
        names, known = found.names, len(pool or ())
        pool = (pool or found.candidates).merge(found.candidates)
        total = found.candidates.statistics[found.candidates.first[:-1]].sum(axis=0)
        iteration = Iteration(model.weights, *objective.report(total))
        history.append((float(objective.gain(total)), iteration))
        missing = f"; {found.underivable} inputs have no derivation" * bool(found.underivable)
        shown.say(
            f"iteration {number}: {iteration.metric} {iteration.score:.2f}, "
            f"{len(pool)} candidates{missing}"
        )
        if not number:
            _check_features(fixed, names, start)
        if (
            number == settings.iterations
            or len(pool) < known * (1 + MIN_GROWTH)
            or not pool.varying.any()
        ):
            break
        before, vector = vector, METHODS[settings.method](pool, vector, rng, thread_count(threads))
        if number > 1 and abs(pool.gain(vector) - pool.gain(before)) < MIN_GAIN:
            break
        model.update(weights=_as_weights(pool, vector, names, start))
    _, best = max(history, key=lambda entry: entry[0])
    model.update(weights=best.weights)
    return Tuned(best.weights, best.metric, best.score, [entry[1] for entry in history], failed)


def _read(
    inputs: Lines | Iterable[Any], reference: Lines | Sequence[Lines]
) -> tuple[list[Any], list[list[str]]]:
    sources = read_sentences(inputs) if isinstance(inputs, str | os.PathLike) else list(inputs)
    files = as_references(reference)
    references = read_parallel(*files)
    if len(sources) != len(references[0]):
        raise ModelError(
            f"{name_of(inputs, 'the input')} has {len(sources)} lines, but "
            f"{name_of(files[0], 'the reference')} has {len(references[0])}"
        )
    if not sources:
        raise ModelError(f"{name_of(inputs, 'the input')} has no lines to tune on")
    return sources, references


def _decode(decoder: Decoder, names: list[str], checkpoint: Any) -> Pass:
    if checkpoint and checkpoint.exists():
        return Pass.load(checkpoint, decoder.objective)
    found = decoder.run(names)
    if checkpoint:
        checkpoint.parent.mkdir(parents=True, exist_ok=True)
        found.save(checkpoint)
    return found


def _check_features(fixed: set[str], names: list[str], start: dict[str, float]) -> None:
    if not names:
        raise OptionError("no derivation has a feature, so there is nothing to tune")
    for name in fixed - {*names, *start}:
        remedy = suggest(name, {*names, *start}, "give it a weight to start from")
        raise OptionError(f"--fix names `{name}`, which is no feature; {remedy}")


def _as_weights(
    pool: Pool, vector: Floats, names: list[str], start: dict[str, float]
) -> dict[str, float]:
    """Unless something untuned sets the scale, the weights keep the total size that they had."""
    free = pool.varying[pool.varying > 0]
    size = sum(abs(start.get(names[column - 1], 0)) for column in free) or 1
    scale = vector[0] if 0 in pool.varying else np.abs(vector[free]).sum() / size or 1
    return start | {names[column - 1]: float(f"{vector[column] / scale:.6g}") for column in free}
