"""Stands in for a bilingual dictionary, which says what a word can mean but not how often."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from dedux.training.align import align_bitext
from dedux.training.bitext import read_bitext

LEAST_LINKS, LEAST_SHARE = 2, 0.01


def read_off_dictionary(foreign: list[str], english: list[str]) -> dict[str, list[str]]:
    """Each foreign word's translations, from the most often linked to the least."""
    links: defaultdict[str, Counter[str]] = defaultdict(Counter)
    lines = align_bitext(read_bitext(foreign, english)).lines()
    for source, target, line in zip(
        map(str.split, foreign), map(str.split, english), lines, strict=True
    ):
        for link in line.split():
            i, j = map(int, link.split("-"))
            links[source[i]][target[j]] += 1
    entries = {
        word: [
            x for x, n in found.most_common() if n >= max(LEAST_LINKS, LEAST_SHARE * found.total())
        ]
        for word, found in links.items()
    }
    return {word: choices for word, choices in entries.items() if choices}


def questions(
    dictionary: dict[str, list[str]], sentence: str, reference: str
) -> Sequence[tuple[int, list[str], str]]:
    """The place, choices and answer of each word that has several choices, of which the
    reference holds just one."""
    found, present = [], set(reference.split())
    for place, word in enumerate(sentence.split()):
        choices = dictionary.get(word, [])
        if len(choices) > 1 and len(answers := present.intersection(choices)) == 1:
            found.append((place, choices, answers.pop()))
    return found
