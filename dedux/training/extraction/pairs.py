"""Scores phrase pairs that were extracted elsewhere, from the files that Moses's scorer reads."""

from collections.abc import Iterator

from dedux.errors import ModelError
from dedux.formats.escapes import unescape
from dedux.formats.lattices import split_words
from dedux.formats.numbers import not_a_number, parse_number
from dedux.training.extraction.building import index_lines
from dedux.training.extraction.native import MAX_SPAN
from dedux.training.extraction.settings import MOSES, Settings
from dedux.training.extraction.static import write_grammar
from dedux.training.output import Destination
from dedux.training.text import Lines, name_of, read_sentences
lazy from dedux.training.extraction.arrays import Lexicon


def score_pairs(
    pairs: Lines,
    out: Destination = None,
    *,
    lex_f2e: Lines | None = None,
    lex_e2f: Lines | None = None,
    format: str = "moses",
    threads: int | None = None,
) -> int:
    """Writes a phrase table from lines `source ||| target ||| links`, in any order, each perhaps
    with `||| weight`. Returns how many distinct pairs there are.

    `lex_f2e` has lines `target source p(target | source)`, and `lex_e2f` the reverse. The lexical
    weight of a table that is not given is left out.
    """
    name = name_of(pairs, "the pairs")
    columns = [list(column) for column in zip(*_read_pairs(name, pairs), strict=True)]
    if not columns:
        raise ModelError(f"{name}: there are no phrase pairs")
    lexicons = _read_lexicon(lex_f2e, source_column=1), _read_lexicon(lex_e2f, source_column=0)
    index = index_lines(columns, (name, name), MAX_SPAN, lexicons=lexicons)
    absent = {"LexEgivenF": lex_f2e is None, "LexFgivenE": lex_e2f is None}
    features = tuple(feature for feature in MOSES if not absent.get(feature))
    settings = Settings(0, MAX_SPAN, MAX_SPAN, samples=0, features=features)
    return write_grammar(index, out, settings, format=format, threads=threads)


def _read_pairs(name: str, pairs: Lines) -> Iterator[tuple[str, ...]]:
    """A blank line stays, as an empty pair, so that errors have the right line numbers."""
    for number, line in enumerate(read_sentences(pairs), 1):
        fields = [field.strip(" \t") for field in line.split("|||")]
        if fields == [""]:
            yield "", "", "", "1"
        elif len(fields) < 3 or not all(0 < len(split_words(x)) <= MAX_SPAN for x in fields[:2]):
            raise ModelError(
                f"{name}:{number}: expected `source ||| target ||| links`, with 1 to {MAX_SPAN} "
                "words on each side"
            )
        else:
            yield *map(unescape, fields[:2]), fields[2], "".join(fields[3:4]) or "1"


def _read_lexicon(given: Lines | None, source_column: int) -> Lexicon:
    lexicon = {}
    for number, line in enumerate([] if given is None else read_sentences(given), 1):
        if not (fields := split_words(line)):
            continue
        probability = parse_number(fields[-1])
        if len(fields) != 3 or probability is None or not 0 <= probability <= 1:
            wrong = fields[2] if len(fields) == 3 else line[:60]
            problem = not_a_number(wrong, "two words and a probability")
            raise ModelError(f"{name_of(given or [], 'the lexicon')}:{number}: {problem}")
        words = [None if word == "NULL" else word for word in fields[:2]]
        lexicon[words[source_column], words[1 - source_column]] = probability
    return lexicon
