"""A checked spec, as explanations and pictures need to know it."""

from functools import cached_property
from math import inf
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
from dedux.syntax import nodes as n
from dedux.transform.specialize import specialize

SpecLike = Spec | str | PathLike[str]

REMEMBERED = 16
_recent: dict[int, Outline] = {}  # each holds its interface, so no id is reused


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
        self._spans: dict[str, bool] = {}

    @staticmethod
    def of(interface: Interface) -> Outline:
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

    def is_possible(self, item: Item) -> bool:
        """False if its integers break an inequality that holds of its relation."""
        for coefficients, bound in self.arithmetic[1].get(item.relation, {}).items():
            terms = [(c, arg) for c, arg in zip(coefficients, item.args, strict=True) if c]
            products = [c * arg for c, arg in terms if isinstance(arg, int)]
            if len(products) == len(terms) and sum(products) < bound < inf:
                return False
        return True

    def is_of_line(self, relation: str) -> bool:
        """Whether it follows from the input line or its length alone, as `word` does."""
        beneath = (self.program.relations[name] for name in reachable(self.graph, [relation]))
        given = [other for other in beneath if other.has_facts]
        return bool(given) and all(holds_line(x) or x.name in self.headers for x in given)

    def is_routine(self, relation: str) -> bool:
        """Whether a shipped module derives it from the input line alone."""
        known = self.program.relations.get(relation)
        return bool(known and self.is_of_line(relation) and not self.is_users(known.at))

    def depends_on_input(self, relation: str) -> bool:
        relations = self.program.relations
        return any("input" in relations[r].scopes for r in reachable(self.graph, [relation]))

    @cached_property
    def line_relations(self) -> list[str]:
        """Those that hold the input line itself."""
        return [name for name, relation in self.program.relations.items() if holds_line(relation)]

    @cached_property
    def headers(self) -> list[str]:
        """Input relations such as `length(N)`, which are taken to have one fact: they hold only
        positions, the goal reads them, and no recursion joins them."""

        def joins(name: str, rule: n.Rule) -> bool:
            own = [atom for atom in rule.atoms if atom.relation == name]
            others = [atom for atom in (rule.head, *rule.atoms) if atom.relation != name]
            return bool(n.names(*own) & n.names(*others))

        rules = self.program.rules
        recursive = [
            rule
            for rule in rules
            if rule.head.relation in reachable(self.graph, (atom.relation for atom in rule.atoms))
        ]
        return [
            name
            for name, relation in self.program.relations.items()
            if relation.scopes == {"input"}
            and not relation.provided
            and all(domain.length for domain in self.domains.columns[name])
            and any(rule.head.relation == GOAL and joins(name, rule) for rule in rules)
            and not any(joins(name, rule) for rule in recursive)
        ]

    def position_columns(self, relation: str, length: str = "n") -> list[int]:
        """The columns that hold positions in the input, or with "m" in its second string."""
        return [i for i, d in enumerate(self.domains.columns[relation]) if d.length == length]

    def is_span(self, relation: str) -> bool:
        """Whether its items have two positions that the rules keep in order."""
        if relation not in self._spans:
            columns = self.position_columns(relation)
            self._spans[relation] = any(
                bound > -inf
                for signs, bound in self.arithmetic[1].get(relation, {}).items()
                if sorted(signs[column] for column in columns if signs[column]) == [-1, 1]
            )
        return self._spans[relation]

    def extent(self, item: Item) -> tuple[int, int] | None:
        """The first and last position of a span."""
        places = [item.args[column] for column in self.position_columns(item.relation)]
        known = [place for place in places if isinstance(place, int)]
        is_known = len(known) == len(places) and self.is_span(item.relation)
        return (min(known), max(known)) if is_known else None

    @cached_property
    def main_relations(self) -> list[str]:
        """The derived relations, with those first that say most about an input: recursive ones
        over spans, whose items yield strings."""

        def interest(name: str) -> tuple[bool, ...]:
            relation = self.program.relations[name]
            return (
                self.depends_on_input(name),
                relation.shape is Shape.STRING and self.is_span(name),
                name in reachable(self.graph, self.graph[name]),
                self.is_users(relation.at),
            )

        proper = reachable(dependencies(self.program.rules), [GOAL])[1:]  # with no estimates
        derived = [name for name in proper if self.graph.get(name) and name in self.needed]
        return sorted(derived, key=interest, reverse=True)
