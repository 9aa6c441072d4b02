from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

import dedux
from dedux.training.align import align_bitext
from dedux.training.bitext import read_bitext
from dedux.training.extraction.index import SentencePair
from dedux.training.output import write_lines
from dedux.training.train import ALIGNING, ITERATIONS, ORDER
from examples.bitext import GERMAN_SAMPLE, read_part
from examples.experiment import compare_systems, run_experiment, sign_test, translate_and_time
from examples.induced_categories.blocks import Blocks, cut
from examples.induced_categories.labels import Grammar, Lexicon, fit, log_likelihoods
from examples.induced_categories.system import load_decoder

SPLITS = 3
# The halves of a label drift apart slowly, so the first steps after a split see only some pairs.
FIRST_PAIRS, STEPS_ON_FIRST, STEPS_ON_ALL = 4000, 16, 5
MOST_HELD_OUT = 1000


def align_and_cut(german: list[str], english: list[str]) -> list[Blocks]:
    lines = align_bitext(read_bitext(german, english), ALIGNING).lines()
    corpus = []
    for source, target, line in zip(german, english, lines, strict=True):
        links = [(int(i), int(j)) for i, j in (link.split("-") for link in line.split())]
        if links:
            corpus.append(cut(SentencePair(source.split(), target.split(), links)))
    return corpus


def induce(lexicon: Lexicon, train: Sequence[Any], held_out: Sequence[Any]) -> list[Grammar]:
    """The grammar with one label, and the last one that splitting gives."""
    grammar = baseline = fit(Grammar.with_one_label(lexicon), lexicon, train, 1)
    first, random = log_likelihoods(baseline, lexicon, held_out), np.random.default_rng(0)
    leaves = sum(len(given["sentence"]) for given in held_out)

    def report(found: Any) -> None:
        test = f" (sentences: {sign_test(found, first)})" * (found is not first)
        print(
            f"labels {len(grammar.root)}: held-out log likelihood {found.sum():.0f}, "
            f"perplexity {np.exp(-found.sum() / leaves):.1f} a phrase pair{test}",
            flush=True,
        )

    report(first)
    for split in range(1, SPLITS + 1):
        grammar = fit(grammar.split(random), lexicon, train[:FIRST_PAIRS], STEPS_ON_FIRST)
        if split == SPLITS and len(train) > FIRST_PAIRS:
            grammar = fit(grammar, lexicon, train, STEPS_ON_ALL)
        report(log_likelihoods(grammar, lexicon, held_out))
    return [baseline, grammar]


def describe(grammar: Grammar, lexicon: Lexicon) -> None:
    pairs = {lexicon.symbol(pair): pair for pair in lexicon.counts}
    for label, weights in enumerate(grammar.emit):
        best = [pairs[lexicon.symbols[n]] for n in np.argsort(-weights[:-1])[:5]]
        shown = ", ".join(f"{' '.join(source)}/{' '.join(target)}" for source, target in best)
        straight, inverted = grammar.join[label].sum(axis=(1, 2))
        print(f"{label}: straight {straight:.2f}, inverted {inverted:.2f}; {shown}")


def experiment(data: Path, work: Path) -> dict[str, list[str]]:
    """Splits the one label of a German-English grammar, and translates with and without."""
    (german, english), (dev, dev_references), (test, references) = (
        read_part(data, part, "de", "en") for part in ("train", "dev", "test")
    )
    dedux.estimate_lm(english, work / "lm.arpa", ORDER)
    corpus = align_and_cut(german, english)
    kept = len(corpus) - min(len(corpus) // 10, MOST_HELD_OUT)
    lexicon = Lexicon(corpus[:kept])
    inputs = list(map(lexicon.as_input, corpus))
    grammars = induce(lexicon, inputs[:kept], inputs[kept:])
    describe(grammars[-1], lexicon)

    outputs = {}
    for grammar in grammars:
        name, model = (
            f"labels-{len(grammar.root)}",
            load_decoder(grammar, lexicon, work / "lm.arpa"),
        )
        np.savez(work / f"{name}.npz", **vars(grammar))
        tuned = dedux.tune(model, dev, dev_references, iterations=ITERATIONS)
        print(f"{name}: dev BLEU {tuned.score:.2f}", flush=True)
        outputs[name] = translate_and_time(name, model, test, test)
        write_lines(work / f"{name}.out", outputs[name])
    compare_systems(outputs, references)
    return outputs


if __name__ == "__main__":
    run_experiment(experiment, GERMAN_SAMPLE)
