import gzip
import itertools
import math
import random
from collections import Counter
from functools import cache

import pytest

from dedux import ModelError, OptionError
from dedux.training.lm import estimate_lm, perplexity

RNG = random.Random(0)
WORDS = [f"w{n}" for n in range(150)]
ZIPF = [1 / (n + 1) ** 1.3 for n in range(150)]
TEXT = [" ".join(RNG.choices(WORDS, ZIPF, k=RNG.randrange(7))) for _ in range(400)]


def kneser_ney(lines, order):
    """Chen and Goodman's definition, word for word."""
    sentences = [("<s>", *line.split(), "</s>") for line in lines]
    raw = Counter(
        s[i : i + n] for s in sentences for n in range(1, order + 1) for i in range(len(s) - n + 1)
    )
    left = Counter(gram[1:] for gram in raw)
    counts = {g: raw[g] if len(g) == order or g[0] == "<s>" else left[g] for g in raw}
    del counts["<s>",]

    @cache
    def discount(n, k):
        t = Counter(count for gram, count in counts.items() if len(gram) == n)
        return k and k - (k + 1) * t[1] / (t[1] + 2 * t[2]) * t[k + 1] / t[k]

    def probability(context, word):
        lower = probability(context[1:], word) if context else 1 / (len(words) + 1)
        seen = {gram[-1]: count for gram, count in counts.items() if gram[:-1] == context}
        taken = {w: discount(len(context) + 1, min(count, 3)) for w, count in seen.items()}
        kept = seen.get(word, 0) - taken.get(word, 0)
        return (kept + sum(taken.values()) * lower) / sum(seen.values()) if seen else lower

    words = {gram for gram in counts if len(gram) == 1}
    return probability


def read_arpa(path):
    rows = [line.split("\t") for line in path.read_text().split("\n") if "\t" in line]
    return {tuple(row[1].split(" ")): (float(row[0]), float([*row, 0][2])) for row in rows}


def backed_off(model, gram):
    if gram in model:
        return model[gram][0]
    return model.get(gram[:-1], (0, 0))[1] + backed_off(model, gram[1:])


@pytest.mark.parametrize("order", [1, 2, 3])
def test_perplexity_follows_the_definition(tmp_path, order):
    assert estimate_lm(TEXT, tmp_path / "lm", order).fallbacks == []
    probability = kneser_ney(TEXT, order)
    lines = ["w0 w1 new w0 w0 w2", "", TEXT[0]]
    logs = [
        (s[i], math.log(probability(s[max(0, i - order + 1) : i], s[i])))
        for s in (("<s>", *line.split(), "</s>") for line in lines)
        for i in range(1, len(s))
    ]
    found = perplexity(tmp_path / "lm", lines)
    assert (found.tokens, found.unknown) == (len(logs), 1)
    assert found.perplexity == pytest.approx(math.exp(-sum(x for _, x in logs) / len(logs)), 1e-5)
    known = [x for word, x in logs if word != "new"]
    assert found.known_perplexity == pytest.approx(math.exp(-sum(known) / len(known)), 1e-5)


@pytest.mark.parametrize(
    ("text", "prune"),
    [(TEXT, ()), (TEXT, (0, 1, 2)), (["a"], ()), (["[] [|] ||| \\end\\ <unk> a <s> a"] * 9, ())],
)
def test_every_context_sums_to_one(tmp_path, text, prune):
    estimate = estimate_lm(text, tmp_path / "lm", 4, prune)
    model = read_arpa(tmp_path / "lm")
    assert len(model) == sum(estimate.ngrams)
    assert not prune or estimate.ngrams[1] < estimate_lm(text, tmp_path / "all").ngrams[1]
    words = [gram for gram in model if len(gram) == 1 and gram != ("<s>",)]
    for context in itertools.islice((gram for gram in model if len(gram) < 4), 0, None, 3):
        total = sum(10 ** backed_off(model, context + word) for word in words)
        assert total == pytest.approx(1, 1e-5)
    assert perplexity(tmp_path / "lm", text).perplexity < len(words)


def test_marked_sentences_give_the_same_model(tmp_path):
    marked = [f"<s> {line} </s>" for line in TEXT]
    estimate_lm(TEXT, tmp_path / "plain")
    estimate_lm(marked, tmp_path / "marked")
    assert (tmp_path / "plain").read_text() == (tmp_path / "marked").read_text()
    assert perplexity(tmp_path / "plain", marked) == perplexity(tmp_path / "plain", TEXT)


def test_mistakes_write_nothing(tmp_path):
    with pytest.raises(ModelError, match="no words"):
        estimate_lm([" "], tmp_path / "lm")
    with pytest.raises(ModelError, match=":2: expected text"):
        estimate_lm(["a", "b\0", "c"], tmp_path / "lm")
    with pytest.raises(OptionError, match="--order"):
        estimate_lm(TEXT, tmp_path / "lm", 0)
    with pytest.raises(OptionError, match="--prune"):
        estimate_lm(TEXT, tmp_path / "lm", 3, [0, 2, 1])
    assert list(tmp_path.iterdir()) == []


def test_command(command, tmp_path):
    estimate_lm(TEXT, tmp_path / "lm.gz", 2)
    done = command("lm", "--order", 2, stdin="\ufeff" + "\r\n".join(TEXT) + "\r\n")
    assert done.stdout == gzip.decompress((tmp_path / "lm.gz").read_bytes()).decode()
    done = command("lm", "--perplexity", tmp_path / "lm.gz", stdin="w0 w1")
    assert f"= {perplexity(tmp_path / 'lm.gz', ['w0 w1']).perplexity:.4f} " in done.stdout


def test_perplexity_is_that_of_lmplzs_model(shared, tmp_path):
    folder = shared / "multi30k-de-en"
    estimate_lm(folder / "corpus/train.en.gz", tmp_path / "lm", 4)
    ours, theirs = (
        perplexity(lm, folder / "corpus/test.en.gz").perplexity
        for lm in (tmp_path / "lm", folder / "lm.arpa.gz")
    )
    assert ours == pytest.approx(theirs, 1e-5)
