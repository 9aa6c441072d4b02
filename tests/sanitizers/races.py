"""Threads share a model, and get what one thread does. `make sanitize` runs this."""

import pytest
from canary import report_of, share_a_reader

import dedux
from dedux.formats.files import read_lines
from dedux.locations import GRAMMARS
from dedux.training.extraction import Extractor, build_index

THREADS = 4
SOURCES, TARGETS = (list(read_lines(GRAMMARS / f"de-en/train.{x}"))[:100] for x in ("de", "en"))


def test_the_sanitizer_sees_a_race():
    assert "ThreadSanitizer: data race" in report_of(share_a_reader)


def same_on_threads(model, inputs, **options):
    """The threads go first, so that they meet whatever is made at first use."""
    shared = list(model.run_many(inputs, THREADS, **options))
    assert shared == list(model.run_many(inputs, 1, **options))
    assert all(result.error is None and result.value is not None for result in shared)


@pytest.mark.parametrize("name", ["hiero", "phrase"])
def test_decoding_with_rules_extracted_on_demand(name, tmp_path):
    diagonal = [
        " ".join(f"{i}-{i}" for i in range(min(f.count(" "), e.count(" ")) + 1))
        for f, e in zip(SOURCES, TARGETS, strict=True)
    ]
    extractor = Extractor(build_index(SOURCES, TARGETS, diagonal), name)
    (tmp_path / "rules").write_text("[X] ||| der ||| the ||| F=1\n[X] ||| der mann ||| he\n")
    models = [dedux.LanguageModel(GRAMMARS / x / "lm.arpa") for x in ("zh-en", "itg")]
    options = {"reordering": extractor} if name == "phrase" else {}
    model = dedux.load(
        name, grammar=[tmp_path / "rules", extractor], lm=models, pop_limit=10, **options
    )
    same_on_threads(model, [x for x in SOURCES if x.count(" ") < 8][:16], k_best=5)


def test_loop_nests_forests_and_em():
    model, inputs = dedux.load("cky", facts=GRAMMARS / "duck"), ["I saw her duck"] * 60
    same_on_threads(model, inputs)
    same_on_threads(model, inputs, semiring="inside", show_expectations=True)
    rules = "binary(X, _, _), unary(X, _), lexical(X, _)"
    first, second = dedux.em(model, inputs, rules, iterations=2, threads=THREADS)
    assert first.log_likelihood < second.log_likelihood


def test_alignment():
    found = [
        list(dedux.align(SOURCES * 8, TARGETS * 8, models="ibm1:2", threads=threads))
        for threads in (THREADS, 1)
    ]
    assert found[0] == found[1] and any(found[0])


def test_stopping_inputs_that_are_still_running():
    model = dedux.load("cky", facts=GRAMMARS / "duck")
    results = model.run_many(["I saw her duck", *["I saw " * 200] * 20], THREADS)
    assert next(results).output
    results.close()
    assert model.run("I saw her duck").output
