"""Inputs on which to try a spec, the smallest first, and ways to make one smaller."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dedux.formats.lattices import MIXED_FORMATS, is_plf, split_words
from dedux.layout import counted
from dedux.model import Model


@dataclass(frozen=True)
class Trial:
    """An input as parts that can be left out: the words of each side, or each relation's facts."""

    parts: tuple[tuple[str, tuple[Any, ...]], ...] = ()
    is_facts: bool = False  # each element is then a row in JSON
    whole: Any = None  # an input that has no such parts, as it was given

    @staticmethod
    def of_words(*sides: Sequence[str]) -> Trial:
        return Trial(tuple(("", tuple(side)) for side in sides))

    @staticmethod
    def of_facts(facts: Mapping[str, Iterable[Any]]) -> Trial:
        parts = tuple((name, tuple(map(json.dumps, rows))) for name, rows in facts.items())
        return Trial(parts, is_facts=True)

    @staticmethod
    def of_given(model: Model, given: Any) -> Trial:
        reads, options = model.encoder.reads, model.options
        try:
            if not reads and given is not None:
                return Trial.of_facts(json.loads(given) if isinstance(given, str) else given)
        except ValueError, TypeError, AttributeError:
            return Trial(whole=_Given(given))  # the model will say what is wrong with it
        is_plain = options.input_format in (*MIXED_FORMATS, "text") and not options.constrained
        is_plain &= reads != "parses"
        if is_plain and isinstance(given, list) and all(isinstance(x, str) for x in given):
            given = " ".join(given) if reads != "bitext" or len(given) != 2 else tuple(given)
        if is_plain and reads == "bitext" and isinstance(given, str | tuple):
            sides = given.split(" ||| ") if isinstance(given, str) else given
            if len(sides) == 2 and all(isinstance(side, str) for side in sides):
                return Trial.of_words(*map(split_words, sides))
        elif is_plain and isinstance(given, str) and not _has_markup(given):
            return Trial.of_words(split_words(given))
        return Trial(whole=_Given(given))

    @property
    def given(self) -> Any:
        """As `Model.run` takes it."""
        if self.whole:
            return self.whole.value
        if self.is_facts:
            return {name: list(map(json.loads, rows)) for name, rows in self.parts}
        sides = [list(words) for _, words in self.parts]
        return sides[0] if len(sides) == 1 else tuple(sides)

    @property
    def size(self) -> int:
        if self.whole:
            return len(str(self.whole.value).split())
        return sum(len(elements) for _, elements in self.parts)

    def __str__(self) -> str:
        """As a line of input."""
        if self.whole:
            return "(none)" if self.whole.value is None else str(self.whole.value)
        if self.is_facts:
            return json.dumps(self.given, ensure_ascii=False)
        return " ||| ".join(" ".join(words) for _, words in self.parts) or "(empty)"

    def smaller(self) -> Iterator[Trial]:
        """With a run of elements left out, the longest runs first; then one from each side."""

        def without(cuts: dict[int, slice]) -> Trial:
            parts = list(self.parts)
            for place, cut in cuts.items():
                name, elements = parts[place]
                parts[place] = (name, elements[: cut.start] + elements[cut.stop :])
            return Trial(tuple(parts), self.is_facts)

        for place, (_, elements) in enumerate(self.parts):
            size = len(elements)
            for width in sorted({*range(1, 5), *(size >> k for k in range(8))} - {0}, reverse=True):
                for start in range(0, size - width + 1, 1 if size <= 50 else width):
                    yield without({place: slice(start, start + width)})
        if len(self.parts) == 2 and not self.is_facts:
            for i in range(len(self.parts[0][1])):
                for k in range(len(self.parts[1][1])):
                    yield without({0: slice(i, i + 1), 1: slice(k, k + 1)})


def _has_markup(line: str) -> bool:
    return is_plf(line) or line.lstrip().startswith(("<seg", '{"'))


@dataclass(eq=False)
class _Given:
    value: Any


@dataclass(repr=False, kw_only=True)
class Hunt:
    """What a search for a counterexample looked at, and what it found."""

    tried: int = 0
    derivable: int = 0
    failed: int = 0
    complete: int = 0  # every input of up to this many words was tried
    trial: Trial | None = None

    @property
    def input(self) -> Any:
        """The smallest counterexample that was found, as `Model.run` takes it."""
        return self.trial and self.trial.given

    @property
    def coverage(self) -> str:
        text = f"{counted(self.tried, 'input')}, {self.derivable:,} with a derivation"
        text += f", {self.failed:,} that failed" * bool(self.failed)
        if self.complete:
            text += f". They include all of up to {counted(self.complete, 'word')}"
        return text + "." + "\nThat shows little; give inputs that have one." * (not self.derivable)


def smallest(
    trials: Iterable[Trial], first_bad: Callable[[list[Trial]], Trial | None]
) -> Trial | None:
    """The first bad trial by size, cut down for as long as it stays bad; or None."""
    bad = first_bad(sorted(dict.fromkeys(trials), key=lambda trial: trial.size))
    while bad and (less := first_bad(sorted(dict.fromkeys(bad.smaller()), key=lambda t: t.size))):
        bad = less
    return bad
