"""A sentence of stems, with its English source, as the facts of maxent.dx."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from examples.czech import lemma_of

Facts = dict[str, list[tuple[Any, ...]]]
START, END, NONE = "<s>", "</s>", "<none>"
PADDING = 2  # positions before the first stem
ARTICLES = {"a", "an", "the"}
# With no parser, a phrase is what lies between these.
BOUNDARIES = {START, END, ".", ",", "and", "is", "are", "that", "who", "while", "as", "wearing"} | {
    *("of", "in", "on", "at", "to", "with", "for", "from", "by", "into", "onto", "over"),
    *("under", "near", "behind", "through", "down", "up", "around", "across", "along"),
}


class Sentence(NamedTuple):
    stems: Sequence[str]
    english: Sequence[str]
    links: Sequence[tuple[int, int]]  # English first


class Lexicon:
    """The forms that each stem has had, the most frequent first."""

    def __init__(self, words: Iterable[str]) -> None:
        self._forms = defaultdict[str, list[str]](list)
        for word, _ in Counter(words).most_common():
            self._forms[lemma_of(word)].append(word)

    def forms(self, stem: str) -> list[str]:
        return self._forms.get(stem, [stem])


def describe(sentence: Sentence, lexicon: Lexicon, first: int = 0) -> Facts:
    """The stems get the positions from `first`."""
    facts: Facts = {"form": [], "stem": [], "source": []}
    for at in range(first - PADDING, first):
        facts["form"].append((at, START, START, START))
        facts["stem"].append((at, START, START, START))
    english = [START, START, *sentence.english, END]
    linked = {target: source + 2 for source, target in sorted(sentence.links)}
    for n, stem in enumerate(sentence.stems):
        at = first + n
        facts["form"] += [(at, x, ending(x), change(stem, x)) for x in lexicon.forms(stem)]
        facts["stem"].append((at, stem, stem[-2:], stem[:1]))
        facts["source"].append((at, *(_context(english, linked[n]) if n in linked else [NONE] * 6)))
    facts["stem"].append((first + len(sentence.stems), END, END, END))
    return facts


@cache
def ending(form: str) -> str:
    """A final vowel, or else two letters, but for a few longer case endings."""
    longer = (
        x for x in ("ého", "ího", "ému", "ými", "ími", "ami", "ých", "ích", "ách", "ou", "jí")
    )
    found = next((x for x in longer if form.endswith(x)), None)
    return found or (form[-1:] if form[-1:] in "aáeéěiíoóuúůyý" else form[-2:])


@cache
def change(stem: str, form: str) -> str:
    shared = max(n for n in range(len(stem) + 1) if form.startswith(stem[:n]))
    return f"{stem[shared:]}>{form[shared:]}"


def _context(english: list[str], at: int) -> list[str]:
    start, end = at - 1, at + 1
    while english[start] not in BOUNDARIES | ARTICLES:
        start -= 1
    while english[end] not in BOUNDARIES | ARTICLES and not english[end].endswith("ing"):
        end += 1
    governor = english[start - 1] if english[start] in ARTICLES else english[start]
    word, head = english[at], english[end - 1]
    return [word, _suffix(word), english[at - 1], english[at - 2], _suffix(head), governor]


def _suffix(word: str) -> str:
    return next(
        (x for x in ("ing", "ed", "ss", "s", "men", "people", "ren") if word.endswith(x)), "-"
    )
