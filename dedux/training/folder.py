"""The folder that `dedux train` writes, read back as options for a spec.

It holds text, JSON and the bitext's index, and no absolute path. `model.json` is written last.
"""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from dedux.errors import ModelError, OptionError
from dedux.formats.files import read_lines, written_path
from dedux.formats.language_models import LanguageModel
from dedux.formats.suppliers import Supplier
from dedux.interface import Declaration, Interface
from dedux.model import Model
from dedux.readers import READERS
from dedux.runtime.wire import to_bytes
from dedux.spec import Spec
from dedux.training.extraction import Extractor, Settings
from dedux.training.extraction.settings import choose_settings
from dedux.training.output import write_lines
from dedux.training.raw import RawModel, RawText

FORMAT, VERSION = "dedux model", 1
MANIFEST, JOURNAL = "model.json", "training.json"
INDEX, CASING = "bitext.index", "casing.json"


@dataclass(frozen=True)
class System:
    """One tuned spec. Its weights are in NAME.weights."""

    extraction: dict[str, Any]  # the fields of an extractor's Settings
    dev_score: str = ""


@dataclass(frozen=True)
class Manifest:
    language_models: list[dict[str, str]]  # the fields of each LanguageModel
    systems: dict[str, System]
    languages: list[str] | None = None  # source and target, if the model reads and writes raw text

    def save(self, folder: Path) -> None:
        write_json(folder / MANIFEST, {"format": FORMAT, "version": VERSION, **asdict(self)})

    @classmethod
    def load(cls, folder: Path) -> Manifest:
        path = folder / MANIFEST
        if (folder / JOURNAL).exists() and not path.exists():
            raise ModelError(
                f"{folder}: training has not finished; run the same `dedux train` again to resume"
            )
        if not path.exists():
            raise ModelError(f"{folder}: expected a folder from `dedux train`, with a {MANIFEST}")
        fields = read_json(path)
        if fields.pop("format", None) != FORMAT:
            raise ModelError(f"{path}: expected a file written by `dedux train`")
        if (version := fields.pop("version", None)) != VERSION:
            raise ModelError(
                f"{path}: the model has version {version}, but this dedux reads version {VERSION}; "
                "train it again, or use the dedux that wrote it"
            )
        try:
            systems = {name: System(**x) for name, x in fields.pop("systems").items()}
            return cls(systems=systems, **fields)
        except (AttributeError, KeyError, TypeError) as error:
            raise ModelError(f"{path}: a field is missing or unknown: {error}") from None

    def options(self, folder: Path, name: str, interface: Interface) -> dict[str, Any]:
        """All that `Spec.load` needs but the weights."""
        extractor = Extractor(
            folder / INDEX, choose_settings(Settings(), self.systems[name].extraction)
        )
        options: dict[str, Any] = {grammar_of(interface).name: extractor}
        if extractor.settings.reordering and (table := input_of(interface, "reordering")):
            options[table.name] = extractor
        if interface.language_models:
            options[next(iter(interface.language_models))] = [
                LanguageModel(
                    _inside(folder, x["path"]),
                    x.get("name"),
                    classes=_inside(folder, x["classes"]) if "classes" in x else None,
                )
                for x in self.language_models
            ]
        return options

    def choose_system(self, folder: Path, interface: Interface) -> str:
        """That of the spec's name, or else the first whose rules have gaps just if the spec's
        do."""
        if (name := system_name(interface)) in self.systems:
            return name
        for other, system in self.systems.items():
            if bool(system.extraction.get("max_gaps")) == reads_gaps(interface):
                return other
        raise OptionError(
            f"{folder} was tuned for {' and '.join(self.systems)}, whose rules do not suit {name}; "
            f"run `dedux train` again, adding --system {name}"
        )


def _inside(folder: Path, name: str) -> Path:
    if "/" in name or "\0" in name:
        raise ModelError(f"{folder / MANIFEST}: expected a file in its folder, but found {name!r}")
    return folder / written_path(name)


def system_name(interface: Interface) -> str:
    return Path(interface.spec_text.name).stem


def input_of(interface: Interface, reader: str) -> Declaration | None:
    return next((d for d in interface.declarations if d.reader == reader and d.per_input), None)


def grammar_of(interface: Interface) -> Declaration:
    """The declaration that takes the extracted rules."""
    if declaration := input_of(interface, "scfg"):
        return declaration
    raise OptionError(
        f"a trained model needs a spec with `input grammar: scfg.`, such as hiero or phrase, "
        f"and {interface.spec_text.name} has none"
    )


def reads_gaps(interface: Interface) -> bool:
    place = list(READERS["scfg"].relations).index("gap")
    return grammar_of(interface).sources[place] >= 0


def load_model(spec: Spec, path: str | os.PathLike[str], given: Mapping[str, Any]) -> Model:
    """The options `given` override the model's, but grammar files add to its rules."""
    folder, interface = Path(path), spec.interface
    given = {name: value for name, value in given.items() if value is not None}
    is_tokenized = given.pop("tokenized", False)
    manifest = Manifest.load(folder)
    name = manifest.choose_system(folder, interface)
    try:
        options = manifest.options(folder, name, interface)
    except (AttributeError, KeyError, TypeError) as error:
        raise ModelError(f"{folder / MANIFEST}: a field is malformed: {error}") from None
    grammar = grammar_of(interface).name
    own = given.get(grammar, [])
    own = list(own) if isinstance(own, list | tuple) else [own]
    if not any(isinstance(entry, Supplier) for entry in own):
        own.append(options[grammar])
    options = {"weights": _inside(folder, f"{name}.weights"), **options, **given, grammar: own}
    if manifest.languages is None or is_tokenized:
        return spec.load(**options)
    return RawModel(*spec.resolve(options), _raw_text(folder, manifest.languages))


def _raw_text(folder: Path, languages: Any) -> RawText:
    match languages:
        case [str(), str()]:
            casing = read_json(folder / CASING)
        case _:
            raise ModelError(
                f"{folder / MANIFEST}: expected two languages, but found {languages!r}"
            )
    for side in casing.values():
        match side:
            case {"best": dict(best), "known": dict()} if set(map(type, best.values())) <= {str}:
                continue
        raise ModelError(f"{folder / CASING}: expected what `dedux train --raw` writes")
    return RawText(languages, casing)


def read_json(path: Path) -> dict[str, Any]:
    try:
        fields = json.loads("\n".join(read_lines(path)))
        to_bytes(json.dumps(fields, ensure_ascii=False))  # JSON can spell half a character
    except json.JSONDecodeError as error:
        raise ModelError(f"{path}:{error.lineno}: expected JSON: {error.msg}") from None
    except (RecursionError, ValueError) as error:
        raise ModelError(f"{path}:1: expected JSON: {error}") from None
    if not isinstance(fields, dict):
        raise ModelError(f"{path}:1: expected a JSON object")
    return fields


def write_json(path: Path, fields: Mapping[str, Any]) -> None:
    write_lines(path, [json.dumps(fields, indent=1)])
