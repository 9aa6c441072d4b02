"""The command line that the benchmarks share."""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measure import MeasureError
from dedux.errors import DeduxError


def new_parser(name: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(f"python -m benchmarks.{name}", description=description)
    parser.add_argument(
        "--shared",
        metavar="DIR",
        type=_shared,
        required=True,
        help="holds the real models in data/, and perhaps hand-tuned C in limits/",
    )
    return parser


def _shared(name: str) -> Path:
    if not Path(name, "data").is_dir():
        raise argparse.ArgumentTypeError(f"{name} holds no folder data/")
    return Path(name).absolute()


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected 1 or more, not {text}")
    return int(text)


def program(name: str) -> str:
    if not (found := shutil.which(name)):
        raise argparse.ArgumentTypeError(f"{name} is not a program")
    return os.path.abspath(found)


@contextmanager
def measuring() -> Iterator[Path]:
    """Gives a scratch folder, and ends the command with a message if a measurement fails."""
    try:
        with tempfile.TemporaryDirectory() as scratch:
            yield Path(scratch)
    except (MeasureError, DeduxError, OSError) as error:
        sys.exit(f"error: {error}")
