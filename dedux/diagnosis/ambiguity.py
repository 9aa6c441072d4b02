"""Looks for two derivations with one output, which inflate every sum over derivations."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from dedux.analysis.outline import Outline
from dedux.diagnosis.generation import Trials
from dedux.diagnosis.partial import show_item
from dedux.diagnosis.trials import Hunt, Trial, smallest
from dedux.errors import OptionError
from dedux.layout import number, table
from dedux.model import Model
from dedux.results import Derivation, Proof

Twins = tuple[Derivation, Derivation]


@dataclass(repr=False)
class Ambiguity(Hunt):
    outline: Outline
    depth: int
    cut_short: int = 0  # inputs with more than `depth` derivations
    derivations: Twins | None = None

    @property
    def found(self) -> bool:
        return self.trial is not None

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        if not self.derivations:
            yield f"{self.outline.name} shows no spurious ambiguity on {self.coverage}"
            if self.cut_short:
                yield f"On {self.cut_short:,}, only the best {self.depth:,} derivations were seen."
            return
        yield f"{self.outline.name} is spuriously ambiguous. The smallest input found is:"
        yield f"  {self.trial}"
        yield "Two of its derivations both yield:"
        yield f"  {self.derivations[0].output}"
        one, other = (derivation.proof for derivation in self.derivations)
        assert one
        assert other
        if not (fork := _fork(one, other)):
            yield "They have the same items, so a fact or a rule's instance is given twice."
            return
        for derivation, proof, rival in zip(self.derivations, fork, fork[::-1], strict=True):
            yield ""
            rows = [[f"score {number(derivation.score)}", "rule"], *self._rows(proof, rival)]
            yield from table(rows)

    def _rows(self, root: Proof, rival: Proof) -> Iterator[list[str]]:
        """What both derivations prove alike takes one line."""
        theirs = {node.item: node for node in rival.walk()}
        todo = [(root, 0)]
        while todo:
            proof, depth = todo.pop()
            yield ["  " * depth + show_item(proof.item), proof.rule or "fact"]
            is_shared = proof.item in theirs and _same(proof, theirs[proof.item])
            if not (depth and (is_shared or self.outline.is_routine(proof.item.relation))):
                todo += [(child, depth + 1) for child in reversed(proof.children)]


def _same(one: Proof, other: Proof) -> bool:
    todo = [(one, other)]
    while todo:
        a, b = todo.pop()
        if (a.item, a.rule, len(a.children)) != (b.item, b.rule, len(b.children)):
            return False
        todo += zip(a.children, b.children, strict=True)
    return True


def _fork(one: Proof, other: Proof) -> tuple[Proof, Proof] | None:
    """The lowest item beneath which all their differences lie."""
    if _same(one, other):
        return None
    while one.rule == other.rule:
        pairs = list(zip(one.children, other.children, strict=False))
        differing = [pair for pair in pairs if not _same(*pair)]
        if len(differing) != 1 or differing[0][0].item != differing[0][1].item:
            break
        one, other = differing[0]
    return one, other


def _twins(derivations: list[Derivation]) -> Twins | None:
    first: dict[str, Derivation] = {}
    for derivation in derivations:
        if (earlier := first.setdefault(derivation.output, derivation)) is not derivation:
            return earlier, derivation
    return None


def find_ambiguity(
    model: Model,
    inputs: Iterable[Any] = (),
    generate: int = 1000,
    max_length: int = 8,
    seed: int = 0,
    k_best: int = 500,
    threads: int | None = None,
) -> Ambiguity:
    """Looks among the `k_best` derivations of each input, and of about `generate` more."""
    if not model.interface.has_output:
        raise OptionError("the spec yields nothing, so all its derivations have one output")
    trials = Trials([model], inputs, generate, max_length, seed)
    found = Ambiguity(Outline.of(model.interface), k_best, complete=trials.complete)
    options = {"semiring": model.best_semiring, "k_best": k_best, "unique_k_best": False}

    def first_bad(batch: list[Trial]) -> Trial | None:
        results = model.run_many((trial.given for trial in batch), threads, **options)
        for trial, result in zip(batch, results, strict=True):
            found.tried += 1
            found.derivable += bool(result.derivations)
            found.failed += result.error is not None
            found.cut_short += len(result.derivations) == k_best
            if _twins(result.derivations):
                return trial
        return None

    if trial := smallest(trials.all, first_bad):
        found.trial = trial
        found.derivations = _twins(model.run(trial.given, show_tree=True, **options).derivations)
    return found
