"""One input, as a line of text or as Python values, to the facts that its spec declares."""

import json
import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dedux.errors import DeduxWarning, InputError, OptionError, suggest
from dedux.formats.arrays import Dense, as_dense, is_dense
from dedux.formats.blocks import BLOCK_FORMATS, parse_block
from dedux.formats.factors import factors_of_lattice
from dedux.formats.files import NUL_BYTES, written_path
from dedux.formats.lattices import (
    MIXED_FORMATS,
    Lattice,
    is_plf,
    may_be_probabilities,
    parse_plf,
    split_words,
)
from dedux.formats.markup import parse_segment
from dedux.formats.parse_facts import encode_parses
from dedux.formats.parses import read_parses
from dedux.formats.references import encode_reference, split_reference
from dedux.formats.rows import encode_rows
from dedux.formats.sizes import SizeGuard, check_bytes
from dedux.formats.suppliers import Supplied, Supplier
from dedux.interface import Declaration, Interface
from dedux.options import RunOptions, flag
from dedux.readers import READERS
from dedux.runtime.wire import encode_arc, encode_fact, encode_words

SENTENCE_KEY = "sentence"
_UNDECLARED_SCORES = (
    "a lattice's scores are all from 0 to 1, and are used as written, as logs. If they are "
    "probabilities, give --input-format plf-probabilities; if not, --input-format text-or-plf"
)


@dataclass
class Encoded:
    wire: bytes = b""
    facts_size: int = 0  # the rest of `wire` is a reference
    id: int | None = None
    arrays: dict[int, Dense] = field(default_factory=dict)  # by source
    files: list[tuple[Declaration, list[Path]]] = field(default_factory=list)
    lattice: Lattice | None = None  # the sentence, where a supplier may need it
    supplied: list[tuple[Declaration, Supplied]] = field(default_factory=list)


