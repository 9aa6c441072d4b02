"""Trees as SVG: one by itself, or a source and a target tree side by side."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import fmean

from markupsafe import Markup

from dedux.diagnosis.partial import show_item
from dedux.display.markup import BLUE, FAINT, element, label, svg, text_width
from dedux.graphs import preorder
from dedux.results import Proof
from dedux.values import SET, Term, Value, show_word

ROW, LEVEL, MARGIN = 21.0, 38.0, 12.0
WIDEST = 1000  # a wider tree is drawn as an outline
LONGEST_LINE = 7  # of labels, in an outline
SHORTEST_CHAIN, DEEPEST = 4, 400
LINKS_WIDTH = 130


@dataclass(eq=False)
class Node:
    text: str
    tip: str = ""
    children: list[Node] = field(default_factory=list)
    position: int | None = None  # of a word
    x: float = 0.0
    y: float = 0.0

    @property
    def leaves(self) -> list[Node]:
        """In the order of their words."""
        leaves = [node for node in preorder(self) if not node.children]
        is_placed = all(leaf.position is not None for leaf in leaves)
        return sorted(leaves, key=lambda leaf: leaf.position or 0) if is_placed else leaves

    def bottom_up(self) -> list[Node]:
        return list(preorder(self))[::-1]

    def draw(self, anchor: str = "middle") -> Markup:
        if self.position is not None:
            return label(self.text, self.x, self.y, anchor, class_="word")
        halo = {"stroke": "white", "stroke_width": 6, "paint_order": "stroke"}
        return label(self.text, self.x, self.y, anchor, self.tip, fill=BLUE, **halo)


def read_brackets(output: str) -> Node:
    """Inside an output's brackets, no word holds a parenthesis."""
    path, words = [Node("")], 0
    for opens, token in re.findall(r"(\(?)(\)|[^ ()]+|(?<=\())", output):
        if opens:
            path[-1].children.append(node := Node(token))
            path.append(node)
        elif token != ")":
            path[-1].children.append(Node(token, position=(words := words + 1)))
        elif len(path) > 1:
            path.pop()
    return path[0].children[0] if len(path[0].children) == 1 else path[0]


def _is_place(value: Value) -> bool:
    return isinstance(value, int | float) or (isinstance(value, Term) and value.functor == SET)


def _short(proof: Proof) -> str:
    """A constituent's place is plain from the picture, so its label is enough."""
    labels = [show_word(arg) for arg in proof.item.args if not _is_place(arg)]
    short = " ".join(labels) or proof.item.relation
    return short if len(short) <= 24 else short[:23] + "…"


def constituents(root: Proof, target: bool) -> Node | None:
    """The items that yield strings, over the input's words or the output's. None if there are no
    such words."""
    beneath: dict[Proof, list[Node]] = {}
    for proof in list(root.walk())[::-1]:
        nodes = [node for child in proof.children for node in beneath.pop(child)]
        if target:
            nodes += [Node(word, position=place) for place, word in proof.words.items()]
        elif proof.position is not None:
            nodes.append(Node(show_word(proof.item.args[0]), position=proof.position))
        is_shown = proof.yields_string or (not root.yields_string and proof.rule and len(nodes) > 1)
        if nodes and (is_shown or proof is root):
            tip = f"{show_item(proof.item)} by {proof.rule}"
            nodes = [Node(_short(proof), tip, nodes)]
        beneath[proof] = nodes
    return next(iter(beneath[root]), None)


def items(root: Proof) -> Node:
    made: dict[Proof, Node] = {}
    for proof in list(root.walk())[::-1]:
        children = [made.pop(child) for child in proof.children]
        made[proof] = Node(show_item(proof.item), proof.rule or "fact", children)
    return made[root]


def draw_tree(root: Node) -> Markup:
    width = _place_upright(root)
    if width <= WIDEST:
        top = root.y - MARGIN
        for node in preorder(root):
            node.y -= top
        branches = "".join(
            f"M{a.x:.0f} {a.y + 9:.0f}L{b.x:.0f} {b.y - 9:.0f}"
            for a in preorder(root)
            for b in a.children
        )
        return svg(width, MARGIN - top, "tree", [_lines(branches)], map(Node.draw, preorder(root)))
    return _draw_outline(root)


def _draw_outline(root: Node) -> Markup:
    """As a bracketed tree is printed: a first child goes on along the line, and the others each
    start one. So there is about a line for each word, however deep the tree."""
    spine: dict[Node, int] = {}
    first: dict[Node, int] = {}
    for node in root.bottom_up():
        node.children.sort(key=first.__getitem__)
        first[node] = first[node.children[0]] if node.children else node.position or 0
        spine[node] = 1 + spine[node.children[0]] if node.children else 0
    root.x, bottom, branches = MARGIN, ROW / 2 + 4, []
    todo: list[tuple[Node, Node | None]] = [(root, None)]
    while todo:
        node, parent = todo.pop()
        if parent and node is parent.children[0] and spine[parent] <= LONGEST_LINE:
            node.x = parent.x + text_width(parent.text) + 16
            branches.append(f"M{node.x - 14:.0f} {bottom:.0f}h10")
        elif parent:
            node.x, bottom = parent.x + 18, bottom + ROW
            branches.append(f"M{parent.x + 5:.0f} {parent.y + 8:.0f}V{bottom:.0f}h9")
        node.y = bottom
        todo += [(child, node) for child in reversed(node.children)]
    width = max(node.x + text_width(node.text) for node in preorder(root)) + MARGIN
    labels = (node.draw("start") for node in preorder(root))
    return svg(width, bottom + ROW, "tree", [_lines("".join(branches))], labels)


