"""Which columns draw on one set of values, such as the positions or the labels.

Columns that share a variable, or meet in a test or a sum, are unified. So are the arguments of the
terms that they hold.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from dedux.check.program import Relation, plain_name
from dedux.readers import READERS
from dedux.sets import signature
from dedux.syntax import nodes as n
from dedux.values import SET, Type

LENGTHS = "nmlkpqr"
_STAYS_IN_RANGE = ("+", "-", "neg", "min", "max", "abs")

Functor = tuple[str, int]

MEMBERS = (SET, 1)  # the field of a set


@dataclass(eq=False)
class Domain:
    declared: list[tuple[Relation, int]] = field(default_factory=list)  # the columns of facts
    fields: dict[Functor, list[Domain]] = field(default_factory=dict)  # of the terms in it
    built: set[Functor] = field(default_factory=set)  # by rules, as opposed to found in facts
    variables: Counter[str] = field(default_factory=Counter)
    params: list[str] = field(default_factory=list)  # that it is compared with
    is_counted: bool = False  # rules add to its values, or order them
    is_computed: bool = False  # by other arithmetic, or by a function
    holds_data: bool = False  # it is a column of facts, or a part of one's terms
    length: str | None = None  # if its values are positions: the name of the input's length
    merged_into: Domain | None = None

    @property
    def root(self) -> Domain:
        domain = self
        while domain.merged_into:
            domain = domain.merged_into
        return domain

    @property
    def holds_words(self) -> bool:
        """Whether the words of the input line are among its values, and no terms are."""
        of_line = any(holds_line(relation) for relation, _ in self.declared)
        return of_line and not (self.length or self.fields)

    def parts(self, functors: Iterable[Functor]) -> list[Domain]:
        return [part.root for functor in functors for part in self.fields[functor]]


def _unify(*domains: Domain) -> Domain:
    for domain in domains[1:]:
        kept, gone = domains[0].root, domain.root
        if kept is gone:
            continue
        gone.merged_into = kept
        kept.declared += gone.declared
        kept.built |= gone.built
        kept.variables += gone.variables
        kept.params += gone.params
        kept.is_counted |= gone.is_counted
        kept.is_computed |= gone.is_computed
        for functor, parts in gone.fields.items():
            for pair in zip(kept.root.fields.setdefault(functor, parts), parts, strict=True):
                _unify(*pair)
    return domains[0].root


class Domains:
    def __init__(self, relations: Mapping[str, Relation], rules: Iterable[n.Rule]) -> None:
        self.columns: dict[str, list[Domain]] = {}
        of_facts: dict[str, list[Domain]] = {}  # which a relation's layers and copies share
        for name, relation in relations.items():
            fresh = [
                Domain([(relation, i)] if relation.scopes else []) for i in range(relation.arity)
            ]
            self.columns[name] = (
                of_facts.setdefault(plain_name(name), fresh) if relation.scopes else fresh
            )
        self._variables = {rule: self._link(rule) for rule in rules}
        self.columns = {name: [d.root for d in row] for name, row in self.columns.items()}
        declared = [d for row in self.columns.values() for d in row if d.declared]
        for domain in within(declared):
            domain.holds_data = True
        _name_lengths(declared)

    def of_variables(self, rule: n.Rule) -> dict[str, Domain]:
        return {name: domain.root for name, domain in self._variables[rule].items()}

    def _link(self, rule: n.Rule) -> dict[str, Domain]:
        variables: dict[str, Domain] = {}
        found = _found_terms(rule)

        def of(expr: n.Expr) -> Domain:
            match expr:
                case n.Var(name):
                    written = Counter([name] if name[0].isupper() else [])
                    return variables.setdefault(name, Domain(variables=written))
                case n.Compound(name, args):
                    functor = (name, len(args))
                    built = set() if expr in found else {functor}
                    return Domain(fields={functor: list(map(of, args))}, built=built)
                case n.Op(op, args) if op in _STAYS_IN_RANGE or _is_scaling(expr):
                    return _unify(Domain(is_counted=True), *map(of, args))
                case n.Op(op, args) if (kinds := signature(op)) and kinds[1] is not Type.FLOAT:
                    # A set, and then the ends of a range of its members.
                    members = _unify(Domain(is_counted=True), *map(of, args[1:]))
                    sets = _unify(Domain(fields={MEMBERS: [members]}), *map(of, args[:1]))
                    return sets if kinds[1] is Type.SET else members
                case n.Const() | n.Param():
                    return Domain()
            return Domain(is_computed=True)

        def compared(*exprs: n.Expr, ordered: bool) -> None:
            params = [x.name for x in n.walk(*exprs) if isinstance(x, n.Param)]
            _unify(Domain(params=params, is_counted=ordered), *map(of, exprs))

        for atom in (rule.head, *rule.atoms):
            for arg, column in zip(atom.args, self.columns[atom.relation], strict=True):
                if atom.role is not n.Role.NEGATED:
                    _unify(column, of(arg))
        for literal in rule.body:
            match literal:
                case n.Compare(op, left, right):
                    compared(left, right, ordered=op[0] in "<>")
                case n.Range(target, low, high):
                    compared(target, low, high, ordered=True)
                case n.ValueOf(target):
                    of(target).root.is_computed = True
        return variables


def within(domains: Iterable[Domain], built_only: bool = False) -> list[Domain]:
    """These domains and those of their terms' arguments, at any depth."""
    found = list(dict.fromkeys(domains))
    for domain in found:
        parts = domain.parts(sorted(domain.built if built_only else domain.fields))
        found += [part for part in dict.fromkeys(parts) if part not in found]
    return found


def _is_scaling(op: n.Op) -> bool:
    return op.op in ("*", "//", "%") and isinstance(op.args[1], n.Const | n.Param)


def _found_terms(rule: n.Rule) -> set[n.Literal | n.Piece]:
    """The terms that the body takes from items, which the head therefore does not build."""
    given = n.names(*(atom for atom in rule.atoms if atom.role is not n.Role.NEGATED))
    found: set[n.Literal | n.Piece] = set()
    for literal in rule.body:
        if isinstance(literal, n.Compare):
            for one, other in ((literal.left, literal.right), (literal.right, literal.left)):
                if literal.op != "=" or (isinstance(one, n.Var) and one.name in given):
                    found.update(n.walk(other))
    return found


def _name_lengths(declared: list[Domain]) -> None:
    """A reader's positions are known. Among an input's facts, they are what rules count with."""

    def inputs(domain: Domain) -> Iterator[tuple[Relation, int]]:
        for relation, column in domain.declared:
            if relation.scopes == {"input"} and (relation.types or ())[column] is Type.INT:
                yield relation, column

    for domain in declared:
        sides = [
            "target" in (relation.name.partition(".")[2], relation.columns[column])
            for relation, column in inputs(domain)
            if holds_line(relation)
        ]
        domain.length = LENGTHS[all(sides)] if sides else None
    free = [name for name in LENGTHS if all(domain.length != name for domain in declared)]
    for domain in declared:
        given = any(not relation.provided for relation, _ in inputs(domain))
        if given and domain.is_counted and not domain.length and free:
            domain.length = free.pop(0)


def holds_line(relation: Relation) -> bool:
    """Whether a reader fills it from the input line itself."""
    return any(
        relation.provided is provided
        for reader in READERS.values()
        if reader.reads_lines
        for provided in reader.relations.values()
    )
