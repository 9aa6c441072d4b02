"""The rules that were found for one input: as objects, as arrays, as text, or for the decoder."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

lazy import numpy as np
lazy from numpy import recarray
lazy from numpy.typing import NDArray

from dedux.errors import InputError, LimitError, OptionError
from dedux.formats.lattices import Lattice
from dedux.runtime.library import Pointer
from dedux.runtime.wire import to_bytes, to_text
from dedux.training.extraction.native import library
from dedux.training.extraction.settings import Settings
lazy from dedux.interface import Declaration
lazy from dedux.runtime.store import Store
lazy from dedux.training.extraction.extractor import Extractor

# In the order of DxTextFormat.
FORMATS = ("cdec", "moses", "reordering", "pairs", "orientations")
OCCURRENCE_FORMATS = FORMATS[3:]
_OCCURRENCE = ("rule", "sentence", "source_start", "source_end", "target_start", "target_end")


class Rule(NamedTuple):
    """A side holds words, and the number of each gap. Links count both, from 0."""

    source: tuple[str | int, ...]
    target: tuple[str | int, ...]
    features: dict[str, float]
    links: tuple[tuple[int, int], ...]
    occurrences: Any  # its rows of Rules.occurrences, if those were kept
    labels: tuple[str, ...]  # its own, and then its gaps'


class Rules:
    """A sequence of Rule. Those of one source side, labels apart, stand together, best first."""

    def __init__(self, extractor: Extractor, lattice: Lattice | None, left_out: int | None) -> None:
        self._native = library()
        self.extractor, self.index = extractor, extractor.index
        self.lattice, self.left_out = lattice, left_out
        self._added: dict[str, NDArray[Any]] = {}
        c = self._native.c
        self._pointer = self._native.own(c.dx_rules_new(extractor.pointer), c.dx_rules_free)

    def __len__(self) -> int:
        return int(self._native.c.dx_rules_count(self._pointer))

    def __repr__(self) -> str:
        return f"<dedux Rules: {len(self)}>"

    def __iter__(self) -> Iterator[Rule]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, number: int) -> Rule:
        n, arrays = range(len(self))[number], self._arrays
        start, middle, end = arrays.first_symbol[2 * n : 2 * n + 3]
        links = list(arrays.links[2 * arrays.first_link[n] : 2 * arrays.first_link[n + 1]])
        return Rule(
            _side(self.index.source_words, arrays.symbols[start:middle]),
            _side(self.index.target_words, arrays.symbols[middle:end]),
            {name: float(values[n]) for name, values in self.features.items()},
            tuple(zip(links[::2], links[1::2], strict=True)),
            self._occurrences[arrays.first_occurrence[n] : arrays.first_occurrence[n + 1]],
            tuple(self._labels[n].split(" ")),
        )

    @property
    def words(self) -> list[str]:
        """The input's words or, for a lattice, its arcs'."""
        if self.lattice is None:
            raise OptionError(
                "a static grammar is made for many inputs at once, so it has no words"
            )
        return [arc.word for arc in self.lattice.arcs if arc.word is not None]

    @property
    def features(self) -> dict[str, NDArray[Any]]:
        """For each feature, an array with its value in each rule."""
        return self._standard | self._added

    @property
    def occurrences(self) -> recarray[Any, Any]:
        """A row for each place that a rule was read from, in the order of the rules.

        The columns are `rule`, `sentence`, `source_start`, `source_end`, `target_start` and
        `target_end`. A span includes its gaps, and not its end.
        """
        if not self.extractor.keeps_occurrences:
            raise OptionError("make the extractor with keep_occurrences=True")
        return self._occurrences

    def add_feature(self, name: str, values: Any) -> None:
        try:
            column = np.array(list(values) if isinstance(values, Iterator) else values, np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"the feature {name} must give numbers: {error}") from None
        if column.shape != (len(self),):
            raise InputError(
                f"the feature {name} must give a number for each of the {len(self)} rules, "
                f"but gave the shape {column.shape}"
            )
        for number in np.flatnonzero(~np.isfinite(column))[:1].tolist():
            source, target = (" ".join(map(str, side)) for side in self[number][:2])
            raise InputError(f"the feature {name} is {column[number]} for {source} ||| {target}")
        data = self._native.ffi.from_buffer("double[]", column)
        self.call(self._native.c.dx_rules_add_feature, to_bytes(name), data)
        self._added[name] = column

    def text(self, format: str = "cdec") -> str:
        """One rule a line, as `cdec` or `moses` reads them."""
        return to_text(self.encoded(format))

    def encoded(self, format: str) -> bytes:
        check_format(format, self.extractor.settings)
        if format in OCCURRENCE_FORMATS and not self.extractor.keeps_occurrences:
            raise OptionError(f"the format {format} needs keep_occurrences=True")
        if format == "reordering":
            self._require_orientations()
        ffi = self._native.ffi
        text, size = ffi.new("const char **"), ffi.new("size_t *")
        self.call(self._native.c.dx_rules_write, FORMATS.index(format), text, size)
        return bytes(ffi.unpack(text[0], size[0]))

    def fill(self, store: Store, declaration: Declaration) -> None:
        core, own = store.core.c, self._native.c
        make, fill = core.dx_scfg_reader, own.dx_rules_fill
        if declaration.reader == "reordering":
            self._require_orientations()
            make, fill = core.dx_reordering_reader, own.dx_rules_fill_reordering
        store.require(fill(self._pointer, store.require(make(store.pointer, declaration.sources))))

    def _require_orientations(self) -> None:
        if not self.extractor.settings.reordering:
            raise OptionError('make the extractor with reordering="phrase" or "word"')

    def call(self, function: Callable[..., bool], *arguments: Any) -> None:
        if not function(self._pointer, *arguments):
            message = self._native.ffi.string(self._native.c.dx_rules_fault(self._pointer))
            raise LimitError(f"extracting rules: {to_text(message)}")

    @cached_property
    def _arrays(self) -> Pointer:
        arrays = self._native.ffi.new("DxRuleArrays *")
        self.call(self._native.c.dx_rules_list, arrays)
        return arrays

    @cached_property
    def _labels(self) -> list[str]:
        return to_text(self._native.ffi.string(self._arrays.labels)).split("\n")

    def _copy(self, pointer: Pointer, count: int, dtype: Any) -> NDArray[Any]:
        size = count * np.dtype(dtype).itemsize
        return np.frombuffer(self._native.ffi.buffer(pointer, size)[:], dtype)

    @cached_property
    def _standard(self) -> dict[str, NDArray[Any]]:
        names = self.extractor.settings.features
        values = self._copy(self._arrays.values, len(self) * len(names), "f8")
        return dict(zip(names, values.reshape(len(self), len(names)).T, strict=True))

    @cached_property
    def _occurrences(self) -> recarray[Any, Any]:
        count = self._arrays.first_occurrence[len(self)]
        columns = [(name, "i4") for name in _OCCURRENCE]
        return self._copy(self._arrays.occurrences, count, columns).view(np.recarray)


def check_format(format: str, settings: Settings) -> None:
    if format not in FORMATS:
        raise OptionError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")
    if format not in ("cdec", "moses") and settings.max_gaps:
        raise OptionError(f"the format {format} is for phrases, which have no gaps")


def _side(words: list[str], symbols: Pointer) -> tuple[str | int, ...]:
    return tuple(-symbol if symbol < 0 else words[symbol] for symbol in symbols)
