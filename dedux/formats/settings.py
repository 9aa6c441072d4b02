"""What the readers of configuration files share."""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from dedux.errors import ModelError
from dedux.formats.files import read_lines, written_path
from dedux.formats.language_models import LanguageModel
from dedux.formats.numbers import not_a_number, parse_number

Lines = list[tuple[str, str]]  # each after its `file:line`


class Text(NamedTuple):
    """A piece of a configuration, which knows where it stands."""

    place: str
    text: str

    def fail(self, message: str) -> NoReturn:
        raise ModelError(f"{self.place}: {message}")

    def refuse(self, what: str, remedy: str = "") -> NoReturn:
        self.fail(f"{what} is not supported, and ignoring it could change the result{remedy}")

    def split(self) -> list[Text]:
        return [Text(self.place, word) for word in re.findall(r"[^ \t]+", self.text)]

    def integer(self, what: str, least: int = 0) -> int:
        if not re.fullmatch(r"-?[0-9]{1,9}", self.text) or int(self.text) < least:
            self.fail(f"expected an integer from {least} for {what}, but found {self.text!r}")
        return int(self.text)

    def number(self, what: str) -> float:
        if (value := parse_number(self.text)) is None:
            self.fail(not_a_number(self.text, f"a number as {what}"))
        return value

    def truth(self, what: str) -> bool:
        if self.text.lower() not in ("true", "yes", "y", "1", "false", "no", "n", "0"):
            self.fail(f"expected true or false for {what}, but found {self.text!r}")
        return self.text.lower() in ("true", "yes", "y", "1")

    def file(self, config: Path) -> Path:
        """From the configuration's folder, or else the working folder, where Moses looks, or else
        the folder above the first, where it is often run. Moses also tries adding `.gz`."""
        places = [
            folder / written_path(self.text + ending)
            for folder in (config.parent, Path(), config.parent / "..")
            for ending in ("", ".gz")
        ]
        return next((path for path in places if os.path.exists(path)), places[0])


def refuse_lower_order(order: Text, path: Path) -> None:
    """For the peers that leave out a model's longer n-grams if they are given a lower order."""
    if not os.path.isfile(path):  # a pipe cannot be read twice
        return
    stated = order.integer("the order", 1)
    for line in read_lines(path):
        if line.strip() == "\\1-grams:":
            return
        count = re.fullmatch(r"ngram\s+([0-9]{1,9})\s*=\s*[1-9][0-9]*", line.strip())
        if count and int(count[1]) > stated:
            order.refuse(f"the order {stated}, which is lower than that of {path},")


class Options:
    """The values that a configuration gives to the options of a spec."""

    def __init__(self, available: Mapping[str, Any]) -> None:
        self.available = available
        self.values: dict[str, Any] = {}

    def require(self, name: str, value: Any, cause: Text, what: str = "") -> None:
        if name not in self.available:
            cause.fail(f"{what or f'`{cause.text}`'} needs a spec that has the option `{name}`")
        self.values[name] = value

    def append(self, name: str, value: Any, cause: Text, what: str) -> None:
        self.require(name, [*self.values.get(name, []), value], cause, what)

    def offer(self, **values: Any) -> None:
        """For values that switch something off or only steer the search, which a spec may lack."""
        self.values |= {name: x for name, x in values.items() if name in self.available}

    def finish(self, weights: dict[str, float]) -> dict[str, Any]:
        models = self.values.get("lm")
        named = name_language_models(models, self.available) if models else {}
        return self.values | named | {"weights": weights}


def name_language_models(models: list[LanguageModel], available: Collection[str]) -> dict[str, Any]:
    """The first one's name goes to `lm_feature`, so that it outlasts an `--lm` flag."""
    if "lm_feature" not in available:
        return {"lm": models}
    return {"lm": [replace(models[0], name=None), *models[1:]], "lm_feature": models[0].name}
