"""For the models that start from a plain bitext with train, dev and test parts."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import binomtest

import dedux
from dedux.training.text import read_parallel
from examples.experiment import translate

GERMAN_SAMPLE = Path(__file__).parent.parent / "grammars" / "de-en"


def read_part(data: Path, part: str, *languages: str) -> list[list[str]]:
    """The files, such as train.de, may be compressed, and may be in the subfolder `corpus`."""
    folder = data / "corpus" if (data / "corpus").is_dir() else data
    files = [folder / f"{part}.{language}" for language in languages]
    return read_parallel(*(Path(f"{x}.gz") if Path(f"{x}.gz").exists() else x for x in files))


def train_baseline(data: Path, work: Path, system: str, source: str, target: str) -> Path:
    """Returns the model's folder. A second call with the same `work` reuses it."""
    train, dev = (read_part(data, part, source, target) for part in ("train", "dev"))
    dedux.train(train[0], train[1], work / "model", dev[0], dev[1], systems=[system], classes=())
    return work / "model"


def sign_test(scores: ArrayLike, baseline: ArrayLike) -> str:
    """Over paired scores, of which higher is better."""
    differences = np.asarray(scores, np.float64) - np.asarray(baseline, np.float64)
    wins, losses = int((differences > 1e-9).sum()), int((differences < -1e-9).sum())
    p = binomtest(wins, wins + losses).pvalue if wins + losses else 1.0
    return f"{wins} better, {losses} worse, p = {p:.2g}"


def translate_and_time(
    name: str, model: dedux.Model, inputs: Sequence[Any], sentences: Sequence[str]
) -> list[str]:
    """Prints the CPU time for the shortest and the longest fifth of the sentences."""
    lengths = np.array([len(sentence.split()) for sentence in sentences])
    outputs, times = [""] * len(inputs), []
    translate(model, inputs[:1])  # which may compile the spec
    for group in filter(len, np.array_split(np.argsort(lengths, kind="stable"), 5)):
        start = time.process_time()
        for number, output in zip(group, translate(model, [inputs[n] for n in group]), strict=True):
            outputs[number] = output
        each = 1000 * (time.process_time() - start) / len(group)
        times.append(f"{each:.2f} ms for {lengths[group].mean():.0f} words")
    print(f"{name}: {times[0]}, {times[-1]}", flush=True)
    return outputs
