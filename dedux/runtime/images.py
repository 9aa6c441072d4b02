"""What the C builds from a model's files, kept in the cache and mapped back by later runs.

An image is built at an address that follows from its key, so its pointers hold in every process.
Its file is that memory as it was, then a sealed table of contents, and last the table's length.
"""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, BinaryIO, NamedTuple
from weakref import WeakValueDictionary

from dedux.errors import BuildError, ModelError
from dedux.runtime import cache as disk
from dedux.runtime.library import Pointer, core, core_key
from dedux.runtime.stamps import package_digest

# Far from where systems put programs, heaps and libraries, and from AddressSanitizer's shadow.
_ADDRESSES = range(0x2000_0000_0000, 0x4F00_0000_0000, 1 << 21)
_LENGTH_BYTES = 8
_MAX_CONTENTS = 1 << 26
_PIECE = 1 << 26  # Ctrl-C has to wait for a write
_SPARE_DISK = 1 << 28  # what is left free for the run's own output

Spans = Sequence[tuple[int, int]]


class Recipe(NamedTuple):
    description: str
    name: object  # an image replaces any other of the same name
    version: object  # all else that it depends on
    is_current: Callable[[], bool] = lambda: True  # asked after it has been built


class Image:
    """`notes` is what its builder returned. `identity` is None unless the image is in the cache;
    it differs each time that one is built, so another image may depend on it."""

    def __init__(self, region: Pointer, path: Path, notes: Any, identity: bytes | None) -> None:
        self.region, self.path, self.notes, self.identity = region, path, notes, identity


_mapped: WeakValueDictionary[str, Image] = WeakValueDictionary()
_turns: WeakValueDictionary[str, Lock] = WeakValueDictionary()


def obtain(recipe: Recipe, build: Callable[[Pointer], object]) -> Image | None:
    """The image that this process has, or the cache's, or else one that `build` makes in a region.

    None if there can be no such image, as when its address is taken.
    """
    if disk.lasting_folder() is None or not disk.size_limit():
        return None
    name = disk.digest(core_key(), package_digest(), recipe.name)
    path, key = disk.folder() / f"model-{name}{disk.MODEL}", disk.digest(name, recipe.version)
    disk.note_use(path)
    with _turns.setdefault(key, Lock()):
        if image := _mapped.get(key) or _open(path, key):
            return _mapped.setdefault(key, image)
        return _make(path, key, recipe, build)


def _make(path: Path, key: str, recipe: Recipe, build: Callable[[Pointer], object]) -> Image | None:
    if not (region := _region(key, core().c.DX_HUGE_PAGE, -1)):
        return None
    rival = _inode(path)
    try:
        image = Image(region, path, build(region), None)
    except ModelError, MemoryError:
        if core().c.dx_region_is_blocked(region):
            return None
        raise
    listed = core().ffi.new("size_t[][2]", core().c.DX_MAX_SPANS)
    spans = [(start, end) for start, end in listed[0 : core().c.dx_region_finish(region, listed)]]
    if recipe.is_current():
        # Of many processes that start together, only the first to finish need write.
        if _inode(path) in (rival, None):
            _save(image, key, spans, recipe.description)
        _mapped[key] = image
    return image


def address_of(pointer: Pointer) -> int:
    return int(core().ffi.cast("uintptr_t", pointer))


def describe(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:
        if contents := _read_contents(file):
            return str(contents["description"])
    return "damaged"


def _address(key: str) -> int:
    return _ADDRESSES[int(key, 16) % len(_ADDRESSES)]


def _region(key: str, size: int, file: int) -> Pointer:
    c = core().c
    region = c.dx_region_new(_address(key), size, file)
    return region and core().own(region, c.dx_region_free)


def _memory(key: str, start: int, end: int) -> memoryview:
    ffi = core().ffi
    return memoryview(ffi.buffer(ffi.cast("char *", _address(key) + start), end - start))


def _inode(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_ino
    return None


@cache
def _crc32() -> Callable[[memoryview], int]:
    try:
        from isal.isal_zlib import crc32
    except ImportError:  # it is many times faster, but is not made for every processor
        from zlib import crc32
    return crc32


def _checksums(key: str, spans: Spans) -> list[int]:
    return [_crc32()(_memory(key, *span)) for span in spans]


def _read_contents(file: BinaryIO) -> dict[str, Any] | None:
    """Only if the file is as long as it was."""
    end = file.seek(-_LENGTH_BYTES, os.SEEK_END)
    length = int.from_bytes(file.read(_LENGTH_BYTES), "little")
    if length > min(end, _MAX_CONTENTS):
        return None
    start = file.seek(end - length)
    contents = disk.unseal(file.read(length))
    return contents if isinstance(contents, dict) and contents.get("size") == start else None


def _open(path: Path, key: str) -> Image | None:
    with suppress(OSError), path.open("rb") as file:
        contents = _read_contents(file)
        if contents and contents["key"] == key:
            region = _region(key, contents["size"], file.fileno())
            # Reading it all also maps its pages, so that decoding does not stop for them.
            if region and _checksums(key, contents["spans"]) == contents["checksums"]:
                return Image(region, path, contents["notes"], contents["identity"])
    return None


def _save(image: Image, key: str, spans: Spans, description: str) -> None:
    """Does nothing if there is no room."""
    needed = sum(end - start for start, end in spans)
    contents = {
        "key": key,
        "description": description,
        "identity": os.urandom(16),
        "notes": image.notes,
        "size": spans[-1][1],
        "spans": spans,
        "checksums": _checksums(key, spans),
    }
    with suppress(OSError, BuildError):
        image.path.unlink(missing_ok=True)
        in_use = {other.path for other in list(_mapped.values())}
        if not disk.make_room(needed, in_use) or _free_space() < needed + _SPARE_DISK:
            return
        with disk.creating(image.path) as target, target.open("wb") as file:
            for start, end in spans:
                file.seek(start)
                for piece in range(start, end, _PIECE):
                    file.write(_memory(key, piece, min(piece + _PIECE, end)))
            sealed = disk.seal(contents)
            file.write(sealed + len(sealed).to_bytes(_LENGTH_BYTES, "little"))
        image.identity = contents["identity"]


def _free_space() -> int:
    status = os.statvfs(disk.folder())
    return status.f_bavail * status.f_frsize
