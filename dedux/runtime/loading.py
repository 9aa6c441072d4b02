"""Reads a model's files. What is read depends on neither the semiring nor the weights."""

from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import wait
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

from dedux.errors import ModelError
from dedux.formats.arrays import Dense
from dedux.formats.cfg_facts import encode_grammar, read_grammar
from dedux.formats.language_models import LanguageModel, read_classes
from dedux.formats.rows import encode_rows
from dedux.interface import Declaration, Interface, Source
from dedux.readers import READERS
from dedux.runtime.arguments import Arguments, file_declarations
from dedux.runtime.images import address_of
from dedux.runtime.library import Pointer, core
from dedux.runtime.model_files import Files
from dedux.runtime.store import Store
from dedux.runtime.threads import thread_pool
from dedux.runtime.wire import encode_fact
from dedux.values import Scalar, Type


@dataclass(frozen=True)
class Scorer:
    """A language model, as DxLanguageModel."""

    name: str
    ngrams: Pointer
    owner: Store
    factor: int
    classes: Store | None


@dataclass(frozen=True)
class Loaded:
    params: dict[str, Scalar]
    weights: dict[str, float]
    store: Store
    scorers: list[Scorer]  # the language models to intersect with
    absent: frozenset[str]  # the readers' tables that get no facts
    absent_with_files: frozenset[str]  # likewise, for an input that names files of its own
    first_settings: tuple[dict[str, Scalar], dict[str, float]]  # the params and weights
    arrays: dict[int, Dense] = field(default_factory=dict)  # by source


def load_data(interface: Interface, arguments: Arguments) -> Loaded:
    given = {
        d: arguments.data[d.name] for d in file_declarations(interface) if d.name in arguments.data
    }
    files = Files(path for entries in given.values() for path in paths_in(entries))
    listed = [(d, x) for d, entries in given.items() if d.reader == "ngram" for x in entries]

    # A language model has a vocabulary of its own, so it can load while the rest does.
    with thread_pool() as pool:
        models = [(d, pool.submit(_read_language_model, files, d, x)) for d, x in listed]

        def fill(store: Store, declarations: Collection[Declaration]) -> str | None:
            """Returns the start symbol of a grammar, if one is among them."""
            start = None
            for d in declarations:
                if d.reader == "cfg":
                    grammar = read_grammar(given[d])
                    store.add(encode_grammar(grammar, d.sources))
                    start = grammar.start
                elif d.reader != "ngram":
                    _fill(store, d, given[d])
            for ngrams, d in ((x.result().ngrams, d) for d, x in models if d in declarations):
                store.require(store.core.c.dx_ngrams_to_facts(ngrams, store.pointer, d.sources))
            # Making room for this store must not evict them.
            wait([model for _, model in models])
            return start

        fillers = {d: x for d, x in given.items() if d.reader != "ngram" or max(d.sources) >= 0}
        store, start = _read_facts(interface.sources, fillers, files, fill)
        scorers = [(d, model.result()) for d, model in models]

    params = dict(arguments.params)
    # As with a configuration file, a flag overrides what the file says.
    if start is not None and "start" in arguments.defaulted and isinstance(params["start"], str):
        params["start"] = start
    empty = frozenset(
        name
        for name, (_, number) in interface.optional_relations.items()
        if not store.core.c.dx_store_fact_count(store.pointer, number)
    )
    return Loaded(
        params,
        arguments.weights,
        store,
        [scorer for d, scorer in scorers if d.name in interface.language_models],
        empty | absent_tables(interface, arguments, files=False),
        empty | absent_tables(interface, arguments, files=True),
        (dict(params), dict(arguments.weights)),
        _arrays(list(given.items())),
    )


def absent_tables(interface: Interface, arguments: Arguments, files: bool) -> frozenset[str]:
    """Rules that need these are not compiled. `files`: whether inputs name files of their own."""
    supplied = dict(arguments.suppliers)
    filled = {
        (name, False) for name, given in arguments.data.items() if name not in supplied or given
    }
    for d in (d for d in interface.declarations if d.per_input and d.reader != "facts"):
        is_needed = d.name not in arguments.data and any(
            other.name == d.name and not other.optional for other in interface.declarations
        )
        if d.name in supplied or ((files or is_needed) and READERS[d.reader].inputs_name_files):
            filled.add((d.name, True))
    return interface.unfilled(filled)


