"""A sentence's parses, as one bracketed tree or as a packed forest in JSON."""

import json
import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dedux.errors import InputError, ModelError
from dedux.formats.trees import Tree, is_no_tree, parse_tree_line
lazy from dedux.forest.forest import Forest

_EXAMPLE = '{"labels": ["N", "NP"], "edges": [[0, ["duck"], -0.5], [1, ["her", 0], 0]]}'


class Edge(NamedTuple):
    """One way to build a node, from words and earlier nodes. The score is a natural log."""

    head: int
    children: tuple[int | str, ...]
    score: float = 0.0


@dataclass
class Parses:
    """Node n has the label `labels[n]`, and the last is the root. A node whose label is None is
    not in the trees: its children take its place. With no nodes, there is no parse."""

    labels: list[str | None] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)

    def add_node(self, label: str | None, ways: list[tuple[tuple[int | str, ...], float]]) -> int:
        head = len(self.labels)
        self.labels.append(label)
        self.edges += [Edge(head, *way) for way in ways]
        return head

    @staticmethod
    def of_tree(tree: Tree) -> Parses:
        parses, numbers = Parses(), dict[int, int]()
        for node in reversed([x for x in tree.walk() if isinstance(x, Tree)]):
            children = tuple(x if isinstance(x, str) else numbers[id(x)] for x in node.children)
            numbers[id(node)] = parses.add_node(node.label, [(children, 0.0)])
        return parses

    def to_json(self) -> dict[str, Any]:
        return {"labels": self.labels, "edges": self.edges}


def read_parses(given: Any) -> Parses:
    """From a line, a Tree, Parses, or a parser's Forest."""
    if isinstance(given, str):
        return _of_json(given) if given.lstrip().startswith("{") else _of_brackets(given)
    if isinstance(given, Tree):
        return Parses.of_tree(given)
    if isinstance(given, Parses):
        return _checked(given.labels, given.edges)
    if not isinstance(given, Forest):
        raise InputError(f"expected a tree or a forest, but found {repr(given)[:60]}")
    return given.parses()


def _of_brackets(line: str) -> Parses:
    try:
        return Parses() if is_no_tree(line) else Parses.of_tree(parse_tree_line(line))
    except ModelError as error:
        raise InputError(str(error)) from None


def _of_json(line: str) -> Parses:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"expected a forest such as {_EXAMPLE}: {error}") from None
    if fields.keys() != {"labels", "edges"}:
        raise InputError(f"expected a forest such as {_EXAMPLE}, as --show-parses prints")
    return _checked(fields["labels"], fields["edges"])


def _checked(labels: Any, edges: Any) -> Parses:
    if not isinstance(labels, list) or not all(isinstance(x, str | None) for x in labels):
        raise InputError("expected a forest's `labels` to be a list of strings and nulls")
    if not isinstance(edges, list):
        raise InputError("expected a forest's `edges` to be a list")
    return Parses(labels, [_checked_edge(edge, len(labels)) for edge in edges])


def _checked_edge(edge: Any, node_count: int) -> Edge:
    match edge:
        case [int(head), [*children], *rest] if 0 <= head < node_count and _is_score(rest):
            if all(isinstance(x, str) or (type(x) is int and 0 <= x < head) for x in children):
                return Edge(head, tuple(children), *rest)
    raise InputError(
        f"expected an edge [node, [words and earlier nodes], score] of a forest with "
        f"{node_count} nodes, but found {repr(edge)[:60]}"
    )


def _is_score(rest: list[Any]) -> bool:
    return not rest or (
        len(rest) == 1 and isinstance(rest[0], int | float) and abs(rest[0]) < math.ldexp(1, 1000)
    )
