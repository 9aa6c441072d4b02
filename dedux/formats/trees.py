"""Penn-style bracketed trees."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from dedux.errors import ModelError
from dedux.formats.files import read_placed

ROOT = "ROOT"
_TOKEN = re.compile(r"\([ \t\r]*[^ \t\r()]*|\)|[^ \t\r()]+")


@dataclass
class Tree:
    label: str
    children: list[Tree | str] = field(default_factory=list)

    def walk(self) -> Iterator[Tree | str]:
        """Subtrees and words, in preorder."""
        stack: list[Tree | str] = [self]
        while stack:
            yield (node := stack.pop())
            if isinstance(node, Tree):
                stack += reversed(node.children)

    @property
    def words(self) -> list[str]:
        return [node for node in self.walk() if isinstance(node, str)]

    def spans(self) -> list[tuple[Tree, int, int]]:
        """Each subtree, with the positions of its first word and of the next, children first."""
        spans, position = [], 0
        stack = [(self, 0, iter(self.children))]
        while stack:
            child = next(stack[-1][2], None)
            if child is None:
                spans.append((*stack.pop()[:2], position))
            elif isinstance(child, Tree):
                stack.append((child, position, iter(child.children)))
            else:
                position += 1
        return spans

    def __str__(self) -> str:
        """In brackets, on one line."""
        texts: dict[int, str] = {}
        for node, _, _ in self.spans():
            parts = (x if isinstance(x, str) else texts.pop(id(x)) for x in node.children)
            texts[id(node)] = f"({' '.join([node.label, *parts])})"
        return texts[id(self)]


def read_trees(path: str | PathLike[str], strip: bool = False) -> Iterator[Tree]:
    """A tree may take any number of lines. An outer bracket with no label is called ROOT.

    `strip` removes function tags, indices and empty elements, as parsers are usually scored.
    """
    return trees_among(read_placed(Path(path)), strip)


def parse_tree(text: str, strip: bool = False) -> Tree:
    """One tree, such as a parser's output."""
    trees = list(trees_among((("the tree", line) for line in text.split("\n")), strip))
    if len(trees) != 1:
        raise ModelError(f"expected one tree, but found {len(trees)}")
    return trees[0]


def is_no_tree(line: str) -> bool:
    """Parsers print (), (()) or nothing where they fail."""
    return not line.strip("() \t\r\n")


def parse_tree_line(line: str, strip: bool = False) -> Tree:
    """As `parse_tree`, for a file with one tree a line. An error is for the caller to place."""
    try:
        return parse_tree(line, strip)
    except ModelError as error:
        problem = str(error).removeprefix("the tree: ").replace(" at the tree", "")
        raise ModelError(f"{problem}; give one tree a line") from None


def trees_among(lines: Iterable[tuple[str, str]], strip: bool = False) -> Iterator[Tree]:
    """Each line comes after its place."""
    stack: list[Tree] = []
    opened = ""
    for place, line in lines:
        if not stack and line.lstrip().startswith("#"):
            continue
        for token in _TOKEN.findall(line):
            if token[0] == "(":
                label = token[1:].strip(" \t\r")
                if stack and not label:
                    raise ModelError(
                        f"{place}: expected a label after (, or a ) to end the tree at {opened}"
                    )
                opened = opened if stack else place
                stack.append(Tree(label or ROOT))
            elif not stack:
                raise ModelError(f"{place}: expected ( to begin a tree, but found {token[:60]!r}")
            elif token != ")":
                stack[-1].children.append(token)
            else:
                tree = stack.pop()
                if strip:
                    if tree.label == "-NONE-" or not tree.children:
                        continue
                    tree.label = re.sub(r"^([^-=]+)[-=].*", r"\1", tree.label)
                if stack:
                    stack[-1].children.append(tree)
                else:
                    yield tree
    if stack:
        raise ModelError(f"{opened}: expected {len(stack)} more ) to end the tree that begins here")
