"""sacrebleu's scores of translations, and whether two systems really differ."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

lazy from sacrebleu.metrics.base import Metric
lazy from sacrebleu.metrics.bleu import BLEU
lazy from sacrebleu.metrics.chrf import CHRF
lazy from sacrebleu.metrics.ter import TER
lazy from sacrebleu.significance import PairedTest

from dedux.errors import ModelError, OptionError
from dedux.options import require_count
from dedux.training.text import Lines, name_of, read_parallel

METRICS = ("bleu", "chrf", "ter")
# sacrebleu's others download a model.
TOKENIZERS = ("13a", "none", "intl", "char", "zh", "ja-mecab", "ko-mecab")
TESTS = {"bootstrap": "bs", "randomization": "ar"}


@dataclass(frozen=True)
class Score:
    system: str
    metric: str  # sacrebleu's name, such as chrF2
    score: float
    signature: str
    details: str = ""  # BLEU's precisions and lengths
    interval: float | None = None  # half the width of the 95% confidence interval
    p_value: float | None = None  # of the difference from the first system

    def __str__(self) -> str:
        text = f"{self.score:.2f}"
        if self.interval is not None:
            text += f" ± {self.interval:.2f}"
        if self.p_value is not None:
            text += f" (p = {self.p_value:.4f})" + "*" * (self.p_value < 0.05)
        return text


def make_metric(name: str, tokenize: str = "13a", lowercase: bool = False) -> Metric:
    """`tokenize` is BLEU's alone. TER always ignores case, as it does in sacrebleu."""
    require_choice("--metric", name.lower(), METRICS)
    require_choice("--tokenize", tokenize, TOKENIZERS)
    if name.lower() != "bleu":
        return CHRF(lowercase=lowercase) if name.lower() == "chrf" else TER()
    try:
        return BLEU(lowercase, force=True, tokenize=tokenize)
    except RuntimeError as error:  # MeCab is not installed
        raise OptionError(" ".join(str(error).split())) from None


def require_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise OptionError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def as_references(given: Lines | Sequence[Lines]) -> list[Lines]:
    """One reference is a path or a list of lines. Several are a list of Paths or of such lists."""
    if isinstance(given, str | os.PathLike):
        return [given]
    entries = list(given)
    if all(isinstance(entry, str) for entry in entries):
        return [cast(list[str], entries)]
    return entries


def evaluate(
    outputs: Lines | Mapping[str, Lines],
    reference: Lines | Sequence[Lines],
    metrics: str | Sequence[str] = ("bleu", "chrf"),
    tokenize: str = "13a",
    lowercase: bool = False,
    test: str = "bootstrap",
    samples: int | None = None,
    confidence: bool = False,
) -> list[Score]:
    """A score for each system and metric. Given a mapping from names to several outputs, it tests
    each against the first."""
    require_choice("--test", test, list(TESTS))
    if samples is not None:
        require_count("--samples", samples)
    named = outputs if isinstance(outputs, Mapping) else {name_of(outputs, "output"): outputs}
    texts = read_parallel(*named.values(), *as_references(reference))
    if not texts[0]:
        raise ModelError(f"{next(iter(named))} has no lines to score")
    systems, references = list(zip(named, texts, strict=False)), texts[len(named) :]
    columns = []
    for name in [metrics] if isinstance(metrics, str) else metrics:
        metric = make_metric(name, tokenize, lowercase)
        if len(systems) > 1 or confidence:
            columns.append(_compare(metric, systems, references, test, samples, confidence))
        else:
            found = metric.corpus_score(texts[0], references)
            signature = str(metric.get_signature())
            columns.append(
                [Score(systems[0][0], found.name, found.score, signature, found._verbose)]
            )
    return [score for row in zip(*columns, strict=True) for score in row]


def _compare(
    metric: Metric,
    systems: list[tuple[str, Any]],
    references: list[list[str]],
    test: str,
    samples: int | None,
    confidence: bool,
) -> list[Score]:
    kind = TESTS[test] if len(systems) > 1 else "bs"
    intervals = 0 if confidence and kind == "ar" else -1  # 0 is sacrebleu's default number
    paired = PairedTest(systems, {"": metric}, references, kind, samples or 0, intervals)
    signatures, table = paired()
    ((name, signature),) = signatures.items()
    results: list[Any] = table[name]
    scores = []
    for (system, _), result in zip(systems, results, strict=True):
        # sacrebleu counts only strictly larger differences, so it finds a tie significant.
        is_tie = result.p_value is not None and result.score == results[0].score
        interval = None if result.ci is None else float(result.ci)
        p_value = 1.0 if is_tie else result.p_value
        scores.append(Score(system, name, result.score, str(signature), "", interval, p_value))
    return scores


def score_table(scores: Sequence[Score]) -> list[str]:
    """The lines of a table with a row for each system, and then the signatures."""
    signatures = {score.metric: score.signature for score in scores}
    cells: dict[str, list[str]] = {}
    for score in scores:
        cells.setdefault(score.system, []).append(str(score))
    rows = [["system", *signatures], *([name, *row] for name, row in cells.items())]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        *("  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows),
        "* differs from the first system, with p < 0.05",
        *(f"{metric}|{signature}" for metric, signature in signatures.items()),
    ]
