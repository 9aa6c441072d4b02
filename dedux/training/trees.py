"""Prepares parse trees for the extraction of rules, and for translation."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from dedux.errors import ModelError, OptionError
from dedux.formats.lattices import split_words
from dedux.formats.trees import ROOT, Tree, is_no_tree, parse_tree_line, trees_among
from dedux.training.text import Lines, name_of, read_sentences

DIRECTIONS = ("left", "right")
HELPER = "@"  # begins the label of a node that binarisation adds
NO_TREE = "()"
_LABEL_ESCAPES = str.maketrans({",": "COMMA", "[": "&#91;", "]": "&#93;"})
_TAG = re.compile(r"([BIESLU])-([^()]+)")


def prepare_trees(
    trees: Lines,
    *,
    strip: bool = False,
    lowercase: bool = False,
    tags: Sequence[Lines] = (),
    binarize: str | None = None,
) -> list[str]:
    """Gives one tree a line. Each of `tags` has a line of BIO tags for each tree."""
    if binarize not in (None, *DIRECTIONS):
        raise OptionError(f"trees are binarised to the left or the right, not {binarize!r}")
    parsed = _read(name_of(trees, "the trees"), read_sentences(trees), strip)
    for file in [tags] if isinstance(tags, str | Path) else tags:
        name, lines = name_of(file, "the tags"), read_sentences(file)
        if len(lines) != len(parsed):
            raise ModelError(f"{name} has {len(lines)} lines, but there are {len(parsed)} trees")
        for number, (tree, line) in enumerate(zip(parsed, lines, strict=True), 1):
            for span in _tagged_spans(f"{name}:{number}", line, len(tree.words)) if tree else ():
                assert tree is not None
                graft(tree, *span)
    for tree in filter(None, parsed):
        for node, _, _ in tree.spans():
            if lowercase:
                node.children = [x.lower() if isinstance(x, str) else x for x in node.children]
            if binarize:
                _binarize(node, binarize)
    return [str(tree or NO_TREE) for tree in parsed]


def _read(name: str, lines: list[str], strip: bool) -> list[Tree | None]:
    """With one tree a line, a line with none keeps its place. Otherwise blank lines are layout."""
    if any(line.count("(") != line.count(")") for line in lines):
        places = ((f"{name}:{number}", line) for number, line in enumerate(lines, 1))
        return [tree if tree.children else None for tree in trees_among(places, strip)]
    return [
        None if is_no_tree(line) else read_tree_at(f"{name}:{number}", line, strip)
        for number, line in enumerate(lines, 1)
    ]


def read_tree_at(place: str, line: str, strip: bool = False) -> Tree:
    try:
        return parse_tree_line(line, strip)
    except ModelError as error:
        raise ModelError(f"{place}: {error}") from None


def as_grammar_label(label: str) -> str:
    """Without what a synchronous grammar's file would take for syntax."""
    return label.translate(_LABEL_ESCAPES)


def _tagged_spans(place: str, line: str, length: int) -> Iterator[tuple[int, int, str]]:
    tags = split_words(line)
    if len(tags) != length:
        raise ModelError(f"{place}: expected {length} tags, one a leaf, but found {len(tags)}")
    start, kind = 0, ""
    for position, tag in enumerate([*tags, "O"]):
        if not (parts := _TAG.fullmatch(tag)) and tag != "O":
            raise ModelError(f"{place}: expected a tag such as O, B-PER or I-PER, not {tag[:60]!r}")
        if parts and parts[1] in "IEL" and parts[2] == kind:
            continue
        if kind:
            yield start, position, kind
        start, kind = position, parts[2] if parts else ""


def graft(tree: Tree, low: int, high: int, tag: str) -> None:
    """Adds the tag to the highest label but ROOT over just these words (Baker and others 2010).

    Neighbouring siblings get a new parent, labelled with the tag. Other spans are left alone.
    """
    spans = tree.spans()
    exact = [node for node, *span in spans if span == [low, high]]
    if exact:
        highest = exact[-2] if exact[-1].label == ROOT and len(exact) > 1 else exact[-1]
        highest.label += f"-{tag}"
        return
    parent, start = next((node, i) for node, i, j in spans if i <= low and high <= j)
    bounds = [start]
    for child in parent.children:
        bounds.append(bounds[-1] + (1 if isinstance(child, str) else len(child.words)))
    if low in bounds and high in bounds:
        run = slice(bounds.index(low), bounds.index(high))
        parent.children[run] = [Tree(tag, parent.children[run])]


def _binarize(node: Tree, direction: str) -> None:
    label = HELPER + node.label.removeprefix(HELPER)
    pair = slice(0, 2) if direction == "left" else slice(-2, None)
    while len(node.children) > 2:
        node.children[pair] = [Tree(label, node.children[pair])]
