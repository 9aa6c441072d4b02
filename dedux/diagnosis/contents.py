"""Looks things up in a finished chart."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from dedux.analysis.outline import Outline
from dedux.diagnosis.partial import ANY, fits, is_whole
from dedux.forest.chart import Chart
from dedux.patterns import VARIABLE, Pattern
from dedux.results import Item
from dedux.values import Term, Type, Value

SCANS_BEFORE_INDEXING = 40  # the core scans a relation about this much faster than Python reads it

Row = tuple[tuple[Value, ...], float]  # with its score, or 0 if it is only a condition


class Arc(NamedTuple):
    """A word of the input. An epsilon has no word."""

    word: str | None
    start: int
    end: int
    relation: str


class Contents:
    def __init__(self, chart: Chart) -> None:
        self.chart, self.outline = chart, Outline.of(chart.interface)
        self.params = chart.snapshot.loaded.params
        self.relations = {relation.name for relation in chart.workspace.relations}
        self.valued = {x.name for x in chart.workspace.relations if x.answers_queries}
        self._scans: Counter[str] = Counter()
        self._indexes: dict[tuple[str, tuple[int, ...]], dict[tuple[Value, ...], list[Row]]] = {}

    def rows(self, pattern: Item) -> list[Row]:
        """The items that fit a pattern, which may have holes."""
        name, args = pattern.relation, pattern.args
        columns = tuple(i for i, arg in enumerate(args) if is_whole(arg))
        self._scans[name] += 1
        if columns and self._scans[name] < SCANS_BEFORE_INDEXING:
            found = self._scan(name, tuple(arg if is_whole(arg) else ANY for arg in args))
        else:
            found = self._index(name, len(args), columns).get(tuple(args[i] for i in columns), [])
        if all(arg is ANY or i in columns for i, arg in enumerate(args)):
            return found
        return [row for row in found if fits(args, row[0])]

    def all_of(self, relation: str) -> list[Row]:
        return self.rows(Item(relation, (ANY,) * self.chart.interface.arities[relation]))

    def has_value(self, relation: str, column: int, value: Value) -> bool:
        arity = self.chart.interface.arities[relation]
        args = tuple(value if i == column else ANY for i in range(arity))
        return bool(self.rows(Item(relation, args)))

    def _index(
        self, name: str, arity: int, columns: tuple[int, ...]
    ) -> dict[tuple[Value, ...], list[Row]]:
        if (name, columns) not in self._indexes:
            index = self._indexes[name, columns] = {}
            rows = self.all_of(name) if columns else self._scan(name, (ANY,) * arity)
            for row in rows:
                index.setdefault(tuple(row[0][i] for i in columns), []).append(row)
        return self._indexes[name, columns]

    def _scan(self, name: str, args: tuple[Value, ...]) -> list[Row]:
        numbered = tuple(Term(VARIABLE, (i,)) if arg is ANY else arg for i, arg in enumerate(args))
        # A copy for `value` may hold more, such as the facts of weight zero.
        pattern, is_condition = Pattern(name, numbered, ()), name not in self.valued
        found = self.chart.workspace.match(pattern, conditions=is_condition)
        rows = {item.args: score if isinstance(score, float) else 0.0 for item, score in found}
        return list(rows.items())

    @cached_property
    def sides(self) -> list[list[Arc]]:
        """The input's words: one list, or two for a pair, or none if the input is facts."""
        sides: list[list[Arc]] = []
        for name in self.outline.line_relations:
            relation = self.outline.program.relations[name]
            if not (relation.provided and relation.provided.is_factor):
                continue
            has_word = Type.SYMBOL in (relation.types or ())
            if has_word:
                sides.append([])
            for args, _ in self.all_of(name):
                start, *end = (arg for arg in args if isinstance(arg, int))
                word = str(args[0]) if has_word else None
                sides[-1].append(Arc(word, start, end[0] if end else start + 1, name))
        return [sorted(arcs, key=lambda arc: (arc.start, arc.end)) for arcs in sides]

    def word_columns(self, relation: str) -> list[tuple[str, int]]:
        """The columns of the model that the rules match with the words of this input relation."""
        outline = self.outline
        words = outline.domains.columns[relation][0]
        return [
            (name, column)
            for name in outline.needed
            if name in self.relations
            if "model" in outline.program.relations[name].scopes
            or not outline.depends_on_input(name)
            for column, domain in enumerate(outline.domains.columns[name])
            if domain is words
        ]

    def unknown_words(self) -> list[Arc]:
        """Those that the model could know, but has nowhere."""
        unknown = []
        for arc in (arc for side in self.sides for arc in side if arc.word is not None):
            columns = self.word_columns(arc.relation)
            has_default = any(name in self.chart.interface.default_facts for name, _ in columns)
            known = (self.has_value(name, column, str(arc.word)) for name, column in columns)
            if columns and not has_default and not any(known):
                unknown.append(arc)
        return unknown
