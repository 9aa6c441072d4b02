"""Signals reach Python while the C works, and stop it. Left alone, each job takes far longer than
`GENEROUS`, in CPU seconds."""

import multiprocessing
import os
import signal
import threading
import time
from contextlib import contextmanager

import numpy as np
import pytest
from troubles import FLAGS, LONG_JOIN, LONG_RANGE, PATIENCE, ask, lines, started

import dedux
from dedux.locations import GRAMMARS
from dedux.training.extraction import Extractor, build_index

GENEROUS = 5
SMALL = {"count": [[3]]}
SPANS = """
input n(k: int).
span(I, I + 1) <- n(N), I in 0..N - 1.
span(I, K) <- span(I, J), span(J, K), weight(0.25).
goal <- n(N), span(0, N).
"""


@contextmanager
def on_signals(handler):
    """They come every 20 ms of CPU time."""
    before = signal.signal(signal.SIGVTALRM, handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.02, 0.02)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def is_called_from_c(frame):
    return frame is not None and (
        frame.f_code.co_name == "_oversee" or is_called_from_c(frame.f_back)
    )


def interrupt(work):
    """Only once the C is running."""

    def handler(_, frame):
        if is_called_from_c(frame):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            raise KeyboardInterrupt

    start = time.process_time()
    with on_signals(handler), pytest.raises(KeyboardInterrupt):
        work()
    assert time.process_time() - start < GENEROUS


def random_text(count, length, words):
    numbers = np.random.default_rng(0).integers(words, size=(count, length))
    return [" ".join(map(str, row)) for row in numbers.tolist()]


@pytest.mark.parametrize("given", [LONG_JOIN, LONG_RANGE])
def test_the_agenda(troubled, given):
    interrupt(lambda: troubled.run(given))
    assert troubled.run(SMALL).value == 3


def test_loop_nests_and_k_best_lists():
    model = dedux.load(SPANS, semiring="inside")
    assert "loop nest" in model.spec.show("plan", "inside").lower()
    expected = model.run({"n": [[30]]}).value
    interrupt(lambda: model.run({"n": [[8000]]}))
    assert model.run({"n": [[30]]}).value == expected

    forest = model.chart({"n": [[30]]}).forest
    interrupt(lambda: forest.best(10**8))
    with pytest.raises(dedux.InputError, match="interrupted"):
        forest.best(1)
    assert len(model.chart({"n": [[30]]}).forest.best(2)) == 2


def test_one_long_nest():
    text = "input a(i: int). b(I + J) <- a(I), a(J). goal <- b(I), a(I)."
    model = dedux.load(text, semiring="inside")
    interrupt(lambda: model.run({"a": np.zeros(500_000)}))
    assert model.run({"a": np.zeros(3)}).value == pytest.approx(np.log(6))


def test_the_search(tmp_path):
    words = ["Australia", "is", "one", "of", "the", "few", "countries", "that", "have", "with"]
    rules = [f"[X] ||| w ||| {a} {b}\n" for a in words for b in words]
    (tmp_path / "g").write_text("".join(rules) + "[X] ||| [X,1] [X,2] ||| [2] [1]\n")
    config = GRAMMARS / "zh-en/cdec.ini"
    model = dedux.load("hiero", config=config, grammar=tmp_path / "g", pop_limit=0)
    expected = model.run("w w").derivations
    interrupt(lambda: model.run("w " * 400))
    assert model.run("w w").derivations == expected


def test_word_classes():
    text = random_text(3000, 20, 5000)
    dedux.word_classes(text[:5], 2)
    interrupt(lambda: dedux.word_classes(text, 2000, passes=100))


def test_extraction():
    source, target = random_text(300, 30, 6), random_text(300, 30, 50)
    links = [" ".join(f"{i}-{i}" for i in range(30))] * 300
    extractor = Extractor(build_index(source, target, links), samples=0, max_symbols=9)
    expected = extractor.rules("1 2").text()
    interrupt(lambda: extractor.rules(" ".join(source[:100])))
    assert extractor.rules("1 2").text() == expected


def test_an_e_step():
    model = dedux.load("hmm_alignment", semiring="inside")
    dedux.expected_counts(model, ["a ||| x"], ["translation"])
    pair = "a " * 1500 + "||| " + "x " * 1500
    interrupt(lambda: dedux.expected_counts(model, [pair], ["translation"], threads=1))


def test_a_handler_that_returns_changes_nothing(troubled):
    calls = []
    with on_signals(lambda _, frame: calls.append(is_called_from_c(frame))):
        while not any(calls):
            assert troubled.run({"count": [[5]], "spin": [[3_000_000]]}).value == 5


def join_new_threads(before):
    for thread in set(threading.enumerate()) - before:
        thread.join(PATIENCE)


def test_threads_stop_with_their_caller(troubled):
    before, start = set(threading.enumerate()), time.process_time()
    results = troubled.run_many([SMALL, *[LONG_JOIN] * 9], threads=3)
    assert next(results).value == 3
    threading.Timer(0.1, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        next(results)
    join_new_threads(before)
    assert time.process_time() - start < GENEROUS
    assert [x.value for x in troubled.run_many([SMALL] * 9, threads=3)] == [3] * 9


def test_a_language_model_stops_loading_when_the_rest_fails(tmp_path):
    """The file never ends."""
    os.mkfifo(lm := tmp_path / "lm")
    before = set(threading.enumerate())
    with pytest.raises(dedux.ModelError, match="absent"):
        os.mkfifo(grammar := tmp_path / "g")
        writer = []

        def feed():
            writer.append(open(lm, "wb", buffering=0))  # noqa: SIM115
            grammar.write_text("")

        threading.Thread(target=feed).start()
        dedux.load("hiero", grammar=[grammar, tmp_path / "absent"], lm=lm)
    with writer[0], pytest.raises(BrokenPipeError):
        for _ in range(1000):
            writer[0].write(b"\n" * 2**16)
    join_new_threads(before)


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_a_forked_process_has_its_own_clock(troubled):
    def child():
        (result,) = troubled.run_many([LONG_RANGE], 1, max_seconds=0.01)
        os._exit(7 if result.error else 0)

    troubled.run(SMALL, max_seconds=0.01)
    (process := multiprocessing.get_context("fork").Process(target=child)).start()
    process.join(PATIENCE)
    assert process.exitcode == 7


def test_the_command_ends_quietly(troubled, troubled_spec):
    with started("run", troubled_spec, *FLAGS) as process:
        assert ask(process, lines(SMALL, LONG_JOIN)) == "3\n"
        process.send_signal(signal.SIGINT)
        assert (process.wait(PATIENCE), process.stderr.read()) == (-signal.SIGINT, "")


def test_a_signal_leaves_no_draft_and_the_old_file(tmp_path):
    (tmp_path / "lm").write_text("old")
    with started("lm", "--out", tmp_path / "lm") as process:
        while len(list(tmp_path.iterdir())) < 2:
            assert process.poll() is None
            time.sleep(0.01)
        process.terminate()
        assert process.wait(PATIENCE) == -signal.SIGTERM
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
