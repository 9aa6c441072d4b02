"""The user's cache folder. An entry is named by a hash of what it depends on, and appears whole.

Anything in it can be deleted at any time, and is then rebuilt. An entry's modification time is when
it was last used.
"""

import atexit
import fcntl
import os
import pickle
import re
import stat
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
lazy import grp
lazy import pwd
lazy from shutil import rmtree
lazy from tempfile import mkdtemp

from dedux.errors import BuildError, OptionError
from dedux.locations import cache_folder

try:
    from _blake2 import blake2b  # hashlib would load OpenSSL, which takes 4 MB
except ImportError:
    from hashlib import blake2b

DEFAULT_LIMIT = "10G"
MODEL = ".model"
_SCRATCH, _LOCK = "building-", "lock"
# The folder may be one that the user keeps other things in.
_OURS = rf"[a-z]+-[0-9a-f]{{32}}\.(so|log|pickle|model)|{_SCRATCH}[0-9a-f]{{32}}"
# Another process may be about to load a library that it has just built.
_GRACE_SECONDS = 60
_HASH_BYTES = 16


class Entry(NamedTuple):
    last_used: float
    path: Path
    size: int  # on the disk


def _hash(data: bytes) -> bytes:
    return blake2b(data, digest_size=_HASH_BYTES).digest()


def digest(*parts: object) -> str:
    return _hash(ascii(parts).encode()).hex()


def digest_files(paths: Iterable[str | Path]) -> str:
    hashes = []
    for path in sorted(map(str, paths)):
        with open(path, "rb", buffering=0) as file:
            hashes.append(_hash(file.read()))
    return digest(hashes)


@cache
def lasting_folder() -> Path | None:
    """The cache holds code, so one that others could write to is not used."""
    path = cache_folder()
    with suppress(OSError):
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = path.stat()
        if (
            status.st_uid == os.geteuid()
            and not status.st_mode & stat.S_IWOTH
            and (not status.st_mode & stat.S_IWGRP or _is_own_group(status.st_gid))
            and os.access(path, os.W_OK)
        ):
            return path
    return None


def _is_own_group(number: int) -> bool:
    """Many systems give each user a group, and make new folders writable by it."""
    with suppress(KeyError):
        group, user = grp.getgrgid(number), pwd.getpwuid(os.geteuid()).pw_name
        return {group.gr_name, *group.gr_mem} == {user}
    return False


@cache
def folder() -> Path:
    if lasting := lasting_folder():
        return lasting
    path = Path(mkdtemp(prefix="dedux-"))
    atexit.register(_remove, path)
    return path


def size_limit() -> int:
    text = os.environ.get("DEDUX_CACHE_SIZE") or DEFAULT_LIMIT
    if text.strip() == "0":
        return 0
    if not (
        match := re.fullmatch(r"([0-9]{1,15}(?:\.[0-9]+)?) *([KMGT])I?B?", text.strip().upper())
    ):
        raise OptionError(f"DEDUX_CACHE_SIZE must be a size such as 500M or 20G, not {text!r}")
    return int(float(match[1]) * 1024 ** ("KMGT".index(match[2]) + 1))


@contextmanager
def creating(target: Path) -> Iterator[Path]:
    """A path in a private scratch folder, which becomes `target` if all goes well."""
    scratch = target.with_name(f"{_SCRATCH}{os.urandom(16).hex()}")
    try:
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        scratch.mkdir(mode=0o700)
        with (scratch / _LOCK).open("wb", buffering=0) as lock:
            with suppress(OSError):  # some file systems have no locks
                fcntl.flock(lock, fcntl.LOCK_EX)
                lock.write(b"locked")
            yield scratch / target.name
            (scratch / target.name).chmod(0o600)  # the folder may be one that others can read
            os.replace(scratch / target.name, target)
    except OSError as error:
        raise BuildError(
            f"cannot write to the cache in {target.parent}: {error.strerror}"
        ) from None
    finally:
        _remove(scratch)


def note_use(path: Path) -> None:
    with suppress(OSError):
        os.utime(path)


def seal(value: object) -> bytes:
    data = pickle.dumps(value)
    return _hash(data) + data


def unseal(stored: bytes) -> object:
    """None if it is damaged."""
    expected, data = stored[:_HASH_BYTES], stored[_HASH_BYTES:]
    return pickle.loads(data) if _hash(data) == expected else None


def recall(key: str) -> object:
    """None if there is no such entry, or if it is damaged."""
    path = folder() / f"{key}.pickle"
    note_use(path)
    with suppress(OSError):
        return unseal(path.read_bytes())
    return None


def remember(key: str, value: object) -> None:
    """Does nothing if the disk is full."""
    with suppress(BuildError), creating(folder() / f"{key}.pickle") as path:
        path.write_bytes(seal(value))


def cache_entries() -> list[Entry]:
    """The least recently used comes first. What killed processes left half-written is removed."""
    found = []
    with suppress(OSError), os.scandir(folder()) as listing:
        for entry in (entry for entry in listing if re.fullmatch(_OURS, entry.name)):
            with suppress(OSError):
                path, status = Path(entry), entry.stat()
                if not entry.name.startswith(_SCRATCH):
                    found.append(Entry(status.st_mtime, path, status.st_blocks * 512))
                elif _was_unlocked(path) or status.st_mtime < time.time() - 86400:
                    _remove(path)
    return sorted(found)


def make_room(size: int = 0, keep: Collection[Path] = ()) -> bool:
    """Removes the least recently used entries until `size` more bytes fit. If they cannot be made
    to fit, it removes only what is over the limit already, and returns False."""
    listed, recently = cache_entries(), time.time() - _GRACE_SECONDS
    excess = sum(entry.size for entry in listed) - size_limit()
    spare = [
        entry
        for entry in listed
        if entry.path not in keep and (entry.path.suffix == MODEL or entry.last_used < recently)
    ]
    if fits := excess + size <= sum(entry.size for entry in spare):
        excess += size
    for entry in spare:
        if excess > 0:
            _remove(entry.path)
            excess -= entry.size
    return fits


def clear_cache(models_only: bool = False) -> int:
    """Empties the cache, and returns how many bytes it held. Running programs are not harmed."""
    doomed = [entry for entry in cache_entries() if entry.path.suffix == MODEL or not models_only]
    for entry in doomed:
        entry.path.unlink(missing_ok=True)
    return sum(entry.size for entry in doomed)


def _was_unlocked(scratch: Path) -> bool:
    with suppress(OSError), (scratch / _LOCK).open("r+b") as lock:
        if lock.read():
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
    return False


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            rmtree(path, ignore_errors=True)
        else:
            path.unlink()
