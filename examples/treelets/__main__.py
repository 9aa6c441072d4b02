from pathlib import Path

from examples.experiment import compare_systems, run_experiment
from examples.parallel_treebank import (
    SAMPLE,
    align_trees,
    index,
    language_model,
    phrase_based,
    read_atis,
    texts,
    tuned_translations,
    words_of,
)
from examples.treelets import system


def experiment(data: Path, work: Path) -> None:
    """Translates English trees to Turkish with treelets, and their words with phrases."""
    splits = read_atis(data)
    train, test = splits.train, splits.test
    links = align_trees(train)
    lm = language_model(texts(train.target), work / "words.arpa")
    phrases = phrase_based(index(texts(train.source), texts(train.target), links), lm=lm)
    treelets, order = system.train(train, links, lm)
    outputs = {
        "phrases": tuned_translations("phrases", phrases, words_of, splits),
        "treelets": tuned_translations("treelets", treelets, order.describe, splits),
    }
    compare_systems(outputs, texts(test.target))


if __name__ == "__main__":
    run_experiment(experiment, SAMPLE)
