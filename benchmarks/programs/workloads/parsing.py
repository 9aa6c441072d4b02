"""Real grammars over their test sentences."""

from functools import partial
from pathlib import Path

import dedux
from benchmarks.programs import inputs
from benchmarks.programs.c_programs import tuned
from benchmarks.programs.inputs import CORPUS, treebank_folder
from benchmarks.programs.peers import libraries, prolog
from benchmarks.programs.workload import LIMITS, Growth, Job, Peer, Workload, load, value


def treebank(semiring: str, shared: Path, words: int) -> Job:
    model = load("treebank_cky", semiring, facts=treebank_folder(shared))
    sentences = inputs.treebank_sentences(shared, words)
    return Job(lambda: [sum(value(model, s) for s in sentences)], len(sentences))


def atis(spec: str, semiring: str, shared: Path, words: int) -> Job:
    model = dedux.load(spec, grammar=inputs.atis_grammar(shared), semiring=semiring, **LIMITS)
    sentences = inputs.atis_sentences(shared, words)
    return Job(lambda: [value(model, s) for s in sentences], len(sentences))


TREEBANK = (
    Workload(
        "treebank-viterbi",
        "Treebank CKY, Viterbi",
        CORPUS,
        "words",
        partial(treebank, "viterbi"),
        tuned("treebank_cky", data=treebank_folder),
        [Peer("NLTK", libraries.nltk_viterbi, 5)],
        Growth(20, 3, 2),
        needs_shared=True,
    ),
    Workload(
        "treebank-inside",
        "Treebank CKY, inside",
        CORPUS,
        "words",
        partial(treebank, "inside"),
        tuned("treebank_cky", "-DINSIDE", data=treebank_folder),
        growth=Growth(20, 3, 2),
        needs_shared=True,
    ),
)
ATIS = tuple(
    Workload(
        f"atis-{task}-{spec}",
        f"ATIS, {task}, with `{spec}`",
        CORPUS,
        "words",
        partial(atis, spec, semiring),
        peers=[Peer("SWI-Prolog", partial(prolog.atis, task))],
        growth=Growth(12, 3, 2),
        needs_shared=True,
    )
    for spec in ("cky", "earley")
    for task, semiring in (("recognise", "boolean"), ("count", "count"))
)
