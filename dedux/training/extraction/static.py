"""Grammars and phrase tables as files: for the whole bitext, for some inputs, or one for each."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dedux.errors import InputError, OptionError
from dedux.formats.blocks import BLOCK_FORMATS, group_inputs
from dedux.formats.inputs import read_lattice
from dedux.formats.lattices import Lattice
from dedux.formats.markup import parse_segment
from dedux.options import RunOptions
from dedux.runtime.threads import ordered_map, thread_count
from dedux.training.extraction.extractor import Extractor, UserFeature
from dedux.training.extraction.index import Index
from dedux.training.extraction.native import BOUNDARY, library
from dedux.training.extraction.rules import OCCURRENCE_FORMATS, check_format
from dedux.training.extraction.settings import Settings, choose_settings
from dedux.training.output import Destination, open_output
from dedux.training.text import Lines, name_of, read_sentences

if TYPE_CHECKING:
    from numpy.typing import NDArray

# A frequent first word's rules are cut into shares, which bounds the memory that one takes.
STARTS_IN_A_SHARE = 500
MAX_SHARES = 61
NO_MEMORY_LIMIT = 0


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
    **changes: Any,
) -> int:
    """Writes each rule of the bitext once, or only those for `inputs`. Returns how many.

    The formats are `cdec`, `moses`, and for phrases Moses's `reordering` table and its extracted
    `pairs` and `orientations`. `settings` and `changes` are as for an Extractor.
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
    lattices = None if inputs is None else [x for _, x in _read_inputs(inputs, input_format)]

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
) -> Iterator[str]:
    """Writes `folder`/grammar.N for input N, and yields the input in markup that names that file.

    With `leave_one_out`, the inputs are the bitext's source, and none gets rules from its own pair.
    """
    check_format(format, extractor.settings)
    if input_format in BLOCK_FORMATS:
        raise OptionError("markup cannot hold an input of several lines; give the inputs in PLF")
    folder = Path(folder).absolute()
    quote = "'" if '"' in str(folder) else '"'
    if quote in str(folder) or "\n" in str(folder):
        raise OptionError(f"markup cannot name the folder {folder}; choose a plainer name")
    given, limit = _read_inputs(inputs, input_format), RunOptions().max_memory
    if leave_one_out and len(given) > len(extractor.index):
        raise OptionError(
            f"to leave one out, input N must be sentence N of the bitext, but there are "
            f"{len(given)} inputs and {len(extractor.index)} sentences"
        )
    folder.mkdir(parents=True, exist_ok=True)

    def write_one(number: int) -> str:
        (text, lattice), path = given[number], folder / f"grammar.{number}"
        rules = extractor.supply(lattice, limit, number if leave_one_out else None)
        with open_output(path) as file:
            file.write(rules.encoded(format))
        return f'<seg grammar={quote}{path}{quote} id="{number}"> {text} </seg>'

    return ordered_map(write_one, range(len(given)), thread_count(threads))


def _read_inputs(inputs: Lines, input_format: str) -> list[tuple[str, Lattice]]:
    RunOptions(input_format=input_format)  # which checks it
    lines, read = read_sentences(inputs), []
    for number, text in enumerate(group_inputs(lines, input_format)):
        try:
            text = text if input_format in ("text", *BLOCK_FORMATS) else parse_segment(text).text
            read.append((text, read_lattice(text, input_format)))
        except InputError as error:
            raise InputError(
                f"{name_of(inputs, 'the inputs')}, input {number + 1}: {error}"
            ) from None
    return read


def _as_one_lattice(
    extractor: Extractor, lattices: Iterable[Lattice] | None
) -> "dict[str, NDArray[Any]]":
    """The inputs side by side, or the bitext's whole source. One walk meets each pattern once."""
    import numpy as np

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


def _shares(arrays: "dict[str, NDArray[Any]]") -> Iterator[dict[str, Any]]:
    """The fields of each DxQuery, by first word."""
    import numpy as np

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
