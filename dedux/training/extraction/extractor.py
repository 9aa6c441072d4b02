"""Finds the rules of one sentence or lattice."""

import re
from collections.abc import Callable, Mapping
from functools import cache, partial
from itertools import accumulate, count, takewhile
from operator import attrgetter
from os import PathLike
from typing import Any

from dedux.errors import OptionError
from dedux.formats.inputs import read_lattice
from dedux.formats.lattices import Lattice
from dedux.formats.sizes import SizeGuard
from dedux.options import RunOptions
from dedux.runtime.library import Pointer
from dedux.runtime.oversight import Allowance
from dedux.training.extraction.index import Index
from dedux.training.extraction.native import EPSILON, UNKNOWN_WORD, library
from dedux.training.extraction.rules import Rules
from dedux.training.extraction.settings import (
    LABELS,
    REORDERINGS,
    Settings,
    choose_settings,
)

EXTRACTION_LIMITS = ("max_input_length", "max_lattice_arcs", "max_memory", "max_seconds")

UserFeature = Callable[[Rules], Any]  # gives a number for each rule


class Extractor:
    """Give one to a spec in place of a grammar's file, or ask it for `rules`. Threads may share it.

    `settings` is a Settings or the name of a preset, and `changes` override its fields. Each of
    `user_features` is called with an input's Rules, and returns a number for each rule. Up to
    `cache_size` MB hold the rules of frequent source sides from one input to the next.
    """

    def __init__(
        self,
        index: Index | str | PathLike[str],
        settings: Settings | str = "hiero",
        *,
        user_features: Mapping[str, UserFeature] | None = None,
        keep_occurrences: bool = False,
        cache_size: int = 512,
        **changes: Any,
    ) -> None:
        self.settings = choose_settings(settings, changes)
        self.index = index if isinstance(index, Index) else Index(index)
        if set(LABELS) & set(self.settings.features) and not self.index.has_trees:
            raise OptionError("labelled rules need an index that was built with --trees")
        self.user_features = dict(user_features or {})
        for name in self.user_features:
            if name in self.settings.features or not re.fullmatch(r"[^\s=;|\0]+", name):
                raise OptionError(
                    f"{name!r} cannot name a feature: it is taken, or holds a space, =, ; or |"
                )
        self.keeps_occurrences = keep_occurrences or bool(self.user_features)
        self._options: dict[str, Any] = {
            "keep_occurrences": keep_occurrences,
            "cache_size": cache_size,
        }
        native = library()
        features = [_standard_features().index(name) for name in self.settings.features]
        fields = vars(self.settings) | {
            "reordering": REORDERINGS.index(self.settings.reordering),
            "features": features,
            "feature_count": len(features),
            "keep_occurrences": self.keeps_occurrences,
            "cache_bytes": max(cache_size, 0) << 20,
            "whole": self.index.holds_phrase_pairs,
        }
        self.pointer = native.own(
            native.c.dx_extractor_new(
                self.index.as_struct(), native.ffi.new("DxExtraction *", fields)
            ),
            native.c.dx_extractor_free,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        again = partial(Extractor, user_features=self.user_features, **self._options)
        return again, (self.index, self.settings)

    def __repr__(self) -> str:
        return f"Extractor({self.index!r}, {self.settings!r})"

    def rules(
        self, given: Any, input_format: str = "auto", leave_out: int | None = None, **limits: Any
    ) -> Rules:
        """The rules of a sentence, a list of words, or any path of a lattice.

        No rule is read from the sentence numbered `leave_out`. The limits are those of a run.
        """
        options = reading_options(input_format, limits)
        if leave_out is not None and leave_out not in range(len(self.index)):
            raise OptionError(f"the index has no sentence {leave_out!r} to leave out")
        lattice = read_within_limits(given, options)
        with Allowance(options.max_seconds, options.max_memory):
            return self.supply(lattice, options.max_memory, leave_out)

    def supply(self, lattice: Lattice, max_memory: int, leave_out: int | None = None) -> Rules:
        ffi = library().ffi
        arrays = {name: ffi.new("int32_t[]", x) for name, x in self.encode(lattice).items()}
        query = {"node_count": lattice.final + 1, **arrays}
        return self.find(query, lattice, max_memory, leave_out)

    def encode(self, lattice: Lattice) -> dict[str, list[int]]:
        """The arrays of a DxQuery."""
        numbers, leaving = self.index.source_numbers, [0] * (lattice.final + 2)
        forwards = (arc for arc in lattice.arcs if 0 <= arc.start < arc.end <= lattice.final)
        arcs = sorted(forwards, key=attrgetter("start"))
        for arc in arcs:
            leaving[arc.start + 1] += 1
        return {
            "first_arc": list(accumulate(leaving)),
            "words": [
                EPSILON if arc.word is None else numbers.get(arc.word, UNKNOWN_WORD) for arc in arcs
            ],
            "ends": [arc.end for arc in arcs],
        }

    def find(
        self,
        query: dict[str, Pointer],
        lattice: Lattice | None,
        max_memory: int,
        leave_out: int | None = None,
    ) -> Rules:
        native = library()
        rules = Rules(self, lattice, leave_out)
        limits = {
            "leave_out": -1 if leave_out is None else leave_out,
            "max_bytes": max_memory << 20,
        }
        rules.call(native.c.dx_rules_find, native.ffi.new("DxQuery *", query | limits))
        for name, feature in self.user_features.items():
            rules.add_feature(name, feature(rules))
        return rules


def reading_options(input_format: str, limits: Mapping[str, Any]) -> RunOptions:
    for name in limits.keys() - EXTRACTION_LIMITS:
        raise OptionError(f"`{name}` is not one of the limits {', '.join(EXTRACTION_LIMITS)}")
    return RunOptions(input_format=input_format, **limits)


def read_within_limits(given: Any, options: RunOptions) -> Lattice:
    SizeGuard().check_lattice(given, options.input_format, options)
    return read_lattice(given, options.input_format)


@cache
def _standard_features() -> list[str]:
    native = library()
    names = takewhile(bool, map(native.c.dx_feature_name, count()))
    return [native.ffi.string(name).decode() for name in names]
