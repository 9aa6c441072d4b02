"""The `parses` reader: a forest as runs of siblings, each one symbol longer than another.

Edges that begin alike share their runs, and so do those that begin with one unlabelled node. A
forest that was binarised to the left therefore keeps its size.
"""

from collections.abc import Sequence

from dedux.errors import InputError
from dedux.formats.parses import Edge, Parses
from dedux.readers import READERS
from dedux.runtime.wire import encode_fact
from dedux.values import Value

FEATURE = "ParseScore"
MAX_FACTS = 2_000_000
EMPTY = 0


def encode_parses(parses: Parses, sources: Sequence[int]) -> bytes:
    try:
        return b"".join(_Runs(parses, sources).facts) if parses.labels else b""
    except RecursionError:
        raise InputError("the forest's unlabelled nodes are nested too deeply") from None


class _Runs:
    def __init__(self, parses: Parses, sources: Sequence[int]) -> None:
        self.sources = dict(zip(READERS["parses"].relations, sources, strict=True))
        self.labels, self.facts, self.count = parses.labels, list[bytes](), EMPTY
        self.edges: list[list[Edge]] = [[] for _ in parses.labels]
        for edge in parses.edges:
            self.edges[edge.head].append(edge)
        self.widths = [0] * len(self.labels)
        for node, edges in enumerate(self.edges):
            self.widths[node] = sum(map(self._width, edges[0].children)) if edges else 0
        self.starts = self._find_starts()
        self.numbers: dict[int, int] = {}  # of the labelled nodes
        self.longer: dict[tuple[int, int | str, int], int] = {}
        self._add("empty", (EMPTY,))
        for node, label in enumerate(self.labels):
            if label is not None and node in self.starts:
                runs = self._runs_of(node, EMPTY)
                self.numbers[node] = number = self._new_number()
                for run, score in runs:
                    self._add("node", (run, label, number), score)
        self._add_roots()

    def _width(self, child: int | str) -> int:
        return 1 if isinstance(child, str) else self.widths[child]

    def _find_starts(self) -> dict[int, int]:
        """The first word's position, for each node that the root can reach."""
        starts = {len(self.labels) - 1: 0}
        for node in reversed(range(len(self.labels))):
            for edge in self.edges[node] if node in starts else ():
                position = starts[node]
                for child in edge.children:
                    if isinstance(child, int):
                        starts.setdefault(child, position)
                    position += self._width(child)
        return starts

    def _add_roots(self) -> None:
        """An unlabelled root is a choice between roots."""
        choices = [(len(self.labels) - 1, 0.0)]
        while choices:
            node, score = choices.pop()
            if node in self.numbers:
                self._add("root", (self.numbers[node],), score)
                continue
            for edge in self.edges[node]:
                if len(edge.children) != 1 or isinstance(child := edge.children[0], str):
                    raise InputError("expected each parse in the forest to be one tree")
                choices.append((child, score + edge.score))

    def _runs_of(self, node: int, before: int) -> list[tuple[int, float]]:
        runs = []
        for edge in self.edges[node]:
            run, position = before, self.starts[node]
            for child in edge.children:
                run = self._append(run, child, position)
                position += self._width(child)
            runs.append((run, edge.score))
        return runs

    def _append(self, run: int, child: int | str, position: int) -> int:
        key = (run, child, position if isinstance(child, str) else 0)
        if key in self.longer:
            return self.longer[key]
        if isinstance(child, str):
            self._add("word", (run, child, position, longer := self._new_number()))
        elif child in self.numbers:
            self._add("child", (run, self.numbers[child], longer := self._new_number()))
        else:
            longer = self._pack(self._runs_of(child, run))
        self.longer[key] = longer
        return longer

    def _pack(self, runs: list[tuple[int, float]]) -> int:
        if len(runs) == 1 and not runs[0][1]:
            return runs[0][0]
        number = self._new_number()
        for run, score in runs:
            self._add("packed", (run, number), score)
        return number

    def _new_number(self) -> int:
        self.count += 1
        return self.count

    def _add(self, relation: str, args: tuple[Value, ...], score: float = 0.0) -> None:
        if len(self.facts) == MAX_FACTS:
            raise InputError(f"the forest has more than {MAX_FACTS} parts; use --prune-forest")
        features = {FEATURE: score} if score else None
        self.facts.append(encode_fact(self.sources[relation], args, None, features))
