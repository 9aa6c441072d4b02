"""Words of several factors, such as `houses|house|NNS`. A choice of them is written `0,2`."""

import re

from dedux.formats.lattices import Lattice

is_choice = re.compile(r"[0-9]{1,3}(,[0-9]{1,3})*").fullmatch


def _keep(word: str, numbers: list[int]) -> str:
    """A word that has none of them, such as one that was copied, stays whole."""
    factors = word.split("|")
    return "|".join(factors[n] for n in numbers if n < len(factors) and factors[n]) or word


def factors_of_text(text: str, choice: str) -> str:
    numbers = list(map(int, choice.split(",")))
    return " ".join(_keep(word, numbers) for word in text.split(" "))


def factors_of_lattice(lattice: Lattice, choice: str) -> Lattice:
    numbers = list(map(int, choice.split(",")))
    arcs = [arc._replace(word=arc.word and _keep(arc.word, numbers)) for arc in lattice.arcs]
    return Lattice(arcs, lattice.final)
