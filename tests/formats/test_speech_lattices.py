"""SLF, Kaldi and OpenFst lattices, against the paths that they spell."""

import os
import re
from math import log

import pytest
from pytest import approx

import dedux

SLF = """\
# Words on nodes, which are numbered backwards.
VERSION=1.0 UTTERANCE="two words"
base=10 lmscale=2 wdpenalty=-1
NODES=5 LINKS=5
I=4 W=!SENT_START
I=3 W='em
I=2 W=caf\\303\\251
I=1 W="a \\"b"
I=0 W=!NULL
J=0 S=4 E=3 a=-1 l=-2
J=1 START=4 END=2 acoustic=-3
J=2 S=3 E=1
J=3 S=2 E=0 a=-4
J=4 S=1 E=0
"""
KALDI = "utt-1\n5\t2\t1\t1,2,7_7\n5\t3\t0\t0.5,0,\n3\t2\t2\n3\t9\t1\t1,1,\n2\t0.25,0,\n3\n"


@pytest.fixture(scope="module")
def paths():
    model = dedux.load("hiero", grammar=[], k_best=100)

    def read(text, input_format, **options):
        found = model.run(text, input_format=input_format, **options).derivations
        return {d.output: approx(d.score) for d in found}

    return read


def test_slf(paths):
    assert paths(SLF, "slf") == {"'em a \"b": -7 * log(10), "café": -8 * log(10)}
    on_links = "base=0\nN=2 L=2\nI=0 W=so\nI=1\nJ=0 S=0 E=1 W=a l=.5\nJ=1 S=0 E=1 W=!NULL l=.25"
    assert paths(on_links, "slf") == {"so a": log(0.5), "so": log(0.25)}


def test_kaldi(paths, tmp_path):
    (words := tmp_path / "words.txt").write_text("<eps> 0\nyes 1\n0 2\n")
    assert paths(KALDI, "kaldi", input_symbols=words) == {"yes": -3.25, "0": -0.75}
    assert paths("utt\n0 1 17 2 1,2\n1\n", "kaldi") == {"2": -3}
    assert paths("utt\n", "kaldi") == {}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("7 3 a 1.5\n7 3 <eps>\n3 1 0\n1 2", {"a 0": -3.5, "0": -2}),
        ("0 1 x a\n1 2 y <eps>\n1\n2 1", {"a": 0}),
        ("0\tInfinity\n2\t3.\n0 1 a b 1\n1 2 c d 2\n0 2 e f Infinity", {"b d": -6}),
        ("0 1 4 0 1\n1 2 0 5 1\n2", {"5": -2}),
        ("0 1 a 1\n0 2 b 2", {"a": -1, "b": -2}),
    ],
)
def test_openfst(paths, text, expected):
    assert paths(text, "openfst", unique_k_best=True) == expected


@pytest.mark.parametrize(
    ("input_format", "text", "message"),
    [
        ("slf", SLF.rsplit("J=", 1)[0], "states 5 links, but has 4"),
        ("slf", SLF.replace("a=-4", "a=-4,5"), "line 13 of the lattice: .* not a comma"),
        ("slf", SLF.replace("S=1 E=0", "S=1 E=8"), "line 14 .* a node that is not listed"),
        ("slf", SLF.replace("S=2 E=0", "S=3 E=0"), "expected one end node"),
        ("slf", "a b c", "line 1 of the lattice: expected name=value"),
        ("kaldi", "0 1 1 1,1,\n1\n", "the utterance's name"),
        ("kaldi", "utt\n0 x 1 1,1,\n", "line 2 .* a state's number, but found 'x'"),
        ("openfst", "0 1 a\n1 0 b\n1", "a cycle"),
        ("openfst", "0 1 3 4\n1", "weights or output labels"),
        ("openfst", "0 1 a 0,5\n1", "not a comma"),
        ("openfst-probabilities", "0 1 a -0.5\n1", "a probability is negative"),
    ],
)
def test_a_bad_lattice_says_why(paths, input_format, text, message):
    with pytest.raises(dedux.InputError, match=message):
        paths(text, input_format)


def test_the_command_takes_joined_files(command):
    joined = f"{SLF}\n{SLF.replace('a=-4', 'a=0')}.\n".replace("\n", "\r\n")
    done = command("run", "hiero", "--grammar", os.devnull, "--input-format", "slf", stdin=joined)
    assert done.stdout == "'em a \"b\ncafé\n"


def test_one_lattice_in_two_formats(shared, paths):
    slf = (shared / "formats/slf/theanolm.slf").read_text()
    folder = shared / "formats/kaldi"
    options = {"unique_k_best": True, "k_best": 10_000}
    kaldi = paths(
        (folder / "theanolm.lat").read_text(),
        "kaldi",
        input_symbols=folder / "words.txt",
        **options,
    )
    assert len(kaldi) > 10
    unscaled = paths(re.sub("lmscale=.*", "", slf), "slf", **options)
    assert {output: score.expected for output, score in unscaled.items()} == kaldi


def test_a_recogniser_s_best_is_a_path_of_its_lattice(shared, paths):
    for row in (shared / "formats/slf/librivox.tsv").read_text().splitlines()[1:]:
        name, _, best = row.split("\t")
        lattice = (shared / f"formats/slf/librivox-{name}.slf").read_text()
        assert list(paths((lattice, best), "slf", constrained=True, k_best=1)) == [best]


def test_moses_s_acceptor_holds_probabilities(shared, paths):
    text = (shared / "formats/openfst/moses-sample.fsa").read_text()
    found = paths(text, "openfst-probabilities")
    assert list(found.values()) == [log(0.25)] * 4
    assert "New York Stock Exchange drops ." in found
