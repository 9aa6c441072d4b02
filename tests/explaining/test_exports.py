"""LaTeX, Graphviz and highlighting, through the programs that read them."""

import json
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pygments.token import Error, Keyword, Name, Number, String

import dedux
from dedux.display.lexer import DeduxLexer
from dedux.locations import SPECS
from dedux.values import quote

GRAMMARS = Path(__file__).parents[2] / "grammars"
HOSTILE = ["\\input{secret}", "<script>", "&amp;", "&", "$#%^^5c_~{}", '"', "\\N", "--"]


def run(*command, **options):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]} on the PATH")
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", **options
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return done.stdout


def typeset(document, folder):
    (folder / "rules.tex").write_text(document, "utf-8")
    log = run("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "rules.tex", cwd=folder)
    assert "Overfull \\hbox" not in log
    return run("pdftotext", "-layout", "rules.pdf", "-", cwd=folder)


def test_the_shipped_specs_compile_inside_a_paper(tmp_path):
    names = ["cky", "eisner", "tag", "itg", "hiero", "phrase", "lm_intersection", "astar_cky"]
    parts = [dedux.latex(name, modules=True, fragment=True) for name in names]
    start = "\\documentclass{article}\\usepackage{amsmath,graphicx}\\begin{document}"
    text = typeset("\n".join([start, *parts, "\\end{document}"]), tmp_path)
    assert text.count("Inference rules") == text.count("Goal") == len(names)


def test_a_rule_is_a_fraction_with_its_conditions_beside_it():
    text = dedux.latex(
        "use sentence. join: at(I, K) <- word(_, I, J), ?word(_, J, K). goal <- at(0, _)."
    )
    fraction = r"\frac{\textrm{word}(\_, I, J)}{\textrm{at}(I, K)} \quad \textrm{word}(\_, J, K)"
    assert rf"\dxrule{{join}}{{{fraction}}}" in text


def test_symbols_stay_text_in_latex(command, tmp_path):
    facts = " ".join(f"known({quote(word)})." for word in [*HOSTILE, "中"])
    (tmp_path / "spec.dx").write_text(f"{facts} default {quote(HOSTILE[0])} = 1. goal <- known(_).")
    (tmp_path / "secret.tex").write_text("LEAKED")
    text = typeset(command("show", tmp_path / "spec.dx", "--latex").stdout, tmp_path)
    assert [word for word in [*HOSTILE, "[U+4E2D]"] if f"known({word})" not in text] == []
    assert "LEAKED" not in text


def test_a_forest_in_graphviz(command, tmp_path):
    flags = ["--facts", GRAMMARS / "duck", "--graphviz", tmp_path]
    done = command("run", "cky", *flags, stdin="I saw her duck\nduck I\n")
    assert done.stdout.startswith("(ROOT")
    graph = json.loads(run("dot", "-Tjson0", tmp_path / "0.dot"))
    labels = {node["_gvid"]: node["label"] for node in graph["objects"]}
    into = [edge for edge in graph["edges"] if labels[edge["head"]].startswith('span("VP", 1, 4)')]
    assert [edge["label"] for edge in into] == ["complete"] * 2
    assert sum("color" in edge for edge in into) == 1
    assert "objects" not in json.loads(run("dot", "-Tjson0", tmp_path / "1.dot"))


def test_words_stay_text_in_graphviz(chinese):
    forest = chinese.chart(HOSTILE, input_format="text").forest
    drawing = ElementTree.fromstring(run("dot", "-Tsvg", input=forest.to_dot()))
    labels = {node.text for node in drawing.iter("{http://www.w3.org/2000/svg}text")}
    assert {f"token({quote(w)}, {i}, {i + 1})" for i, w in enumerate(HOSTILE)} <= labels


def test_a_large_forest_keeps_its_best_derivation(chinese):
    forest = chinese.chart((GRAMMARS / "zh-en/input.txt").read_text("utf-8").split()).forest
    small, whole = forest.to_dot(max_edges=150), forest.to_dot(max_edges=10**6)
    assert small.count("shape=point") <= 150 < whole.count("shape=point")
    assert small.count("penwidth") == whole.count("penwidth")


def test_the_lexer_knows_every_shipped_spec():
    for path in SPECS.glob("*.dx"):
        tokens = list(DeduxLexer(stripnl=False).get_tokens(text := path.read_text("utf-8")))
        assert "".join(value for _, value in tokens) == text
        assert [value for kind, value in tokens if kind is Error] == []


def test_the_lexer_tells_keywords_from_names():
    text = (
        'model beam(a: int). input: beam(X) <- model(X, 1.5), K in 0..N yields "a. #". beam x '
        "pop 3."
    )
    tokens = [(kind, value) for kind, value in DeduxLexer().get_tokens(text)]
    assert [value for kind, value in tokens if kind in Keyword] == [
        "model",
        "int",
        "yields",
        "beam",
        "pop",
    ]
    assert [value for kind, value in tokens if kind in Number] == ["1.5", "0", "3"]
    assert {(Name.Label, "input"), (String, '"a. #"')} <= set(tokens)
