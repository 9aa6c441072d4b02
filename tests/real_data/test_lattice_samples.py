"""Moses's sample inputs and real speech lattices, against a forward pass over their arcs."""

import ast
import gzip
import json
import math
import os

import pytest
from pytest import approx

import dedux


def forward(nodes, weigh):
    totals = [1] + [0] * len(nodes)
    for node, arcs in enumerate(nodes):
        for _, score, step in arcs:
            totals[node + step] += totals[node] * weigh(score)
    return totals[-1]


@pytest.mark.parametrize("name", ["factored.cn", "factored-2.cn", "factored.plf", "reordering.plf"])
def test_moses_inputs(shared, command, name):
    path = shared / "formats/moses-input" / name
    text = path.read_text("utf-8").strip()
    if name.endswith(".plf"):
        input_format, lattices = "plf-probabilities", map(ast.literal_eval, text.splitlines())
    else:
        input_format = "confusion"
        lattices = [
            [[("", float(p), 1) for p in column.split()[1::2]] for column in network.splitlines()]
            for network in text.split("\n\n")
        ]
    flags = ["--input", path, "--input-format", input_format, "--semiring", "inside"]
    done = command("run", "hiero", "--grammar", os.devnull, *flags)
    expected = [math.log(forward(nodes, float)) for nodes in lattices]
    assert list(map(json.loads, done.stdout.splitlines())) == approx(expected, abs=1e-9)


def test_fisher_lattices(shared):
    folder = shared / "fisher-callhome"
    with gzip.open(folder / "fisher_dev.plf.gz", "rt", encoding="utf-8") as file:
        lines = file.read().split("\n")[:1000]
    recognised = (folder / "fisher_dev.asr.es").read_text("utf-8").split("\n")
    model = dedux.load("hiero", grammar=[], input_format="plf")
    agreed = 0
    for line, best in zip(lines, recognised, strict=False):
        nodes = ast.literal_eval(line or "()")
        paths = forward(nodes, lambda _: 1) if nodes else 0
        assert model.run(line, semiring="count").value == paths
        total = math.log(forward(nodes, math.exp)) if nodes else None
        assert model.run(line, semiring="inside").value == approx(total, abs=1e-9)
        agreed += model.run(line).output == best
    assert agreed >= 970
