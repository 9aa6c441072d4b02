from functools import cache
from pathlib import Path

from examples.deep_transfer.system import Transfer
from examples.experiment import compare_systems, run_experiment
from examples.parallel_treebank import SAMPLE, align_trees, read_atis, texts, tuned_translations


def experiment(data: Path, work: Path) -> None:
    """Transfers English deep trees to Turkish, choosing each node alone or all by tree-Viterbi."""
    splits = read_atis(data)
    train, test = splits.train, splits.test
    transfer = Transfer(train, align_trees(train))
    describe = cache(transfer.describe)
    outputs = {
        name: tuned_translations(name, transfer.load(transitions=transitions), describe, splits)
        for name, transitions in (("each alone", 0), ("tree-Viterbi", 1))
    }
    compare_systems(outputs, texts(test.target))


if __name__ == "__main__":
    run_experiment(experiment, SAMPLE)
