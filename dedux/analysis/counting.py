"""Bounds on how many items each relation has, and how often each rule fires.

A rule fires once for each value of its variables (McAllester 2002). Those are counted by choosing a
few variables or whole atoms that determine all the rest, as a position determines its word.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from dedux.analysis.domains import Domains, holds_line
from dedux.analysis.sizes import ONE, Product, Sizes, cover, least, multiply
from dedux.check.program import Relation
from dedux.check.strata import dependencies
from dedux.check.types import can_fire
from dedux.check.typing_rules import is_solvable
from dedux.graphs import components
from dedux.syntax import nodes as n
from dedux.transform.specialize import Specialized
from dedux.values import Type

SEARCH_WIDTH = 60  # any choice gives a true bound, so a rule with many variables is only looser


@dataclass(frozen=True)
class Extent:
    size: Product
    # Given the columns of a key, a column has a constant number of values.
    keys: frozenset[tuple[tuple[int, ...], int]] = frozenset()


class _Join:
    def __init__(self, rule: n.Rule, counts: Counts) -> None:
        self.sizes = {
            name: counts.sizes.of_domain(domain)
            for name, domain in counts.domains.of_variables(rule).items()
        }
        self.sizes |= counts.input_words(rule)
        self.choices = [({name}, size) for name, size in self.sizes.items()]
        steps: list[tuple[set[str], n.Expr]] = []  # what is needed, to solve for what
        for atom in rule.atoms:
            if atom.role is not n.Role.NEGATED:
                extent = counts.extents[atom.relation]
                self.choices.append((n.names(atom), extent.size))
                steps += [
                    (n.names(*(atom.args[i] for i in key)), atom.args[column])
                    for key, column in extent.keys
                ]
        for literal in rule.body:
            match literal:
                case n.Compare("=" | "==", left, right):
                    steps += [(n.names(left), right), (n.names(right), left)]
                case n.ValueOf(target, atom):
                    steps.append((n.names(atom), target))
        self.steps = [(needed, expr, n.names(expr)) for needed, expr in steps]
        self.constant = {name for name, size in self.sizes.items() if size == ONE}
        self.determined = cache(self._determined)

    def _determined(self, given: frozenset[str]) -> frozenset[str]:
        known = self.constant | given
        while found := [
            names
            for needed, expr, names in self.steps
            if needed <= known and not names <= known and is_solvable(expr, known)
        ]:
            known.update(*found)
        return frozenset(known)

    def count(self, wanted: set[str]) -> Product:
        """How many values these variables can take together."""
        layers: dict[int, dict[frozenset[str], Product]] = {0: {self.determined(frozenset()): ONE}}
        best = multiply(self.sizes[name] for name in wanted & self.sizes.keys())
        while layers:
            layer = sorted(layers.pop(min(layers)).items(), key=lambda state: state[1].bulk)
            for known, cost in layer[:SEARCH_WIDTH]:
                if wanted <= known:
                    best = least([cost, best])
                    continue
                for names, size in self.choices:
                    if not names <= known and (total := cost * size).bulk <= best.bulk:
                        more = self.determined(known | names)
                        states = layers.setdefault(len(more), {})
                        states[more] = least([states.get(more, total), total])
        return best


class Counts:
    """For an input that is a sentence, and not a lattice."""

    def __init__(
        self, spec: Specialized, domains: Domains, sizes: Sizes, headers: list[str]
    ) -> None:
        self.spec, self.domains, self.sizes, self.headers = spec, domains, sizes, headers
        self.rules = self._live_rules()
        graph = {name: list[str]() for name in spec.tables} | dependencies(self.rules)
        groups = components(graph)
        self._words = self._columns_of_input_words()
        self.extents = {name: Extent(self._box(name)) for name in spec.tables}
        for group in groups:
            # Each round rests only on what the last one proved, so recursion proves nothing false.
            for name in group * min(len(group), 2):
                self.extents[name] = self._extent(name)

    def firings(self, rule: n.Rule) -> Product:
        join = _Join(rule, self)
        return join.count(set(join.sizes))

    def items(self, rule: n.Rule) -> Product:
        heads = _Join(rule, self).count(n.names(rule.head))
        return least([heads, self.extents[rule.head.relation].size])

    def _live_rules(self) -> list[n.Rule]:
        """A sentence has no epsilons."""
        filled = {
            name
            for name, table in self.spec.tables.items()
            if table.relation.has_facts and not _is_epsilon(table.relation)
        }
        while new := {r.head.relation for r in self.spec.rules if can_fire(r, filled)} - filled:
            filled |= new
        return [rule for rule in self.spec.rules if can_fire(rule, filled)]

    def input_words(self, rule: n.Rule) -> dict[str, Product]:
        """The variables that hold a word of the input, and how many words there are."""
        return {
            arg.name: self._words[atom.relation, column]
            for atom in rule.atoms
            for column, arg in enumerate(atom.args)
            if isinstance(arg, n.Var) and (atom.relation, column) in self._words
            if atom.role is not n.Role.NEGATED
        }

    def _columns_of_input_words(self) -> dict[tuple[str, int], Product]:
        """Such as the head word of a bilexical item."""
        self._words = {}
        for name, table in self.spec.tables.items():
            if holds_line(table.relation) and (row := self.domains.columns[name])[0].holds_words:
                length = self.sizes.of_domain(row[1])
                for other, domains in self.domains.columns.items():
                    if other == name or not self.spec.tables.get(other, table).relation.scopes:
                        places = [
                            (other, i) for i, domain in enumerate(domains) if domain is row[0]
                        ]
                        self._words = dict.fromkeys(places, length) | self._words
        while refuted := [
            (rule.head.relation, column)
            for rule in self.rules
            for column, arg in enumerate(rule.head.args)
            if (rule.head.relation, column) in self._words
            and not n.names(arg) <= self.input_words(rule).keys()
        ]:
            self._words = {key: size for key, size in self._words.items() if key not in refuted}
        return self._words

    def _box(self, name: str) -> Product:
        return multiply(
            self._words.get((name, column)) or self.sizes.of_domain(domain)
            for column, domain in enumerate(self.domains.columns[name])
        )

    def _extent(self, name: str) -> Extent:
        relation = self.spec.tables[name].relation
        parts = [self._derived(rule) for rule in self.rules if rule.head.relation == name]
        if relation.scopes:
            parts.append(self._given(name, relation))
        if not parts:
            return Extent(ONE)
        keys = frozenset.intersection(*(part.keys for part in parts))
        return Extent(least([self.extents[name].size, cover(part.size for part in parts)]), keys)

    def _derived(self, rule: n.Rule) -> Extent:
        join, args = _Join(rule, self), rule.head.args
        own = [atom for atom in rule.factors if atom.relation == rule.head.relation]

        def keys() -> Iterator[tuple[tuple[int, ...], int]]:
            for key in [(), *((i,) for i in range(len(args)))]:
                given = n.names(*(args[i] for i in key if is_solvable(args[i], ())))
                known = join.determined(frozenset(given))
                for i, arg in enumerate(args):
                    # A rule that copies these columns from its own relation adds no new pair.
                    copies = any(all(a.args[k] == args[k] for k in (*key, i)) for a in own)
                    if copies or n.names(arg) <= known:
                        yield key, i

        return Extent(join.count(n.names(rule.head)), frozenset(keys()))

    def _given(self, name: str, relation: Relation) -> Extent:
        columns, domains = range(relation.arity), self.domains.columns[name]
        numbers = [i for i in columns if (relation.types or ())[i] is Type.INT]
        provided = relation.provided
        is_structure = provided and not (provided.is_factor or provided.repeats)
        if name in self.headers or (is_structure and numbers == [*columns]):
            return Extent(ONE, frozenset(((), i) for i in columns))
        if holds_line(relation):
            keys = frozenset(((key,), i) for key in numbers for i in columns)
            return Extent(self.sizes.of_domain(domains[numbers[0]]), keys)
        if "input" in relation.scopes and any(domain.length for domain in domains):
            return Extent(self._box(name))
        size = self.sizes.of_facts(relation, domains)
        if provided and relation.columns[-1] == "next":  # an arc of a trie
            *before, last = columns
            return Extent(size, frozenset({(tuple(before), last), *(((last,), i) for i in before)}))
        return Extent(size)


def _is_epsilon(relation: Relation) -> bool:
    provided = relation.provided
    wordless = tuple(relation.types or ()) == (Type.INT, Type.INT)
    return holds_line(relation) and provided is not None and provided.is_factor and wordless
