"""Counts the tree rules of a corpus, and writes them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from dedux.errors import InputError, ModelError, OptionError
from dedux.formats.lattices import split_words
from dedux.formats.trees import Tree, is_no_tree
from dedux.options import require_integer, require_number
from dedux.runtime.wire import to_bytes
from dedux.training.extraction.ghkm.binarization import can_binarize
from dedux.training.extraction.ghkm.features import Lexicon
from dedux.training.extraction.ghkm.flat import flatten
from dedux.training.extraction.ghkm.formats import DECODER_FORMATS, FORMATS, format_rules
from dedux.training.extraction.ghkm.fragments import MAX_UNALIGNED, TreeRule, tree_rules
from dedux.training.output import Destination, write_lines
from dedux.training.text import Lines, name_of, read_parallel
from dedux.training.trees import read_tree_at

_LINK = re.compile("([0-9]{1,9})-([0-9]{1,9})(?:-[PS])?")


@dataclass
class TreeGrammar:
    format: str
    binarizes: bool = False
    counts: Counter[TreeRule] = field(default_factory=Counter)
    lexicon: Lexicon = field(default_factory=Lexicon)
    pairs: int = 0
    skipped: int = 0  # for lack of a tree, of words or of links

    def summary(self) -> str:
        skipped = f"; skipped {self.skipped} with no tree, words or links" * bool(self.skipped)
        summary = f"{len(self.counts)} rules from {self.pairs} pairs{skipped}"
        if not self.binarizes:
            return summary
        long = sum(len(x.string) > 3 and not can_binarize(flatten(x)) for x in self.counts)
        return f"{summary}; {long} cannot be binarised, and are kept whole"

    def lines(self) -> list[str]:
        """In the order of their bytes."""
        return sorted(
            format_rules(self.counts, self.lexicon, self.format, self.binarizes), key=to_bytes
        )


def extract_ghkm(
    trees: Lines,
    strings: Lines,
    links: Lines,
    out: Destination = None,
    *,
    format: str = "isi",
    compose: int = 1,
    all_attachments: bool = False,
    max_unaligned: int = MAX_UNALIGNED,
    string_first: bool = False,
    keep_case: bool = False,
    max_scope: int = 0,
    min_abstract: int = 1,
    binarize: bool = False,
) -> TreeGrammar:
    """Each file is a path or its lines, with one tree a line. With `out`, the rules are written.

    A link is a leaf's position and then a word's, unless `string_first`. Unless `keep_case`, or the
    format is a decoder's, the trees' words are lower-cased, and for `isi` so is everything else.
    See also `tree_rules`.
    """
    if binarize and format != "cdec":
        raise OptionError("--binarize is for string-to-tree rules, and needs --format cdec")
    if format not in FORMATS:
        raise OptionError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")
    for name, value in (
        ("--compose", compose),
        ("--max-unaligned", max_unaligned),
        ("--max-scope", max_scope),
        ("--min-abstract", min_abstract),
    ):
        require_integer(name, value)
        require_number(name, value, 0)
    keep_case |= format in DECODER_FORMATS
    grammar, lower_all = TreeGrammar(format, binarize), format == "isi" and not keep_case
    lines = zip(*read_parallel(trees, strings, links), strict=True)
    for number, (tree_line, string, link_line) in enumerate(lines, 1):
        words = split_words(string.lower() if lower_all else string)
        if is_no_tree(tree_line) or not (words and split_words(link_line)):
            grammar.skipped += 1
            continue
        place = f"{name_of(trees, 'the trees')}:{number}"
        tree = _read_tree(place, tree_line.lower() if lower_all else tree_line, keep_case)
        pairs = list(
            _read_links(
                f"{name_of(links, 'the links')}:{number}",
                link_line,
                (len(tree.words), len(words)),
                string_first,
            )
        )
        try:
            rules = tree_rules(tree, words, pairs, compose, all_attachments, max_unaligned)
            grammar.counts.update(x for x in rules if not max_scope or x.scope <= max_scope)
        except InputError as error:
            raise ModelError(f"{place}: {error}") from None
        except RecursionError:
            raise ModelError(f"{place}: the tree is too deep") from None
        grammar.lexicon.add(tree.words, words, pairs)
        grammar.pairs += 1
    for rule in [x for x, n in grammar.counts.items() if n < min_abstract and x.is_abstract]:
        del grammar.counts[rule]
    if out is not None:
        write_lines(out, grammar.lines())
    return grammar


def _read_tree(place: str, line: str, keep_case: bool) -> Tree:
    tree = read_tree_at(place, line)
    for node in () if keep_case else tree.walk():
        if isinstance(node, Tree):
            node.children = [x.lower() if isinstance(x, str) else x for x in node.children]
    return tree


def _read_links(
    place: str, line: str, lengths: tuple[int, int], string_first: bool
) -> Iterator[tuple[int, int]]:
    """A link that is marked as only possible, `3-4-P`, counts like any other."""
    for token in split_words(line):
        if not (found := _LINK.fullmatch(token)):
            raise ModelError(f"{place}: expected a link such as 0-1, but found {token[:60]!r}")
        leaf, word = map(int, found.group(2, 1) if string_first else found.group(1, 2))
        if leaf >= lengths[0] or word >= lengths[1]:
            raise ModelError(
                f"{place}: the link {token} is outside a tree of {lengths[0]} leaves and a string "
                f"of {lengths[1]} words; links count from 0, and give the leaf first unless "
                "--string-first is set"
            )
        yield leaf, word
