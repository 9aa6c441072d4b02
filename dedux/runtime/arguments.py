"""Sorts out what a run was given: flags first, then a configuration file, then `--facts`."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any

from dedux.errors import OptionError, suggest
from dedux.formats.arrays import as_dense, is_dense, is_integer_table
from dedux.formats.cfg import Grammar
from dedux.formats.config import read_config
from dedux.formats.language_models import LanguageModel, as_language_models
from dedux.formats.suppliers import Supplier
from dedux.formats.weights import check_weights, read_weights
from dedux.interface import Declaration, Interface, Parameter
from dedux.options import LOAD_OPTIONS, RUN_OPTIONS, RunOptions, flag
from dedux.readers import READERS
from dedux.values import INT_RANGE, Scalar


@dataclass(frozen=True)
class Arguments:
    params: dict[str, Scalar]
    # For each declaration that was given any: a list of paths or of rows, or an array. The paths
    # of an `ngram` reader are LanguageModels, each with a name.
    data: dict[str, Any]
    weights: dict[str, float]
    options: RunOptions
    defaulted: frozenset[str] = frozenset()  # params that a model's file may still set
    suppliers: tuple[tuple[str, Supplier], ...] = ()  # each with its declaration's name


def file_declarations(interface: Interface) -> list[Declaration]:
    """Those that are options. A reader's `input` layer is filled by the inputs alone."""
    return [d for d in interface.declarations if d.reader == "facts" or not d.per_input]


def resolve_arguments(interface: Interface, keywords: Mapping[str, Any]) -> Arguments:
    declarations = file_declarations(interface)
    own = {d.name for d in declarations} | {p.name for p in interface.params}
    known = own | RUN_OPTIONS | LOAD_OPTIONS
    for name in keywords.keys() - known:
        remedy = suggest(name, known, f"it has: {', '.join(sorted(own)) or 'none of its own'}")
        raise OptionError(f"the spec has no option `{name}`; {remedy}")
    given = {name: value for name, value in keywords.items() if value is not None}
    if "config" in given:
        defaults = dict.fromkeys(known) | {p.name: p.default for p in interface.params}
        given = read_config(Path(given["config"]), defaults) | given

    data = {}
    suppliers: list[tuple[str, Supplier]] = []
    for declaration in declarations:
        value = given.get(declaration.name)
        if value is None and "facts" in given and declaration.reader == "facts":
            value = _in_folder(Path(given["facts"]), declaration.name)
        if value is not None and declaration.reader in ("scfg", "reordering"):
            entries = value if isinstance(value, list | tuple) else [value]
            if found := [(declaration.name, x) for x in entries if isinstance(x, Supplier)]:
                suppliers += found
                value = [x for x in entries if not isinstance(x, Supplier)]
        if value is not None:
            data[declaration.name] = _as_data(interface, declaration, value)
            continue
        readers = [d for d in declarations if _stands_in(d, declaration)]
        if _is_required(interface, declaration) and not any(d.name in given for d in readers):
            where = f", or put {declaration.name}.tsv in {given.get('facts', 'a --facts folder')}"
            where *= declaration.reader == "facts"
            where += "".join(f", or give {flag(d.name)} FILE" for d in readers)
            raise OptionError(
                f"the spec needs `{declaration.name}` ({declaration.help}): "
                f"give {flag(declaration.name)} FILE{where}"
            )
    params = {p.name: _param(p, given.get(p.name, p.default)) for p in interface.params}
    default_weights = dict(interface.default_weights)
    for declaration in declarations:
        if declaration.reader == "ngram" and declaration.name in data:
            data[declaration.name] = _language_models(
                interface, declaration, data[declaration.name], params, default_weights
            )
    return Arguments(
        params,
        data,
        as_weights(given.get("weights", default_weights)),
        RunOptions(**{name: given[name] for name in RUN_OPTIONS & given.keys()}),
        frozenset(p.name for p in interface.params if p.name not in given),
        tuple(suppliers),
    )


def resolve_changes(
    interface: Interface, params: dict[str, Scalar], changes: Mapping[str, Any]
) -> tuple[dict[str, Scalar], dict[str, float] | None, dict[Declaration, Any]]:
    """For `Model.update`: all the params, the weights if they change, and the facts that do."""
    relations = {d.name: d for d in interface.declarations if d.reader == "facts"}
    known = {"weights", *relations, *params}
    for name in changes.keys() - known:
        raise OptionError(
            f"`{name}` cannot be updated; {suggest(name, known, 'load the spec again')}"
        )
    new = {p.name: _param(p, changes.get(p.name, params[p.name])) for p in interface.params}
    for name in (name for name in new if type(new[name]) is not type(params[name])):
        raise OptionError(f"`{name}` was loaded as an integer; give its default a decimal point")
    data = {
        d: _as_data(interface, d, changes[name]) for name, d in relations.items() if name in changes
    }
    return new, as_weights(changes["weights"]) if "weights" in changes else None, data


