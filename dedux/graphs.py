"""Small directed graphs over relations. A graph maps each node to those that it depends on."""

from collections.abc import Hashable, Iterable, Iterator, Mapping


def reachable[Node: Hashable](
    graph: Mapping[Node, Iterable[Node]], starts: Iterable[Node]
) -> list[Node]:
    """The starts and all that they depend on, in breadth-first order."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for node in found:
        for other in graph.get(node, ()):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def components[Node: Hashable](graph: Mapping[Node, Iterable[Node]]) -> list[list[Node]]:
    """The strongly connected components, each after those that it depends on."""
    closure = {node: set(reachable(graph, [node])) for node in graph}
    groups: dict[frozenset[Node], list[Node]] = {}
    for node in sorted(graph, key=lambda node: len(closure[node])):
        groups.setdefault(frozenset(closure[node]), []).append(node)
    return list(groups.values())


def preorder[Tree](root: Tree) -> Iterator[Tree]:
    """The nodes of a tree of any depth, each before its `children`."""
    todo = [root]
    while todo:
        yield (node := todo.pop())
        todo += reversed(node.children)  # type: ignore[attr-defined]
