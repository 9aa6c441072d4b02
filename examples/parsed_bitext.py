"""The data that the syntax-based models share: English parse trees with French translations."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import dedux
from dedux.formats.trees import is_no_tree, parse_tree
from dedux.formats.weights import format_weights
from dedux.locations import GRAMMARS
from dedux.training.extraction import Extractor, build_index
from dedux.training.first_weights import first_weights
from dedux.training.steps import digest_lines
from dedux.training.text import read_parallel, read_sentences
from dedux.training.trees import prepare_trees
from examples.experiment import data_file, translate_and_time
from examples.workshop import Workshop

SAMPLE = GRAMMARS / "en-fr-trees"
DEV_SHARE, LONGEST_DEV = 8, 30
ITERATIONS, TUNING_POP_LIMIT = 4, 50
TREE_RULE_WEIGHTS = {
    "LanguageModel": 0.5,
    "WordPenalty": -0.8,
    "PassThrough": -0.5,
    "RuleGivenRoot": -0.05,
    "RuleGivenTree": -0.1,
    "RuleGivenString": -0.1,
    "LeavesGivenWords": -0.15,
    "WordsGivenLeaves": -0.15,
    "LexLeavesGivenWords": -0.15,
    "LexWordsGivenLeaves": -0.15,
    "Rarity": -0.2,
}


@dataclass(frozen=True)
class Pairs:
    """Lower-cased, and with a line for each pair."""

    trees: list[str]
    english: list[str]
    french: list[str]

    @staticmethod
    def of(pairs: Sequence[tuple[str, str]]) -> Pairs:
        trees = prepare_trees([tree for tree, _ in pairs], lowercase=True)
        english = [" ".join(parse_tree(tree).words) for tree in trees]
        return Pairs(trees, english, [" ".join(line.lower().split()) for _, line in pairs])


def digest(*splits: Pairs) -> list[str]:
    return [digest_lines(split.trees + split.french) for split in splits]


def read_splits(data: Path) -> tuple[Pairs, Pairs, Pairs]:
    """Training, dev and test pairs. The dev pairs are held out of `train.etrees` and `train.f`."""

    def read(split: str) -> list[tuple[str, str]]:
        files = (data_file(data, f"{split}.{end}") for end in ("etrees", "f"))
        return [
            pair for pair in zip(*read_parallel(*files), strict=True) if not is_no_tree(pair[0])
        ]

    # A formula that is said every day would make the dev set too easy.
    pairs = list({french: (tree, french) for tree, french in read("train")}.values())
    dev = [pair for pair in pairs[::DEV_SHARE] if len(pair[1].split()) <= LONGEST_DEV]
    return Pairs.of([x for x in pairs if x not in dev]), Pairs.of(dev), Pairs.of(read("test"))


def hiero_weights() -> dict[str, float]:
    return first_weights(dedux.compile("hiero").interface, [])


def load_hiero(source: list[str], target: list[str], links: list[str], lm: Path) -> dedux.Model:
    rules = Extractor(build_index(source, target, links), "hiero")
    return dedux.load("hiero", grammar=rules, lm=lm, weights=hiero_weights())


@dataclass(frozen=True)
class System:
    name: str
    load: Callable[[], dedux.Model]
    dev: Sequence[str]
    test: Sequence[str]
    weights_of: str = ""  # an earlier system, if it is the same model

    def translations(
        self, shop: Workshop, needs: object, references: list[str], sentences: list[str]
    ) -> list[str]:
        """Tunes on the dev set's `references`. The test set's `sentences` give their lengths."""

        def translate() -> list[str]:
            model = self.load()
            tune = partial(self._tune, model, references)
            model.update(weights=shop.file(f"{self.weights_of or self.name}.weights", needs, tune))
            return translate_and_time(self.name, model, self.test, sentences)

        return read_sentences(shop.lines(f"{self.name}.out", needs, translate))

    def _tune(self, model: dedux.Model, references: list[str], out: Path) -> None:
        usual = model.params["pop_limit"]
        model.update(pop_limit=TUNING_POP_LIMIT)
        tuned = dedux.tune(model, self.dev, references, iterations=ITERATIONS)
        print(f"{self.name}: dev BLEU {tuned.score:.2f}", flush=True)
        out.write_bytes(format_weights(tuned.weights))
        model.update(pop_limit=usual)