def as_weights(given: Mapping[str, float] | str | PathLike[str]) -> dict[str, float]:
    if not isinstance(given, Mapping | str | PathLike):
        raise OptionError(f"`weights` takes a mapping or a path, not {given!r}")
    return check_weights(given) if isinstance(given, Mapping) else read_weights(Path(given))


def _language_models(
    interface: Interface,
    declaration: Declaration,
    entries: list[str | PathLike[str]],
    params: dict[str, Scalar],
    default_weights: dict[str, float],
) -> list[LanguageModel]:
    """Each also gets the default weight of the spec's own name for the feature."""
    if not entries:
        raise OptionError(f"{flag(declaration.name)} takes at least one language model")
    feature = interface.language_models.get(declaration.name)
    name = feature.resolve(params) if feature else None
    models = as_language_models(entries, str(name))
    if name is None or max(declaration.sources) >= 0:
        first, *others = models
        if others or first.factor is not None or first.classes or first.name != str(name):
            raise OptionError(
                f"the spec's rules read `{declaration.name}` themselves, so "
                f"{flag(declaration.name)} takes exactly one language model, with no settings"
            )
    elif name in default_weights:
        for model in models:
            default_weights.setdefault(str(model.name), default_weights[name])
    return models


def _is_required(interface: Interface, declaration: Declaration) -> bool:
    """What an input may bring is not required yet: a reader's file is asked of each input."""
    in_spec = declaration.reader == "facts" and interface.sources[declaration.sources[0]].inline
    per_input = any(d.per_input and d.name == declaration.name for d in interface.declarations)
    return not (declaration.optional or per_input or in_spec)


def _stands_in(reader: Declaration, facts: Declaration) -> bool:
    return reader.reader != "facts" == facts.reader and facts.sources[0] in reader.sources


def _in_folder(folder: Path, name: str) -> Path | None:
    if not folder.is_dir():
        raise OptionError(f"--facts needs a folder, and {folder} is not one")
    candidates = (folder / f"{name}.tsv{ending}" for ending in ("", ".gz", ".bz2", ".xz", ".zst"))
    return next((path for path in candidates if path.exists()), None)


def _as_data(interface: Interface, declaration: Declaration, value: Any) -> Any:
    value = value.as_data() if hasattr(value, "as_data") else value
    if is_dense(value) and declaration.reader == "facts":
        return as_dense(value, interface.sources[declaration.sources[0]], OptionError, copy=True)
    if declaration.reader == "cfg" and hasattr(value, "productions"):
        value = Grammar.from_nltk(value)
    if declaration.reader == "cfg" and isinstance(value, Grammar):
        return [value]
    if declaration.reader == "facts" and is_integer_table(value):
        return value.copy()
    try:
        entries = [value] if isinstance(value, str | PathLike) else list(value)
    except TypeError:
        raise OptionError(f"`{declaration.name}` takes a path or rows, not {value!r}") from None
    are_paths = all(isinstance(entry, str | PathLike) for entry in entries)
    if declaration.reader != "facts" and not are_paths:
        what = READERS[declaration.reader].description
        raise OptionError(f"`{declaration.name}` takes the path of {what}")
    if declaration.reader == "ngram":
        return entries
    return [Path(x) if isinstance(x, str) else x for x in entries] if are_paths else entries


def _param(param: Parameter, value: Any) -> Scalar:
    """Text is read as the command line would read it. An int param may be given a fraction."""
    if isinstance(param.default, str):
        if not isinstance(value, str):
            raise OptionError(f"{flag(param.name)} takes a symbol, not {value!r}")
        return value
    number: Any = _parse_number(value) if isinstance(value, str) else value
    if not isinstance(number, Real) or number != number:
        raise OptionError(f"{flag(param.name)} takes a number, not {value!r}")
    whole = int(number) if isinstance(number, Integral) else None
    if whole is None and float(number).is_integer() and abs(float(number)) < 2**63:
        whole = int(float(number))
    if whole is not None and whole not in INT_RANGE:
        raise OptionError(f"{flag(param.name)} overflows 64 bits: {value}")
    return whole if whole is not None and isinstance(param.default, int) else float(number)


def _parse_number(text: str) -> float | None:
    for parse in (int, float, lambda word: ("false", "true").index(word.lower())):
        try:
            return parse(text)
        except ValueError:
            continue
    return None
