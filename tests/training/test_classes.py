import math
import random
from collections import Counter
from itertools import pairwise

from dedux.training.classes import word_classes


def log_likelihood(lines, classes):
    """Of a class bigram model, less the terms that no clustering changes."""
    sentences = [[None, *map(classes.get, line.split()), None] for line in lines]
    pairs = Counter(pair for sentence in sentences for pair in pairwise(sentence))
    totals = Counter(x for sentence in sentences for x in sentence[1:])
    return sum(n * math.log(n / (totals[a] * totals[b])) for (a, b), n in pairs.items())


def test_no_single_move_improves_the_classes():
    rng = random.Random(0)
    lines = [" ".join(rng.choices("aaabbcdefghijk", k=rng.randrange(8))) for _ in range(60)]
    classes = word_classes(lines, 4, passes=100)
    moved = (classes | {word: other} for word in classes for other in range(4))
    assert max(log_likelihood(lines, x) for x in moved) < log_likelihood(lines, classes) + 1e-5


def test_commands_find_parts_of_speech_and_model_them(command, tmp_path):
    groups = [{"a", "the"}, {"cat", "cow", "dog"}, {"runs", "sleeps"}]
    text = "".join(f"{x} {y} {z}\n" for x in groups[0] for y in groups[1] for z in groups[2])
    command("classes", "--count", 3, "--out", tmp_path / "classes", stdin=text)
    found = dict(line.split("\t") for line in (tmp_path / "classes").read_text().splitlines())
    assert all({w for w in found if found[w] == found[min(group)]} == group for group in groups)
    arpa = command("lm", "--classes", tmp_path / "classes", "--order", 2, stdin=text).stdout
    assert "ngram 1=6\nngram 2=4\n" in arpa