class InputEncoder:
    def __init__(
        self,
        interface: Interface,
        given_files: Collection[str],
        suppliers: Sequence[tuple[str, Supplier]] = (),
    ) -> None:
        self.interface, self.suppliers, self.sizes = interface, suppliers, SizeGuard(interface)
        inputs = [d for d in interface.declarations if d.per_input]
        self.relations = {d.name: d for d in inputs if d.reader == "facts"}
        readers = [d for d in inputs if d.reader != "facts"]
        self.line_reader = next((d for d in readers if READERS[d.reader].reads_lines), None)
        self.layers = {d.name: d for d in readers if d is not self.line_reader}
        self.file_readers = {
            name: d for name, d in self.layers.items() if READERS[d.reader].inputs_name_files
        }
        self.takes_input = bool(readers) or any(name not in given_files for name in self.relations)
        for name, _ in suppliers:
            if name not in self.layers or self.reads not in ("text", "lattice"):
                raise OptionError(
                    f"to extract rules for each sentence, the spec needs `{name}` as an `input`, "
                    "and `use sentence.` or `use lattice.`"
                )
        # Required files that the model was not given, which each input must then bring.
        self.awaited = [
            d
            for d in interface.declarations
            if d.name in self.file_readers
            and not (d.per_input or d.optional or d.name in given_files)
        ]

    @property
    def reads(self) -> str | None:
        return self.line_reader.reader if self.line_reader else None

    def check_options(self, options: RunOptions) -> None:
        if self.reads == "lattice":
            return
        if (input_format := options.input_format) not in (*MIXED_FORMATS, "text"):
            raise OptionError(f"--input-format {input_format} needs a spec with `use lattice.`")
        if options.input_factors:
            raise OptionError("--input-factors needs a spec with `use lattice.`")

    def encode(self, given: Any, options: RunOptions) -> Encoded:
        texts = given if isinstance(given, tuple) else [given]
        for text in texts:
            check_bytes(text, options)
        if any(isinstance(text, str) and "\0" in text for text in texts):
            raise InputError(NUL_BYTES)
        given, reference = split_reference(given) if options.constrained else (given, None)
        if options.constrained:
            self.sizes.check_lattice(reference, "auto", options)
        encoded = self._encode(given, options)
        encoded.facts_size = len(encoded.wire)
        if (lattice := encoded.lattice) is not None:
            distinct = dict.fromkeys(supplier for _, supplier in self.suppliers)
            made = {supplier: supplier.supply(lattice, options.max_memory) for supplier in distinct}
            encoded.supplied = [(self.layers[name], made[x]) for name, x in self.suppliers]
        if options.constrained:
            encoded.wire += encode_reference(reference)
        return encoded

    def _encode(self, given: Any, options: RunOptions) -> Encoded:
        encoded = Encoded()
        if isinstance(given, str) and (
            not self.line_reader or (self.relations and given.lstrip().startswith('{"'))
        ):
            given = _parse_json(given)
        try:
            if isinstance(given, Mapping):
                self._add_facts(encoded, given, options)
            elif given is not None:
                self._add_sentence(encoded, given, options)
            elif self.line_reader:
                raise InputError(
                    f"the spec reads {READERS[self.line_reader.reader].description}; give it one"
                )
        except UnicodeError as error:
            raise InputError(str(error)) from None
        if not isinstance(given, str) or given.strip():
            self._require_files(encoded)
        return encoded

    def _require_files(self, encoded: Encoded) -> None:
        brought = {declaration.name for declaration, _ in encoded.files}
        for d in self.awaited:
            if d.name not in brought:
                markup = f' in <seg {d.name}="FILE"> ... </seg>' * (self.reads == "lattice")
                raise InputError(
                    f"the spec needs `{d.name}` ({d.help}): "
                    f"give {flag(d.name)} FILE, or name a file with each input{markup}"
                )

    def _add_facts(self, encoded: Encoded, facts: Mapping[str, Any], options: RunOptions) -> None:
        for name, rows in facts.items():
            if name in self.relations and is_dense(rows):
                number = self.relations[name].sources[0]
                encoded.arrays[number] = as_dense(
                    rows, self.interface.sources[number], InputError, copy=False
                )
            elif name in self.relations:
                number = self.relations[name].sources[0]
                rows = rows if isinstance(rows, Iterable) and not isinstance(rows, str) else [rows]
                encoded.wire += encode_rows(
                    number, self.interface.sources[number], rows, InputError
                )
            elif name in self.file_readers:
                paths = rows if isinstance(rows, list) else [rows]
                encoded.files.append((self.file_readers[name], list(map(_as_path, paths))))
            elif name == SENTENCE_KEY and self.line_reader:
                self._add_sentence(encoded, rows, options)
            else:
                known = [
                    *self.relations,
                    *self.file_readers,
                    *[SENTENCE_KEY] * bool(self.line_reader),
                ]
                remedy = suggest(str(name), known, f"use: {', '.join(known) or 'none'}")
                raise InputError(f"`{name}` is not an input of this spec; {remedy}")

    def _add_sentence(self, encoded: Encoded, given: Any, options: RunOptions) -> None:
        if self.line_reader is None:
            raise InputError("expected a mapping from each `input` relation to its rows")
        sources = self.line_reader.sources
        if self.reads == "bitext":
            source, target = self.split_sides(given, options)
            encoded.wire += encode_words(sources[0], source) + encode_words(sources[1], target)
            encoded.wire += encode_fact(sources[2], (len(source), len(target)))
        elif self.reads == "parses":
            encoded.wire += encode_parses(read_parses(given), sources)
        elif self.reads == "text":
            (words,) = self.split_sides(given, options)
            encoded.wire += encode_words(sources[0], words) + encode_fact(sources[1], (len(words),))
            encoded.lattice = Lattice.of_words(words) if self.suppliers else None
        else:
            if isinstance(given, str) and options.input_format not in ("text", *BLOCK_FORMATS):
                given = self._take_markup(encoded, given)
            self.sizes.check_lattice(given, options.input_format, options)
            encoded.lattice = read_lattice(given, options.input_format, options.symbols)
            is_undeclared = options.input_format == "auto" and isinstance(given, str)
            if is_undeclared and is_plf(given) and may_be_probabilities(encoded.lattice):
                warnings.warn(_UNDECLARED_SCORES, DeduxWarning, stacklevel=1)
            if options.input_factors:
                encoded.lattice = factors_of_lattice(encoded.lattice, options.input_factors)
            encoded.wire += _arcs(sources, encoded.lattice)

    def split_sides(self, given: Any, options: RunOptions) -> Sequence[Sequence[str]]:
        """The words of a sentence, or of each side of a pair."""
        check_bytes(given, options)
        self.sizes.check_words(given, options, sides=2 if self.reads == "bitext" else 1)
        if self.reads != "bitext":
            return [as_words(given)]
        for side in given if isinstance(given, list | tuple) and len(given) == 2 else ():
            self.sizes.check_words(side, options)
        for side in (sides := split_pair(given)):
            self.sizes.check_words(side, options)
        return sides

    def _take_markup(self, encoded: Encoded, line: str) -> str:
        text, encoded.id, files = parse_segment(line)
        for name, paths in files.items():
            if name in self.file_readers:
                encoded.files.append((self.file_readers[name], paths))
            elif name == "grammar":
                raise InputError(
                    "the input brings a grammar, but the spec has no `input grammar: scfg.`"
                )
        return text


