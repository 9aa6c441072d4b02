"""How specs, derivations, results and charts show themselves in Jupyter."""

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter

from dedux.display.figures import derivation_figures
from dedux.display.lexer import DeduxLexer
from dedux.display.markup import element, printable
from dedux.display.page import describe, render_page
from dedux.forest.chart import Chart
from dedux.layout import number, show_features
from dedux.results import Derivation, Result
from dedux.source import SpecText


def spec_html(spec: SpecText) -> str:
    text = "\n".join(map(printable, spec.text.expandtabs().splitlines()))
    return highlight(text, DeduxLexer(), HtmlFormatter(noclasses=True))


def derivation_html(derivation: Derivation) -> Markup:
    about = f"score {number(derivation.score)} {show_features(derivation.features)}"
    figures = derivation_figures(derivation, []).values()
    return element(
        "div",
        element("div", element("b", derivation.output)),
        element("div", about),
        [element("div", figure, style="overflow-x: auto") for figure in list(figures)[:1]],
    )


def result_html(result: Result) -> str | None:
    """None leaves it to the plain text."""
    if len(result.derivations) < 2:
        return str(derivation_html(result.derivations[0])) if result.derivations else None
    names = list(dict.fromkeys(name for d in result.derivations for name in d.features))
    rows = [
        [d.output, *map(number, [d.score, *(d.features.get(name, 0) for name in names)])]
        for d in result.derivations
    ]
    return element(
        "table",
        element("tr", [element("th", name) for name in ("output", "score", *names)]),
        [element("tr", [element("td", cell) for cell in row]) for row in rows],
    )


def chart_html(chart: Chart) -> str:
    """A frame keeps the page's styles and script apart from the notebook's."""
    html = render_page(chart.interface.spec_text.name, [describe(chart, k_best=5)])
    frame = '<iframe srcdoc="{}" sandbox="allow-scripts" width="100%" height="760"></iframe>'
    return Markup(frame).format(html)
