"""Opens files, compressed or not. Lines end at a line feed and nowhere else."""

import os
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import IO, cast

from dedux.errors import DeduxError, ModelError
from dedux.runtime.wire import to_text

CHUNK_SIZE = 1 << 17
_GZIP = b"\x1f\x8b"
_MAGIC = (_GZIP, b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")
_ENDINGS = (".gz", ".bz2", ".xz", ".zst")
CARRIAGE_RETURNS = "expected lines that end in LF or CRLF, but found a carriage return alone"


def _decompressed(raw: BufferedReader, path: Path) -> IO[bytes]:
    """The usual cases do without xopen, which takes longer to import than a cached model to
    load."""
    start = raw.peek(6)
    if not (start.startswith(_MAGIC) or path.name.endswith(_ENDINGS)):
        return raw
    if start.startswith(_GZIP):
        with suppress(ImportError):  # it is not made for every processor
            from isal.igzip import IGzipFile

            return cast(IO[bytes], IGzipFile(fileobj=raw))  # type: ignore[no-untyped-call]
    from xopen import xopen

    return xopen(raw, "rb", threads=0)


@contextmanager
def open_binary(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as raw, _decompressed(raw, path) as file:
            yield file
    except ModelError:
        raise
    except FileNotFoundError:
        raise ModelError(f"{path}: no such file") from None
    except EOFError:
        raise ModelError(f"{path}: the compressed file is cut short") from None
    except Exception as error:  # each decompressor has its own, with no common base
        reason = getattr(error, "strerror", None) or error
        raise ModelError(f"{path}: cannot be read: {reason}") from None


def split_chunks(file: IO[bytes], name: str) -> Iterator[bytes]:
    """Large pieces that end where lines do."""
    first = file.readline().removeprefix(BOM_UTF8)
    if b"\r" in first.strip() and not first.endswith(b"\n"):
        raise ModelError(f"{name}:1: {CARRIAGE_RETURNS}")
    yield first
    while chunk := file.read(CHUNK_SIZE):
        yield chunk + file.readline()


def read_chunks(path: Path) -> Iterator[bytes]:
    with open_binary(path) as file:
        yield from split_chunks(file, str(path))


def split_lines(file: IO[bytes]) -> Iterator[str]:
    for number, line in enumerate(file):
        yield to_text(line if number else line.removeprefix(BOM_UTF8)).rstrip("\r\n")


def read_lines(path: Path) -> Iterator[str]:
    with open_binary(path) as file:
        yield from split_lines(file)


def read_settings(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that is neither blank nor a comment, after its `file:line`."""
    for number, line in enumerate(read_lines(path), 1):
        if "\0" in line:
            raise ModelError(
                f"{path}:{number}: expected text, but found NUL bytes; save UTF-16 as UTF-8"
            )
        if "\r" in line.strip():
            raise ModelError(f"{path}:{number}: {CARRIAGE_RETURNS}")
        if (line := line.strip(" \t\r")) and not line.startswith("#"):
            yield f"{path}:{number}", line


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """The file appears under its name only once it is whole."""
    partial = path.with_name(f".{path.name}.{os.urandom(8).hex()}")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    except OSError as error:
        raise DeduxError(f"cannot write {path}: {error.strerror}") from None
    finally:
        partial.unlink(missing_ok=True)