def draw_pair(source: Node, target: Node, links: list[tuple[int, int]]) -> Markup:
    """Each tree faces the other, and lines join the words that are aligned."""
    height = max(len(tree.leaves) for tree in (source, target)) * ROW
    left = MARGIN + _place_facing(source, height)
    start = left + _widest(source) + 6
    right = start + LINKS_WIDTH + 6 + _widest(target)
    width = right + _place_facing(target, height) + MARGIN
    ends = [{leaf.position: leaf for leaf in tree.leaves} for tree in (source, target)]
    curves = "".join(
        f"M{left + text_width(a.text) + 6:.0f} {a.y:.0f}H{start:.0f}"
        f"c{LINKS_WIDTH / 2} 0 {LINKS_WIDTH / 2} {b.y - a.y:.0f} {LINKS_WIDTH} {b.y - a.y:.0f}"
        f"H{right - text_width(b.text) - 6:.0f}"
        for i, k in links
        if (a := ends[0].get(i)) and (b := ends[1].get(k))
    )
    return svg(
        width,
        height + MARGIN,
        "source and target trees",
        [element("path", d=curves, fill="none", stroke="#0f766e", stroke_opacity="0.55")],
        [element("g", _draw_sideways(source, left, -1), class_="source")],
        [element("g", _draw_sideways(target, right, 1), class_="target")],
    )


def _lines(path: str) -> Markup:
    return element("path", d=path, fill="none", stroke=FAINT)


def _widest(root: Node) -> float:
    return max(text_width(leaf.text) for leaf in root.leaves)


def _place_upright(root: Node) -> float:
    """The words stand in a row at y = 0, each in a slot wide enough for the labels above it."""
    leaves = root.leaves
    slots = [text_width(leaf.text) + 12 for leaf in leaves]
    spans = {leaf: (place, place + 1) for place, leaf in enumerate(leaves)}
    inner = [node for node in root.bottom_up() if node.children]
    for node in inner:
        first = min(spans[child][0] for child in node.children)
        last = max(spans[child][1] for child in node.children)
        spans[node] = (first, last)
        lacking = max(text_width(node.text) + 12 - sum(slots[first:last]), 0)
        slots[first:last] = [slot + lacking / (last - first) for slot in slots[first:last]]
    edges = [MARGIN]
    for leaf, slot in zip(leaves, slots, strict=True):
        leaf.x, leaf.y = edges[-1] + slot / 2, 0.0
        edges.append(edges[-1] + slot)
    for node in inner:
        places, half = [child.x for child in node.children], text_width(node.text) / 2
        low, high = (edges[place] for place in spans[node])
        node.x = min(max((min(places) + max(places)) / 2, low + half), high - half)
        node.y = min(child.y for child in node.children) - LEVEL
    return edges[-1] + MARGIN


def _place_facing(root: Node, height: float) -> float:
    """A tree that is too deep loses its unary steps, and any chain in it runs down one line."""
    if (depth := _place_sideways(root, height, compact=False)) <= DEEPEST:
        return depth
    for node in root.bottom_up():
        node.children = [
            x.children[0] if len(x.children) == 1 and x.children[0].children else x
            for x in node.children
        ]
    return _place_sideways(root, height, compact=True)


def _place_sideways(root: Node, height: float, compact: bool) -> float:
    """The words stand in a column, and x is a label's distance from it. Returns the tree's
    depth."""
    leaves = root.leaves
    step = height / len(leaves)
    for place, leaf in enumerate(leaves):
        leaf.x, leaf.y = 0.0, MARGIN / 2 + (place + 0.5) * step

    run: dict[Node, int] = {}  # how many nodes of its label stand in a chain from it down

    def reach(node: Node) -> float:
        return node.x + text_width(node.text) / 2 if node.children else 0.0

    for node in root.bottom_up():
        if not (children := node.children):
            continue
        deepest = max(children, key=reach)
        # A long chain of one label, such as glue makes, runs down a single line.
        run[node] = 1 + run.get(deepest, 0) * (compact or deepest.text == node.text)
        is_chain = run[node] >= SHORTEST_CHAIN and len(children) > 1
        others = [child for child in children if not (is_chain and child is deepest)]
        node.y = fmean([min(child.y for child in others), max(child.y for child in others)])
        is_chain &= abs(node.y - deepest.y) >= ROW - 1
        clear = max(map(reach, others if is_chain else children)) + 12 + text_width(node.text) / 2
        node.x = max(clear, deepest.x)
    return reach(root)


def _draw_sideways(root: Node, base: float, direction: int) -> Iterator[Markup]:
    for node in preorder(root):
        node.x = base + direction * (node.x if node.children else -4)
    yield _lines(
        "".join(
            f"M{a.x:.0f} {a.y:.0f}V{b.y:.0f}H{b.x if b.children else base:.0f}"
            for a in preorder(root)
            for b in a.children
        )
    )
    for node in preorder(root):
        if node.children:
            width = text_width(node.text)
            box = {"x": node.x - width / 2, "y": node.y - 8, "width": width, "height": 16}
            yield element("rect", fill="white", **box)
        yield node.draw("middle" if node.children else "start" if direction < 0 else "end")
