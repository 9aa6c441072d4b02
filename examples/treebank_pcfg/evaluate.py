"""Reads a PCFG off a treebank, parses the test trees' words, and reports labelled bracket F1.

Usage: python evaluate.py [FOLDER], where FOLDER holds train.trees (perhaps .gz) and test.trees.
"""

import sys
from collections import Counter
from pathlib import Path

import dedux
from dedux.formats.cfg import Word
from dedux.formats.treebank import UNKNOWN, induce_pcfg
from dedux.formats.trees import Tree, parse_tree, read_trees


def brackets(tree: Tree) -> Counter[tuple[str, int, int]]:
    """Each phrase's label and span. The root and the tags are not counted."""
    found: Counter[tuple[str, int, int]] = Counter()
    position = 0
    for node in tree.walk():
        if isinstance(node, str):
            position += 1
        elif node is not tree and any(isinstance(child, Tree) for child in node.children):
            found[node.label, position, position + len(node.words)] += 1
    return found


def main(folder: Path) -> None:
    train = min(folder.glob("train.trees*"), default=folder / "train.trees")
    grammar = induce_pcfg(read_trees(train, strip=True), min_count=2)
    known = {x.text for _, right in grammar.rules for x in right if isinstance(x, Word)}
    gold = list(read_trees(folder / "test.trees", strip=True))
    sentences = [[word if word in known else UNKNOWN for word in tree.words] for tree in gold]

    results = dedux.load("cky", grammar=grammar).run_many(sentences)
    parses = [result.output for result in results]
    guessed = [brackets(parse_tree(parse)) if parse else Counter() for parse in parses]
    wanted = list(map(brackets, gold))
    right = sum((a & b).total() for a, b in zip(guessed, wanted, strict=True))
    guesses, total = (sum(map(Counter.total, side)) for side in (guessed, wanted))
    print(f"{len(grammar.rules)} rules; {len(gold)} sentences, {parses.count(None)} with no parse")
    print(
        f"precision {right / max(guesses, 1):.1%}, recall {right / total:.1%}, "
        f"F1 {2 * right / (guesses + total):.1%}"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)
