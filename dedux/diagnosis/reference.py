"""Why a decoder missed a reference: the search, the weights, or the rules."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from enum import StrEnum
from math import isclose
from typing import Any

from dedux.analysis.outline import Outline
from dedux.diagnosis.explanation import ITEMS_WITHOUT_BEAMS
from dedux.diagnosis.proofs import WORD
from dedux.errors import InputError, ModelError
from dedux.formats.lattices import is_plf, split_words
from dedux.layout import number, table
from dedux.model import Model
from dedux.results import Derivation, Result
from dedux.syntax import nodes as n
from dedux.values import quote, show_word


class Verdict(StrEnum):
    CORRECT = "correct"
    SEARCH_ERROR = "search error"
    MODEL_ERROR = "model error"
    OUT_OF_REACH = "out of reach"
    PRUNED = "pruned"  # within reach, but lost to a beam that cannot be lifted to score it


@dataclass(repr=False)
class Miss:
    verdict: Verdict
    found: Derivation | None  # the decoder's best
    reference: Derivation | None  # the best that yields the reference
    missing_words: list[str] = field(default_factory=list)  # that no derivation yields
    weights: dict[str, float] = field(default_factory=dict)

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        found, reference = self.found, self.reference
        yield f"{self.verdict}: {self._reason()}"
        sides = [("found", found), ("reference", reference)][: 1 + (self.verdict != "correct")]
        yield from table([name, number(d.score), d.output] for name, d in sides if d)
        if not (found and reference) or self.verdict is Verdict.CORRECT:
            return
        rows = []
        for name in found.features | reference.features:
            ours, theirs = (d.features.get(name, 0.0) for d in (found, reference))
            weight = self.weights.get(name, 0.0)
            if not isclose(ours, theirs, abs_tol=1e-9):
                rows.append((weight * (theirs - ours), name, weight, ours, theirs))
        if rows:
            header = ["feature", "weight", "found", "reference", "the reference gains"]
            lines = ([name, *map(number, (*rest, gain))] for gain, name, *rest in sorted(rows))
            yield from ("", *table([header, *lines]))

    def _reason(self) -> str:
        if self.verdict is Verdict.CORRECT:
            return "the best derivation yields the reference."
        if self.verdict is Verdict.PRUNED:
            return "the rules can yield the reference, but a beam dropped it before it was scored."
        if not self.reference:
            if not self.found:
                return "the input has no derivation at all."
            if self.missing_words:
                return f"no derivation yields {', '.join(map(quote, self.missing_words))}."
            return "each word can be yielded, but no derivation has them all in this order."
        if not self.found:
            return "the search found nothing, but the reference has a derivation. Widen the beam."
        gap = number(abs(self.found.score - self.reference.score))
        if self.verdict is Verdict.SEARCH_ERROR:
            return f"the reference is better by {gap}, but the search missed it. Widen the beam."
        return f"the reference is worse by {gap}, so no search would find it. Change the weights."


def explain_reference(model: Model, given: Any, reference: Any) -> Miss:
    """Compares the decoder's best derivation with the best one that yields the reference."""
    semiring = model.best_semiring

    def force(model: Model, **options: Any) -> Result:
        return model.run((given, reference), constrained=True, **options)

    forced = force(model, semiring=semiring, k_best=1)
    decoded = model.run(given, constrained=False, semiring=semiring, k_best=1)
    if not forced.exact and (unpruned := _without_beams(model)):
        limit = model.best_chart(given, constrained=False).item_limit(ITEMS_WITHOUT_BEAMS)
        with suppress(InputError, ModelError):  # an exact search may be too large
            forced = force(unpruned, semiring=semiring, k_best=1, max_items=limit)
    found, best = (next(iter(result.derivations), None) for result in (decoded, forced))
    miss = Miss(Verdict.OUT_OF_REACH, found, best, weights=model.weights)
    if best is None:
        if not forced.exact and force(model, semiring="boolean", k_best=None).value:
            miss.verdict = Verdict.PRUNED
        elif found:
            miss.missing_words = _missing_words(model, given, reference)
    elif found is None:
        miss.verdict = Verdict.SEARCH_ERROR
    elif found.output == best.output:
        miss.verdict = Verdict.CORRECT
    else:
        gain = (best.score - found.score) * (-1 if semiring == "tropical" else 1)
        is_better = gain > 1e-6 * (1 + abs(found.score))
        miss.verdict = Verdict.SEARCH_ERROR if is_better else Verdict.MODEL_ERROR
    return miss


def _without_beams(model: Model) -> Model | None:
    """A copy whose beams have no limit, if params set them."""
    limits = {
        beam.limit.name: 2**62 if beam.kind == "within" else 0
        for beam in Outline.of(model.interface).program.beams.values()
        if isinstance(beam.limit, n.Param)
    }
    if not limits:
        return None
    unpruned = copy(model)
    unpruned.update(**limits)
    return unpruned


def _missing_words(model: Model, given: Any, reference: Any) -> list[str]:
    if isinstance(reference, str) and is_plf(reference):
        return []
    chart = model.best_chart(given, constrained=False, show_forest=True)
    whole = (
        chart.forest_over(Outline.of(model.interface).needed) if chart.is_searched else chart.forest
    )
    labels = whole.labels
    steps = labels.arrays["steps"].reshape(-1, 3)
    written = {show_word(labels.terms[a]) for a in set(steps[steps[:, 0] == WORD, 1].tolist())}
    words = split_words(reference) if isinstance(reference, str) else reference
    return [word for word in dict.fromkeys(words) if word not in written]
