import random

import numpy as np
import pytest
import sacrebleu
from scipy.sparse import csr_array

import dedux
from dedux.formats.weights import read_weights
from dedux.training.evaluate import make_metric
from dedux.training.tune import METHODS, tune
from dedux.training.tuning.mert import line_search
from dedux.training.tuning.objectives import make_objective
from dedux.training.tuning.pool import Pool
from dedux.training.tuning.smooth import expected_gain


def sentences(rng, count, shortest=0):
    words = ["a", "b", "ab", "é", "\udce9", "c,"]
    return [" ".join(rng.choices(words, k=rng.randint(shortest, 9))) for _ in range(count)]


@pytest.mark.parametrize(
    ("name", "tokenize"), [("bleu", "none"), ("bleu", "13a"), ("chrf", "none"), ("ter", "none")]
)
def test_objectives_are_sacrebleus(name, tokenize):
    rng = random.Random(0)
    references = [sentences(rng, 12), sentences(rng, 12)]
    objective, metric = make_objective(name, references, tokenize), make_metric(name, tokenize)
    for n, own in enumerate(zip(*references, strict=True)):
        outputs = sentences(rng, 15)
        rows = objective.statistics(n, outputs)
        scores = [metric.corpus_score([x], [[line] for line in own]).score for x in outputs]
        assert [objective.report(row)[1] for row in rows] == pytest.approx(scores)
        assert np.abs(objective.gain(rows)) == pytest.approx(scores, abs=1e-6)


@pytest.fixture
def pool():
    rng = random.Random(1)
    objective = make_objective("bleu", [sentences(rng, 10, 5)], "none")
    statistics = np.vstack([objective.statistics(n, sentences(rng, 8, 4)) for n in range(10)])
    features = np.random.default_rng(0).integers(-2, 3, (80, 4)).astype(float)  # with many ties
    return Pool(objective, np.arange(80) // 8, csr_array(features), statistics)


@pytest.mark.parametrize("axis", range(4))
def test_line_search_finds_what_a_fine_grid_does(pool, axis):
    weights, direction = np.array([1, 0.5, -2, 0.25]), np.eye(4)[axis]
    step, gain = line_search(pool, pool.features @ weights, pool.features @ direction, 20)
    grid = np.arange(-20, 20, 1 / 50) + 1 / 1000
    assert gain == pytest.approx(max(pool.gain(weights + x * direction) for x in grid))
    assert gain == pytest.approx(pool.gain(weights + step * direction))


def test_the_gradient_of_expected_gain(pool):
    weights = np.array([1, 0.5, -1, 0.25])
    rises = [
        expected_gain(pool, weights + x)[0] - expected_gain(pool, weights - x)[0]
        for x in np.eye(4) * 1e-5
    ]
    assert expected_gain(pool, weights)[1] == pytest.approx(np.array(rises) / 2e-5, rel=1e-4)


# Each word has three tags with random features, and a potential that is not tuned.
SPEC = """
use sentence.
model tag(word: symbol, tag: symbol).
model prior(tag: symbol).
prefix(0).
prefix(J) <- prefix(I), word(W, I, J), tag(W, T), prior(T) yields prefix T.
goal <- prefix(N), length(N).
"""


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("tagger"), random.Random(2)
    tags = [(f"w{n}", f"t{n}_{k}") for n in range(30) for k in range(3)]
    lines = ["\t".join([*x, " ".join(f"{f}={rng.gauss():.3f}" for f in "ABC")]) for x in tags]
    (folder / "tag.tsv").write_text("\n".join(lines))
    (folder / "prior.tsv").write_text("".join(f"{t}\t{rng.uniform(0.3, 1)}\n" for _, t in tags))
    (folder / "tagger.dx").write_text(SPEC)
    inputs = [" ".join(f"w{rng.randrange(30)}" for _ in range(6)) for _ in range(30)]
    return folder, [*inputs, "unknown"]


def problem(task, semiring="viterbi"):
    folder, inputs = task
    model = dedux.load(folder / "tagger.dx", facts=folder, semiring=semiring)
    model.update(weights={"A": 1, "B": -2, "C": 0.5})
    reference = [result.output or "?" for result in model.run_many(inputs)]
    model.update(weights={"A": -1, "B": 1, "C": 0.5, "Unseen": 7})
    return model, inputs, reference


@pytest.mark.parametrize("method", METHODS)
def test_hidden_weights_are_recovered(task, method):
    model, inputs, reference = problem(task)
    tuned = tune(model, inputs, reference, method=method, k_best=30)
    assert tuned.history[0].score < 10 and tuned.score > 85
    outputs = [result.output or "" for result in model.run_many(inputs)]
    assert tuned.score == pytest.approx(
        sacrebleu.corpus_bleu(outputs, [reference], tokenize="none").score
    )
    assert tuned.weights == model.weights and tuned.weights["Unseen"] == 7


@pytest.mark.parametrize("method", ["mira", "pro", "risk"])
def test_a_feature_for_every_fact(task, tmp_path, method):
    folder, inputs = task
    tags = [(f"w{n}", f"t{n}_{k}") for n in range(30) for k in range(3)]
    (tmp_path / "tag.tsv").write_text("".join(f"{w}\t{t}\tIs_{t}=1\n" for w, t in tags))
    model = dedux.load(folder / "tagger.dx", facts=folder, tag=tmp_path / "tag.tsv")
    reference = [" ".join(f"t{word[1:]}_2" for word in line.split()) for line in inputs]
    tuned = tune(model, inputs, reference, method=method, k_best=50)
    assert tuned.history[0].score < 20 and tuned.score > 90


@pytest.mark.parametrize("metric", ["chrf", "ter"])
def test_costs_fixed_features_and_other_metrics(task, metric):
    model, inputs, reference = problem(task, "tropical")
    tuned = tune(
        model,
        inputs,
        [reference, reference[::-1]],
        method="mert",
        metric=metric,
        k_best=20,
        fix=["C"],
    )
    assert tuned.score > 95 if metric == "chrf" else tuned.score < 5
    assert tuned.weights["C"] == 0.5


def test_threads_and_interruptions_change_nothing(task, tmp_path):
    whole = tune(*problem(task), method="mert", k_best=10, threads=1)
    assert len(whole.history) > 2
    tune(*problem(task), method="mert", k_best=10, iterations=1, checkpoints=tmp_path)
    saved = (tmp_path / "0-10.npz").stat().st_mtime_ns
    assert tune(*problem(task), method="mert", k_best=10, threads=3, checkpoints=tmp_path) == whole
    assert (tmp_path / "0-10.npz").stat().st_mtime_ns == saved


def test_mistakes(task):
    model, inputs, reference = problem(task)
    with pytest.raises(dedux.ModelError, match=r"has 31 lines, but .* has 30"):
        tune(model, inputs, reference[1:])
    with pytest.raises(dedux.OptionError, match="`D`, which is no feature"):
        tune(model, inputs, reference, fix=["D"])
    with pytest.raises(dedux.InputError, match="no input has a derivation"):
        tune(model, inputs[-1:], reference[-1:])


def test_command(command, task, tmp_path):
    model, inputs, reference = problem(task)
    (tmp_path / "ref").write_text("\n".join(reference))
    flags = ["--facts", task[0], "--reference", "ref", "--out", "weights", "--k-best", 20]
    done = command("tune", task[0] / "tagger.dx", *flags, stdin="\n".join(inputs), cwd=tmp_path)
    assert "1 inputs have no derivation" in done.stderr
    model.update(weights={})
    assert read_weights(tmp_path / "weights") == tune(model, inputs, reference, k_best=20).weights
