"""An indexed bitext: one file of arrays, which is mapped into memory as it is.

The file has a line that names its version, a line of JSON that places the arrays, the arrays, and
a CRC-32 of all that. native/extract/api.h says what each array holds.
"""

import json
import mmap
import sys
import zlib
from collections.abc import Iterator, Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from dedux.errors import ModelError
from dedux.runtime.library import Pointer
from dedux.runtime.wire import to_text
from dedux.training.extraction.native import PADDING, library

VERSION = 1
_MAGIC = b"dedux bitext index "
_ALIGNMENT = 64


class SentencePair(NamedTuple):
    source: list[str]
    target: list[str]
    links: list[tuple[int, int]]


def serialize(facts: Mapping[str, Any], arrays: Mapping[str, memoryview]) -> Iterator[memoryview]:
    """The pieces of an index's file."""
    places, pieces, size = {}, [], 0
    for name, array in arrays.items():
        places[name] = (size, array.nbytes)
        pieces += [array, memoryview(bytes(-array.nbytes % _ALIGNMENT))]
        size += array.nbytes + pieces[-1].nbytes
    header = json.dumps({**facts, "byte_order": sys.byteorder, "arrays": places})
    head = b"%s%d\n%s" % (_MAGIC, VERSION, header.encode())
    head += b" " * (-(len(head) + 1) % _ALIGNMENT) + b"\n"
    checksum = 0
    for piece in [memoryview(head), *pieces]:
        checksum = zlib.crc32(piece, checksum)
        yield piece
    yield memoryview(checksum.to_bytes(4, "little"))


