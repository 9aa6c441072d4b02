"""The code in README.md and docs/ runs, and prints what the page shows.

A page's blocks run in order, in a scratch folder that holds a copy of grammars/. The words after
a block's opening fence say what is done with it:

    KIND FILE           written to FILE; a `dx` block must also compile
    dx FILE added       added to the end of FILE, which must then compile
    dx FILE wrong       written to FILE, and must not compile
    console             each `$` command runs in sh and must succeed; stderr counts as output
    pycon               a Python session, which goes on from the page's earlier ones
    pycon needs-torch   a test of its own, skipped without PyTorch
    KIND needs-data     reported as skipped
    sh                  not run, so it may hold only `make` and `pip install` commands

In an output, `...` stands for any text, and decimals need to agree to six digits.
"""

import doctest
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import pytest

import dedux
from dedux.semirings import SEMIRINGS
from dedux.variants import Variant

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
DECIMAL = r"(?<![\d.])(-?\d+(?:\.\d+(?:e[-+]?\d+)?|e[-+]?\d+))(?!\d)"
NEEDS = ("needs-torch", "needs-data")


class Block(NamedTuple):
    place: str
    kind: str
    words: list[str]
    text: str

    @property
    def needs(self):
        return next((word for word in self.words if word in NEEDS), "")


def blocks(page):
    text = page.read_text("utf-8")
    for found in FENCE.finditer(text):
        kind, *words = found[1].split() or [""]
        line = text.count("\n", 0, found.start()) + 1
        yield Block(f"{page.name}:{line}", kind, words, found[2])


def agrees(shown, printed):
    shown, printed = (re.sub(r"(?m) +$", "", text).strip("\n") for text in (shown, printed))
    pieces = re.split(DECIMAL, shown)
    pattern = DECIMAL.join(re.escape(text).replace(r"\.\.\.", ".*?") for text in pieces[::2])
    found = re.fullmatch(pattern, printed, re.DOTALL)
    return bool(found) and all(
        math.isclose(float(a), float(b), rel_tol=1e-5, abs_tol=1e-9)
        for a, b in zip(pieces[1::2], found.groups(), strict=True)
    )


# ---- Running a page. Each function yields what went wrong.


def run_console(block):
    if not block.text.startswith("$ "):
        yield "a console block starts with `$ `"
    for command, shown in COMMAND.findall(block.text):
        done = subprocess.run(
            ["sh", "-c", f"exec 2>&1\n{command}"], input="", capture_output=True, encoding="utf-8"
        )
        if done.returncode or not agrees(shown, done.stdout):
            yield f"$ {command}\nshows:\n{shown}but exits {done.returncode} with:\n{done.stdout}"


class Checker(doctest.OutputChecker):
    def check_output(self, want, got, optionflags):
        return agrees(want, got)


def run_python(block, names):
    test = doctest.DocTestParser().get_doctest(block.text, names, block.place, None, 0)
    failures = [] if test.examples else ["a pycon block needs `>>>`"]
    doctest.DocTestRunner(Checker(), verbose=False).run(
        test, out=failures.append, clear_globs=False
    )
    names.update(test.globs)
    yield from failures


def write_file(block):
    path = Path(block.words[0])
    with path.open("a" if "added" in block.words else "w", encoding="utf-8") as file:
        file.write(block.text)
    if block.kind == "dx":
        mistakes = None
        try:
            # This also caches the C, so that each command need not build the parser anew.
            dedux.compile(path).compile(Variant(SEMIRINGS["viterbi"]))
        except dedux.SpecError as error:
            mistakes = str(error)
        if bool(mistakes) != ("wrong" in block.words):
            yield mistakes or "it is marked `wrong`, but compiles"


def run_block(block, names):
    if block.kind == "console":
        yield from run_console(block)
    elif block.kind == "pycon":
        yield from run_python(block, names)
    elif block.kind == "sh":
        for line in block.text.splitlines():
            if not line.startswith(("make ", "pip install ")):
                yield f"`{line}` would go untested; use `console`, or mark the block needs-data"
    elif block.words:
        yield from write_file(block)
    else:
        yield "this block would go untested; give it a file's name, or make it a session"


def run_page(page, needs):
    names = {}
    for block in blocks(page):
        if block.needs == needs:
            yield from (f"{block.place}: {problem}" for problem in run_block(block, names))


# ---- The tests


def cases():
    for page in PAGES:
        for needs in sorted({block.needs for block in blocks(page)}):
            missing = needs == "needs-data" or (needs == "needs-torch" and not find_spec("torch"))
            skip = pytest.mark.skipif(missing, reason=f"{page.name} has code marked {needs}")
            yield pytest.param(page, needs, marks=skip, id=f"{page.name} {needs}".strip())


@pytest.mark.parametrize(("page", "needs"), list(cases()))
def test_code(page, needs, tmp_path):
    shutil.copytree(ROOT / "grammars", tmp_path / "grammars")
    launcher = tmp_path / "dedux"
    launcher.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m dedux "$@"\n')
    launcher.chmod(0o755)
    environment = os.environ | {
        "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(ROOT),
    }
    done = subprocess.run(
        [sys.executable, __file__, page, needs],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode:
        pytest.fail(done.stdout + done.stderr, pytrace=False)


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def links(page):
    return re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    def resolves(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [link for link in links(page) if not resolves(link)] == []


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(links(PAGES[0]))


def test_every_flag_is_documented(command):
    flags = set(re.findall(r"--[a-z-]+[a-z]", command("run", "-h").stdout))
    flags |= set(re.findall(r"--[a-z-]+[a-z]", command("em", "-h").stdout))
    assert "--semiring" in flags
    assert flags <= set(re.findall(r"--[a-z-]+[a-z]", prose(ROOT / "docs/command.md")))


@pytest.mark.parametrize(
    ("shown", "printed", "expected"),
    [
        ("x -0.333333\n", "x -0.3333333333\n", True),
        ("x -0.333333\n", "x 0.3333333333\n", False),
        ("x 0.3334\n", "x 0.3333\n", False),
        ("1000000\n", "1000001\n", False),
        ("a\n...\nd\n", "a\nb 0.5\nc\nd\n", True),
        ("a\n", "a\nb\n", False),
    ],
)
def test_outputs_are_compared(shown, printed, expected):
    assert agrees(shown, printed) is expected


if __name__ == "__main__":
    sys.exit("\n".join(run_page(Path(sys.argv[1]), sys.argv[2])) or 0)
