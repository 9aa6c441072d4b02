from collections.abc import Sequence
from pathlib import Path

import dedux
from dedux.training.output import write_lines
from dedux.training.train import ITERATIONS
from examples.bitext import GERMAN_SAMPLE, read_part, train_baseline
from examples.experiment import compare_systems, run_experiment, translate, translate_and_time
from examples.paraphrase.paraphraser import PIVOT, calibrate, change, repeated_rules, write_rules

SMALL_SETS, LEAST_SIZE = 10, 20
# The weights from which `dedux train` starts were tuned on real dev sets, which would hide the
# effect of the references. These know only that probabilities should be high.
UNTUNED = {
    "LanguageModel": 1.0,
    "WordPenalty": -2.0,
    "PassThrough": -1.0,
    **dict.fromkeys(("EgivenFCoherent", "FgivenE", "MaxLexFgivenE", "MaxLexEgivenF"), -0.5),
}


def paraphrase(folder: Path, work: Path, sentences: list[str]) -> list[str]:
    write_rules(folder / "bitext.index", work / "rules")
    model = dedux.load(PIVOT, pair=repeated_rules(work / "rules"), lm=folder / "lm.arpa")
    (work / "rules").unlink()
    calibrate(model, sentences)
    paraphrases = translate_and_time("paraphrasing", model, sentences, sentences)
    changed, ratio = change(paraphrases, sentences)
    print(f"{changed:.1%} of the paraphrases' words are new, and the length ratio is {ratio:.3f}")
    write_lines(work / "dev.paraphrases", paraphrases)
    return paraphrases


def tune_on_parts(
    model: dedux.Model, dev: list[str], references: Sequence[list[str]], test: list[str], parts: int
) -> list[str]:
    """Weights that were tuned on one part of the dev set translate one part of the test set."""
    outputs = [""] * len(test)
    for part in range(parts):
        model.update(weights=UNTUNED)
        own = slice(part, None, parts)
        dedux.tune(model, dev[own], [x[own] for x in references], iterations=ITERATIONS)
        outputs[own] = translate(model, test[own])
    return outputs


def experiment(data: Path, work: Path) -> list[str]:
    """Tunes a German-English system on one reference, and on that and its paraphrase."""
    folder = train_baseline(data, work, "hiero", "de", "en")
    (dev, human), (test, references) = (read_part(data, x, "de", "en") for x in ("dev", "test"))
    paraphrases = paraphrase(folder, work, human)
    model = dedux.load("hiero", model=folder, input_format="text")
    for parts in sorted({1, max(1, min(SMALL_SETS, len(dev) // LEAST_SIZE))}):
        print(f"tuned on {len(dev) // parts} sentences:", flush=True)
        outputs = {
            "one-reference": tune_on_parts(model, dev, [human], test, parts),
            "with-paraphrase": tune_on_parts(model, dev, [human, paraphrases], test, parts),
        }
        for name, lines in outputs.items():
            write_lines(work / f"{name}.{parts}.out", lines)
        compare_systems(outputs, references)
    return paraphrases


if __name__ == "__main__":
    run_experiment(experiment, GERMAN_SAMPLE)
