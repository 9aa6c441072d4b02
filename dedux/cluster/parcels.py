"""Sends a function, with the models that it uses, to another process.

A model's files are not sent. They go as absolute paths with checksums, and the receiver loads them.
"""

import io
import os
import pickle
import zlib
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from pathlib import Path
from threading import RLock
from types import LazyImportType
from typing import Any
from weakref import WeakKeyDictionary

import cloudpickle

from dedux.errors import ModelError, OptionError
from dedux.formats.language_models import LanguageModel
from dedux.locations import NATIVE
from dedux.model import Model
from dedux.options import RUN_OPTIONS, RunOptions
from dedux.runtime import cache as disk
from dedux.runtime.job import Origin
from dedux.runtime.stamps import package_digest

KEPT_MODELS = 2  # in a worker, so that each pass of tuning or EM need not load them again
_PIECE = 1 << 20

_opening = RLock()
_origins: WeakKeyDictionary[Origin, Parcel] = WeakKeyDictionary()


@cache
def _version() -> str:
    return disk.digest(package_digest(), disk.digest_files(NATIVE.rglob("*.[ch]")))


def _checksum(path: str) -> tuple[int, int]:
    size = checksum = 0
    with open(path, "rb", buffering=0) as file:
        for piece in iter(partial(file.read, _PIECE), b""):
            size, checksum = size + len(piece), zlib.crc32(piece, checksum)
    return size, checksum


@dataclass(unsafe_hash=True)
class Parcel:
    version: str
    files: tuple[tuple[str, tuple[int, int]], ...]  # each with its checksum
    data: bytes
    _opened: list[Any] = field(default_factory=list, compare=False, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Parcel, (self.version, self.files, self.data)

    def open(self) -> Any:
        """The same object each time."""
        with _opening:
            if not self._opened:
                self._check()
                self._opened.append(pickle.loads(self.data))
            return self._opened[0]

    def _check(self) -> None:
        worker = f"the worker on {os.uname().nodename}"
        if self.version != _version():
            raise OptionError(f"{worker} has another version of dedux; install this one there")
        for path, expected in self.files:
            try:
                is_same = _checksum(path) == expected
            except OSError as error:
                raise ModelError(
                    f"{path}: {worker} cannot read it: {error.strerror}. "
                    "Every worker needs the model's files at the same paths"
                ) from None
            if not is_same:
                raise ModelError(f"{path}: {worker} has a different file at that path")


class _Packer(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO, folder: Path) -> None:
        super().__init__(file)
        self.folder, self.paths = folder, dict[str, None]()

    def reducer_override(self, value: Any) -> Any:
        match value:
            case LazyImportType():
                return _itself, (value.resolve(),)
            case Origin():
                return _loaded, (_parcel_of(value),)
            case Path():
                self.paths[path := str(self.folder / value)] = None
                return Path, (path,)
            case LanguageModel(path, name, factor, classes):
                return LanguageModel, (Path(path), name, factor, classes and Path(classes))
            case RunOptions():
                # Reranking is the sender's job, and only it needs the options' own files.
                fields: dict[str, Any] = {name: getattr(value, name) for name in RUN_OPTIONS} | {
                    "rescore": None,
                    "semiring": value.chosen_semiring,
                    "input_symbols": value.input_symbols and str(value.input_symbols),
                }
                return (
                    partial(RunOptions, **dict(sorted(fields.items()))),
                    (),
                    {"symbols": value.symbols},
                )
        return super().reducer_override(value)


def _itself[T](value: T) -> T:
    return value


def _pickle(value: object, folder: Path) -> tuple[bytes, list[str]]:
    """Also the paths in it. Relative ones start from `folder`."""
    packer = _Packer(file := io.BytesIO(), folder)
    try:
        packer.dump(value)
    except (pickle.PicklingError, TypeError) as error:
        raise OptionError(f"the work cannot be sent to a cluster: {error}") from None
    return file.getvalue(), list(packer.paths)


def pack(value: object) -> Parcel:
    return Parcel(_version(), (), _pickle(value, Path.cwd())[0])


def _parcel_of(origin: Origin) -> Parcel:
    if origin not in _origins:
        for path in origin.files:
            # Such a name means something else in each process.
            if not path.is_file() or str(path).startswith(("/dev/fd/", "/dev/std", "/proc/")):
                raise OptionError(f"{path}: a cluster's workers need a file that they can open too")
        data, paths = _pickle((origin.spec, origin.arguments), origin.folder)
        files = tuple((path, _checksum(path)) for path in paths if os.path.isfile(path))
        for path in origin.changed_files():
            raise ModelError(f"{path} has changed since the model was loaded; load it again")
        _origins[origin] = Parcel(_version(), files, data)
    return _origins[origin]


@lru_cache(KEPT_MODELS)
def _loaded(origin: Parcel) -> Model:
    return Model(*origin.open())
