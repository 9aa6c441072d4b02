"""French to English, with rules that build English constituents."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import dedux
from dedux.training.extraction import Extractor, build_index
from dedux.training.extraction.ghkm import extract_ghkm
from dedux.training.trees import prepare_trees
from examples import parsed_bitext as shared
from examples.experiment import compare_systems, run_experiment
from examples.string_to_tree.labels import entity_tags, unknown_labels
from examples.workshop import Workshop, open_workshop

GHKM: dict[str, Any] = {"format": "cdec", "string_first": True, "max_scope": 3, "min_abstract": 2}


def experiment(data: Path, work: Path) -> None:
    """Compares GHKM and SAMT rules with Hiero's. DATA has train.etrees, train.f and the test's."""
    train, dev, test = shared.read_splits(data)
    outputs, needs = {}, shared.digest(train, dev, test)
    with open_workshop(work) as shop:
        for name, load in loaders(train, shop).items():
            same = name.removesuffix("-binarised")
            system = shared.System(name, load, dev.french, test.french, weights_of=same)
            outputs[name] = system.translations(shop, needs, dev.english, test.french)
    compare_systems(outputs, test.english)


def loaders(train: shared.Pairs, shop: Workshop) -> dict[str, Callable[[], dedux.Model]]:
    links = shop.links("fr-en", train.french, train.english)
    lm = shop.language_model("english", train.english)
    load = partial(dedux.load, "string_to_tree", lm=lm, unknown_label=unknown_labels(train.trees))

    def samt(with_entities: bool) -> dedux.Model:
        trees = prepare_trees(train.trees, tags=[map(entity_tags, train.trees)] * with_entities)
        index = build_index(train.french, train.english, links, trees=trees)
        weights = shared.hiero_weights() | {"LabelsGivenRule": -0.05, "Glue": -0.1}
        return load(grammar=Extractor(index, "samt"), weights=weights)

    def ghkm(name: str, **options: Any) -> dedux.Model:
        def extract(out: Path) -> None:
            trees = prepare_trees(train.trees, binarize="left")
            found = extract_ghkm(trees, train.french, links, out, **GHKM | options)
            print(f"{name}: {found.summary()}")

        rules = shop.file(f"{name}.rules", (shared.digest(train), options), extract)
        return load(grammar=rules, weights=shared.TREE_RULE_WEIGHTS | {"Glue": -0.3})

    return {
        "hiero": partial(shared.load_hiero, train.french, train.english, links, lm),
        "samt": partial(samt, with_entities=False),
        "samt-entities": partial(samt, with_entities=True),
        "ghkm-minimal": partial(ghkm, "ghkm-minimal"),
        "ghkm": partial(ghkm, "ghkm", compose=3),
        "ghkm-binarised": partial(ghkm, "ghkm-binarised", compose=3, binarize=True),
    }


if __name__ == "__main__":
    run_experiment(experiment, shared.SAMPLE)
