"""Linear forms over a rule's integer variables, and lower bounds that can be proved for them.

The prover is sound but not complete: it subtracts a few known inequalities from the form.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import inf

MAX_PROOF_STEPS = 4


@dataclass(frozen=True)
class Linear:
    terms: tuple[tuple[str, int], ...] = ()
    constant: int = 0

    @staticmethod
    def variable(name: str) -> Linear:
        return Linear(((name, 1),))

    @staticmethod
    def combine(parts: Iterable[tuple[int, Linear]], constant: int = 0) -> Linear:
        total: dict[str, int] = {}
        for scale, form in parts:
            constant += scale * form.constant
            for name, coefficient in form.terms if scale else ():
                total[name] = total.get(name, 0) + scale * coefficient
        return Linear(tuple(sorted(term for term in total.items() if term[1])), constant)

    def coefficient(self, name: str) -> int:
        return next((coefficient for own, coefficient in self.terms if own == name), 0)

    def minus(self, other: Linear, times: int = 1) -> Linear:
        return Linear.combine(((1, self), (-times, other)))

    def plus(self, constant: int) -> Linear:
        return Linear(self.terms, self.constant + constant)

    def substitute(self, values: Mapping[str, Linear]) -> Linear:
        parts = ((c, values.get(name) or Linear.variable(name)) for name, c in self.terms)
        return Linear.combine(parts, self.constant)


class Prover:
    """Knows that each of `non_negative` is at least zero."""

    def __init__(self, non_negative: Iterable[Linear]) -> None:
        self.by_variable: dict[tuple[str, bool], list[tuple[int, Linear]]] = {}
        for known in dict.fromkeys(non_negative):
            for name, coefficient in known.terms:
                self.by_variable.setdefault((name, coefficient > 0), []).append(
                    (coefficient, known)
                )
        self.proved: dict[tuple[tuple[tuple[str, int], ...], int], float] = {}

    def lower_bound(self, form: Linear, steps: int = MAX_PROOF_STEPS) -> float:
        if not form.terms:
            return form.constant
        key = (form.terms, steps)
        if key not in self.proved:
            self.proved[key] = self._search(Linear(form.terms), steps) if steps else -inf
        return self.proved[key] + form.constant

    def _search(self, form: Linear, steps: int) -> float:
        options = [(self.by_variable.get((name, c > 0), []), c) for name, c in form.terms]
        usable, wanted = min(options, key=lambda option: len(option[0]))
        return max(
            (
                self.lower_bound(form.minus(known, wanted // coefficient), steps - 1)
                for coefficient, known in usable
                if wanted % coefficient == 0
            ),
            default=-inf,
        )
