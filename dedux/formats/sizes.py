"""Refuses an input that is too large, without splitting or parsing more of it than the limit."""

import re
from collections.abc import Iterator, Sized
from functools import cached_property
from itertools import islice

from dedux.errors import LimitError, SpecError
from dedux.formats.blocks import BLOCK_FORMATS
from dedux.formats.lattices import MIXED_FORMATS, is_plf
from dedux.interface import Interface
from dedux.options import RunOptions
from dedux.runtime.wire import to_bytes
lazy from dedux.analysis.cost import cost
lazy from dedux.spec import Spec

# The default lengths for a spec whose time is linear, quadratic, or more.
LINEAR_LENGTH, QUADRATIC_LENGTH, LEAST_LENGTH = 1_000_000, 100_000, 5_000

_WORD = r"[^ \t\r\n]+"
# Each matches once for each arc.
_ARCS = {
    "plf": r"""\(\s*(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")""",
    "confusion": rf"{_WORD}[ \t]*(?:{_WORD})?",
    "slf": r"(?m)^[ \t]*J=",
    "kaldi": rf"(?m)^[ \t]*+{_WORD}+[ \t]++{_WORD}+[ \t]++{_WORD}",
}
_ARCS["openfst"] = _ARCS["kaldi"]


def _has_more(matches: Iterator[object], limit: int) -> bool:
    return next(islice(matches, limit, None), None) is not None


def check_bytes(text: object, options: RunOptions) -> None:
    limit = options.max_input_size << 20
    if (
        isinstance(text, str)
        and 4 * len(text) > limit
        and (len(text) > limit or len(to_bytes(text)) > limit)
    ):
        raise LimitError(
            f"the input is larger than {options.max_input_size} MB; "
            "raise --max-input-size to allow it"
        )


class SizeGuard:
    """With no interface, the input is taken to be for a decoder."""

    def __init__(self, interface: Interface | None = None) -> None:
        self.interface = interface

    @cached_property
    def usual_length(self) -> int:
        if self.interface is None:
            return LEAST_LENGTH
        try:
            firings = cost(Spec(self.interface.spec_text)).written.firings
        except SpecError:  # it has no goal, and is only queried
            return LINEAR_LENGTH
        powers, degree, _ = firings.growth if firings.terms else (0, 0, 0)
        if powers or degree > 2:
            return LEAST_LENGTH
        return QUADRATIC_LENGTH if degree > 1 else LINEAR_LENGTH

    def check_words(self, given: object, options: RunOptions, sides: int = 1) -> None:
        """`given` is text or a list of words. With two sides, it is both and the bars between."""
        if not isinstance(given, Sized) or len(given) <= (options.max_input_length or LEAST_LENGTH):
            return
        if self._is_longer(given, options.max_input_length or LEAST_LENGTH, sides):
            limit = options.max_input_length or self.usual_length
            if self._is_longer(given, limit, sides):
                raise LimitError(
                    f"the input has more than {limit} words; raise --max-input-length to allow it"
                )

    @staticmethod
    def _is_longer(given: Sized, limit: int, sides: int) -> bool:
        most = sides * (limit + 1) - 1
        if isinstance(given, str):
            return _has_more(re.finditer(_WORD, given), most)
        return len(given) > most

    def check_lattice(self, given: object, form: str, options: RunOptions) -> None:
        """`given` and `form` are as for `read_lattice`."""
        limit = options.max_lattice_arcs
        if (
            not isinstance(given, str)
            or form == "text"
            or (form in MIXED_FORMATS and not is_plf(given))
        ):
            self.check_words(given, options)
        elif len(given) > limit:
            arc = _ARCS[form.partition("-")[0] if form in BLOCK_FORMATS else "plf"]
            if _has_more(re.finditer(arc, given), limit):
                raise LimitError(
                    f"the lattice has more than {limit} arcs; raise --max-lattice-arcs to allow it"
                )
