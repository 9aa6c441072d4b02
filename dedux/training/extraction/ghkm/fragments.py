"""The rules of one tree and its string: a fragment at each frontier node, and its string sides."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, pairwise, product
from typing import NamedTuple

from dedux.errors import InputError
from dedux.formats.trees import Tree
from dedux.training.extraction.ghkm.frontier import Node, mark_frontier

MAX_UNALIGNED = 7
MAX_RULES = 1_000_000  # of one tree


class Variable(NamedTuple):
    label: str


class Branch(NamedTuple):
    label: str
    children: tuple[Branch | Variable | str, ...]

    def leaves(self) -> list[Variable | str]:
        found: list[Variable | str] = []
        for child in self.children:
            found += child.leaves() if isinstance(child, Branch) else (child,)
        return found


class TreeRule(NamedTuple):
    """`string` holds words, and for each variable its place among the tree's, from 0."""

    tree: Branch
    string: tuple[str | int, ...]

    @property
    def is_abstract(self) -> bool:
        return all(isinstance(x, int) for x in self.string)

    @property
    def scope(self) -> int:
        """How many of the string side's boundaries no word fixes (Hopkins and Langmead 2010)."""
        is_free = [True, *(isinstance(x, int) for x in self.string), True]
        return sum(a and b for a, b in pairwise(is_free))


class _Part(NamedTuple):
    """What stands for a node in a fragment, and how many minimal rules that takes in."""

    shape: Branch | Variable | str
    variables: tuple[Node, ...]
    size: int


def tree_rules(
    tree: Tree,
    words: Sequence[str],
    links: Collection[tuple[int, int]],
    compose: int = 1,
    all_attachments: bool = False,
    max_unaligned: int = MAX_UNALIGNED,
) -> list[TreeRule]:
    """Rules made of at most `compose` minimal ones, or of any number if that is 0.

    A link is a leaf's position and then a word's. An unaligned word belongs to the highest node
    that it can. With `all_attachments` it also belongs to every other, except in a rule that
    touches more than `max_unaligned` such words.
    """
    nodes = mark_frontier(tree, len(words), links)
    aligned = {word for _, word in links}
    fragments: dict[Node, list[_Part]] = {}
    rules: list[TreeRule] = []
    for node in nodes:
        fragments[node] = _fragments(node, fragments, compose or len(nodes))
        if not node.is_frontier:
            continue
        span = (0, len(words)) if node is nodes[-1] else (node.low, node.high)
        for shape, variables, _ in fragments[node]:
            assert isinstance(shape, Branch)
            side = _positions(span, variables)
            choices = all_attachments and _attachments(
                side, span, aligned, len(words), node is nodes[-1], max_unaligned
            )
            strings = (tuple(~x if x < 0 else words[x] for x in s) for s in choices or [side])
            rules += [TreeRule(shape, string) for string in dict.fromkeys(strings)]
            _check_count(len(rules))
    return rules


def _check_count(count: int) -> None:
    if count > MAX_RULES:
        raise InputError(
            f"the tree has more than {MAX_RULES} rules; lower --compose or --max-unaligned"
        )


def _fragments(node: Node, fragments: dict[Node, list[_Part]], limit: int) -> list[_Part]:
    """Each child that is a frontier node is either cut off, or replaced by one of its fragments."""
    partial: list[tuple[tuple[Branch | Variable | str, ...], tuple[Node, ...], int]]
    partial = [((), (), int(node.is_frontier))]
    # Below a node that is not on the frontier, the rule above it has been paid for.
    limit -= not node.is_frontier
    for child in node.children:
        if isinstance(child, str):
            options = [_Part(child, (), 0)]
        else:
            cut = [_Part(Variable(child.label), (child,), 0)] * child.is_frontier
            options = cut + fragments.pop(child)
        grown = []
        for shapes, variables, size in partial:
            grown += [
                ((*shapes, option.shape), variables + option.variables, size + option.size)
                for option in options
                if size + option.size <= limit
            ]
            _check_count(len(grown))
        partial = grown
    return [_Part(Branch(node.label, shapes), variables, n) for shapes, variables, n in partial]


def _positions(span: tuple[int, int], variables: Sequence[Node]) -> list[int]:
    """The string side as positions of words, and ~n for variable n."""
    side, (at, end) = list[int](), span
    for low, number in sorted((node.low, n) for n, node in enumerate(variables)):
        side += [*range(at, low), ~number]
        at = variables[number].high
    return [*side, *range(at, end)]


def _attachments(
    side: list[int],
    span: tuple[int, int],
    aligned: set[int],
    length: int,
    is_root: bool,
    max_unaligned: int,
) -> Iterator[list[int]] | None:
    """A run of unaligned words may lose some to a variable beside it, or to the rule above."""
    low, high = span
    while low > 0 and low - 1 not in aligned:
        low -= 1
    while high < length and high not in aligned:
        high += 1
    side = [*range(low, span[0]), *side, *range(span[1], high)]
    fixed = [i for i, x in enumerate(side) if x < 0 or x in aligned]
    if not 0 < len(side) - len(fixed) <= max_unaligned:
        return None

    def takes_words(i: int) -> bool:
        return side[i] < 0 if 0 <= i < len(side) else not is_root

    choices = []
    for before, after in pairwise([-1, *fixed, len(side)]):
        starts = range(before + 1, after + 1) if takes_words(before) else [before + 1]
        ends = range(before + 1, after + 1) if takes_words(after) else [after]
        runs = {tuple(side[i:j]): None for i in starts for j in ends if i <= j}
        choices.append([(*run, *side[after : after + 1]) for run in runs])
    return (list(chain(*runs)) for runs in product(*choices))
