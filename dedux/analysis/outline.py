"""A checked spec, as explanations and pictures need to know it."""

from functools import cached_property
from os import PathLike

from dedux.analysis.domains import Domains, holds_line
from dedux.check.program import GOAL, Program, plain_name
from dedux.check.strata import dependencies
from dedux.check.typing_rules import RuleTypes
from dedux.compiler import Compiler
from dedux.errors import Position
from dedux.graphs import components, reachable
from dedux.interface import Interface, Shape
from dedux.locations import SPECS
from dedux.plan.invariants import Invariants, RuleArithmetic, infer_invariants
from dedux.results import Item
from dedux.semirings import SEMIRINGS
from dedux.spec import Spec, compile
from dedux.transform.specialize import specialize

SpecLike = Spec | str | PathLike[str]

REMEMBERED = 16
_recent: dict[int, "Outline"] = {}  # each holds its interface, so no id is reused


def as_spec(spec: SpecLike) -> Spec:
    return spec if isinstance(spec, Spec) else compile(spec)


class Outline:
    def __init__(self, interface: Interface) -> None:
        compiler = Compiler(interface.spec_text, frozenset())
        self.interface, self.name = interface, interface.spec_text.name
        self.statements = compiler.parsed.statements
        self.program: Program = compiler.program
        self._shipped = {
            path.name
            for path, text in compiler.parsed.looked_at.items()
            if text is not None and path.parent == SPECS
        } - {self.name}

    @staticmethod
    def of(interface: Interface) -> "Outline":
        """Shared by all who ask about one spec, since checking it takes a while."""
        found = _recent.get(id(interface)) or Outline(interface)
        if len(_recent) >= REMEMBERED:
            _recent.clear()
        return _recent.setdefault(id(interface), found)

    def is_users(self, at: Position) -> bool:
        """Whether it is in the spec or a module beside it, and not in a shipped module."""
        return at.file not in self._shipped

    @cached_property
    def domains(self) -> Domains:
        return Domains(self.program.relations, self.program.rules)

    @cached_property
    def graph(self) -> dict[str, list[str]]:
        return dict(dependencies(self.program.rules, self.program.demands))

    @cached_property
    def needed(self) -> list[str]:
        """The relations beneath the goal, nearest first."""
        return [name for name in reachable(self.graph, [GOAL]) if name == plain_name(name)]

    @cached_property
    def arithmetic(self) -> tuple[list[RuleArithmetic], Invariants]:
        """Every rule's integers, and the inequalities that hold of each relation's items."""
        spec = specialize(self.program, SEMIRINGS["inside"], list(self.program.relations))
        columns = {name: table.types for name, table in spec.tables.items()}
        rules = [RuleArithmetic(r, RuleTypes(r, columns, self.program)) for r in spec.rules]
        invariants: Invariants = {}
        for names in components({name: list[str]() for name in columns} | dependencies(spec.rules)):
            own = [rule for rule in rules if rule.rule.head.relation in names]
            infer_invariants([spec.tables[name] for name in names], own, invariants)
        return rules, invariants

    def is_of_line(self, relation: str) -> bool:
        """Whether it follows from the input line alone, as `word` does."""
        beneath = (self.program.relations[name] for name in reachable(self.graph, [relation]))
        given = [other for other in beneath if other.has_facts]
        return bool(given) and all(map(holds_line, given))

    def depends_on_input(self, relation: str) -> bool:
        relations = self.program.relations
        return any("input" in relations[r].scopes for r in reachable(self.graph, [relation]))

    @cached_property
    def line_relations(self) -> list[str]:
        """Those that hold the input line itself."""
        return [name for name, relation in self.program.relations.items() if holds_line(relation)]

    def position_columns(self, relation: str, length: str = "n") -> list[int]:
        """The columns that hold positions in the input, or with "m" in its second string."""
        return [i for i, d in enumerate(self.domains.columns[relation]) if d.length == length]

    def extent(self, item: Item) -> tuple[int, int] | None:
        """The first and last of the item's positions, if it has two or more."""
        places = [item.args[column] for column in self.position_columns(item.relation)]
        known = [place for place in places if isinstance(place, int)]
        return (min(known), max(known)) if len(known) == len(places) > 1 else None

    @cached_property
    def main_relations(self) -> list[str]:
        """The derived relations, with those first that say most about an input: recursive ones
        over spans, whose items yield strings."""

        def interest(name: str) -> tuple[bool, ...]:
            relation = self.program.relations[name]
            return (
                self.depends_on_input(name),
                relation.shape is Shape.STRING and len(self.position_columns(name)) > 1,
                name in reachable(self.graph, self.graph[name]),
                self.is_users(relation.at),
            )

        derived = [name for name in self.needed if self.graph.get(name) and name != GOAL]
        return sorted(derived, key=interest, reverse=True)
