"""Translation by enumeration, and seeded random models to try it on. It uses nothing of dedux."""

import itertools
import math
from collections import Counter
from functools import cache
from typing import NamedTuple

SOURCE_WORDS = "abc"
TARGET_WORDS = "pqrs"  # the language models never know the last one
LABELS = "XYZS"
PER_WORD = -1 / math.log(10)


class Rule(NamedTuple):
    label: str
    source: tuple  # a gap is a label in upper case
    target: tuple  # a gap is its number, from 1
    features: dict

    def __str__(self):
        source = " ".join(f"[{s}]" if s.isupper() else s for s in self.source)
        target = " ".join(f"[{t}]" if isinstance(t, int) else t for t in self.target)
        features = " ".join(f"{name}={x}" for name, x in self.features.items())
        return f"[{self.label}] ||| {source} ||| {target} ||| {features}"

    @property
    def is_unary(self):
        return len(self.source) == 1 and self.source[0].isupper()


def write_lines(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def random_rule(rng, label, source):
    rank = sum(symbol.isupper() for symbol in source)
    target = [*range(1, rank + 1), *rng.choices(TARGET_WORDS, k=rng.choice([0, 1, 1, 2, 3]))]
    rng.shuffle(target)
    features = {name: round(rng.uniform(-2, 1), 3) for name in rng.sample("FGH", rng.randint(1, 3))}
    return Rule(label, tuple(source), tuple(target), features)


def random_grammar(rng):
    """Rules of rank 0 to 4. Unary rules follow the order of LABELS, so they make no cycle."""
    rules = [random_rule(rng, rng.choice("XXY"), word) for word in SOURCE_WORDS]
    for rank in (0, 1, 1, 2, 2, 3, 4):
        words = rng.choices(SOURCE_WORDS, k=rng.randint(rank < 2, 2 if rank < 3 else 1))
        source = [*rng.choices("XXXYZ", k=rank), *words]
        rng.shuffle(source)
        rules += [random_rule(rng, rng.choice("XXXYZS"), source) for _ in range(rng.randint(1, 2))]
    for child, parent in rng.sample(list(itertools.combinations(LABELS, 2)), 2):
        rules.append(random_rule(rng, parent, child))
    rng.shuffle(rules)
    return rules


class BackoffModel:
    """Random n-grams, some without their lower orders, some with positive back-offs."""

    def __init__(self, rng, order):
        self.order = order
        words = [*TARGET_WORDS[:-1], *["<unk>"] * rng.randint(0, 1)]
        ngrams = {(word,) for word in [*words, "<s>", "</s>"]}
        for _ in range(40):
            text = ("<s>", *rng.choices(words, k=rng.randint(0, 6)), "</s>")
            for n in range(2, order + 1):
                ngrams |= {text[i : i + n] for i in range(len(text) - n + 1) if rng.random() < 0.3}
        # Sixty-fourths are exact in 32 bits.
        self.prob = {g: rng.randint(-200, -1) / 64 for g in sorted(ngrams)}
        self.backoff = {
            g: rng.randint(-60, 20) / 64 for g in self.prob if len(g) < order and rng.random() < 0.7
        }

    def write(self, path):
        sections = [[g for g in self.prob if len(g) == n + 1] for n in range(self.order)]
        lines = ["\\data\\", *(f"ngram {n}={len(s)}" for n, s in enumerate(sections, 1))]
        for n, section in enumerate(sections, 1):
            lines += ["", f"\\{n}-grams:"]
            lines += [f"{self.prob[g]}\t{' '.join(g)}\t{self.backoff.get(g, '')}" for g in section]
        return write_lines(path, [*lines, "", "\\end\\"])

    def score(self, ngram):
        if ngram in self.prob or len(ngram) == 1:
            return self.prob.get(ngram, -100)
        return self.backoff.get(ngram[:-1], 0) + self.score(ngram[1:])

    def features(self, words):
        text = ("<s>", *(word if (word,) in self.prob else "<unk>" for word in words), "</s>")
        ngrams = (text[max(0, end - self.order) : end] for end in range(2, len(text) + 1))
        return {
            "LanguageModel": sum(map(self.score, ngrams)),
            "LanguageModel_OOV": text.count("<unk>"),
        }


def random_weights(rng):
    names = ["F", "G", "H", "Glue", "PassThrough", "WordPenalty", "LanguageModel_OOV", "Inverted"]
    return {name: rng.uniform(-1, 1) for name in names} | {"LanguageModel": rng.uniform(0.2, 1)}


def dot(features, weights):
    return sum(total * weights.get(name, 0) for name, total in features.items())


def log_sum(scores):
    scores = list(scores)
    if not scores:
        return None
    best = max(scores)
    return best + math.log(math.fsum(math.exp(score - best) for score in scores))


def matches(source, words, i, j):
    """Each way to lay a source side over words[i:j], as the (label, start, end) of its gaps."""
    if not source or i == j:
        if not source and i == j:
            yield ()
    elif source[0].isupper():
        for k in range(i + 1, j - len(source) + 2):
            yield from (((source[0], i, k), *rest) for rest in matches(source[1:], words, k, j))
    elif words[i] == source[0]:
        yield from matches(source[1:], words, i + 1, j)


def fill(target, strings):
    return tuple(w for t in target for w in (strings[t - 1] if isinstance(t, int) else [t]))


class TooManyError(Exception):
    pass


def derivations(words, rules, glue_rules=(), span_limit=0, glue=1, pass_through=1, most=600):
    """Every derivation of S, as (words, features), under cdec's conventions."""
    rules = [*rules, *(Rule("X", (w,), (w,), {"PassThrough": 1}) for w in {*words} if pass_through)]
    if glue:
        glue_rules = [
            *glue_rules,
            Rule("S", ("X",), (1,), {}),
            Rule("S", ("S", "X"), (1, 2), {"Glue": 1}),
        ]

    @cache
    def derive(label, i, j):
        usable = [r for r in rules if r.is_unary or not span_limit or j - i <= span_limit]
        usable += [r for r in glue_rules if r.is_unary or i == 0]
        found = []
        for rule in (r for r in usable if r.label == label):
            for gaps in matches(rule.source, words, i, j):
                for children in itertools.product(*(derive(*gap) for gap in gaps)):
                    features = Counter(rule.features)
                    for _, more in children:
                        features.update(more)
                    found.append((fill(rule.target, [text for text, _ in children]), features))
                    if len(found) > most:
                        raise TooManyError
        return found

    return derive("S", 0, len(words))


def finish(found, weights, lm=None):
    """Adds the features of whole outputs. Gives (score, output, features), best first."""
    finished = []
    for words, own in found:
        features = {**own, "WordPenalty": PER_WORD * len(words)}
        features |= lm.features(words) if lm else {}
        finished.append((dot(features, weights), " ".join(words), features))
    return sorted(finished, key=lambda derivation: -derivation[0])
