"""Opens files, compressed or not. Lines end at a line feed and nowhere else.

A file may be a pipe, so whoever reads one does so once. The path None is standard input.
"""

import os
import re
import sys
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from io import BufferedReader, BytesIO
from pathlib import Path
from typing import IO, Any, Literal, cast

lazy from isal.igzip import IGzipFile
lazy from xopen import xopen

from dedux.errors import DeduxError, ModelError
from dedux.runtime.litter import removing
from dedux.runtime.wire import to_bytes, to_text

Compression = Literal["gz", "bz2", "xz", "zst"]

CHUNK_SIZE = 1 << 17
COMPRESSIONS: dict[str, Compression] = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}
_MAGIC: dict[Compression, bytes] = {
    "gz": rb"\x1f\x8b",
    "bz2": rb"BZh[1-9](1AY&SY|\x17rE8P\x90)",  # the first three letters may begin a word
    "xz": rb"\xfd7zXZ",
    "zst": rb"\x28\xb5\x2f\xfd|P\*M\x18",  # pzstd begins with a frame of its own
}
_LONGEST_MAGIC = 10
CARRIAGE_RETURNS = "expected lines that end in LF or CRLF, but found a carriage return alone"
NUL_BYTES = "expected text, but found NUL bytes; save UTF-16 as UTF-8"
# How files that are not text begin, with the remedy for each.
_NOT_TEXT = {
    (BOM_UTF16_LE, BOM_UTF16_BE): "UTF-16; save it as UTF-8",
    (
        b"mmap lm http://kheafield.com/",
    ): "a KenLM binary; give the ARPA file that it was built from",
    (b"PK\3\4",): "a zip archive or a spreadsheet; unpack it, or save it as tab-separated text",
    (b"\xd6\xfd\xb2\x7e",): "an OpenFst binary; print it with fstprint",
}


def input_path(name: str | os.PathLike[str] | None) -> Path | None:
    """Where a command takes text, `-` or no name at all is standard input."""
    return None if name is None or name == "-" else Path(name)


def written_path(text: str) -> Path:
    """A path that a file names. Its bytes are the name, whatever the locale's encoding."""
    return Path(os.fsdecode(to_bytes(text)))


def _name(path: Path | None) -> str:
    return "<stdin>" if path is None else str(path)


def _decompressor(raw: BufferedReader, path: Path | None) -> IO[bytes] | None:
    """The usual cases do without xopen, which takes longer to import than a cached model to
    load."""
    start = raw.peek(_LONGEST_MAGIC)
    found = next((name for name, magic in _MAGIC.items() if re.match(magic, start)), None)
    if found is None and path and len(start) < _LONGEST_MAGIC and path.suffix in COMPRESSIONS:
        raise EOFError
    if found is None:
        return None if start else BytesIO()  # a terminal gives its end only once
    if found == "gz":
        with suppress(ImportError):  # isal is not made for every processor
            return cast(IO[bytes], IGzipFile(fileobj=raw))  # type: ignore[no-untyped-call]
    return xopen(raw, "rb", format=found, threads=0)


@contextmanager
def open_binary(path: Path | None) -> Iterator[IO[bytes]]:
    try:
        with ExitStack() as opened:
            # Unless it is held, Python closes it on exit, and aborts if a thread is reading it.
            stdin = sys.stdin
            raw: Any = stdin.buffer if path is None else opened.enter_context(path.open("rb"))
            unpacked = _decompressor(raw, path) if hasattr(raw, "peek") else None
            yield raw if unpacked is None else opened.enter_context(unpacked)
    except DeduxError, MemoryError:
        raise
    except FileNotFoundError:
        raise ModelError(f"{path}: no such file") from None
    except EOFError:
        raise ModelError(f"{_name(path)}: the compressed file is cut short") from None
    except Exception as error:  # each decompressor has its own, with no common base
        reason = getattr(error, "strerror", None) or error
        raise ModelError(f"{_name(path)}: cannot be read: {reason}") from None


def _as_first_line(line: bytes, path: Path | None) -> bytes:
    """Refuses the files that would otherwise be read as nonsense."""
    for starts, what in _NOT_TEXT.items():
        if line.startswith(starts):
            raise ModelError(f"{_name(path)}:1: expected text, but found {what}")
    if re.search(rb"\0[^\0]\0", line):
        raise ModelError(f"{_name(path)}:1: {NUL_BYTES}")
    if b"\r" in line.strip() and not line.endswith(b"\n"):
        raise ModelError(f"{_name(path)}:1: {CARRIAGE_RETURNS}")
    return line.removeprefix(BOM_UTF8)


def read_chunks(path: Path | None) -> Iterator[bytes]:
    """Large pieces that end where lines do."""
    with open_binary(path) as file:
        yield _as_first_line(file.readline(), path)
        while chunk := file.read(CHUNK_SIZE):
            yield chunk + file.readline()


def read_input_lines(path: Path | None, longest: int | None = None) -> Iterator[str]:
    """Each as soon as it has arrived. One may hold NUL bytes, for which only that input fails.

    Of a line of more than `longest` bytes, only enough is kept to show that.
    """
    with open_binary(path) as file:
        read = file.readline if longest is None else partial(_read_start_of_line, file, longest)
        if first := _as_first_line(read(), path):
            yield to_text(first).rstrip("\r\n")
            for line in iter(read, b""):
                yield to_text(line).rstrip("\r\n")


def _read_start_of_line(file: IO[bytes], longest: int) -> bytes:
    line = rest = file.readline(size := longest + len(BOM_UTF8 + b"\r\n") + 1)
    while len(line) == size and rest and not rest.endswith(b"\n"):
        rest = file.readline(CHUNK_SIZE)
    return line


def read_lines(path: Path | None) -> Iterator[str]:
    for number, line in enumerate(read_input_lines(path), 1):
        if "\0" in line:
            raise ModelError(f"{_name(path)}:{number}: {NUL_BYTES}")
        yield line


def read_placed(path: Path) -> Iterator[tuple[str, str]]:
    """Each line after its `file:line`."""
    return ((f"{path}:{number}", line) for number, line in enumerate(read_lines(path), 1))


def settings_among(lines: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """The lines that are neither blank nor comments."""
    for place, line in lines:
        if "\r" in line.strip():
            raise ModelError(f"{place}: {CARRIAGE_RETURNS}")
        if (line := line.strip(" \t\r")) and not line.startswith("#"):
            yield place, line


def read_settings(path: Path) -> Iterator[tuple[str, str]]:
    return settings_among(read_placed(path))


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """The file appears under its name only once it is whole.

    A pipe or a device is written to, not replaced; and so is the file behind a link.
    """
    try:
        if path.exists() and not path.is_file():
            with path.open("wb") as file:
                yield file
            return
        whole = path.resolve()
        with removing(draft := whole.with_name(f".{whole.name}.{os.urandom(8).hex()}")):
            with draft.open("wb") as file:
                yield file
            draft.replace(whole)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DeduxError(f"cannot write {path}: {error.strerror or error}") from None
