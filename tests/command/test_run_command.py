"""What `dedux run` prints, and its exit status."""

import json
from random import Random

import pytest

from dedux.locations import GRAMMARS

CHINESE = ("run", "hiero", "--config", GRAMMARS / "zh-en/cdec.ini")
DUCK = ("run", "cky", "--facts", GRAMMARS / "duck")
MIXED = "Aozhou\n\n((('broken\nBeihan"


def test_one_line_for_each_input_even_if_empty_or_failed(command):
    done = command(*CHINESE, stdin=MIXED)
    assert (done.returncode, done.stdout) == (1, "Australia\n\n\nNorth Korea\n")
    (message,) = done.stderr.splitlines()
    assert message.startswith("dedux: error: <stdin>:3: bad PLF")


@pytest.mark.parametrize(("semiring", "printed"), [("viterbi", ""), ("count", "0")])
def test_no_parse_is_a_result(semiring, printed, command):
    done = command(*DUCK, "--semiring", semiring, stdin="duck I\n")
    assert (done.returncode, done.stdout, done.stderr) == (0, f"{printed}\n", "")


def test_json(command):
    first, empty, failed, last = map(
        json.loads, command(*CHINESE, "--json", stdin=MIXED).stdout.splitlines()
    )
    (best,) = first["derivations"]
    assert first == {"id": 0, "value": best["score"], "derivations": [best], "exact": True}
    assert (best["output"], list(best)) == ("Australia", ["score", "output", "features"])
    assert empty == {"id": 1, "value": None, "exact": True}
    assert "bad PLF" in failed["error"]
    assert (failed["id"], last["id"]) == (2, 3)


def test_k_best_lines(command):
    done = command(*CHINESE, "--k-best", 2, "--unique-k-best", stdin="\nAozhou shi\n")
    rows = [line.split(" ||| ") for line in done.stdout.splitlines()]
    assert [row[:2] for row in rows] == [["1", "Australia is"], ["1", "Australia are"]]
    assert "Translation=-0.4" in rows[0][2].split()
    assert float(rows[0][3]) > float(rows[1][3])


def test_bytes_that_are_not_utf8_pass_through(command):
    assert command(*CHINESE, stdin="caf\udce9\n", LC_ALL="C").stdout == "caf\udce9\n"


def test_help_lists_the_specs_own_flags(command):
    done = command("run", "hiero", "--help")
    assert done.returncode == 0
    for text in ("Chiang 2007", "--grammar FILE", "--pop-limit", "[default: 200]", "--semiring"):
        assert text in done.stdout


def test_a_flag_overrides_the_configuration(command, tmp_path):
    (tmp_path / "g").write_text("[X] ||| Aozhou ||| Oz\n")
    flags = ["--grammar", "g", "--pass-through", 0]
    done = command(*CHINESE, *flags, stdin="Aozhou\nBeihan\n", cwd=tmp_path)
    assert done.stdout == "Oz\n\n"


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        (("run", "heiro"), "hiero"),
        (("run", "cky"), "give --lexical FILE"),
        ((*CHINESE, "--pop-limt", 3), "--pop-limit"),
        ((*CHINESE, "--pop-limit", "many"), "--pop-limit takes a number"),
        ((*CHINESE, "--pop-limit", -1), "must not be negative"),
        ((*CHINESE, "--lm", "absent"), "absent: no such file"),
        ((*DUCK, "--input", "absent"), "absent: no such file"),
        ((*DUCK, "--threads", 0), "--threads must be"),
        ((*DUCK, "--semiring", "count", "--k-best", 2), "cannot rank"),
    ],
)
def test_bad_option(args, expected, command):
    done = command(*args, stdin="a\n")
    assert (done.returncode, done.stdout) == (2, "")
    assert expected in done.stderr
    assert "Traceback" not in done.stderr


def test_without_a_grammar_each_input_must_bring_one(command):
    lines = '<seg grammar="grammar.scfg"> hako wo akemasu </seg>\n\nhako wo\n'
    flags = ["--start", "VP", "--pass-through", 0]
    done = command("run", "hiero", *flags, stdin=lines, cwd=GRAMMARS / "ja-en")
    assert (done.returncode, done.stdout) == (1, "open the box\n\n\n")
    (message,) = done.stderr.splitlines()
    assert "<stdin>:3: the spec needs `grammar`" in message
    assert "--grammar FILE" in message


def test_pairs_from_two_files(command, tmp_path):
    (tmp_path / "f").write_text("maison bleue\n")
    (tmp_path / "e").write_text("blue house\n")
    files = ["--input", tmp_path / "f", "--target-input", tmp_path / "e"]
    assert command("run", "itg", "--facts", GRAMMARS / "itg", *files).stdout == "0-1 1-0\n"


def test_output_is_the_same_for_any_number_of_threads(command):
    rng, words = Random(0), (GRAMMARS / "zh-en/input.txt").read_text().split()
    # Unknown words make ties, and differ in which thread meets them first.
    words += [f"new{k}" for k in range(10)]
    text = "".join(" ".join(rng.choices(words, k=rng.randint(1, 14))) + "\n" for _ in range(150))
    flags = ["--json", "--k-best", 10, "--pop-limit", 5, "--show-tree"]
    one, *others = (command(*CHINESE, *flags, "--threads", n, stdin=text).stdout for n in (1, 2, 7))
    assert one.count("\n") == 150
    assert others == [one, one]
