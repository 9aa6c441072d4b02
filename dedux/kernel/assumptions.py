"""What the data must be like for a recursion to have an order that its rules alone do not give.

`path(J) <- path(I), arc(I, J)` is ordered if every arc goes forwards, and `sum(N + C) <- sum(N),
coin(C)` if every coin is positive. A kernel is planned as if the rules said so, and checks its
data.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from dedux.kernel.model import Assumption
from dedux.plan.invariants import integer_columns
from dedux.plan.loops import Component
from dedux.syntax import nodes as n
from dedux.transform.specialize import Specialized

MAX_CANDIDATES = 6


def guesses(spec: Specialized, planned: Sequence[Component]) -> Iterator[tuple[Assumption, ...]]:
    """Each candidate alone, and then all together."""
    found = list(
        dict.fromkeys(
            x for c in planned if c.level and c.tables[0].per_input for x in _candidates(spec, c)
        )
    )
    # Two columns of a model's table are the likeliest to be mere labels.
    found.sort(key=lambda x: (x.exceeds is not None, not spec.tables[x.table].per_input))
    if len(found) <= MAX_CANDIDATES:
        yield from dict.fromkeys([*((x,) for x in found), *[tuple(found)] * bool(found)])


def _candidates(spec: Specialized, component: Component) -> Iterator[Assumption]:
    # Over bare nodes, an arc that goes forwards is an accident of their numbering.
    is_graph = all(len(table.types) <= 1 for table in component.tables)
    for rule in (rule for rule in spec.rules if rule.head.relation in component.names):
        own = [rule.head, *(a for a in rule.atoms if a.relation in component.names)]
        positions = {arg for atom in own for arg in atom.args if isinstance(arg, n.Var)}
        added = n.variables(
            *(
                x
                for x in n.walk(*own, *(x for x in rule.body if isinstance(x, n.Compare)))
                if isinstance(x, n.Op) and x.op in ("+", "-")
            )
        )
        for atom in (a for a in rule.factors if a.relation not in component.names):
            columns = integer_columns(spec.tables[atom.relation])
            for column in columns:
                if atom.args[column] in added and atom.args[column] not in positions:
                    yield Assumption(atom.relation, column)
            ends = [column for column in columns if atom.args[column] in positions]
            if len(ends) == 2 and not is_graph:
                yield Assumption(atom.relation, ends[1], ends[0])


def assuming(spec: Specialized, assumptions: Sequence[Assumption]) -> Specialized:
    """The rules keep their numbers."""

    def tests(rule: n.Rule) -> Iterator[n.Compare]:
        for atom in rule.factors:
            for x in (x for x in assumptions if x.table == atom.relation):
                least = n.Const(0, at=atom.at) if x.exceeds is None else atom.args[x.exceeds]
                yield n.Compare(">", atom.args[x.column], least, at=atom.at)

    return replace(spec, rules=[replace(r, body=(*r.body, *tests(r))) for r in spec.rules])
