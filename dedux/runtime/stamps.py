"""Tells whether files have changed, without reading them through."""

import os
import time
from contextlib import suppress
from functools import cache
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from dedux.runtime import cache as disk

_SAMPLE = 4096
# How long a file's clock may stand still, in nanoseconds: usually, and where it counts seconds.
_TICK, _COARSE_TICK = 20_000_000, 2_000_000_000


class Stamp(NamedTuple):
    size: int
    inode: int
    modified: int
    changed: int  # which, unlike the time above, no program can set
    ends: str  # for file systems that fix all of those


def size_of(path: Path) -> int:
    with suppress(OSError, ValueError):
        return os.stat(path).st_size
    return 0


def stamp(path: PathLike[str]) -> Stamp | None:
    """Differs after any change to the file. None if that cannot be promised, as for a pipe."""
    with suppress(OSError, ValueError):
        if not os.path.isfile(path):
            return None
        with open(path, "rb", buffering=0) as file:
            status = os.fstat(file.fileno())  # over a network, only an open file's is fresh
            places = (0, max(status.st_size - _SAMPLE, 0))
            ends = disk.digest(*(os.pread(file.fileno(), _SAMPLE, place) for place in places))
        # A second change within one tick would leave the same times.
        age = abs(time.time_ns() - status.st_ctime_ns)
        if age < _COARSE_TICK and not status.st_ctime_ns % 1_000_000_000:
            return None
        time.sleep(max(_TICK - age, 0) / 1e9)
        return Stamp(status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns, ends)
    return None


@cache
def package_digest() -> str:
    """Of dedux's own Python."""
    paths = []
    for folder, inner, names in os.walk(Path(__file__).parent.parent):
        inner[:] = set(inner) - {"__pycache__", "data"}
        paths += [f"{folder}/{name}" for name in names if name.endswith((".py", ".lark"))]
    return disk.digest_files(paths)
