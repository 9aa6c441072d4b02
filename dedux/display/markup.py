"""HTML and SVG in which every string stays text, unless it is `Markup`."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from dedux.formats.files import writing
from dedux.layout import counted, number

FONT_SIZE = 13
INK, FAINT, ACCENT, BLUE = "#1f2937", "#9ca3af", "#c2410c", "#1d4ed8"


def printable(text: str) -> str:
    """Without the controls, and the bytes that were not UTF-8, which no picture may hold."""
    if text.isprintable():
        return text
    return "".join("\ufffd" if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)


def element(tag: str, *children: str | Iterable[str], **attributes: object) -> Markup:
    """`class_` is `class`, and `data_x` is `data-x`. An attribute that is None is left out."""

    def shown(value: object) -> str:
        return f"{value:.1f}".removesuffix(".0") if isinstance(value, float) else str(value)

    listed = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{escape(printable(shown(value)))}"'
        for name, value in attributes.items()
        if value is not None
    )
    parts = (part for child in children for part in ([child] if isinstance(child, str) else child))
    inner = "".join(x if isinstance(x, Markup) else escape(printable(x)) for x in parts)
    return Markup(f"<{tag}{listed}>{inner}</{tag}>")


def svg(width: float, height: float, description: str, *parts: Iterable[str]) -> Markup:
    """It carries its own styles, so that it looks the same in a notebook."""
    return element(
        "svg",
        *parts,
        xmlns="http://www.w3.org/2000/svg",
        width=float(width),
        height=float(height),
        viewBox=f"0 0 {width:.1f} {height:.1f}",
        aria_label=description,
        font_family="system-ui, sans-serif",
        font_size=FONT_SIZE,
        fill=INK,
        style="background: white; max-width: none",
    )


def label(
    words: str, x: float, y: float, anchor: str = "middle", tip: str = "", **attributes: object
) -> Markup:
    """Centred vertically on y."""
    title = [element("title", tip)] * bool(tip)
    return element("text", words, title, x=x, y=y + 4.5, text_anchor=anchor, **attributes)


def slanted(words: str, x: float, y: float, anchor: str) -> Markup:
    return label(words, x, y, anchor, transform=f"rotate(-55 {x:.1f} {y:.1f})")


def slanted_height(labels: Iterable[str]) -> float:
    return max(map(text_width, labels), default=0) * 0.82 + 16


def text_width(text: str) -> float:
    """In pixels, erring on the wide side."""
    return sum(
        13.5
        if unicodedata.east_asian_width(c) in "WF" or c in "MWmw@%"
        else 9.5
        if c.isupper()
        else 7.6
        for c in text
    )


@cache
def _templates() -> Environment:
    folder = Path(__file__).with_name("templates")
    environment = Environment(
        loader=FileSystemLoader(folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": number, "counted": counted}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def render(template: str, **values: Any) -> str:
    page = _templates().get_template(template).render(values)
    return page.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def save_text(path: Path, text: str) -> None:
    with writing(path) as file:
        file.write(text.encode("utf-8"))