class Index:
    """Opens what `build_index` wrote. Sentence `n` is line `n` of the bitext, counted from 0."""

    def __init__(self, file: str | PathLike[str] | bytes) -> None:
        name = "the index" if isinstance(file, bytes) else str(file)
        data = file if isinstance(file, bytes) else _map(file)
        self._file = file if isinstance(file, bytes) else Path(file).absolute()
        lines = data[: 1 << 13].split(b"\n", 2)
        if len(lines) < 3 or not lines[0].startswith(_MAGIC):
            raise ModelError(f"{name}: expected a file written by `dedux extract index`")
        if (version := to_text(lines[0].removeprefix(_MAGIC))) != str(VERSION):
            raise ModelError(
                f"{name}: the index has version {version.strip()}, but this dedux reads version "
                f"{VERSION}; build it again"
            )
        whole, damaged = (
            memoryview(data),
            f"{name}: the index is damaged or cut short; build it again",
        )
        if zlib.crc32(whole[:-4]).to_bytes(4, "little") != whole[-4:]:
            raise ModelError(damaged)
        try:
            self._facts = json.loads(lines[1])
            if self._facts["byte_order"] != sys.byteorder:
                raise ModelError(
                    f"{name}: the index has another machine's byte order; build it again"
                )
            start, places = len(lines[0]) + len(lines[1]) + 2, self._facts["arrays"].items()
            self._arrays = {key: whole[start + at :][:size] for key, (at, size) in places}
            is_aligned = not any((start + at) % _ALIGNMENT for _, (at, _) in places)
            if not (is_aligned and all(at >= 0 for _, (at, _) in places) and self._is_sound()):
                raise ModelError(damaged)
        except AttributeError, LookupError, RecursionError, TypeError, ValueError:
            raise ModelError(damaged) from None

    def _is_sound(self) -> bool:
        """A checksum only finds accidents, and the C trusts the arrays."""
        found = {name: len(array) for name, array in self._arrays.items()}
        sizes: dict[str, Any] = {
            "links": found["links"] // 4,
            "word_pairs": found["word_pairs"] // 24,
        }
        if not 1 <= (bits := self._facts["bucket_bits"]) < 31:
            return False
        expected = {
            "first_link": found["source.text"] + 4,
            "links": 4 * sizes["links"],
            "word_pairs": 24 * sizes["word_pairs"],
            "first_word_pair": 4 * ((1 << bits) + 1),
        } | ({"weights": 8 * len(self)} if "weights" in found else {})
        for side in ("source", "target"):
            length, words = found[f"{side}.text"] // 4, found[f"{side}.given_null"] // 8
            letters, suffixes = found[f"{side}.spellings"], found[f"{side}.suffixes"] // 4
            if not 2 * PADDING <= length < 1 << 31:
                return False
            if bytes(self._arrays[f"{side}.spellings"]).count(b"\n") != words:
                return False
            sizes[side] = (words, letters, suffixes)
            expected |= {
                f"{side}.text": 4 * length,
                f"{side}.reach": 8 * length,
                f"{side}.suffixes": 4 * suffixes,
                f"{side}.first_suffix": 4 * (words + 1),
                f"{side}.starts": 4 * (len(self) + 1),
                f"{side}.given_null": 8 * words,
                f"{side}.spellings": letters,
                f"{side}.first_letter": 8 * (words + 1),
            }
        if self.has_trees:
            spellings = bytes(self._arrays["labels.spellings"])
            sizes["labels"] = (spellings.count(b"\n"), len(spellings), 0)
            sizes["constituents"] = found["constituents"] // 8
            expected |= {
                "first_constituent": found["target.text"] + 4,
                "constituents": 8 * sizes["constituents"],
                "labels.spellings": len(spellings),
                "labels.first_letter": 8 * (sizes["labels"][0] + 1),
            }
        native = library()
        return (
            found == expected
            and self._facts.keys() >= {"summary", "holds_phrase_pairs"}
            and native.c.dx_bitext_is_sound(self.as_struct(), [sizes])
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Index, (self._file,)

    def __len__(self) -> int:
        return len(self.integers("source.starts")) - 1

    def __repr__(self) -> str:
        return f"<dedux Index of {self.summary()}>"

    def summary(self) -> str:
        """How many pairs it holds, and how many were skipped."""
        return str(self._facts["summary"])

    @property
    def holds_phrase_pairs(self) -> bool:
        """Whether its sentences are pairs that were extracted already, and only need scores."""
        return bool(self._facts["holds_phrase_pairs"])

    @property
    def has_trees(self) -> bool:
        return "constituents" in self._arrays

    def __getitem__(self, sentence: int) -> SentencePair:
        """A pair that was skipped is empty."""
        sentence = range(len(self))[sentence]
        source, target = self._positions("source", sentence), self._positions("target", sentence)
        first_link, links = self.integers("first_link"), self.integers("links")
        return SentencePair(
            [self.source_words[word] for word in self.integers("source.text")[source]],
            [self.target_words[word] for word in self.integers("target.text")[target]],
            [
                (at - source.start, to - target.start)
                for at in range(source.start, source.stop)
                for to in links[first_link[at] : first_link[at + 1]]
            ],
        )

    def integers(self, name: str) -> memoryview:
        return self._arrays[name].cast("i")

    @cached_property
    def source_words(self) -> list[str]:
        """By number. Number 0 is the boundary between sentences."""
        return to_text(bytes(self._arrays["source.spellings"])).split("\n")[:-1]

    @cached_property
    def target_words(self) -> list[str]:
        return to_text(bytes(self._arrays["target.spellings"])).split("\n")[:-1]

    @cached_property
    def source_numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.source_words) if number}

    def as_struct(self) -> Pointer:
        """A DxBitext, which is valid for as long as the index is held."""
        ffi = library().ffi
        fields: dict[str, Any] = {
            "sentence_count": len(self),
            "bucket_bits": self._facts["bucket_bits"],
            **{side: {"size": len(self.integers(f"{side}.text"))} for side in ("source", "target")},
        }
        fields["labels"] = {}
        for name, array in self._arrays.items():
            side, _, field = name.rpartition(".")
            (fields[side] if side else fields)[field] = ffi.cast("void *", ffi.from_buffer(array))
        return ffi.new("DxBitext *", fields)

    def _positions(self, side: str, sentence: int) -> slice:
        starts = self.integers(f"{side}.starts")
        return slice(starts[sentence], starts[sentence + 1] - 1)


def _map(path: str | PathLike[str]) -> mmap.mmap | bytes:
    try:
        with open(path, "rb") as file:
            try:
                return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            except OSError, ValueError:  # a pipe, or an empty file
                return file.read()
    except FileNotFoundError:
        raise ModelError(f"{path}: no such file") from None
    except OSError as error:
        raise ModelError(f"{path}: cannot be read: {error.strerror}") from None
