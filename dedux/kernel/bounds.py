"""Loop bounds from linear inequalities, by Fourier-Motzkin elimination.

Inequalities that differ only in values fixed for the input are merged into one, over a new value
that is their minimum. That keeps the systems small.
"""

from collections.abc import Iterable
from itertools import product

from dedux.kernel.affine import Forms, symbols
from dedux.plan.linear import Linear

MAX_DERIVED_TERMS = 4

Terms = tuple[tuple[str, int], ...]


class Eliminator:
    def __init__(self) -> None:
        self.minima: dict[str, Forms] = {}  # each may use those before it

    def merge(self, inequalities: Iterable[Linear]) -> list[Linear]:
        groups: dict[Terms, dict[Terms, int]] = {}
        for form in inequalities:
            varying = tuple(term for term in form.terms if not term[0].startswith("$"))
            fixed = tuple(term for term in form.terms if term[0].startswith("$"))
            group = groups.setdefault(varying, {})
            group[fixed] = min(form.constant, group.get(fixed, form.constant))
        merged = []
        for varying, group in groups.items():
            alternatives = tuple(Linear(terms, constant) for terms, constant in group.items())
            if (
                varying
                or alternatives[0].terms
                or len(alternatives) > 1
                or alternatives[0].constant < 0
            ):
                merged.append(
                    Linear.combine([(1, Linear(varying)), (1, self._least(alternatives))])
                )
        return merged

    def _least(self, alternatives: Forms) -> Linear:
        if len(alternatives) == 1:
            return alternatives[0]
        name = next(
            (name for name, known in self.minima.items() if known == alternatives),
            f"$least{len(self.minima)}",
        )
        self.minima[name] = alternatives
        return Linear.variable(name)

    def eliminate(self, system: list[Linear], name: str) -> list[Linear]:
        """Inequalities without the name, that hold wherever the system has a solution."""
        lows, highs = limits(system, name)
        derived = (high.minus(low) for low, high in product(lows, highs))
        simple = [
            form
            for form in derived
            if len(symbols(form)) <= MAX_DERIVED_TERMS
            and all(abs(form.coefficient(s)) == 1 for s in symbols(form))
        ]
        return self.merge([*(form for form in system if not form.coefficient(name)), *simple])


def limits(system: Iterable[Linear], name: str) -> tuple[Forms, Forms]:
    """The forms that the name is at least, and those that it is at most."""
    own, forms = Linear.variable(name), list(system)
    return (
        tuple(own.minus(form) for form in forms if form.coefficient(name) == 1),
        tuple(form.minus(own, -1) for form in forms if form.coefficient(name) == -1),
    )


def box_end(table: str, column: int, end: str) -> Linear:
    return Linear.variable(f"$box:{end}:{column}:{table}")


def within_box(table: str, args: Forms) -> list[Linear]:
    return [
        form
        for column, arg in enumerate(args)
        for form in (
            arg.minus(box_end(table, column, "low")),
            box_end(table, column, "high").minus(arg),
        )
    ]
