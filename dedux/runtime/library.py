"""The C core and each spec's library: built once, cached, and loaded through cffi."""

import os
import re
import shlex
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from threading import Lock
from typing import Any
lazy from io import StringIO

lazy from _cffi_backend import __version__
lazy from cffi import FFI
lazy from cffi.recompiler import make_py_source

from dedux.errors import BuildError
from dedux.interface import Compiled
from dedux.locations import NATIVE
from dedux.runtime import cache as disk
from dedux.runtime import cc, oversight
from dedux.runtime.threads import thread_count, thread_pool

Pointer = Any  # cffi's objects have no static types

_first_use = Lock()
_programs: dict[str, tuple[Any, Pointer]] = {}


@dataclass(frozen=True)
class Core:
    ffi: Any
    c: Any
    overseer: object = None

    def own(self, pointer: Pointer, free: Callable[[Pointer], None] | None) -> Pointer:
        if not pointer:
            raise MemoryError
        return self.ffi.gc(pointer, free) if free else pointer


@cache
def core_key() -> str:
    return disk.digest(disk.digest_files(NATIVE.glob("*.[ch]")), cc.settings())


@cache
def _ffi(folder: Path = NATIVE) -> Any:
    """Parsing api.h is slow, so the Python module that cffi makes of it is cached too."""
    header = (folder / "api.h").read_text(encoding="utf-8")
    key = f"ffi-{disk.digest(header, __version__)}"
    module = disk.recall(key)
    if not isinstance(module, str):
        builder, text = FFI(), StringIO()
        builder.cdef(re.sub(r"(?m)^#.*", "", header))
        make_py_source(builder, "dedux_api", text)
        disk.remember(key, module := text.getvalue())
    namespace: dict[str, Any] = {}
    exec(module, namespace)
    return namespace["ffi"]


def _open(ffi: Any, name: str, build: Callable[[Path, Path], None], flags: int) -> Any:
    path = disk.folder() / f"{name}.so"
    disk.note_use(path)
    # Loading a truncated library would crash, so its digest is kept beside it.
    with suppress(OSError):
        if disk.recall(name) == disk.digest_files([path]):
            return ffi.dlopen(str(path), flags)
    with disk.creating(path) as target:
        build(target, path.with_suffix(".log"))
        disk.remember(name, disk.digest_files([target]))
    disk.make_room()
    try:
        return ffi.dlopen(str(path), flags)
    except OSError as error:
        raise BuildError(f"{error}. Set DEDUX_CACHE to a folder whose files may be run.") from None


def _build_all(files: list[Path], target: Path, log: Path) -> None:
    sources = sorted(files, key=lambda path: (-path.stat().st_size, path))
    objects = [target.with_name(f"{source.parent.name}-{source.stem}.o") for source in sources]
    with thread_pool(thread_count(None)) as pool:
        list(pool.map(cc.compile_object, sources, objects, [log] * len(sources)))
    cc.link_library(objects, target, log)


@cache
def _load_core() -> Core:
    build = partial(_build_all, list(NATIVE.glob("*.c")))
    # Its ticking thread may outlast the interpreter, so it is never unloaded.
    flags = os.RTLD_NOW | os.RTLD_GLOBAL | os.RTLD_NODELETE
    c = _open(_ffi(), f"core-{core_key()}", build, flags)
    return Core(_ffi(), oversight.Overseen(c), oversight.install(_ffi(), c))


@cache
def _load_part(name: str) -> Core:
    folder = NATIVE / name
    build = partial(_build_all, list(folder.glob("*.c")))
    key = disk.digest(core_key(), disk.digest_files(folder.glob("*.[ch]")))
    c = _open(_ffi(folder), f"{name}-{key}", build, os.RTLD_NOW)
    return Core(_ffi(folder), oversight.Overseen(c))


def part(name: str) -> Core:
    """The C in native/NAME/, as a library whose interface is that folder's api.h. It may call the
    core."""
    with _first_use:
        _load_core()
        return _load_part(name)


def core() -> Core:
    with _first_use:
        return _load_core()


def _flags(compiled: Compiled) -> tuple[str, ...]:
    vectors = cc.vector_settings() if compiled.has_kernel else ()
    return (*vectors, *shlex.split(os.environ.get("DEDUX_SPEC_CFLAGS", "")))


def program_key(compiled: Compiled) -> str:
    flags = _flags(compiled)
    return disk.digest(core_key(), compiled.c_source, flags, cc.tuning(flags))


def load_program(compiled: Compiled) -> Pointer:
    c_source = compiled.c_source

    def build(target: Path, log: Path) -> None:
        source = target.with_suffix(".c")
        source.write_text(c_source, encoding="utf-8", errors="surrogateescape")
        cc.link_library([source], target, log, compiled.user_files, _flags(compiled))

    core()
    if c_source not in _programs:
        library = _open(_ffi(), f"spec-{program_key(compiled)}", build, os.RTLD_NOW)
        _programs.setdefault(c_source, (library, library.dx_program()))
    return _programs[c_source][1]
