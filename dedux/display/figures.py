"""The pictures of one derivation, and of an input lattice."""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import accumulate

from markupsafe import Markup

from dedux.diagnosis.contents import Arc
from dedux.display.markup import (
    BLUE,
    element,
    label,
    slanted,
    slanted_height,
    svg,
    text_width,
)
from dedux.display.trees import MARGIN, constituents, draw_pair, draw_tree, items, read_brackets
from dedux.layout import number
from dedux.results import Derivation

SQUARE, LANE = 18, 24.0
MOST_ITEMS = 2000  # in a picture of a whole proof


def derivation_figures(derivation: Derivation, sides: list[list[Arc]]) -> dict[str, Markup]:
    """By their titles. Without the derivation's proof, only an output that is a tree has one."""
    if derivation.has_brackets:
        return {"Tree": draw_tree(read_brackets(derivation.output))}
    if not (proof := derivation.proof):
        return {}
    source, target = constituents(proof, target=False), constituents(proof, target=True)
    links = [re.fullmatch(r"(\d+)-(\d+)", word) for word in derivation.output.split()]
    if len(sides) == 2 and source and all(links):
        pairs = [(int(link[1]), int(link[2])) for link in links if link]
        rows, columns = ({arc.start: str(arc.word) for arc in side} for side in sides)
        return {"Alignment": draw_alignment(rows, columns, pairs), "Tree": draw_tree(source)}
    if source and target:
        pairs = derivation.alignment or []
        rows, columns = ({x.position or 0: x.text for x in t.leaves} for t in (source, target))
        figures = {"Source and target": draw_pair(source, target, pairs)}
        return figures | ({"Alignment": draw_alignment(rows, columns, pairs)} if pairs else {})
    if tree := source or target:
        return {"Tree": draw_tree(tree)}
    is_small = all(count < MOST_ITEMS for count, _ in enumerate(proof.walk()))
    return {"Proof": draw_tree(items(proof))} if is_small else {}


def draw_alignment(
    rows: Mapping[int, str], columns: Mapping[int, str], links: Collection[tuple[int, int]]
) -> Markup:
    """The source runs down and the target across. Both map positions to words."""
    left = max(map(text_width, rows.values()), default=0) + 2 * MARGIN
    top = slanted_height(columns.values())
    ys = {position: top + place * SQUARE for place, position in enumerate(rows)}
    xs = {position: left + place * SQUARE for place, position in enumerate(columns)}
    right, bottom = left + len(xs) * SQUARE, top + len(ys) * SQUARE
    grid = "".join(f"M{left:.0f} {y:.0f}H{right:.0f}" for y in (*ys.values(), bottom))
    grid += "".join(f"M{x:.0f} {top:.0f}V{bottom:.0f}" for x in (*xs.values(), right))
    squares = (
        element(
            "rect",
            element("title", f"{rows[i]} - {columns[k]}"),
            x=xs[k] + 1,
            y=ys[i] + 1,
            width=SQUARE - 2,
            height=SQUARE - 2,
            fill=BLUE,
            data_link=f"{i}-{k}",
        )
        for i, k in links
        if i in ys and k in xs
    )
    return svg(
        right + 0.7 * top,
        bottom + MARGIN,
        "alignment",
        [element("path", d=grid, stroke="#e5e7eb")],
        squares,
        (label(word, left - 6, ys[i] + SQUARE / 2, "end") for i, word in rows.items()),
        (slanted(word, xs[k] + SQUARE / 2, top - 6, "start") for k, word in columns.items()),
    )


def is_sentence(arcs: list[Arc]) -> bool:
    return all(
        (arc.start, arc.end) == (place, place + 1) and arc.word is not None
        for place, arc in enumerate(arcs)
    )


def arc_mark(arc: Arc) -> str:
    """By which the page lights up the arcs that a derivation uses."""
    return f"arc {arc.start} {arc.end} {arc.word or ''}"


def draw_lattice(
    arcs: list[Arc], marginals: Mapping[Arc, float], chosen: Collection[str]
) -> Markup:
    """The nodes stand in a row, and the arcs hang beneath them, the likeliest nearest."""
    gaps = [22.0] * max(arc.end for arc in arcs)
    for arc in sorted(arcs, key=lambda arc: arc.end - arc.start):
        lacking = text_width(arc.word or "ε") + 34 - sum(gaps[arc.start : arc.end])
        for node in range(arc.start, arc.end):
            gaps[node] += max(lacking, 0) / (arc.end - arc.start)
    xs, top = list(accumulate(gaps, initial=MARGIN + 6)), MARGIN + 4
    taken: list[set[int]] = [set() for _ in gaps]

    def draw_arcs() -> Iterator[Markup]:
        for arc in sorted(arcs, key=lambda x: (arc_mark(x) not in chosen, -marginals.get(x, 0))):
            used = set[int]().union(*taken[arc.start : arc.end])
            lane = min(set(range(len(used) + 1)) - used)
            for lanes in taken[arc.start : arc.end]:
                lanes.add(lane)
            start, end, y = xs[arc.start], xs[arc.end], top + (lane + 1.2) * LANE
            path = f"M{start:.0f} {top}V{y - 10}q0 10 10 10H{end - 10:.0f}q10 0 10 -10V{top}"
            yield element(
                "g",
                element("title", f"marginal {number(marginals.get(arc, 0))}"),
                element("path", d=path),
                label(arc.word or "ε", (start + end) / 2, y - 10),
                class_="arc" + " chosen" * (arc_mark(arc) in chosen),
                data_mark=arc_mark(arc),
            )

    drawn = list(draw_arcs())[::-1]  # the chosen path goes on top
    nodes = (
        element("circle", cx=x, cy=top, r=9, class_="node")
        + label(str(node), x, top - 1, font_size=9)
        for node, x in enumerate(xs)
    )
    lanes = max(max(used, default=0) for used in taken) + 1
    return svg(xs[-1] + MARGIN + 6, top + (lanes + 1) * LANE, "lattice", drawn, nodes)
