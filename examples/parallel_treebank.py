"""Parallel dependency treebanks: reading, aligning, and a phrase-based system to compare with."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import dedux
from dedux.formats.conllu import Token, read_conllu
from dedux.locations import GRAMMARS
from dedux.training.extraction import Extractor, Index, build_index
from dedux.training.first_weights import first_weights
from dedux.training.train import ALIGNING, ITERATIONS, ORDER
from examples.experiment import data_file, translate_and_time

SAMPLE = GRAMMARS / "ud-parallel"
ROOT = -1
_AFTER_HEAD = {"flat": 1, "case": 2, "cop": 2, "aux": 2, "mark": 2, "conj": 3}
_CASE = re.compile(r"Case=(?:Abl|Dat|Ins|Loc)")  # those that English says with a preposition
Links = list[tuple[int, int]]


class Word(NamedTuple):
    form: str
    lemma: str
    upos: str
    feats: str
    head: int  # a position, from 0, or ROOT
    relation: str

    @property
    def tag(self) -> str:
        """The part of speech with its inflection, as one token. Turkish Atis gives participles
        no features, so an adjective without any has its relation instead."""
        if self.feats == "_":
            return f"ADJ+{self.relation}" if self.upos == "ADJ" else self.upos
        return "+".join([self.upos, *self.feats.split("|")])


@dataclass(frozen=True)
class Tree:
    words: tuple[Word, ...]

    @property
    def text(self) -> str:
        return " ".join(word.form for word in self.words)

    @cached_property
    def children(self) -> dict[int, list[int]]:
        children: dict[int, list[int]] = {n: [] for n in range(ROOT, len(self.words))}
        for n, word in enumerate(self.words):
            children[word.head].append(n)
        return children

    def subtree(self, n: int) -> list[int]:
        """Heads come before their dependents."""
        nodes = [n]
        for node in nodes:
            nodes += self.children[node]
        return nodes


class Bitext(NamedTuple):
    source: list[Tree]
    target: list[Tree]


class Splits(NamedTuple):
    train: Bitext
    dev: Bitext
    test: Bitext


def texts(trees: Iterable[Tree]) -> list[str]:
    return [tree.text for tree in trees]


def read_atis(folder: Path) -> Splits:
    """English to Turkish."""
    return Splits(*(read_pairs(folder, f"atis-ud-{x}", "en", "tr") for x in Splits._fields))


def read_pairs(folder: Path, name: str, source: str, target: str) -> Bitext:
    paths = [data_file(folder, f"{language}_{name}.conllu") for language in (source, target)]
    pairs = Bitext(*map(read_trees, paths))
    if len(pairs.source) != len(pairs.target):
        raise dedux.ModelError(
            f"{paths[0]} has {len(pairs.source)} sentences, but {paths[1]} has {len(pairs.target)}"
        )
    return pairs


def read_trees(path: Path) -> list[Tree]:
    trees = [Tree(tuple(map(_word, tokens))) for tokens in read_conllu(path)]
    for number, tree in enumerate(trees, 1):
        if len(tree.children[ROOT]) != 1 or len(tree.subtree(ROOT)) <= len(tree.words):
            raise dedux.ModelError(
                f"{path}: sentence {number} is no tree; it needs one root, which every word "
                f"reaches through its heads: {tree.text[:60]}"
            )
    return trees


def _word(token: Token) -> Word:
    form, lemma = (
        # Python would give Turkish İ a combining dot.
        "_".join(text.replace("İ", "i").lower().split())
        for text in (token.form, token.form if token.lemma == "_" else token.lemma)
    )
    return Word(form, lemma, token.upos, token.feats, (token.head or 0) - 1, token.deprel)


def align_trees(pairs: Bitext) -> list[Links]:
    """Links between English and Turkish words. The aligner expects both sides in much the same
    order, so it is shown English lemmas with their heads last, and Turkish ones with their cases.
    """
    sources = [[(n, tree.words[n].lemma) for n in _head_last(tree)] for tree in pairs.source]
    targets = [
        [(n, x) for n, w in enumerate(tree.words) for x in (w.lemma, *_CASE.findall(w.feats))]
        for tree in pairs.target
    ]
    found = align(*([" ".join(x for _, x in row) for row in side] for side in (sources, targets)))
    return [
        sorted({(source[i][0], target[j][0]) for i, j in links})
        for source, target, links in zip(sources, targets, found, strict=True)
    ]


def _head_last(tree: Tree) -> list[int]:
    rows: dict[int, list[int]] = {}
    for n in reversed(tree.subtree(ROOT)):
        ranks = {c: _AFTER_HEAD.get(tree.words[c].relation, -1) for c in tree.children[n]} | {n: 0}
        rows[n] = [x for c in sorted(ranks, key=ranks.__getitem__) for x in rows.get(c, [n])]
    return rows[tree.children[ROOT][0]]


def align(source: Sequence[str], target: Sequence[str]) -> list[Links]:
    """As `dedux train` does."""
    return list(dedux.align(source, target, method=ALIGNING.method, unaligned=ALIGNING.unaligned))


def index(source: Sequence[str], target: Sequence[str], links: Iterable[Links]) -> Index:
    return build_index(source, target, [" ".join(f"{i}-{j}" for i, j in x) for x in links])


def language_model(lines: Sequence[str], path: Path, order: int = ORDER) -> Path:
    dedux.estimate_lm(lines, path, order)
    return path


def phrase_based(bitext: Index, spec: str | Path = "phrase", **options: Any) -> dedux.Model:
    """With the rules, lexicalised reordering and first weights that `dedux train` gives it.
    Turkish puts last what English puts first, so a jump may be of any length."""
    compiled, phrases = dedux.compile(spec), Extractor(bitext, "phrase")
    weights = first_weights(compiled.interface, []) | options.pop("weights", {})
    options |= {"weights": weights, "input_format": "text", "distortion_limit": -1}
    return compiled.load(grammar=phrases, reordering=phrases, **options)


def tuned_translations(
    name: str, model: dedux.Model, describe: Callable[[Tree], Any], data: Splits
) -> list[str]:
    """Of the test set. `describe` makes the model's input from a tree."""
    dev, test = (list(map(describe, part.source)) for part in (data.dev, data.test))
    dedux.tune(model, dev, texts(data.dev.target), iterations=ITERATIONS)
    return translate_and_time(name, model, test, texts(data.test.source))


def words_of(tree: Tree) -> str:
    return tree.text
