"""Streaming, a reader who leaves, and no room to write."""

import resource
import signal
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path

import pytest
from troubles import DUCK, PARSE, PATIENCE, ask, finished, started

import dedux
from dedux.learning import grounding
from dedux.locations import GRAMMARS
from dedux.runtime.threads import READ_AHEAD
from dedux.training.classes import write_classes
from dedux.training.extraction import Extractor, build_index, write_each_grammar, write_grammar

FULL = Path("/dev/full")
needs_full = pytest.mark.skipif(not FULL.is_char_device(), reason="needs /dev/full")
BITEXT = ["a b", "b a c"], ["x y", "y x z"]
LINKS = ["0-0 1-1"] * 2


@pytest.mark.parametrize("threads", [1, 3])
def test_a_caller_who_waits_gets_an_answer_and_may_leave(threads):
    with started(*DUCK, "--threads", threads) as process:
        assert ask(process, "I saw her duck\n") == f"{PARSE}\n"
        assert ask(process, "\n") == "\n"
        process.stdout.close()
        process.stdin.write("I saw her duck\n")
        process.stdin.flush()
        assert (process.wait(PATIENCE), process.stderr.read()) == (-signal.SIGPIPE, "")


def test_an_endless_stream_is_read_only_a_little_ahead(troubled):
    numbers = count(1)
    results = troubled.run_many(({"count": [[n]]} for n in numbers), threads=2)
    assert [result.value for result in islice(results, 300)] == list(range(1, 301))
    assert next(numbers) <= 302 + 2 * READ_AHEAD


@needs_full
def test_a_full_standard_output_while_a_thread_waits_for_input():
    with FULL.open("w") as full, started(*DUCK, "--threads", 2, stdout=full) as process:
        process.stdin.write("I saw her duck\n")
        process.stdin.flush()
        assert process.wait(PATIENCE) == 2
        assert process.stderr.read() == "dedux: error: No space left on device\n"


def test_a_last_write_that_is_cut_short(tmp_path):
    finished(*DUCK)  # so that nothing has to be built
    with (tmp_path / "out").open("w") as out:
        status, _, messages = finished(
            *DUCK,
            given="I saw her duck\n",
            stdout=out,
            caps=[(resource.RLIMIT_FSIZE, 10)],
            environment={"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"},
        )
    assert (status, messages) == (2, "dedux: error: File too large\n")


@contextmanager
def no_room():
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def parser():
    return dedux.load("cky", facts=GRAMMARS / "duck")


WRITERS = {
    "lm": lambda path: dedux.estimate_lm(BITEXT[0], path),
    "lm.gz": lambda path: dedux.estimate_lm(BITEXT[0], path),
    "lm.xz": lambda path: dedux.estimate_lm(BITEXT[0], path),
    "lm.zst": lambda path: dedux.estimate_lm(BITEXT[0], path),
    "classes": lambda path: write_classes(path, {"a": 0, "b": 1}),
    "links": lambda path: dedux.align(*BITEXT, path, models="ibm1:1", threshold=0, threads=1),
    "index": lambda path: build_index(*BITEXT, LINKS, path),
    "grammar": lambda path: write_grammar(build_index(*BITEXT, LINKS), path),
    "grammar.0": lambda path: list(
        write_each_grammar(Extractor(build_index(*BITEXT, LINKS)), ["a b"], path.parent)
    ),
    "facts": lambda path: parser().facts("binary").save(path),
    "forest": lambda path: parser().chart("I saw her duck").forest.save(path),
    "page": lambda path: dedux.html_page(parser(), ["I saw her duck"], path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_no_room_is_an_error_and_keeps_the_old_file(name, tmp_path):
    WRITERS[name](path := tmp_path / name)
    whole = path.read_bytes()
    with pytest.raises(dedux.DeduxError, match=f"cannot write {path}: File too large"), no_room():
        WRITERS[name](path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [whole]


@needs_full
def test_a_device_is_written_to_and_not_replaced():
    with pytest.raises(dedux.DeduxError, match="cannot write /dev/full: No space left"):
        WRITERS["facts"](FULL)
    assert FULL.is_char_device()


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_no_room_for_a_large_corpus(monkeypatch, tmp_path):
    WRITERS["links"](tmp_path / "links")
    monkeypatch.setattr(grounding, "BYTES_IN_MEMORY", 1)
    with pytest.raises(dedux.DeduxError, match="set TMPDIR"), no_room():
        WRITERS["links"](None)
