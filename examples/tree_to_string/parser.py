"""A treebank parser that gives the best tree and a pruned forest."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence

import dedux
from dedux.formats.cfg import Grammar, Word
from dedux.formats.parses import Parses
from dedux.formats.treebank import induce_pcfg
from dedux.formats.trees import ROOT, Tree, parse_tree
from dedux.training.trees import HELPER

MARK = "^"
RARE, SUFFIX, LEAST_TAG_SHARE = 3, 2, 0.02


def annotated(tree: Tree, parent: str = ROOT) -> Tree:
    """A phrase's label also names its parent, and a binarisation node's its next sibling."""
    context = tree.label.removeprefix(HELPER)
    children = [x if isinstance(x, str) else annotated(x, context) for x in tree.children]
    match children:
        case [str()]:
            return tree
        case [Tree(label=label) as helper, Tree() as sibling] if label.startswith(HELPER):
            helper.label = f"{plain(label)}{MARK}{plain(sibling.label)}"
    return Tree(f"{tree.label}{MARK}{parent}", children)


def plain(label: str) -> str:
    return label.partition(MARK)[0]


def ending(word: str) -> str:
    return "0" if word[0].isdigit() else word[-SUFFIX:]


def estimate_grammar(trees: list[str], vocabulary: Iterable[str]) -> Grammar:
    """A rare word of the vocabulary also gets the tags of the rare words that end as it does."""
    parsed = [Tree(ROOT, [annotated(parse_tree(tree))]) for tree in trees]
    grammar = induce_pcfg(parsed)
    nodes = [node for tree in parsed for node in tree.walk() if isinstance(node, Tree)]
    tagged = [(node.label, x) for node in nodes for x in node.children if isinstance(x, str)]
    tags, words = Counter(tag for tag, _ in tagged), Counter(word for _, word in tagged)
    rare = Counter(tag for tag, word in tagged if words[word] <= RARE) or tags
    endings = Counter((tag, ending(word)) for tag, word in tagged if words[word] <= RARE)
    for word in (word for word in sorted({*vocabulary}) if words[word] <= RARE):
        guesses = {tag: endings[tag, ending(word)] + n / rare.total() for tag, n in rare.items()}
        for tag, guess in guesses.items():
            if (share := guess / sum(guesses.values())) >= LEAST_TAG_SHARE:
                grammar.add((tag, (Word(word),)), share / tags[tag])
    # Any sentence has a parse, however poor.
    for tag in tags:
        grammar.add((ROOT, (tag,)), 1e-12)
        grammar.add((ROOT, (ROOT, tag)), 1e-12)
    return grammar


def parse(trees: list[str], sentences: list[str], threshold: float) -> list[Sequence[str]]:
    """The best parses; and forests of the parts of every parse that is `threshold` as likely."""

    def prune(chart: dedux.Chart) -> tuple[str, str]:
        forest = chart.forest.prune(threshold)
        best = Parses.of_tree(parse_tree(forest.best()[0].output)) if forest else Parses()
        return _as_line(best), _as_line(forest.parses())

    parser = dedux.load("cky", grammar=estimate_grammar(trees, " ".join(sentences).split()))
    pairs = parser.map_charts(prune, sentences, semiring="viterbi", input_format="text")
    return list(zip(*pairs, strict=True))


def _as_line(parses: Parses) -> str:
    labels = [label and plain(label) for label in parses.labels]
    return json.dumps(Parses(labels, parses.edges).to_json())
