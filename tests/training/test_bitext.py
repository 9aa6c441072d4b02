import gzip

import pytest

from dedux import ModelError
from dedux.training.bitext import read_bitext
from dedux.training.output import open_output, write_lines
from dedux.training.text import read_sentences


def test_skipped_pairs_are_counted_and_shift_nothing():
    bitext = read_bitext(["q", "a b", "c c c c", "b d", ""], [" ", "x", "y", "z x", "w"], 3)
    assert bitext.summary() == "2 sentence pairs; skipped 2 empty and 1 overlong"
    assert bitext.source.vocabulary == ["a", "b", "d"]
    assert [bitext.target.sentence(n) for n in range(2)] == [["x"], ["z", "x"]]
    assert bitext.lines.tolist() == [1, 3]


def test_different_lengths_are_refused_with_both_counts(tmp_path):
    (tmp_path / "f").write_text("a\nb\nc\n")
    (tmp_path / "e").write_text("a\nb")
    with pytest.raises(ModelError, match=r"f has 3 lines, but .*e has 2"):
        read_bitext(tmp_path / "f", tmp_path / "e")


def test_only_a_line_feed_ends_a_line(tmp_path):
    (tmp_path / "f").write_bytes(gzip.compress("\ufeffa\u2028b\rc\r\n".encode() + b"\xe9"))
    source = read_bitext(tmp_path / "f", ["x", "y"]).source
    assert [source.sentence(0), source.sentence(1)] == [["a\u2028b", "c"], ["\udce9"]]


@pytest.mark.parametrize("data", ["a\nb\n".encode("utf-16"), b"a\rb\r"])
def test_files_that_would_be_misread_are_refused(tmp_path, data):
    (tmp_path / "f").write_bytes(data)
    with pytest.raises(ModelError, match="f:1: expected"):
        read_sentences(tmp_path / "f")


@pytest.mark.parametrize("name", ["out", "out.gz", "out.bz2", "out.xz", "out.zst"])
def test_a_failed_write_leaves_the_old_file(tmp_path, name):
    write_lines(tmp_path / name, ["old"])
    with pytest.raises(KeyError), open_output(tmp_path / name) as file:
        file.write(b"new\n")
        raise KeyError
    assert read_sentences(tmp_path / name) == ["old"]
    assert ((tmp_path / name).read_bytes() == b"old\n") == (name == "out")
    assert [path.name for path in tmp_path.iterdir()] == [name]
