"""The nested loops of one join.

An instance of a rule fires once, from the last of its items to leave the agenda. If that item fills
several atoms, it fires from the first of them.
"""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from dedux.codegen.expressions import SKIP, TERMS, CValue, Expressions, from_word
from dedux.codegen.firing import firing_variables
from dedux.codegen.writer import Unit, array
from dedux.interface import Setting
from dedux.plan.loops import Choice, Compute, Join, Key, KeyPart, Match, Probe, Read, Scan, Steps
from dedux.semirings import SEMIRINGS, Reading
from dedux.syntax import nodes as n
from dedux.syntax.unparse import unparse
from dedux.values import Type

NOT_AN_INTEGER = '"a range\'s ends must be integers"'


class JoinWriter:
    def __init__(self, unit: Unit, join: Join, recursive: list[str]) -> None:
        self.unit, self.out, self.join, self.recursive = unit, unit.out, join, recursive
        self.rule = unit.plan.spec.rules[join.rule]
        self.atoms = self.rule.atoms
        self.code = Expressions(unit, join.rule)
        self.items: dict[int, str] = {}
        self.open_scans = 0
        self.reading = unit.plan.spec.tables[self.rule.head.relation].semiring.reading

    def write(self) -> None:
        self.out.comment(unparse(self.rule))
        with self.unit.timed(self.join.rule), self.out.block("do", "} while (0);"):
            finished = (
                a.relation
                for i, a in enumerate(self.atoms)
                if a.role is not n.Role.NEGATED and i != self.join.trigger
            )
            for name in dict.fromkeys(name for name in finished if name not in self.recursive):
                self.out.line(f"if (!chart->tables[{self.unit.table_id(name)}].items.count) {SKIP}")
            if self.join.trigger is not None:
                self._bind_item(self.join.trigger, "item", ())
            self._steps(self.join.steps, self.fire)

    def tails(self) -> list[str]:
        read = {id(x.atom) for x in self.rule.body if isinstance(x, n.ValueOf)}
        return [
            self.items[i]
            for i, atom in enumerate(self.atoms)
            if atom.role is n.Role.FACTOR and id(atom) not in read
        ]

    def fire(self) -> None:
        variables = [self.code.variable(name).code for name in firing_variables(self.rule)]
        self.out.line(f"fire_{self.join.rule}({', '.join(['chart', *self.tails(), *variables])});")

    def _steps(self, steps: Steps, finish: Callable[[], None], found: str | None = None) -> None:
        """`found` is the items for the first step, if they have been looked up already."""
        saved = (set(self.code.bound), dict(self.items), self.code.on_mishap, self.open_scans)
        with ExitStack() as loops:
            for step in steps:
                match step:
                    case Scan():
                        self._scan(step, found or self._look_up(step), loops)
                        found = None
                    case Probe(atom):
                        self._probe(atom)
                    case Compute():
                        self._compute(step, loops)
                    case Choice(branches):
                        self._choose(branches, finish)
                        break
            else:
                finish()
        self.code.bound, self.items, self.code.on_mishap, self.open_scans = saved

    # ---- Atoms

    def _key(self, atom: int, key: Key, values: tuple[n.Expr, ...]) -> tuple[str, str]:
        """The key, and the C condition under which its values fit their columns."""
        types = self.unit.plan.spec.tables[self.atoms[atom].relation].types
        converted = [
            self.code.convert(
                self.code.value(value), Type.TERM if part.path else types[part.column]
            )
            for part, value in zip(key, values, strict=True)
        ]
        fits = " && ".join(condition for _, condition in converted if condition)
        return array("DxWord", [value.word for value, _ in converted]), fits

    def _limit(self, atom: int) -> str | None:
        if self.join.trigger is None or self.atoms[atom].relation not in self.recursive:
            return None
        return "item->order + 1" if atom > self.join.trigger else "item->order"

    def _look_up(self, scan: Scan) -> str:
        relation, items = self.atoms[scan.atom].relation, self.code.fresh("items")
        table, indexes = self.unit.table_id(relation), self.unit.plan.indexes[relation]
        found = f"chart->tables[{table}].items"
        if scan.key or relation in self.recursive:
            key, fits = self._key(scan.atom, scan.key, scan.values)
            found = f"dx_lookup(chart, {table}, {indexes.index(scan.key)}, {key})"
            found = f"{fits} ? {found} : (DxItems){{0}}" if fits else found
        self.out.line(f"DxItems {items} = {found};")
        return items

    def _scan(self, scan: Scan, items: str, loops: ExitStack) -> None:
        item, limit = self.code.fresh("item"), self._limit(scan.atom)
        if not self.unit.plan.spec.tables[self.atoms[scan.atom].relation].per_input:
            self.out.line(f"dx_prefetch_items({items});")
        if self.open_scans:  # the agenda checks only between items, and nested scans multiply
            self.out.line("dx_check_cancelled(&chart->store.arena);")
        loops.enter_context(self.out.block(f"DX_EACH({item}, {items})"))
        self.open_scans += 1
        if limit:
            self.out.line(f"if ({item}->order >= {limit}) break;")
        if self.unit.plan.is_prunable(self.atoms[scan.atom].relation):
            self.out.line(f"if ({item}->flags & DX_PRUNED) {SKIP}")
        self._bind_item(scan.atom, item, scan.whole_columns)

    def _bind_item(self, atom: int, item: str, matched: tuple[int, ...]) -> None:
        self.items[atom] = item
        types = self.unit.plan.spec.tables[self.atoms[atom].relation].types
        for column, arg in enumerate(self.atoms[atom].args):
            if column not in matched:
                self.code.match(arg, from_word(f"{item}->args[{column}]", types[column]))

    def _probe(self, atom: int) -> None:
        item, limit = self.code.fresh("item"), self._limit(atom)
        args = self.atoms[atom].args
        key, fits = self._key(atom, tuple(map(KeyPart, range(len(args)))), args)
        found = f"dx_find(chart, {self.unit.table_id(self.atoms[atom].relation)}, {key})"
        self.out.line(f"DxItem *{item} = {f'{fits} ? {found} : NULL' if fits else found};")
        if self.unit.plan.is_prunable(self.atoms[atom].relation):
            self.out.line(f"if ({item} && {item}->flags & DX_PRUNED) {item} = NULL;")
        missing = f"!{item} || {item}->order >= {limit}" if limit else f"!{item}"
        self.out.line(f"if ({item if self.atoms[atom].role is n.Role.NEGATED else missing}) {SKIP}")
        self.items[atom] = item

    def _choose(self, branches: tuple[Steps, Steps], finish: Callable[[], None]) -> None:
        first, second = (self._look_up(b[0]) for b in branches if isinstance(b[0], Scan))
        with self.out.block(f"if ({first}.count <= {second}.count)"):
            self._steps(branches[0], finish, first)
        self.out.lines.pop()
        with self.out.block("} else"):
            self._steps(branches[1], finish, second)

    # ---- Conditions

    def _compute(self, step: Compute, loops: ExitStack) -> None:
        code = self.code
        code.on_mishap = partial(self._confirm, step, set(code.bound))
        match step.what:
            case Match(pattern, value):
                code.match(pattern, code.value(value))
            case n.Compare(op, left, right):
                self.out.line(
                    f"if (!({code.compare(op, code.value(left), code.value(right))})) {SKIP}"
                )
            case n.Range():
                self._range(step.what, loops)
            case Read(atom, literal):
                code.match(literal.target, self._read(self.items[atom], literal))

    def _confirm(self, step: Compute, bound: set[str], mishap: str) -> None:
        def fail() -> None:
            if isinstance(step.what, Read):
                self.out.line(
                    f"if ({mishap} == dx_diverges) chart->divergent = {self.items[step.what.atom]};"
                )
            self.code.fail(mishap)

        inner, self.code.bound = self.code.bound, set(bound)
        self._steps(step.confirm, fail)
        self.code.bound = inner
        if step.confirm:
            self.out.line(SKIP)

    def _range(self, interval: n.Range, loops: ExitStack) -> None:
        code = self.code
        low, high = (
            code.declare(code.require(code.value(end), Type.INT, NOT_AN_INTEGER)).code
            for end in (interval.low, interval.high)
        )
        if n.names(interval.target) <= code.bound:
            value = code.narrow(code.value(interval.target), Type.INT).code
            self.out.line(f"if ({value} < {low} || {value} > {high}) {SKIP}")
            return
        counter = code.fresh("i")
        loops.enter_context(self.out.block(f"DX_RANGE(chart, {counter}, {low}, {high})"))
        code.match(interval.target, CValue(counter, Type.INT))

    def _read(self, item: str, literal: n.ValueOf) -> CValue:
        semiring = SEMIRINGS[literal.semiring]
        if semiring.native is None:
            return CValue("1", semiring.value_type)
        native = f"dx_{semiring.native}"
        self.code.check(f"{native}.is_infinite({item}->value) ? dx_diverges : NULL")
        sign = "-" if semiring.reading is Reading.COSTS else ""
        value = self.code.declare(
            CValue(f"{sign}{native}_number({item}->value)", semiring.value_type)
        )
        if semiring.value_type is Type.INT:
            self.code.check(f"{value.code} < 0 ? DX_OVERFLOW : NULL")
        return value


def write_indexing(unit: Unit, index: int, key: Key) -> None:
    """An item whose terms lack the key's parts can never match, and is left out."""
    words = []
    with unit.out.block("do", "} while (0);"):
        for place, part in enumerate(key):
            word = f"item->args[{part.column}]"
            for depth, (functor, arity, argument) in enumerate(part.path):
                args = f"args{place}_{depth}"
                unit.out.line(
                    f"const DxWord *{args} = dx_match({TERMS}, {word}, "
                    f"{unit.value(Setting(functor), Type.SYMBOL)}, {arity});"
                )
                unit.out.line(f"if (!{args}) {SKIP}")
                word = f"{args}[{argument}]"
            words.append(word)
        unit.out.line(f"dx_index(chart, item, {index}, {array('DxWord', words)});")
