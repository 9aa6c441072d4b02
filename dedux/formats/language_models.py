"""A language model's file, with its feature's name and what it sees of each word."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from dedux.errors import ModelError, OptionError, suggest
from dedux.formats.files import read_lines

_KEYS = ("name", "factor", "classes")


@dataclass(frozen=True)
class LanguageModel:
    """An ARPA file for `lm=`. `name` is its feature, if not the spec's.

    It scores whole words, or factor number `factor`, from 0, of words such as `houses|house|NNS`.
    With `classes`, a file of lines `word class`, it scores their classes.
    """

    path: str | PathLike[str]
    name: str | None = None
    factor: int | None = None
    classes: str | PathLike[str] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.path, str | PathLike):
            raise OptionError(f"a language model needs a path, not {self.path!r}")
        if not isinstance(self.classes, str | PathLike | None) or self.classes == "":
            raise OptionError(f"a language model's classes are a path, not {self.classes!r}")
        if self.name is not None and not (
            isinstance(self.name, str) and re.fullmatch(r"[^\s=]+", self.name)
        ):
            raise OptionError(f"a language model's name must be one word, not {self.name!r}")
        if self.factor is not None and not (type(self.factor) is int and 0 <= self.factor < 256):
            raise OptionError(f"a language model's factor is from 0 to 255, not {self.factor!r}")

    def __fspath__(self) -> str:
        return os.fspath(self.path)


def as_language_models(
    entries: Sequence[str | PathLike[str]], first_name: str
) -> list[LanguageModel]:
    """Each gets a name. Those that have none are `first_name`, `first_name_1` and so on."""
    models = [x if isinstance(x, LanguageModel) else _parse(os.fspath(x)) for x in entries]
    unnamed = (f"{first_name}_{n}" if n else first_name for n in range(len(models)))
    models = [model if model.name else replace(model, name=next(unnamed)) for model in models]
    names = [model.name for model in models]
    for name in (name for name in names if names.count(name) > 1):
        raise OptionError(f"two language models are named {name}")
    return models


def _parse(text: str) -> LanguageModel:
    """`FILE,name=Tags,factor=1,classes=FILE`, unless a file has that very name."""
    path, *settings = [text] if os.path.exists(text) else re.split(r",(?=\w+=)", text)
    given = dict(setting.split("=", 1) for setting in settings)
    for key in given.keys() - _KEYS:
        remedy = suggest(key, _KEYS, f"use: {', '.join(_KEYS)}")
        raise OptionError(f"`{key}` is not a setting of a language model; {remedy}")
    factor = given.get("factor")
    if factor is not None and not re.fullmatch(r"[0-9]{1,9}", factor):
        raise OptionError(f"a language model's factor is from 0 to 255, not {factor!r}")
    number = None if factor is None else int(factor)
    return LanguageModel(Path(path), given.get("name"), number, given.get("classes"))


def read_classes(path: Path) -> dict[str, str]:
    """Lines `word class`, as mkcls writes them."""
    classes: dict[str, str] = {}
    for number, line in enumerate(read_lines(path), 1):
        match re.findall(r"[^ \t\r]+", line):
            case []:
                continue
            case [word, name]:
                if classes.setdefault(word, name) != name:
                    raise ModelError(f"{path}:{number}: {word!r} already has another class")
            case _:
                raise ModelError(
                    f"{path}:{number}: expected a word and its class, but found {line[:60]!r}"
                )
    return classes
