"""Grammars and phrase tables as files: for the whole bitext, for some inputs, or one for each."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

lazy import numpy as np
lazy from numpy.typing import NDArray

from dedux.errors import InputError, LimitError, OptionError
from dedux.formats.blocks import BLOCK_FORMATS, group_inputs
from dedux.formats.lattices import Lattice
from dedux.formats.markup import parse_segment
from dedux.options import RunOptions
from dedux.runtime.oversight import Allowance
from dedux.runtime.threads import ordered_map, thread_count
from dedux.training.extraction.extractor import (
    Extractor,
    UserFeature,
    read_within_limits,
    reading_options,
)
from dedux.training.extraction.index import Index
from dedux.training.extraction.native import BOUNDARY, library
from dedux.training.extraction.rules import OCCURRENCE_FORMATS, check_format
from dedux.training.extraction.settings import Settings, choose_settings
from dedux.training.output import Destination, open_output
from dedux.training.text import Lines, name_of, read_sentences

# A frequent first word's rules are cut into shares, which bounds the memory that one takes.
STARTS_IN_A_SHARE = 500
MAX_SHARES = 61
NO_MEMORY_LIMIT = 0

Refusal = Callable[[LimitError], None]


def write_grammar(
    index: Index | str | PathLike[str],
    out: Destination = None,
    settings: Settings | str = "cdec",
    *,
    format: str = "cdec",
    inputs: Lines | None = None,
    input_format: str = "auto",
    user_features: Mapping[str, UserFeature] | None = None,
    threads: int | None = None,
    limits: Mapping[str, Any] | None = None,
    refused: Refusal | None = None,
    **changes: Any,
) -> int:
    """Writes each rule of the bitext once, or only those for `inputs`. Returns how many.

    The formats are `cdec`, `moses`, and for phrases Moses's `reordering` table and its extracted
    `pairs` and `orientations`. `settings` and `changes` are as for an Extractor.

    An input past one of the `limits` raises LimitError, unless there is a `refused` to be told.
    """
    settings = choose_settings(settings, changes)
    check_format(format, settings)
    reordering = (settings.reordering or "word") if format == "reordering" else None
    settings = replace(settings, reordering=reordering)
    if format not in ("cdec", "moses"):
        settings, user_features = replace(settings, features=()), None
    extractor = Extractor(
        index,
        settings,
        user_features=user_features,
        keep_occurrences=format in OCCURRENCE_FORMATS,
        cache_size=0,  # each source side is met once
    )
    lattices = None
    if inputs is not None:
        given = _read_inputs(inputs, reading_options(input_format, limits or {}))
        lattices = [x for _, x in filter(None, map(partial(_unless_refused, refused), given))]

    def write_share(query: dict[str, Any]) -> tuple[int, bytes]:
        rules = extractor.find(query, None, NO_MEMORY_LIMIT)
        return len(rules), rules.encoded(format)

    total, arrays = 0, _as_one_lattice(extractor, lattices)
    shares = ordered_map(write_share, _shares(arrays), thread_count(threads))
    with open_output(out) as file, closing(shares):
        for count, text in shares:
            total += count
            file.write(text)
    return total


def write_each_grammar(
    extractor: Extractor,
    inputs: Lines,
    folder: str | PathLike[str],
    *,
    format: str = "cdec",
    input_format: str = "auto",
    leave_one_out: bool = False,
    threads: int | None = None,
    limits: Mapping[str, Any] | None = None,
    refused: Refusal | None = None,
) -> Iterator[str]:
    """Writes `folder`/grammar.N for input N, and yields the input in markup that names that file.

    With `leave_one_out`, the inputs are the bitext's source, and none gets rules from its own pair.
    `limits` and `refused` are as for `write_grammar`; a refused input yields an empty line.
    """
    check_format(format, extractor.settings)
    if input_format in BLOCK_FORMATS:
        raise OptionError("markup cannot hold an input of several lines; give the inputs in PLF")
    folder = Path(folder).absolute()
    quote = "'" if '"' in str(folder) else '"'
    if quote in str(folder) or "\n" in str(folder):
        raise OptionError(f"markup cannot name the folder {folder}; choose a plainer name")
    options = reading_options(input_format, limits or {})
    given = _read_inputs(inputs, options)
    if leave_one_out and len(given) > len(extractor.index):
        raise OptionError(
            f"to leave one out, input N must be sentence N of the bitext, but there are "
            f"{len(given)} inputs and {len(extractor.index)} sentences"
        )
    folder.mkdir(parents=True, exist_ok=True)

    def write_one(number: int) -> str | LimitError:
        if isinstance(read := given[number], LimitError):
            return read
        (text, lattice), path = read, folder / f"grammar.{number}"
        try:
            with Allowance(options.max_seconds, options.max_memory):
                left_out = number if leave_one_out else None
                rules = extractor.supply(lattice, options.max_memory, left_out).encoded(format)
        except LimitError as error:
            return LimitError(f"{_place(inputs, number)}: {error}")
        with open_output(path) as file:
            file.write(rules)
        return f'<seg grammar={quote}{path}{quote} id="{number}"> {text} </seg>'

    lines = ordered_map(write_one, range(len(given)), thread_count(threads))
    return (_unless_refused(refused, line) or "" for line in lines)


def _unless_refused[T](refused: Refusal | None, outcome: T | LimitError) -> T | None:
    if not isinstance(outcome, LimitError):
        return outcome
    if refused is None:
        raise outcome
    refused(outcome)
    return None


def _place(inputs: Lines, number: int) -> str:
    return f"{name_of(inputs, 'the inputs')}, input {number + 1}"


def _read_inputs(inputs: Lines, options: RunOptions) -> list[tuple[str, Lattice] | LimitError]:
    form, read = options.input_format, list[tuple[str, Lattice] | LimitError]()
    for number, text in enumerate(group_inputs(read_sentences(inputs), form)):
        try:
            text = text if form in ("text", *BLOCK_FORMATS) else parse_segment(text).text
            read.append((text, read_within_limits(text, options)))
        except LimitError as error:
            read.append(LimitError(f"{_place(inputs, number)}: {error}"))
        except InputError as error:
            raise InputError(f"{_place(inputs, number)}: {error}") from None
    return read


def _as_one_lattice(
    extractor: Extractor, lattices: Iterable[Lattice] | None
) -> dict[str, NDArray[Any]]:
    """The inputs side by side, or the bitext's whole source. One walk meets each pattern once."""
    if lattices is None:
        words = np.frombuffer(extractor.index.integers("source.text"), np.int32)
        nodes = np.arange(len(words) + 1, dtype=np.int32)
        return {"first_arc": np.append(nodes, nodes[-1]), "words": words, "ends": nodes[1:]}
    joined: dict[str, list[int]] = {"first_arc": [0], "words": [], "ends": []}
    for own in map(extractor.encode, lattices):
        nodes_before, arcs_before = len(joined["first_arc"]) - 1, len(joined["words"])
        joined["first_arc"] += [arcs_before + arc for arc in own["first_arc"][1:]]
        joined["ends"] += [nodes_before + end for end in own["ends"]]
        joined["words"] += own["words"]
    return {name: np.array(values, np.int32) for name, values in joined.items()}


def _shares(arrays: dict[str, NDArray[Any]]) -> Iterator[dict[str, Any]]:
    """The fields of each DxQuery, by first word."""
    ffi, leaving = library().ffi, np.diff(arrays["first_arc"])
    whole = {name: ffi.from_buffer("int32_t[]", array) for name, array in arrays.items()}
    keys = arrays["words"].astype(np.int64) << 32 | np.repeat(np.arange(len(leaving)), leaving)
    keys, _ = np.unique(keys[arrays["words"] > BOUNDARY], return_counts=True)
    words, counts = np.unique(keys >> 32, return_counts=True)
    starts = np.split(keys.astype(np.int32), np.cumsum(counts))
    for word, nodes in zip(words.tolist(), starts, strict=False):
        shares = min(1 + len(nodes) // STARTS_IN_A_SHARE, MAX_SHARES)
        for share in range(shares):
            yield whole | {
                "node_count": len(leaving),
                "first_word": word,
                "share": share,
                "shares": shares,
                "starts": ffi.from_buffer("int32_t[]", nodes),
                "start_count": len(nodes),
            }