def _as_path(given: Any) -> Path:
    return given if isinstance(given, Path) else written_path(str(given))


def _parse_json(line: str) -> Mapping[str, Any]:
    expected = 'expected a JSON object such as {"arc": [[0, 1, 0.3]]}'
    try:
        facts = json.loads(line) if line.strip() else {}
    except (ValueError, RecursionError) as error:
        raise InputError(f"{expected}: {str(error).replace('line 1 ', '')}") from None
    if not isinstance(facts, dict):
        raise InputError(expected)
    return facts


def as_words(given: Any) -> Sequence[str]:
    if isinstance(given, str):
        return split_words(given)
    words = list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(word, str) for word in words):
        raise InputError(f"expected a sentence or a list of words, but found {given!r}")
    return words


def split_pair(given: Any) -> tuple[Sequence[str], Sequence[str]]:
    if isinstance(given, list | tuple) and len(given) == 2:
        return as_words(given[0]), as_words(given[1])
    words = as_words(given)
    if not words:
        return [], []
    if words.count("|||") != 1:
        raise InputError(
            f"expected `source ||| target`, but found ||| {words.count('|||')} times; "
            "if it is a word, give two files with --input and --target-input"
        )
    middle = words.index("|||")
    return words[:middle], words[middle + 1 :]


def read_lattice(
    given: Any, input_format: str, symbols: Mapping[str, str] | None = None
) -> Lattice:
    """A Lattice, a sentence, a list of words, a line of PLF, or a network's or lattice's lines."""
    if isinstance(given, Lattice):
        return given
    if (
        not isinstance(given, str)
        or input_format == "text"
        or (input_format in MIXED_FORMATS and not is_plf(given))
    ):
        return Lattice.of_words(as_words(given))
    if input_format in BLOCK_FORMATS:
        return parse_block(given, input_format, symbols)
    return parse_plf(given, probabilities=input_format == "plf-probabilities")


def _arcs(sources: Sequence[int], lattice: Lattice) -> bytes:
    arc, epsilon, final = sources
    arcs = [
        encode_fact(epsilon, (start, end), None, features)
        if word is None
        else encode_fact(arc, (word, start, end), None, features)
        if features or arc < 0
        else encode_arc(arc, word, start, end)
        for word, start, end, features in lattice.arcs
    ]
    return b"".join(arcs) + encode_fact(final, (lattice.final,))
