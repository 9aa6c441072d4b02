from pathlib import Path

from examples.deep_transfer.system import Transfer
from examples.experiment import compare_systems, run_experiment, tune_and_translate
from examples.parallel_treebank import SAMPLE, align_trees, read_atis, report_times, texts


def experiment(data: Path, work: Path) -> None:
    """Transfers English deep trees to Turkish, choosing each node alone or all by tree-Viterbi."""
    train, dev, test = read_atis(data)
    transfer = Transfer(train, align_trees(train))
    dev_trees, test_trees = ([transfer.describe(x) for x in part.source] for part in (dev, test))
    models = {"each alone": transfer.load(transitions=0), "tree-Viterbi": transfer.load()}
    outputs = {
        name: tune_and_translate(model, dev_trees, texts(dev.target), test_trees)
        for name, model in models.items()
    }
    compare_systems(outputs, texts(test.target))
    report_times("tree-Viterbi", models["tree-Viterbi"], test_trees, test.source)


if __name__ == "__main__":
    run_experiment(experiment, SAMPLE)
