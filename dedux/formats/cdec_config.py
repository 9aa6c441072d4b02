"""cdec.ini, as values for the options of `hiero`, `tree_to_string` or a spec with their names."""

import math
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

from dedux.errors import ModelError
from dedux.formats.files import written_path
from dedux.formats.language_models import LanguageModel
from dedux.formats.settings import Lines, name_language_models

PER_WORD = -1 / math.log(10)

# What cdec does where the file is silent.
DEFAULTS = {
    "pass_through": 0,
    "span_limit": 10,
    "word_penalty": 0.0,
    "pop_limit": 200,
    "input_format": "text-or-plf",
}

_FILES = {"grammar": "grammar", "scfg_extra_glue_grammar": "glue_grammar"}
_COUNTS = {
    "scfg_max_span_limit": "span_limit",
    "cubepruning_pop_limit": "pop_limit",
    "k_best": "k_best",
}
_SYMBOLS = {"goal": "start", "scfg_default_nt": "label"}
_SWITCHES: dict[str, tuple[str, Callable[[bool], int]]] = {
    "add_pass_through_rules": ("pass_through", int),
    "scfg_no_hiero_glue_grammar": ("glue", lambda on: int(not on)),
    "unique_k_best": ("unique_k_best", bool),
}
_TRUTH = (
    {"": True}
    | dict.fromkeys(("true", "yes", "on", "1"), True)
    | dict.fromkeys(("false", "no", "off", "0"), False)
)
_PENALTIES = {"WordPenalty": "word_penalty", "SourceWordPenalty": "source_word_penalty"}
_CUBE_PRUNING = ("cube_pruning", "fast_cube_pruning", "fast_cube_pruning_2")
_IGNORED = (
    # These change only what cdec logs.
    "quiet",
    "show_config",
    "show_weights",
    "show_partition",
    "show_feature_dictionary",
    "show_expected_length",
    "show_tree_structure",
    # These choose what it prints. Here that is for --show-alignment and `conditional_loss`.
    "aligner",
    "cll_gradient",
    "combine_size",
    "vector_format",
)


class _LineError(Exception):
    pass


def read_cdec_config(path: Path, lines: Lines, available: Collection[str]) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for place, line in lines:
        key, equals, value = (part.strip() for part in line.partition("#")[0].partition("="))
        try:
            if not equals and key not in (*_SWITCHES, *_IGNORED):
                raise _LineError(f"expected `option=value` as in a cdec.ini, but found {line!r}")
            for name, setting in _translate(key, value, path.parent):
                if name not in available and name not in ("pop_limit", "exhaustive"):
                    raise _LineError(f"`{key}` needs a spec that has the option `{name}`")
                repeats = key in _FILES or name == "lm"
                options[name] = [*options.get(name, []), setting] if repeats else setting
        except _LineError as error:
            raise ModelError(f"{place}: {error}") from None
    if "lm" in options:
        options |= name_language_models(options["lm"], available)
    if options.pop("exhaustive", False):
        options["pop_limit"] = 0
    return {name: value for name, value in (DEFAULTS | options).items() if name in available}


def _translate(key: str, value: str, folder: Path) -> Iterator[tuple[str, Any]]:
    if key in _FILES or key == "weights":
        yield _FILES.get(key, key), folder / written_path(value)
    elif key in _COUNTS:
        if not re.fullmatch(r"0*[1-9][0-9]{0,17}", value):
            raise _LineError(f"expected a positive integer for `{key}`, but found {value!r}")
        yield _COUNTS[key], int(value)
    elif key in _SYMBOLS:
        yield _SYMBOLS[key], value
    elif key in _SWITCHES:
        if value.lower() not in _TRUTH:
            raise _LineError(f"expected true or false for `{key}`, but found {value!r}")
        name, convert = _SWITCHES[key]
        yield name, convert(_TRUTH[value.lower()])
    elif key == "feature_function":
        yield from _feature_function(value, folder)
    elif key == "intersection_strategy" and value.lower() in ("full", *_CUBE_PRUNING):
        yield "exhaustive", value.lower() == "full"
    elif key not in _IGNORED and (key, value.lower()) not in (
        ("formalism", "scfg"),
        ("formalism", "t2s"),
        ("add_extra_pass_through_features", "0"),
    ):
        raise _LineError(
            f"`{key}={value}` is not supported, and ignoring it could change the result"
        )


def _feature_function(value: str, folder: Path) -> Iterator[tuple[str, Any]]:
    if value in _PENALTIES:
        yield _PENALTIES[value], PER_WORD
        return
    parts = re.fullmatch(r"KLanguageModel(?:\s+-n\s+(\S+))?\s+([^-\s].*?)(?:\s+-n\s+(\S+))?", value)
    if not parts or re.search(r"\s-\w(\s|$)", parts[2]):
        raise _LineError(
            f"the feature function `{value}` is not supported; these are: "
            f"`KLanguageModel [-n NAME] FILE`, {', '.join(_PENALTIES)}"
        )
    yield (
        "lm",
        LanguageModel(folder / written_path(parts[2]), parts[1] or parts[3] or "LanguageModel"),
    )
