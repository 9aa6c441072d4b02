"""For the models that start from a plain bitext with train, dev and test parts."""

from pathlib import Path

import dedux
from dedux.locations import GRAMMARS
from dedux.training.text import read_parallel
from examples.experiment import data_file

GERMAN_SAMPLE = GRAMMARS / "de-en"


def read_part(data: Path, part: str, *languages: str) -> list[list[str]]:
    """The files, such as train.de, may be compressed, and may be in the subfolder `corpus`."""
    folder = data / "corpus" if (data / "corpus").is_dir() else data
    return read_parallel(*(data_file(folder, f"{part}.{language}") for language in languages))


def train_baseline(data: Path, work: Path, system: str, source: str, target: str) -> Path:
    """Returns the model's folder. A second call with the same `work` reuses it."""
    train, dev = (read_part(data, part, source, target) for part in ("train", "dev"))
    dedux.train(train[0], train[1], work / "model", dev[0], dev[1], systems=[system], classes=())
    return work / "model"