def _read_facts(
    sources: Sequence[Source],
    given: dict[Declaration, Any],
    files: Files,
    fill: Callable[[Store, Collection[Declaration]], str | None],
) -> tuple[Store, str | None]:
    """What cannot be cached, such as rows and pipes, goes in a layer over what can."""
    passing = {
        number
        for d, entries in given.items()
        if not (_are_files(entries) and files.can_keep(paths_in(entries)))
        for number in d.sources
        if number >= 0
    }
    while shared := [
        d for d in given if {*d.sources} & passing and not {*d.sources} - {-1} <= passing
    ]:
        passing |= {number for d in shared for number in d.sources if number >= 0}
    lasting = {
        d: entries
        for d, entries in given.items()
        if passing.isdisjoint(d.sources) and _are_files(entries)
    }

    def fill_layer(store: Store, numbers: Iterable[int], chosen: list[Declaration]) -> str | None:
        for n in numbers:
            store.add(b"".join(encode_fact(n, x.args, x.weight) for x in sources[n].inline))
        return fill(store, chosen)

    if not lasting:
        store = Store.new(sources)
        return store, fill_layer(store, range(len(sources)), list(given))
    numbers = [n for n in range(len(sources)) if n not in passing]
    store, start = files.read(
        sources,
        [path for entries in lasting.values() for path in paths_in(entries)],
        (sources, numbers, [(d, len(entries)) for d, entries in lasting.items()]),
        lambda store: fill_layer(store, numbers, list(lasting)),
    )
    if rest := [d for d in given if d not in lasting]:
        store = store.fork(passing)
        start = fill_layer(store, sorted(passing), rest) or start
    return store, start


def _are_files(entries: Any) -> bool:
    return (
        isinstance(entries, list)
        and bool(entries)
        and all(isinstance(x, PathLike) for x in entries)
    )


def paths_in(entries: Any) -> list[PathLike[str]]:
    if not _are_files(entries):
        return []
    return [*entries, *(Path(x.classes) for x in entries if getattr(x, "classes", None))]


def _read_language_model(files: Files, declaration: Declaration, model: LanguageModel) -> Scorer:
    path, c = Path(model), core().c
    owner, address = files.read(
        (), [path], "ngram", lambda own: address_of(c.dx_arpa_model(own.read(declaration, [path])))
    )
    classes = None
    if model.classes is not None:
        table = Path(model.classes)
        classes, _ = files.read(
            [Source("classes", ("word", "class"), (Type.SYMBOL, Type.SYMBOL))],
            [table],
            "classes",
            lambda own: own.add(
                b"".join(encode_fact(0, pair, None) for pair in read_classes(table).items())
            ),
        )
    factor = -1 if model.factor is None else model.factor
    return Scorer(str(model.name), core().ffi.cast("DxNgrams *", address), owner, factor, classes)


def replace_facts(original: Loaded, replacements: dict[Declaration, Any]) -> Loaded:
    """The other facts are shared with `original`, which stays as it was."""
    sources = [declaration.sources[0] for declaration in replacements]
    store = original.store.fork(sources)
    for declaration, entries in replacements.items():
        _fill(store, declaration, entries)
    arrays = {source: array for source, array in original.arrays.items() if source not in sources}
    return replace(original, store=store, arrays=arrays | _arrays(list(replacements.items())))


def _arrays(given: list[tuple[Declaration, Any]]) -> dict[int, Dense]:
    return {d.sources[0]: entries for d, entries in given if isinstance(entries, Dense)}


def _fill(store: Store, declaration: Declaration, entries: Any) -> None:
    number = declaration.sources[0]
    if isinstance(entries, Dense):
        store.set_dense(number, entries)
    elif len(entries) and isinstance(entries[0], PathLike):
        store.read(declaration, entries)
    else:
        store.add(encode_rows(number, store.sources[number], entries, ModelError))
