"""Dynamic programs from outside parsing, each with a plain C version."""

from pathlib import Path

import numpy as np

from benchmarks.programs.c_programs import plain
from benchmarks.programs.inputs import integers, noise
from benchmarks.programs.workload import Job, Prepare, Workload, load, value


def _bases(first: int, count: int) -> list[str]:
    return ["ACGU"[base] for base in integers(first, count, 4)]


def edit_distance(_: Path, letters: int) -> Job:
    model = load("edit_distance", "tropical")
    given = _bases(0, letters), _bases(1_000_000, letters)
    return Job(lambda: [value(model, given)])


def knapsack(_: Path, items: int) -> Job:
    model = load("knapsack", "viterbi")
    sizes, worths = 1 + integers(0, items, 100), 1 + integers(1_000_000, items, 100)
    rows = np.column_stack([np.arange(items), sizes, worths])
    return Job(lambda: [value(model, {"item": rows, "limits": [(items, 20 * items)]})])


def nussinov(_: Path, bases: int) -> Job:
    model = load("nussinov", "viterbi")
    given = _bases(0, bases)
    return Job(lambda: [value(model, given)])


def semi_markov(_: Path, positions: int) -> Job:
    labels, widest = 24, 10
    model = load("semi_markov", "inside", transition=-4 * noise(0, labels, labels))
    segment = -4 * noise(1_000_000, positions, widest + 1, labels)
    segment[:, 0] = -np.inf
    return Job(lambda: [value(model, {"segment": segment, "length": [positions]})])


def trigram_hmm(_: Path, words: int) -> Job:
    tags, vocabulary = 40, 1000
    transition = [
        (f"t{a}", f"t{b}", f"t{c}", float(weight))
        for (a, b, c), weight in np.ndenumerate(np.exp(-4 * noise(0, tags, tags, tags)))
    ]
    emission = [
        (f"t{tag}", f"w{word}", float(np.exp(-4 * x)))
        for (word, tag), x in np.ndenumerate(noise(1_000_000, vocabulary, tags))
        if x < 0.2 or tag == word % tags
    ]
    model = load("trigram_hmm", "viterbi", transition=transition, emission=emission)
    given = [f"w{word}" for word in integers(2_000_000, words, vocabulary)]
    return Job(lambda: [value(model, given)])


def _row(prepare: Prepare, title: str, size: int, unit: str) -> Workload:
    name = prepare.__name__
    return Workload(name.replace("_", "-"), title, size, unit, prepare, plain(name))


WORKLOADS = (
    _row(edit_distance, "Edit distance", 500, "letters a side"),
    _row(knapsack, "Knapsack, capacity 20 an item", 200, "items"),
    _row(nussinov, "Nussinov RNA folding", 200, "bases"),
    _row(semi_markov, "Semi-Markov CRF, 24 labels, log Z", 200, "positions"),
    _row(trigram_hmm, "Second-order HMM, 40 tags, Viterbi", 100, "words"),
)
