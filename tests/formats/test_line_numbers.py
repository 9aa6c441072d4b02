"""Line N of an output belongs to line N of the input, and line N of a reference does too."""

import json
import re

import pytest
from jobs import FILES, JOBS, files_of, run_in, write_files

import dedux

# Empty lines of every kind, at the start, in the middle and at the end.
LINES = ["", "das haus", " \t", "\r", "das haus ist klein", "", ""]
FULL = [1, 4]
BITEXT = {"f": LINES, "e": LINES, "a": ["0-0" * (n in FULL) for n in range(len(LINES))]}
CKY = "cky --lexical lexical.tsv --binary binary.tsv"


@pytest.fixture
def printed(tmp_path):
    for name, text in (FILES | {x: "\n".join(lines) + "\n" for x, lines in BITEXT.items()}).items():
        (tmp_path / name).write_text(text)

    def run(line):
        found = run_in(tmp_path, line)
        assert found.status == 0, found.messages
        return found.output.decode().split("\n")[:-1]

    return run


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    "system",
    ["hiero --config cdec.ini", "hiero --config joshua.config", "phrase --config moses.ini", CKY],
)
def test_run_keeps_empty_lines(system, threads, printed):
    line = f"run {system} --input f --threads {threads}"
    outputs = printed(line)
    assert [bool(output) for output in outputs] == [n in FULL for n in range(len(LINES))]
    assert [json.loads(x)["id"] for x in printed(f"{line} --json")] == list(range(len(LINES)))
    listed = [row.split(" ||| ") for row in printed(f"{line} --k-best 1")]
    assert {int(row[0]): row[1] for row in listed if row[1]} == {n: outputs[n] for n in FULL}


@pytest.mark.parametrize(
    ("line", "has_content"),
    [
        ("run ibm1 --input f --target-input e", lambda x: x not in ("", "0.0")),
        ("run hiero --grammar rules --input f --target-input e --constrained", bool),
        ("run hiero --grammar rules --input f --query span", lambda x: x != "{}"),
        ("align --source f --target e --models ibm1:1 --method union", bool),
        ("extract hiero --source f --target e --links a --input f --each out", "das".__eq__),
    ],
)
def test_other_outputs_keep_empty_lines(line, has_content, printed):
    outputs = [re.sub(r"<seg.*> (das).*", r"\1", output) for output in printed(line)]
    assert list(map(has_content, outputs)) == [n in FULL for n in range(len(LINES))]


def test_python_keeps_empty_lines(tmp_path):
    results = dedux.load("hiero", grammar=[]).run_many(LINES)
    assert [result.output for result in results if result.id in FULL] == [LINES[n] for n in FULL]
    assert dedux.estimate_lm(LINES, tmp_path / "lm", order=1).sentences == len(LINES)


def test_explain_and_em_count_empty_lines(printed):
    stories = [line for line in printed(f"explain {CKY} --input f") if line.startswith("f:")]
    assert [n for n, line in enumerate(stories) if line.startswith(f"f:{n + 1}: goal =")] == FULL
    (line,) = printed(f"em {CKY} --input f --normalize binary(X,_,_) --iterations 1 --out out")
    assert "5 of 7 inputs have no derivation" in line


PARALLEL = {
    "constrained": ["de", "en"],
    "explain a reference": ["de", "other-en"],
    "tune": ["de", "en"],
    "align": ["de", "en"],
    "extract": ["de", "en", "links", "sentence-weights"],
    "ghkm": ["trees", "de", "links"],
    "eval": ["other-en", "en"],
    "error rate": ["links", "gold"],
    "train": ["de", "en", "links", "dev-de", "other-en"],
}
MISCOUNTED = {
    3: lambda text: text.partition("\n")[2],
    5: lambda text: text + "\n",
    8: lambda text: text * 2,
    0: lambda _: "",
}


@pytest.mark.parametrize(("job", "name"), [(job, x) for job in PARALLEL for x in PARALLEL[job]])
def test_a_file_with_the_wrong_number_of_lines_stops_the_work(job, name, tmp_path):
    for count, change in MISCOUNTED.items():
        (write_files(job, tmp_path) / name).write_text(change(FILES[name]))
        found = run_in(tmp_path, JOBS[job])
        assert (found.status, found.output) == (2, b"")
        assert sorted(map(int, re.findall(r"has (\d+)", found.messages))) == sorted([4, count])
        assert {path.name for path in tmp_path.iterdir()} == set(files_of(job))


@pytest.mark.parametrize(
    "line",
    [
        "eval en --reference en --reference f",
        "eval en f --reference en",
        "eval en other-en --reference en --html page --source f",
        "tune hiero --grammar rules --input de --reference en --reference f",
    ],
)
def test_so_does_any_one_of_several(line, printed, tmp_path):
    found = run_in(tmp_path, line)
    assert found[:2] == (2, b"") and "en has 4 lines, but f has 7" in found.messages


def test_so_do_lists_in_python():
    model = dedux.load("hiero", grammar=[])
    for call in (
        lambda: dedux.evaluate(["a", "b"], ["a"]),
        lambda: dedux.evaluate(["a", "b"], [["a", "b"], ["a"]]),
        lambda: dedux.tune(model, ["a", "b"], ["a"]),
        lambda: dedux.align(["a", "b"], ["a"]),
        lambda: dedux.alignment_error_rate(["0-0", ""], ["0-0"]),
    ):
        with pytest.raises(dedux.ModelError, match=r"has 2 \w+, but .* has 1"):
            call()
