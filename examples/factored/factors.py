"""The tables of a factored system."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import log10
from pathlib import Path
from typing import Any

from dedux.training.extraction import write_grammar
from examples.parallel_treebank import Bitext, Links, Tree, Word, index
from examples.word_forms import WordForms

CLOSED_CLASSES = {"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"}
CASE_MARKERS = {"at", "from", "in", "into", "of", "on", "to"}
FEATURES = ("SmoothEgivenF", "SmoothFgivenE", "LexEgivenF", "LexFgivenE", "Rarity")
MAX_WORDS, MAX_TARGETS = 4, 10
LEAST_LEMMAS = 5  # that a tag was seen with, before it is tried on others


def factored(form: str, lemma: str, tag: str) -> str:
    return "|".join(factor.replace("|", "&#124;") for factor in (form, lemma, tag))


def whole(word: Word) -> str:
    return factored(word.form, word.lemma, word.tag)


def lemma(word: Word) -> str:
    return word.lemma


def tag(word: Word) -> str:
    return word.tag


def source_lemma(word: Word) -> str:
    """A preposition that Turkish says with a case is left to the tags."""
    return "ADP" if word.upos == "ADP" and word.lemma in CASE_MARKERS else word.lemma


def source_tag(word: Word) -> str:
    """A function word is its own tag, since English says with it what Turkish inflects for."""
    return f"{word.upos}+{word.lemma}" if word.upos in CLOSED_CLASSES else word.tag


def lines(trees: Iterable[Tree], factor: Callable[[Word], str]) -> list[str]:
    return [" ".join(map(factor, tree.words)) for tree in trees]


def describe(tree: Tree) -> dict[str, Any]:
    """The decoder's input."""
    analysis = [(n, source_lemma(word), source_tag(word)) for n, word in enumerate(tree.words)]
    return {"sentence": tree.text, "analysis": analysis}


def tables(pairs: Bitext, links: Sequence[Links], work: Path) -> dict[str, Any]:
    """The spec's options."""
    files = {name: work / f"{name}.table" for name in ("lemmas", "tags", "lemma_orders")}
    limits: dict[str, Any] = {"max_symbols": MAX_WORDS, "max_targets": MAX_TARGETS}
    by_lemma = index(lines(pairs.source, source_lemma), lines(pairs.target, lemma), links)
    by_tag = index(lines(pairs.source, source_tag), lines(pairs.target, tag), links)
    for name, prefix, bitext in ("lemmas", "Lemma", by_lemma), ("tags", "Tag", by_tag):
        write_grammar(bitext, files[name], "phrase", features=FEATURES, **limits)
        _prefix_features(files[name], prefix)
    write_grammar(by_lemma, files["lemma_orders"], "phrase", format="reordering", **limits)
    return files | {"generate": generation(pairs.target)}


def _prefix_features(path: Path, prefix: str) -> None:
    """So that each table has weights of its own."""
    rules = [line.split(b" ||| ") for line in path.read_bytes().splitlines()]
    for fields in rules:
        fields[3] = b" ".join(prefix.encode() + feature for feature in fields[3].split())
    path.write_bytes(b"".join(b" ||| ".join(fields) + b"\n" for fields in rules))


def generation(trees: Sequence[Tree]) -> list[tuple[str, str, str, dict[str, float]]]:
    """Each form that was seen, and a guess for each common tag of the lemma's parts of speech."""
    forms = WordForms(trees)
    words = [word for tree in trees for word in tree.words]
    totals = Counter(word.lemma for word in words)
    facts = [
        (
            stem,
            label,
            factored(form, stem, label),
            {
                "Generation": log10(count / counts.total()),
                "TagGivenLemma": log10(counts.total() / totals[stem]),
            },
        )
        for (stem, label), counts in forms.seen.items()
        for form, count in counts.items()
    ]
    productivity = Counter(label for _, label in forms.seen)
    common: dict[str, dict[str, None]] = defaultdict(dict)
    for word in words:
        if productivity[word.tag] >= LEAST_LEMMAS:
            common[word.upos][word.tag] = None
    pairs = dict.fromkeys((w.lemma, w.upos) for w in words)
    for stem, label in dict.fromkeys((x, label) for x, upos in pairs for label in common[upos]):
        if (stem, label) not in forms.seen:
            features = {"Guessed": 1, "TagGivenLemma": -log10(totals[stem] + 1)}
            facts.append((stem, label, factored(forms.guess(stem, label), stem, label), features))
    return facts
