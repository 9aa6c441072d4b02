"""One self-contained page about some inputs: their charts, derivations, lattices and features."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from markupsafe import Markup

from dedux.check.program import GOAL
from dedux.diagnosis.contents import Arc, Contents
from dedux.diagnosis.explanation import explain_chart
from dedux.diagnosis.partial import show_item
from dedux.diagnosis.proofs import Proofs, Step
from dedux.display.cells import Cells
from dedux.display.figures import arc_mark, derivation_figures, draw_lattice, is_sentence
from dedux.display.markup import printable, render, save_text
from dedux.errors import InputError
from dedux.forest.chart import Chart
from dedux.layout import number, show_features
from dedux.model import Model
from dedux.options import as_list, require_count
from dedux.results import Derivation, Item

MOST_RELATIONS = 5
ITEMS_IN_A_CELL = 8


@dataclass
class Section:
    """What the page shows of one input."""

    title: str
    summary: str = ""
    problem: str = ""
    derivations: list[tuple[Derivation, dict[str, Markup]]] = field(default_factory=list)
    weights: dict[str, float] = field(default_factory=dict)  # of the features that they have
    lattice: Markup | None = None
    charts: dict[str, Markup] = field(default_factory=dict)  # by relation
    sums: bool = True
    data: dict[str, Any] = field(default_factory=dict)  # for page.js


class _Steps:
    """Proofs as a table, in which each step names its children by number."""

    def __init__(self, contents: Contents, relations: list[str]) -> None:
        chart, self.outline = contents.chart, contents.outline
        plain = Proofs(chart.forest_over(relations))
        self.proofs = [Proofs(chart.forest), plain] if chart.is_searched else [plain]
        scores = plain.forest.posteriors(sums=False).inside.tolist()
        self.scores = {item: scores[place] for item, place in plain.places.items()}
        self.numbers: dict[Step, int] = {}

    def number(self, item: Item) -> int | None:
        for proofs in self.proofs:
            if item in proofs.places:
                return self.numbers.setdefault(proofs.step(proofs.places[item]), len(self.numbers))
        return None

    def rows(self) -> Iterator[list[Any]]:
        steps = list(self.numbers)
        routine = {x for x in self.outline.program.relations if self.outline.is_routine(x)}
        for step in steps:
            is_closed = step.item.relation in routine
            children = [] if is_closed else step.children
            for child in children:
                if child not in self.numbers:
                    self.numbers[child] = len(steps)
                    steps.append(child)
            yield [
                printable(show_item(step.item) + f" → {step.template}" * bool(step.template)),
                step.rule or "fact",
                number(step.value),
                printable(show_features(step.total_features() if is_closed else step.features)),
                [self.numbers[child] for child in children],
            ]


def _arc(item: Item, contents: Contents) -> Arc | None:
    """The arc of the first side's lattice that the item is."""
    relation = item.relation
    match item.args if relation in contents.outline.line_relations else ():
        case (str(word), int(start), int(end)):
            return Arc(word, start, end, relation)
        case (int(start), int(end)):
            return Arc(None, start, end, relation)
    return None


def _used(derivation: Derivation) -> list[Item]:
    return [node.item for node in derivation.proof.walk()] if derivation.proof else []


def _cells(contents: Contents, steps: _Steps, relation: str, words: list[dict[int, str]]) -> Cells:
    marginals = {x.item: x.marginal for x in contents.chart.forest.query(relation)}
    scores = {item: score for item, score in steps.scores.items() if item.relation == relation}
    ranked = sorted(marginals.items(), key=lambda pair: -(pair[1] or 0))
    unused = sorted((item for item in scores if item not in marginals), key=lambda x: -scores[x])
    return Cells(contents.outline, relation, [*ranked, *((item, None) for item in unused)], words)


