from pathlib import Path

from examples.experiment import compare_systems, run_experiment, tune_and_translate
from examples.parallel_treebank import (
    SAMPLE,
    align_trees,
    index,
    language_model,
    phrase_based,
    read_atis,
    report_times,
    texts,
)
from examples.treelets import system


def experiment(data: Path, work: Path) -> None:
    """Translates English trees to Turkish with treelets, and their words with phrases."""
    train, dev, test = read_atis(data)
    links, references = align_trees(train), texts(dev.target)
    lm = language_model(texts(train.target), work / "words.arpa")
    phrases = phrase_based(index(texts(train.source), texts(train.target), links), lm=lm)
    treelets, order = system.train(train, links, lm)
    dev_trees, test_trees = ([order.describe(x) for x in part.source] for part in (dev, test))
    outputs = {
        "phrases": tune_and_translate(phrases, texts(dev.source), references, texts(test.source)),
        "treelets": tune_and_translate(treelets, dev_trees, references, test_trees),
    }
    compare_systems(outputs, texts(test.target))
    report_times("phrases", phrases, texts(test.source), test.source)
    report_times("treelets", treelets, test_trees, test.source)


if __name__ == "__main__":
    run_experiment(experiment, SAMPLE)
