"""Dense models given as arrays. Each answer holds the figures that its C program prints."""

from pathlib import Path

import numpy as np

from benchmarks.programs import inputs
from benchmarks.programs.c_programs import tuned
from benchmarks.programs.peers import libraries, prolog, torch_struct
from benchmarks.programs.workload import Answer, Growth, Job, Peer, Workload, load, value


def pcfg(_: Path, words: int) -> Job:
    rule, root, preterminals = inputs.pcfg(words)
    model = load("dense_pcfg", "inside", rule=rule, root=root)
    tag = np.hstack([np.full((words, inputs.NONTERMINALS), -np.inf), preterminals])

    def call() -> Answer:
        chart = model.chart({"tag": tag, "length": [words]})
        chart.gradient("rule")
        chart.gradient("root")
        return chart.value, chart.gradient("tag")[3, inputs.NONTERMINALS + 5]

    return Job(call)


def eisner(_: Path, words: int) -> Job:
    model = load("eisner", "inside")
    scores = inputs.arcs(words)
    arc = np.full((words + 1, words + 1), -np.inf)
    arc[0, 1:], arc[1:, 1:] = scores.diagonal(), scores
    np.fill_diagonal(arc, -np.inf)

    def call() -> Answer:
        chart = model.chart({"arc": arc, "length": [words]})
        marginals = chart.gradient("arc")
        return chart.value, marginals[4, 6], marginals.sum()

    return Job(call)


def chain(_: Path, steps: int) -> Job:
    transition, emission = inputs.chain(steps)
    model = load("chain", "inside", transition=transition)

    def call() -> Answer:
        chart = model.chart({"emission": emission, "length": [steps]})
        return chart.value, chart.gradient("emission")[3, 5], chart.gradient("transition").sum()

    return Job(call)


def itg(_: Path, words: int) -> Job:
    model = load("itg", "inside")
    given = {"pair": inputs.word_pairs(words), "lengths": [(words, words)]}
    return Job(lambda: [value(model, given)])


WORKLOADS = (
    Workload(
        "pcfg",
        "Dense PCFG, marginals",
        40,
        "words",
        pcfg,
        tuned("dense_pcfg"),
        [Peer("torch-struct", torch_struct.pcfg)],
        Growth(40, 3, 2),
    ),
    Workload(
        "eisner",
        "Eisner, marginals",
        100,
        "words",
        eisner,
        tuned("eisner"),
        [Peer("torch-struct", torch_struct.eisner)],
        Growth(100, 3, 2),
    ),
    Workload(
        "chain",
        "Chain of 64 states, marginals",
        100,
        "steps",
        chain,
        tuned("chain"),
        [Peer("hmmlearn", libraries.hmmlearn_chain)],
        Growth(100, 1, 1),
    ),
    Workload(
        "itg",
        "ITG, inside",
        20,
        "words a side",
        itg,
        tuned("itg"),
        [Peer("SWI-Prolog", prolog.itg, 10)],
        Growth(20, 6, 4, factor=3),
    ),
)
