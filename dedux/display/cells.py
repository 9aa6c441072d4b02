"""A relation's items as the cells of a chart, shaded by their marginals."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Any

from markupsafe import Markup

from dedux.analysis.outline import Outline
from dedux.diagnosis.partial import as_written
from dedux.display.markup import FAINT, element, label, slanted, slanted_height, svg, text_width
from dedux.display.trees import MARGIN, WIDEST
from dedux.layout import counted, number
from dedux.results import Item
from dedux.values import Value, show_word

MOST_LINES = 100  # of a grid, along an axis that is not the input

Key = tuple[Value, Value]
Words = Mapping[int, str]  # by the position at which each starts


@dataclass
class Cell:
    mark: str  # its name on the page
    title: str
    items: list[tuple[Item, float | None]]  # the best first, with a marginal if the goal uses it


class Cells:
    """Spans make a pyramid. Any other relation makes a grid: one position against another, or
    else against the other arguments."""

    def __init__(
        self,
        outline: Outline,
        relation: str,
        items: list[tuple[Item, float | None]],
        words: Sequence[Words],
    ) -> None:
        self.relation = relation
        self.words, self.other_words = [*words, {}, {}][:2]
        self.firsts, self.seconds = (outline.position_columns(relation, name) for name in "nm")
        self.other_words = self.other_words if self.seconds else self.words
        self.seconds = self.seconds or self.firsts[:0:-1]
        self.is_pyramid = outline.is_span(relation) and all(
            isinstance(item.args[column], int) for item, _ in items for column in self.firsts
        )
        self.cells: dict[Key, Cell] = {}
        for item, marginal in items:
            key = self._key(item)
            if key not in self.cells:
                self.cells[key] = Cell(f"{relation} {len(self.cells)}", self._title(key), [])
            self.cells[key].items.append((item, marginal))

    def mark(self, item: Item) -> str | None:
        cell = self.cells.get(self._key(item)) if item.relation == self.relation else None
        return cell.mark if cell else None

    def _key(self, item: Item) -> Key:
        if self.is_pyramid:
            places: list[Any] = [item.args[column] for column in self.firsts]
            return min(places), max(places)
        across = (self.firsts or [0])[0]
        if self.seconds and across not in self.seconds:
            return item.args[across], item.args[self.seconds[0]]
        rest = item.args[:across] + item.args[across + 1 :]
        down = rest[0] if len(rest) == 1 else " ".join(map(show_word, rest))
        return item.args[across] if item.args else "", down

    def _title(self, key: Key) -> str:
        first, second = key
        if self.is_pyramid and isinstance(first, int) and isinstance(second, int):
            covered = " ".join(word for i, word in self.words.items() if first <= i < second)
            return f"{first} to {second}" + f": {covered}" * bool(covered)
        return ", ".join(filter(None, map(show_word, key)))

    def draw(self, chosen: Collection[str]) -> Markup:
        return self._draw_pyramid(chosen) if self.is_pyramid else self._draw_grid(chosen)

    def _draw_cell(
        self, cell: Cell, x: float, y: float, width: float, height: float, chosen: Collection[str]
    ) -> Markup:
        item, marginal = cell.items[0]
        strength = sqrt(min(marginal or 0, 1))  # so that a rival of a few per cent shows
        fill = "#eceef1" if marginal is None else f"hsl(222 80% {95 - 55 * strength:.0f}%)"
        share = "not used by the goal" if marginal is None else f"marginal {number(marginal)}"
        name = " ".join(show_word(arg) for arg in item.args if isinstance(arg, str))
        fits = self.is_pyramid and height >= 16 and 0 < text_width(name) <= width - 2
        ink = "white" if strength > 0.6 else "#6b7280" if marginal is None else None
        return element(
            "g",
            element("title", f"{cell.title}; {counted(len(cell.items), 'item')}, {share}"),
            element("rect", x=x + 1, y=y + 1, width=width - 2, height=height - 2, rx=2, fill=fill),
            [label(name, x + width / 2, y + height / 2, font_size=12, fill=ink)] * fits,
            class_="cell" + " chosen" * (cell.mark in chosen),
            data_mark=cell.mark,
            tabindex=0,
            role="button",
        )

    def _draw_pyramid(self, chosen: Collection[str]) -> Markup:
        spans = {
            (i, j): x
            for (i, j), x in self.cells.items()
            if isinstance(i, int) and isinstance(j, int)
        }
        first = min(0, *(i for i, _ in spans))
        last = max(*(j for _, j in spans), *(i + 1 for i in self.words), first + 1)
        lowest, highest = min(j - i for i, j in spans), max(j - i for i, j in spans)
        unit = min(max((WIDEST - 150) / (last - first + 1), 14), 84)
        height = min(max(unit * 0.6, 11), 28)
        is_tight = any(text_width(word) > unit - 2 for word in self.words.values())
        below = slanted_height(self.words.values()) if is_tight else 22
        left = MARGIN + max(unit / 2, 0.6 * below * is_tight) - first * unit
        base = MARGIN + (highest - lowest + 1) * height

        def parts() -> Iterator[Markup]:
            for (i, j), cell in spans.items():
                x, y = left + (i + j - 1) / 2 * unit, base - (j - i - lowest + 1) * height
                yield self._draw_cell(cell, x, y, unit, height, chosen)
            for place in range(first, last + 1, 1 if unit >= 18 else 5):
                yield label(str(place), left + place * unit, base + 6, font_size=9, fill=FAINT)
            for place, word in self.words.items():
                x = left + (place + 0.5) * unit
                yield slanted(word, x, base + 18, "end") if is_tight else label(word, x, base + 24)

        return svg(left + (last + 0.5) * unit + MARGIN, base + below + 16, "chart", parts())

    def _axis(self, side: int, words: Words, is_input: bool) -> dict[Value, str]:
        values = list(dict.fromkeys(key[side] for key in self.cells))
        values = values if is_input else values[:MOST_LINES]
        numbers = sorted(value for value in values if isinstance(value, int))
        if len(numbers) == len(values):
            # A position is named after the word that ends there.
            return {i: f"{words.get(i - 1, '')} {i}".strip() for i in numbers}
        return {x: show_word(x) for x in sorted(values, key=as_written)}

    def _draw_grid(self, chosen: Collection[str]) -> Markup:
        columns = self._axis(0, self.words if self.firsts else {}, bool(self.firsts))
        rows = self._axis(1, self.other_words, bool(self.seconds))
        unit = min(max((WIDEST - 250) / len(columns), 18), 34)
        left, top = (
            max(map(text_width, rows.values())) + 2 * MARGIN,
            slanted_height(columns.values()),
        )
        xs = {value: left + place * unit for place, value in enumerate(columns)}
        ys = {value: top + place * 20 for place, value in enumerate(rows)}
        return svg(
            left + len(xs) * unit + 0.7 * top,
            top + len(ys) * 20 + MARGIN,
            "chart",
            (
                self._draw_cell(cell, xs[across], ys[down], unit, 20, chosen)
                for (across, down), cell in self.cells.items()
                if across in xs and down in ys
            ),
            (label(text, left - 6, ys[value] + 10, "end") for value, text in rows.items()),
            (
                slanted(text, xs[value] + unit / 2, top - 6, "start")
                for value, text in columns.items()
            ),
        )
