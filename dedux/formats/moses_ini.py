"""The syntax of moses.ini: sections, feature lines and their weights."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from dedux.formats.files import read_settings
from dedux.formats.settings import Lines, Text


@dataclass
class Section:
    header: Text
    lines: list[Text] = field(default_factory=list)

    def words(self) -> list[Text]:
        return [word for line in self.lines for word in line.split()]

    def value(self) -> Text:
        if len(words := self.words()) != 1:
            self.header.fail(f"expected one value under {self.header.text}, but found {len(words)}")
        return words[0]

    def integer(self, least: int = 0) -> int:
        return self.value().integer(self.header.text, least)

    def is_on(self) -> bool:
        return not self.lines or self.value().truth(self.header.text)


@dataclass
class Feature:
    line: Text
    kind: str
    name: str
    keys: dict[str, Text]  # each is removed once it is understood
    given_weights: Section | None = None

    def take(self, key: str, default: str | None = None) -> Text:
        if key not in self.keys and default is None:
            self.line.fail(f"{self.kind} needs `{key}=`")
        return self.keys.pop(key, Text(self.line.place, default or ""))

    def weights(self, count: int, default: float | None = None) -> list[float]:
        if self.given_weights is None:
            if default is None:
                self.line.fail(f"{self.name} has no weight; add `{self.name}= ...` under [weight]")
            return [default] * count
        if len(words := self.given_weights.lines) != count:
            self.given_weights.header.fail(
                f"expected {count} weight{'s' * (count != 1)} for {self.name}, "
                f"but found {len(words)}"
            )
        return [word.number(f"a weight of {self.name}") for word in words]


def read_sections(lines: Lines) -> dict[str, Section]:
    """A section that is repeated goes on. The first line is a header."""
    sections: dict[str, Section] = {}
    for place, text in lines:
        line = Text(place, text.partition("#")[0].rstrip(" \t"))
        if header := re.fullmatch(r"\[([^]]+)\]", line.text):
            section = sections.setdefault(header[1], Section(Text(line.place, f"[{header[1]}]")))
        elif line.text.startswith("["):
            line.fail(f"expected a section such as [feature], but found {line.text!r}")
        else:
            section.lines.append(line)
    return sections


def take_features(
    sections: dict[str, Section], path: Path
) -> tuple[list[Feature], dict[str, float]]:
    """Removes the sections that it reads. Also gives the weights of sparse features."""
    features: dict[str, Feature] = {}
    unnamed: Counter[str] = Counter()
    for line in take_lines(sections, "feature"):
        (_, kind), *pairs = line.split()
        keys = {}
        for pair in pairs:
            key, equals, value = pair.text.partition("=")
            if not equals:
                line.fail(f"expected `key=value`, but found {key!r}")
            keys[key] = Text(line.place, value)
        name = keys.pop("name").text if "name" in keys else f"{kind}{unnamed[kind]}"
        unnamed[kind] += name == f"{kind}{unnamed[kind]}"
        if name in features:
            line.fail(f"two features are named {name}")
        features[name] = Feature(line, kind, name, keys)

    weights = [
        line
        for file in take_lines(sections, "weight-file")
        for line in map(Text._make, read_settings(file.file(path)))
    ]
    sparse = {}
    for line in weights + take_lines(sections, "weight"):
        first, *values = line.split()
        name = first.text.removesuffix("=")
        if name in features:
            features[name].given_weights = Section(line, values)
        elif len(values) == 1 and name.partition("_")[0] in features:
            sparse[name] = values[0].number(f"the weight of {name}")
        else:
            line.fail(f"expected `Name= weights` for a name under [feature], but found {name!r}")
    return list(features.values()), sparse


def take_lines(sections: dict[str, Section], name: str) -> list[Text]:
    return sections.pop(name).lines if name in sections else []
