"""English to French, from a parse or from a forest of parses."""

from functools import cache, partial
from pathlib import Path

import dedux
from dedux.training.extraction.ghkm import extract_ghkm
from dedux.training.text import read_sentences
from dedux.training.trees import prepare_trees
from examples import parsed_bitext as shared
from examples.experiment import compare_systems, run_experiment
from examples.tree_to_string.parser import parse
from examples.workshop import open_workshop

THRESHOLD = 0.002


def experiment(data: Path, work: Path) -> None:
    """Compares a forest with the best parse. DATA has train.etrees, train.f and the test's."""
    train, dev, test = shared.read_splits(data)
    with open_workshop(work) as shop:
        needs = shared.digest(train, dev, test), THRESHOLD
        links = shop.links("en-fr", train.english, train.french)
        lm = shop.language_model("french", train.french)
        trees = prepare_trees(train.trees, binarize="left")
        extract = partial(extract_ghkm, trees, train.french, links, format="t2s", compose=3)
        rules = shop.file("rules", needs, extract)

        sentences = dev.english + test.english
        parses = cache(partial(parse, trees, sentences, THRESHOLD))
        inputs = {
            "best-parse": read_sentences(shop.lines("best.json", needs, lambda: parses()[0])),
            "forest": read_sentences(shop.lines("forests.json", needs, lambda: parses()[1])),
            "given-trees": prepare_trees(dev.trees + test.trees, binarize="left"),
            "hiero": sentences,
        }
        weights = shared.TREE_RULE_WEIGHTS | {"ParseScore": 0.1}
        load = partial(dedux.load, "tree_to_string", grammar=rules, lm=lm, weights=weights)
        load_hiero = partial(shared.load_hiero, train.english, train.french, links, lm)
        outputs, split = {}, len(dev.english)
        for name, lines in inputs.items():
            loader = load_hiero if name == "hiero" else load
            system = shared.System(name, loader, lines[:split], lines[split:])
            outputs[name] = system.translations(shop, needs, dev.french, test.english)
    compare_systems(outputs, test.french)


if __name__ == "__main__":
    run_experiment(experiment, shared.SAMPLE)
