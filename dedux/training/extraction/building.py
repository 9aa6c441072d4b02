"""From two texts and their links to an index. Only this needs NumPy, so it is imported late."""

from os import PathLike
from pathlib import Path

lazy import numpy as np

from dedux.errors import ModelError
from dedux.formats.files import writing
from dedux.training.extraction.index import Index, serialize
from dedux.training.text import Lines, name_of, read_parallel
lazy from dedux.training.bitext import MAX_LENGTH, read_bitext
lazy from dedux.training.extraction.arrays import Corpus, Lexicon, index_arrays
lazy from dedux.training.extraction.constituents import constituent_arrays
lazy from dedux.training.extraction.links import Links, check_links, parse_links, parse_weights


def build_index(
    source: Lines,
    target: Lines,
    links: Lines,
    out: str | PathLike[str] | None = None,
    *,
    sentence_weights: Lines | None = None,
    trees: Lines | None = None,
    max_length: int | None = None,
) -> Index:
    """Each file is a path or its lines. Links are `i-j`, source first, from 0.

    With no `out`, the index is only in memory. A pair is skipped if a side is empty or has more
    than `max_length` words. With the target's `trees`, rules get syntactic labels.
    """
    files = [source, target, links, *([] if sentence_weights is None else [sentence_weights])]
    names = name_of(links, "the links"), name_of(files[-1], "the weights")
    if trees is None:
        return index_lines(read_parallel(*files), names, max_length, out)
    *lines, parses = read_parallel(*files, trees)
    return index_lines(lines, names, max_length, out, trees=(name_of(trees, "the trees"), parses))


def index_lines(
    lines: list[list[str]],
    names: tuple[str, str],
    max_length: int | None,
    out: str | PathLike[str] | None = None,
    lexicons: tuple[Lexicon, Lexicon] | None = None,
    trees: tuple[str, list[str]] | None = None,
) -> Index:
    """`lines` are the source's, the target's, the links' and perhaps the weights'. `names` are
    those of the last two files. Phrase pairs, unlike sentences, come with `lexicons`.
    `trees` is a file's name and its lines."""
    bitext = read_bitext(lines[0], lines[1], MAX_LENGTH if max_length is None else max_length)
    if not len(bitext):
        raise ModelError(f"there is nothing to index: {bitext.summary()}")
    lengths = np.zeros((2, bitext.line_count), np.int64)
    lengths[:, bitext.lines] = bitext.source.lengths, bitext.target.lengths
    links = parse_links(names[0], lines[2])
    kept = lengths[0, links.sentence] > 0
    links = Links(*(column[kept] for column in links))
    check_links(names[0], links, *lengths)
    weights = {"weights": parse_weights(names[1], lines[3])} if len(lines) > 3 else {}
    lines.clear()  # they take more memory than the index will

    corpora = Corpus(bitext.source, lengths[0]), Corpus(bitext.target, lengths[1])
    arrays = index_arrays(*corpora, links, lexicons) | weights
    if trees is not None:
        arrays |= constituent_arrays(*trees, corpora[1])
    pieces = serialize(
        {
            "summary": bitext.summary(),
            "holds_phrase_pairs": lexicons is not None,
            "bucket_bits": (len(arrays["first_word_pair"]) - 1).bit_length() - 1,
        },
        {
            name: np.ascontiguousarray(x).reshape(-1).view(np.uint8).data
            for name, x in arrays.items()
        },
    )
    if out is None:
        return Index(b"".join(pieces))
    with writing(Path(out)) as file:
        file.writelines(pieces)
    return Index(out)
