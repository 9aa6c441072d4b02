"""A forest in Graphviz's DOT language."""

from collections.abc import Iterator

import numpy as np

from dedux.diagnosis.partial import show_item
from dedux.display.markup import printable
from dedux.forest.forest import Forest
from dedux.layout import number
from dedux.options import require_count

_BEST = ', color="#c2410c", penwidth=2'


def _quoted(*lines: str) -> str:
    """Graphviz reads both backslashes and HTML's entities in a label."""
    escapes = {ord("\\"): "\\\\", ord('"'): '\\"', ord("&"): "&amp;"}
    return '"' + "\\n".join(printable(line).translate(escapes) for line in lines) + '"'


def _likeliest(forest: Forest, max_edges: int) -> Forest:
    if len(forest.scores) <= max_edges:
        return forest
    keep = forest.posteriors(sums=False).edge_counts > 0
    order = np.argsort(-forest.edge_marginals, kind="stable")
    keep[order[~keep[order]][: max(max_edges - int(keep.sum()), 0)]] = True
    return forest.rescore(np.where(keep, forest.scores, -np.inf))


def to_dot(forest: Forest, max_edges: int) -> str:
    require_count("max_edges", max_edges)
    return "\n".join(_lines(_likeliest(forest, max_edges), len(forest.scores))) + "\n"


def _lines(forest: Forest, all_edges: int) -> Iterator[str]:
    yield "digraph forest {"
    yield '  rankdir=BT; node [shape=box, style="rounded,filled", fontname="sans-serif"];'
    yield '  edge [fontname="sans-serif", fontsize=10, arrowsize=0.6];'
    if (kept := len(forest.scores)) < all_edges:
        yield f"  label={_quoted(f'The likeliest {kept:,} of {all_edges:,} edges')};"
    if forest:
        best = forest.posteriors(sums=False)
        for place, item in enumerate(forest.items):
            shade = min(float(forest.marginals[place]), 1.0)
            label = _quoted(show_item(item), number(float(forest.inside[place])))
            style = f'fillcolor="0.6 {0.35 * shade:.3f} 1"' + _BEST * bool(best.item_counts[place])
            yield f"  item{place} [label={label}, {style}];"
        for edge, (head, rule) in enumerate(zip(forest.heads.tolist(), forest.rules, strict=True)):
            tails = forest.tails[forest.first_tail[edge] : forest.first_tail[edge + 1]].tolist()
            is_lone_fact = forest.first_edge[head + 1] - forest.first_edge[head] == 1
            if not (tails or rule) and is_lone_fact:
                continue
            style = _BEST * bool(best.edge_counts[edge])
            weight = forest.meaning.report(float(forest.scores[edge]))
            label = _quoted(
                *filter(None, [rule or "fact" * (not tails), weight and number(weight)])
            )
            yield f"  edge{edge} [shape=point{style}];"
            yield f"  edge{edge} -> item{head} [label={label}{style}];"
            for tail in tails:
                yield f"  item{tail} -> edge{edge} [arrowhead=none{style}];"
    yield "}"
