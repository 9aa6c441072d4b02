"""No symbol, path or param becomes C or a shell's command, and a model's folder runs nothing."""

import json
import pickle
import re
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from jobs import JOBS, run_in, write_files

import dedux
from dedux.locations import SPECS
from dedux.training.extraction import Index, build_index
from dedux.values import quote

# Each would end a comment, a string, a line or a format, if it were written as it is.
BREAKS = [
    "*/",
    "*\\\n/",
    "**//",
    "/*/",
    '"',
    '\\"',
    "\\",
    "\n#error ",
    "\r",
    "??/",
    "%n%s",
    "\u2028",
]
TEXT = "".join(f"{piece}MARK " for piece in BREAKS) + "\\"
SPEC = f"""
    # */ MARK \\
    use sentence.
    optional model lm: ngram.
    optional model known(word: symbol).  # */ MARK "
    param chosen = {quote(TEXT)}.
    default {quote(TEXT)} = 1.
    known({quote(TEXT)}).
    é中(W, I, J) <- word(W, I, J), W != {quote(TEXT)}, not known(W) yields W chosen.
    int: span(I, J) <- é中(_, I, J), ?known({quote(TEXT)}), feature(f({quote(TEXT)}), 1).
    span(I, K) <- span(I, J), span(J, K), feature({quote(TEXT)}, 1) yields $1 {quote(TEXT)} $2.
    goal <- length(NULL), span(0, NULL).
"""
SEARCH = f"""
    intersect lm as {quote(TEXT)}. penalize words by 1 as chosen.
    intersect pair over words. pair({quote(TEXT)}, _) <- feature(chosen, 1).
"""


@pytest.mark.parametrize("semiring", ["viterbi", "inside", "count"])
@pytest.mark.parametrize("text", [SPEC, SPEC + SEARCH])
def test_the_c_compiler_sees_no_symbol(text, semiring):
    source = dedux.Spec.from_text(text, name=TEXT).show("c", semiring)
    assert "MARK" in source
    without_headers = re.sub(r"(?m)^#include .*", "", source)
    command = ["cc", "-E", "-P", "-trigraphs", "-x", "c", "-"]
    seen = subprocess.run(
        command, input=without_headers, capture_output=True, text=True, check=True
    )
    assert "dx_program" in seen.stdout and "MARK" not in seen.stdout


def test_symbols_params_and_paths_stay_text(tmp_path, monkeypatch):
    name = "-o $(touch MARK) `touch MARK`; touch MARK #" + TEXT.replace("/", "")
    (folder := tmp_path / name).mkdir()
    (folder / "f.c").write_text("bool f(const char *word) { return *word == 'a'; }")
    (path := folder / f"{name}.dx").write_text(
        f'{SPEC} function f(word: symbol): bool in "f.c". goal <- word(W, 5, _), f(W).',
        encoding="utf-8",
    )
    monkeypatch.chdir(tmp_path)
    model = dedux.load(Path(name, path.name), chosen=name)
    assert model.run("a b").output == f"a {name} {TEXT} b {name}"
    assert not list(tmp_path.rglob("MARK"))


def test_nothing_is_run_through_a_shell():
    calls = re.compile(r"shell\s*=\s*True|os\.(system|popen)|getoutput|\b(system|popen)\(\"")
    sources = [*Path(dedux.__file__).parent.rglob("*.py"), *SPECS.parent.glob("native/**/*.c")]
    assert sources and not [path for path in sources if calls.search(path.read_text("utf-8"))]


class Payload:
    def __reduce__(self):
        return open, ("MARK", "w")


def plant(folder):
    """Code under every name that might be looked for."""
    for shipped in SPECS.glob("*.dx"):
        trap = 'function trap(x: int): bool in "trap.c". goal <- trap(1).\n'
        (folder / shipped.name).write_text(shipped.read_text("utf-8") + trap, encoding="utf-8")
    (folder / "trap.c").write_text("#error the folder's C was compiled")


@pytest.fixture
def trained(tmp_path):
    assert run_in(write_files("train", tmp_path), JOBS["train"]).status == 0
    return tmp_path / "model"


def test_a_model_is_loaded_from_inside_a_folder_of_traps(trained):
    plant(trained)
    assert run_in(trained, "run hiero --model .", b"das haus")[:2] == (0, b"the house\n")
    for path in [*trained.glob("*.arpa"), *trained.glob("*.index"), *trained.glob("*.weights")]:
        whole = path.read_bytes()
        path.write_bytes(pickle.dumps(Payload()))
        assert run_in(trained, "run hiero --model .").status == 2
        path.write_bytes(whole)
    assert not (trained / "MARK").exists()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"language_models": [{"path": "../lm"}]}, "expected a file in its folder"),
        ({"systems": {"../x": {"extraction": {"max_gaps": 2}}}}, "expected a file in its folder"),
        ({"systems": {"hiero": {"extraction": {"user_features": {"a": "b"}}}}}, "no setting"),
        ({"semiring": "trap.c"}, "a field is missing or unknown"),
    ],
)
def test_a_manifest_names_only_data_in_its_own_folder(changes, message, trained):
    path = trained / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))
    with pytest.raises(dedux.DeduxError, match=message):
        dedux.load("hiero", model=trained)


def test_saved_alignment_tables_cannot_choose_a_spec_of_their_own(tmp_path):
    sides, own = (["a b", "a"], ["x y", "x"]), tmp_path / "own.dx"
    own.write_text("use ibm1.")
    links = list(dedux.align(*sides, models=f"{own}:2", save=tmp_path))
    assert list(dedux.align(*sides, models=str(own), load=tmp_path)) == links
    plant(tmp_path)
    own.write_text((tmp_path / "ibm1.dx").read_text("utf-8"), encoding="utf-8")
    with pytest.raises(dedux.OptionError, match="if you trust it, give its path as --models"):
        dedux.align(*sides, load=tmp_path)


def test_a_forest_is_never_unpickled(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.savez("arrays.npz", header=np.array([Payload()]))
    Path("pickle.npz").write_bytes(pickle.dumps(Payload()))
    for name in ("arrays.npz", "pickle.npz"):
        with pytest.raises(dedux.ModelError, match="expected a forest"):
            dedux.Forest.load(name)
    assert not Path("MARK").exists()


def test_an_index_with_a_right_checksum_cannot_point_outside_itself(tmp_path):
    build_index(["a b", "", "b"], ["x y z", "", "y"], ["0-0 0-2", "", "0-0"], tmp_path / "index")
    data = (tmp_path / "index").read_bytes()[:-4]
    magic, header, _ = data.split(b"\n", 2)
    for name, (at, size) in json.loads(header)["arrays"].items():
        start = len(magic) + len(header) + 2 + at
        places = range(start, start + size, 4)
        if name.endswith(("given_null", "word_pairs", "spellings")):
            places = [start + size - 4]
        for place in places:
            for wrong in (2**31 - 2, -(2**20)):
                forged = data[:place] + wrong.to_bytes(4, sys.byteorder, signed=True)
                forged = (forged + data[place + 4 :])[: len(data)]
                with pytest.raises(dedux.ModelError, match="damaged"):
                    Index(forged + zlib.crc32(forged).to_bytes(4, "little"))