def describe(chart: Chart, k_best: int, unique: bool = False) -> Section:
    contents = Contents(chart := chart.whole)
    outline, forest, sides = contents.outline, chart.forest, contents.sides
    derivations = forest.best(k_best, unique, trees=True)
    paths = [[arc for item in _used(d) if (arc := _arc(item, contents))] for d in derivations]
    is_lattice = bool(sides) and not is_sentence(sides[0])
    spoken = [sorted(paths[0] if paths else [], key=lambda arc: arc.start)] if is_lattice else sides
    words = [{arc.start: arc.word for arc in side if arc.word} for side in spoken]

    section = Section(" ||| ".join(" ".join(side.values()) for side in words))
    section.sums = forest.meaning.sums
    kind = "least cost" if forest.meaning.costs else "log Z" if section.sums else "best score"
    section.summary = (
        f"{kind} {number(forest.value)}" if forest.value is not None else "no derivation"
    )
    section.summary += f", {chart.result.items:,} items" + ", pruned" * (not chart.exact)
    if not forest:
        section.problem = repr(explain_chart(chart))
    section.derivations = [(d, derivation_figures(d, sides)) for d in derivations]
    weights = chart.snapshot.loaded.weights
    section.weights = {name: weights.get(name, 0.0) for d in derivations for name in d.features}

    relations = [
        x for x in outline.main_relations if x in contents.valued and not outline.is_routine(x)
    ]
    relations = relations[:MOST_RELATIONS]
    steps = _Steps(contents, relations or [GOAL])
    views = [_cells(contents, steps, relation, words) for relation in relations]
    views = [view for view in views if view.cells]
    marks = [
        {*map(arc_mark, path), *filter(None, (v.mark(x) for x in _used(d) for v in views))}
        for d, path in zip(derivations, paths, strict=True)
    ] or [set()]
    section.charts = {view.relation: view.draw(marks[0]) for view in views}
    if is_lattice:
        answers = forest.query(", ".join({arc.relation for arc in sides[0]}))
        shares = {arc: x.marginal or 0 for x in answers if (arc := _arc(x.item, contents))}
        section.lattice = draw_lattice(sides[0], shares, marks[0])
    section.data = {"marks": [sorted(x) for x in marks], **_cell_data(steps, views)}
    return section


def _cell_data(steps: _Steps, views: list[Cells]) -> dict[str, Any]:
    cells = {
        cell.mark: {
            "title": printable(cell.title),
            "count": len(cell.items),
            "items": [
                [place, None if marginal is None else f"{marginal:.3g}"]
                for item, marginal in cell.items[:ITEMS_IN_A_CELL]
                if (place := steps.number(item)) is not None
            ],
        }
        for view in views
        for cell in view.cells.values()
    }
    return {"cells": cells, "steps": list(steps.rows())}


def _section(model: Model, given: Any, k_best: int) -> Section:
    """Marginals are sums if the sums converge, and else those of best derivations."""
    plain = {"show_tree": True, "query": None, "show_marginals": False, "show_profile": False}
    plain |= {"draw_samples": None, "min_risk": None, "k_best": None, "rescore": None}
    plain |= {"fixed_beams": True}  # or the page could show another answer than the run's
    problem = ""
    for semiring in ["tropical"] if model.best_semiring == "tropical" else ["inside", "viterbi"]:
        try:
            chart = model.chart(given, semiring=semiring, **plain)
            return describe(chart, k_best, model.options.unique_k_best)
        except InputError as error:
            problem = str(error)
    return Section(given if isinstance(given, str) else "", "failed", problem)


def render_page(name: str, sections: list[Section], left_out: int = 0) -> str:
    return render("run.html", name=name, sections=sections, left_out=left_out)


def html_page(
    model: Model,
    inputs: Iterable[Any] = (None,),
    path: str | PathLike[str] | None = None,
    k_best: int = 10,
    left_out: int = 0,
) -> str:
    """The HTML, which is also written to `path`. `left_out` is how many more inputs there were."""
    require_count("k_best", k_best)
    sections = [_section(model, given, k_best) for given in as_list("inputs", inputs)]
    html = render_page(model.interface.spec_text.name, sections, left_out)
    if path is not None:
        save_text(Path(path), html)
    return html
