"""A spec's time and space for one input, as written and after folding."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from dedux.analysis.counting import Counts
from dedux.analysis.domains import Domains
from dedux.analysis.outline import Outline, SpecLike, as_spec
from dedux.analysis.sizes import Order, Size, Sizes
from dedux.check.program import is_on_demand
from dedux.errors import Position, SpecError
from dedux.layout import table
from dedux.semirings import SEMIRINGS
from dedux.syntax import nodes as n
from dedux.transform.fold import fold
from dedux.transform.specialize import specialize
from dedux.transform.unfold import unfold


@dataclass(frozen=True, repr=False)
class Bounds:
    """Upper bounds, up to a constant factor."""

    firings: Order
    items: Order

    def __repr__(self) -> str:
        return f"Bounds(time={self.firings}, space={self.items})"

    @property
    def time(self) -> Any:
        """The rules' firings, as a SymPy expression."""
        return self.firings.to_sympy()

    @property
    def space(self) -> Any:
        """The items that they derive, likewise."""
        return self.items.to_sympy()

    @staticmethod
    def total(parts: Iterable[Bounds]) -> Bounds:
        parts = list(parts)
        return Bounds(
            Order(term for part in parts for term in part.firings.terms),
            Order(term for part in parts for term in part.items.terms),
        )


@dataclass(frozen=True)
class RuleCost:
    name: str  # its label, or else its head's relation
    location: str
    written: Bounds
    folded: Bounds
    is_folded: bool
    per_input: bool  # otherwise it is paid once, when the model loads
    is_users: bool  # and not from a shipped module


@dataclass(frozen=True, repr=False)
class Cost:
    rules: list[RuleCost]
    written: Bounds
    folded: Bounds
    notes: list[str]

    @property
    def dominant(self) -> RuleCost | None:
        """The rule that takes most time as written."""
        return max(
            self.rules,
            key=lambda rule: (rule.per_input, rule.written.firings.growth, rule.is_users),
            default=None,
        )

    @property
    def sizes(self) -> dict[Any, str]:
        """What each SymPy symbol counts."""
        return {s.to_sympy(): s.meaning for s in _sizes_in(self.rules) if s.rank}

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        if not (dominant := self.dominant):
            yield "The goal needs no rule."
            return
        shown = [rule for rule in self.rules if rule.is_users or rule is dominant]
        folds = any(_gains(rule) for rule in shown)
        yield f"{_headline(self.written)}; `{dominant.name}` ({dominant.location}) dominates"
        if folds and _headline(self.folded) != _headline(self.written):
            yield f"after folding: {_headline(self.folded)}"

        def row(name: str, place: str, written: Bounds, folded: Bounds | None) -> list[str]:
            bounds = [written, *filter(None, [folded])]
            return [name, place, *(str(x.leading) for b in bounds for x in (b.firings, b.items))]

        rows = [["rule", "", "time", "space", *["folded time", "folded space"] * folds]]
        for rule in shown:
            name = rule.name + " (at load)" * (not rule.per_input)
            rows.append(
                row(name, rule.location, rule.written, rule.folded if _gains(rule) else None)
            )
        rows.append(row("whole spec", "", self.written, self.folded if folds else None))
        yield from ("", *table(rows), "")
        words = {
            word.partition("^")[0] for row in rows for cell in row[2:] for word in cell.split()
        }
        yield from table(
            [size.name, size.meaning + "; they may grow with the input" * size.may_grow]
            for size in _sizes_in(self.rules)
            if size.name in words or size.rank == 1
        )
        yield from self.notes
        if folds:
            yield "Rules are folded only in a run that asks for a value, and for no derivation."


def _gains(rule: RuleCost) -> bool:
    return rule.folded.firings.growth < rule.written.firings.growth and rule.is_folded


def _headline(bounds: Bounds) -> str:
    if not any(bounds.firings.growth[:2]):
        return f"time O({bounds.firings}), space O({bounds.items})"
    return f"time O({bounds.firings.in_length}), space O({bounds.items.in_length})"


def _sizes_in(rules: list[RuleCost]) -> list[Size]:
    orders = (x for r in rules for b in (r.written, r.folded) for x in (b.firings, b.items))
    found = {size.name: size for x in orders for term in x.terms for size in term.factors}
    return sorted(found.values(), key=lambda size: size.place)


def cost(spec: SpecLike) -> Cost:
    """What the spec's rules cost, without running them."""
    outline = Outline.of(as_spec(spec).interface)
    if missing := outline.interface.missing_goal:
        raise SpecError([missing])
    program = outline.program
    extras = [
        name
        for name in outline.interface.optional_relations
        if not outline.is_users(program.relations[name].at)
    ]
    written = specialize(program, SEMIRINGS["inside"], absent=extras)
    folded = fold(unfold(written))
    relations = {name: t.relation for name, t in (written.tables | folded.tables).items()}
    domains, sizes = Domains(relations, [*written.rules, *folded.rules]), Sizes()
    before, after = (Counts(x, domains, sizes, outline.headers) for x in (written, folded))
    old, new = _by_place(before), _by_place(after)

    rules = []
    for at, rule in program.written.items():
        if at in old and not is_on_demand(rule.head.relation):
            heads = [r.head.relation for r in written.rules if r.at == at]
            rules.append(
                RuleCost(
                    rule.label or rule.head.relation,
                    str(at),
                    old[at],
                    new.get(at, Bounds.total([])),
                    any(r.at == at and r.head.relation not in written.tables for r in folded.rules),
                    any(written.tables[head].per_input for head in heads),
                    outline.is_users(at),
                )
            )
    counted = [rule for rule in rules if rule.per_input] or rules
    return Cost(
        rules,
        Bounds.total(rule.written for rule in counted),
        Bounds.total(rule.folded for rule in counted),
        list(_notes(outline, before)),
    )


def _by_place(counts: Counts) -> dict[Position, Bounds]:
    """What the compiler makes of one rule keeps that rule's place."""
    parts: dict[Position, list[Bounds]] = {}
    for rule in counts.rules:
        bounds = Bounds(Order([counts.firings(rule)]), Order([counts.items(rule)]))
        parts.setdefault(rule.at, []).append(bounds)
    return {at: Bounds.total(bounds) for at, bounds in parts.items()}


def _notes(outline: Outline, counts: Counts) -> Iterator[str]:
    for name in counts.headers:
        yield f"`{name}` is taken to have one fact."
    readers = {x.reader for x in outline.statements if isinstance(x, n.ReaderDecl)}
    if "lattice" in readers:
        yield "The input is taken to be a sentence, not a lattice."
    if "parses" in readers:
        yield "The input is taken to be a tree, not a forest."
    if outline.program.intersects or outline.program.windows:
        yield "Scoring the output, as a language model does, comes on top of this."
    if counts.spec.pruned:
        yield "Beams are left out: this is the cost of an exact search."
