"""The user's cache folder. An entry is named by a hash of what it depends on, and appears whole.

Anything in it can be deleted at any time, and is then rebuilt.
"""

import atexit
import hashlib
import os
import pickle
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from dedux.errors import BuildError
from dedux.locations import cache_folder


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def digest_files(paths: Iterable[Path]) -> str:
    contents = b"".join(hashlib.sha256(path.read_bytes()).digest() for path in sorted(paths))
    return digest(contents)


@cache
def folder() -> Path:
    """The cache holds code, so one that others could write to is not used."""
    path = cache_folder()
    with suppress(OSError):
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = path.stat()
        if (
            status.st_uid == os.geteuid()
            and not status.st_mode & 0o002
            and os.access(path, os.W_OK)
        ):
            return path
    path = Path(tempfile.mkdtemp(prefix="dedux-"))
    atexit.register(shutil.rmtree, path, ignore_errors=True)
    return path


@contextmanager
def creating(target: Path) -> Iterator[Path]:
    """A path in a private scratch folder, which becomes `target` if all goes well."""
    try:
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix="building-") as scratch:
            yield Path(scratch) / target.name
            os.replace(Path(scratch) / target.name, target)
    except OSError as error:
        raise BuildError(
            f"cannot write to the cache in {target.parent}: {error.strerror}"
        ) from None


def recall(key: str) -> object:
    """None if there is no such entry, or if it is damaged."""
    with suppress(OSError):
        stored = (folder() / f"{key}.pickle").read_bytes()
        if stored[:32] == hashlib.sha256(stored[32:]).digest():
            return pickle.loads(stored[32:])
    return None


def remember(key: str, value: object) -> None:
    data = pickle.dumps(value)
    with creating(folder() / f"{key}.pickle") as path:
        path.write_bytes(hashlib.sha256(data).digest() + data)
