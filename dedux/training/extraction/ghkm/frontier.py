"""Finds the nodes of a tree at which a rule may be cut."""

from collections.abc import Iterable
from dataclasses import dataclass

from dedux.formats.trees import Tree


@dataclass(eq=False, slots=True)
class Node:
    """The string's words from `low` up to `high` hold all that are linked to the node's leaves."""

    label: str
    children: list[Node | str]
    low: int
    high: int
    is_frontier: bool = False


def mark_frontier(tree: Tree, length: int, links: Iterable[tuple[int, int]]) -> list[Node]:
    """The nodes, children first. A frontier node has links, and no other node's fall in its span.

    A link is a leaf's position and then a word's, in a string of this `length`.
    """
    partners: dict[int, list[int]] = {}
    links_before = [0] * (length + 1)
    for leaf, word in set(links):
        partners.setdefault(leaf, []).append(word)
        links_before[word + 1] += 1
    for word in range(length):
        links_before[word + 1] += links_before[word]
    nodes: list[Node] = []
    next_leaf = 0

    def visit(subtree: Tree) -> tuple[Node, int]:
        nonlocal next_leaf
        node, link_count = Node(subtree.label, [], length, 0), 0
        for child in subtree.children:
            if isinstance(child, str):
                node.children.append(child)
                words, next_leaf = partners.get(next_leaf, []), next_leaf + 1
                low, high = min(words, default=length), max(words, default=-1) + 1
                link_count += len(words)
            else:
                below, count = visit(child)
                node.children.append(below)
                low, high = below.low, below.high
                link_count += count
            node.low, node.high = min(node.low, low), max(node.high, high)
        node.is_frontier = 0 < link_count == links_before[node.high] - links_before[node.low]
        nodes.append(node)
        return node, link_count

    visit(tree)
    return nodes
