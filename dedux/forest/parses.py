"""The trees that a forest's derivations yield, packed, whichever spec made them."""

from collections.abc import Iterator

from dedux.errors import OptionError
from dedux.formats.parses import Parses
from dedux.interface import Shape
from dedux.values import show_word
lazy from dedux.forest.forest import Forest

# As DxOperation in native/program.h.
WORD, JOIN, _SLOT, _APPLY, OPEN, CLOSE, END, SPLICE = range(8)
_TIE = 1e-9
_BRACKETS = str.maketrans({"(": "-LRB-", ")": "-RRB-"})

Children = tuple[int | str, ...]


def pack_parses(forest: Forest) -> Parses:
    return _Packer(forest).parses if forest else Parses()


class _Packer:
    def __init__(self, forest: Forest) -> None:
        arrays = forest.labels.arrays
        self.terms, self.parses = forest.labels.terms, Parses()
        self.first_step, self.steps = arrays["first_step"].tolist(), arrays["steps"].tolist()
        self.first_tail, self.tails = forest.first_tail.tolist(), forest.tails.tolist()
        self.first_edge, self.scores = forest.first_edge.tolist(), forest.scores.tolist()
        self.inside = forest.posteriors().inside.tolist()
        self.is_best = (forest.posteriors(sums=False).choices > -_TIE).tolist()
        shapes = [relation.shape for relation in forest.workspace.relations]
        self.silent = [shapes[r] is Shape.SILENT for r in arrays["relations"].tolist()]
        self.nodes: dict[int, int] = {}  # by item
        if self.silent[forest.root]:
            raise OptionError("a forest of parses needs a spec whose goal yields a tree")
        # On a cycle, an item waits for its best edge's tails, and loses the edges that are not
        # ready by then.
        waiting: list[int] = []
        for item in (item for item in range(len(forest)) if not self.silent[item]):
            waiting.append(item)
            while (ready := next(filter(self._is_ready, waiting), None)) is not None:
                waiting.remove(ready)
                self._add_item(ready)
        if self.nodes[forest.root] != len(self.parses.labels) - 1:
            self.parses.add_node(None, [((self.nodes[forest.root],), 0.0)])

    def _tails_of(self, edge: int) -> list[int]:
        tails: list[int] = self.tails[self.first_tail[edge] : self.first_tail[edge + 1]]
        return tails

    def _ready_edges(self, item: int) -> Iterator[int]:
        for edge in range(self.first_edge[item], self.first_edge[item + 1]):
            if all(self.silent[tail] or tail in self.nodes for tail in self._tails_of(edge)):
                yield edge

    def _is_ready(self, item: int) -> bool:
        return any(self.is_best[edge] for edge in self._ready_edges(item))

    def _add_item(self, item: int) -> None:
        """An item whose edges each yield a tree of one label is that tree's node."""
        by_label: dict[str | None, list[tuple[Children, float]]] = {}
        for edge in self._ready_edges(item):
            tails = self._tails_of(edge)
            score = self.scores[edge] + sum(self.inside[x] for x in tails if self.silent[x])
            label, children = self._yield_of(edge, tails)
            by_label.setdefault(label, []).append((children, score))
        bare = by_label.pop(None, [])
        trees = [self.parses.add_node(label, ways) for label, ways in by_label.items()]
        if len(trees) == 1 and not bare:
            self.nodes[item] = trees[0]
        else:
            self.nodes[item] = self.parses.add_node(None, bare + [((x,), 0.0) for x in trees])

    def _yield_of(self, edge: int, tails: list[int]) -> tuple[str | None, Children]:
        """A label and the children under it, or None and the pieces side by side."""
        levels: list[list[int | str]] = [[]]
        steps = self.steps[3 * self.first_step[edge] : 3 * self.first_step[edge + 1]]
        operations = steps[::3]
        for place, (operation, operand) in enumerate(zip(operations, steps[1::3], strict=True)):
            if operation == WORD:
                levels[-1].append(show_word(self.terms[operand]).translate(_BRACKETS))
            elif operation in (JOIN, SPLICE):
                levels[-1] += [] if self.silent[tails[operand]] else [self.nodes[tails[operand]]]
            elif operation == OPEN:
                levels.append([])
            elif operation == CLOSE and levels[-1] and isinstance(label := levels[-1][0], str):
                children = tuple(levels.pop()[1:])
                if levels == [[]] and operations[place + 1 :] == [END]:
                    return label, children
                levels[-1].append(self.parses.add_node(label, [(children, 0.0)]))
            elif operation != END:
                raise OptionError(
                    "a forest of parses needs yields such as [X $1 $2], with no templates"
                )
        return None, tuple(levels[0])
