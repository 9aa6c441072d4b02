from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import dedux
from dedux.training.extraction import Extractor
from dedux.training.first_weights import first_weights
from dedux.training.train import ITERATIONS
from examples.experiment import compare_systems, run_experiment, translate, translate_and_time
from examples.parallel_treebank import (
    SAMPLE,
    Links,
    align,
    index,
    language_model,
    read_pairs,
    texts,
)
from examples.prereordering.rewriting import SPEC, describe, lattice

FOLDS = 5  # the first is for tuning, and the others for testing
Pair = tuple[str, str, Links]


class System(NamedTuple):
    inputs: list[str]
    input_format: str
    training: list[list[Pair]]  # for each fold, pairs from all the others


def experiment(data: Path, work: Path) -> None:
    """Translates German as it stands, rewritten, and as a lattice of both, by cross-validation."""
    trees, english = read_pairs(data, "pud-ud-test", "de", "en")
    if len(trees) < FOLDS:
        raise dedux.ModelError(f"{data}: cross-validation needs at least {FOLDS} pairs")
    source, target = texts(trees), texts(english)
    lms = [language_model(without(target, k), work / f"{k}.arpa") for k in range(FOLDS)]
    original = System(source, "text", aligned_folds(source, target))
    systems, changed = {"original": original}, {}
    rewriter, described = dedux.load(SPEC), [describe(tree) for tree in trees]
    for name, statements in ("questions", 0), ("statements too", 1):
        rewriter.update(statements=statements)
        rewritten = translate_and_time(f"rewriting {name}", rewriter, described, source)
        changed[name] = [new != old for new, old in zip(rewritten, source, strict=True)]
        string = System(rewritten, "text", aligned_folds(rewritten, target))
        both = [
            old + [pair for pair, before in zip(new, old, strict=True) if pair[0] != before[0]]
            for old, new in zip(original.training, string.training, strict=True)
        ]
        systems[f"{name}, string"] = string
        systems[f"{name}, lattice"] = System([lattice(rewriter, x) for x in trees], "plf", both)

    tested = [n for k in range(1, FOLDS) for n in range(k, len(trees), FOLDS)]
    outputs = {name: cross_validate(system, lms, target) for name, system in systems.items()}
    print(f"all {len(tested)} test sentences")
    compare_systems(outputs, [target[n] for n in tested])
    for name, is_changed in changed.items():
        if places := [place for place, n in enumerate(tested) if is_changed[n]]:
            print(f"the {len(places)} that are rewritten under `{name}`")
            names = ["original", f"{name}, string", f"{name}, lattice"]
            compare_systems(
                {x: [outputs[x][place] for place in places] for x in names},
                [target[tested[place]] for place in places],
            )
    for name in "original", "statements too, lattice":
        model = decoder(systems[name], 0, lms[0])
        translate_and_time(name, model, systems[name].inputs[::FOLDS], source[::FOLDS])


def without(lines: Sequence[str], fold: int) -> list[str]:
    return [line for n, line in enumerate(lines) if n % FOLDS != fold]


def aligned_folds(source: Sequence[str], target: Sequence[str]) -> list[list[Pair]]:
    folds = [(without(source, k), without(target, k)) for k in range(FOLDS)]
    return [list(zip(*sides, align(*sides), strict=True)) for sides in folds]


def decoder(system: System, fold: int, lm: Path) -> dedux.Model:
    spec, pairs = dedux.compile("hiero"), system.training[fold]
    bitext = index([x[0] for x in pairs], [x[1] for x in pairs], [x[2] for x in pairs])
    weights = first_weights(spec.interface, [])
    return spec.load(
        grammar=Extractor(bitext), lm=lm, weights=weights, input_format=system.input_format
    )


def cross_validate(system: System, lms: Sequence[Path], target: Sequence[str]) -> list[str]:
    first = decoder(system, 0, lms[0])
    weights = dedux.tune(
        first, system.inputs[::FOLDS], target[::FOLDS], iterations=ITERATIONS
    ).weights
    outputs = []
    for fold in range(1, FOLDS):
        model = decoder(system, fold, lms[fold])
        model.update(weights=weights)
        outputs += translate(model, system.inputs[fold::FOLDS])
    return outputs


if __name__ == "__main__":
    run_experiment(experiment, SAMPLE)
