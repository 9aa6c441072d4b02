"""Reads a model's files. What is read depends on neither the semiring nor the weights."""

from concurrent.futures import ThreadPoolExecutor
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
from dedux.runtime.arguments import Arguments, file_declarations
from dedux.runtime.library import Pointer
from dedux.runtime.store import Store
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
    absent: frozenset[str]  # the optional relations that got no facts
    arrays: dict[int, Dense] = field(default_factory=dict)  # by source


def load_data(interface: Interface, arguments: Arguments) -> Loaded:
    store = Store.new(interface.sources)
    c, params = store.core.c, dict(arguments.params)
    for number, source in enumerate(interface.sources):
        store.add(b"".join(encode_fact(number, fact.args, fact.weight) for fact in source.inline))
    given = [
        (d, arguments.data[d.name])
        for d in file_declarations(interface)
        if d.name in arguments.data
    ]

    # A language model has a vocabulary of its own, so it can load while the rest does.
    models = [(d, x, Store.new()) for d, entries in given if d.reader == "ngram" for x in entries]
    with ThreadPoolExecutor() as pool:
        readers = [pool.submit(own.read, declaration, [x]) for declaration, x, own in models]
        for declaration, entries in given:
            if declaration.reader == "cfg":
                grammar = read_grammar(entries)
                store.add(encode_grammar(grammar, declaration.sources))
                # As with a configuration file, a flag overrides what the file says.
                if "start" in arguments.defaulted and isinstance(params["start"], str):
                    params["start"] = grammar.start
            elif declaration.reader != "ngram":
                _fill(store, declaration, entries)

    scorers = []
    for (declaration, model, own), reader in zip(models, readers, strict=True):
        ngrams = c.dx_arpa_model(reader.result())
        if max(declaration.sources) >= 0:
            store.require(c.dx_ngrams_to_facts(ngrams, store.pointer, declaration.sources))
        if declaration.name in interface.language_models:
            factor = -1 if model.factor is None else model.factor
            scorers.append(Scorer(model.name, ngrams, own, factor, _classes(model)))
    absent = frozenset(
        name
        for name, (_, number) in interface.optional_relations.items()
        if not c.dx_store_fact_count(store.pointer, number)
    )
    return Loaded(params, arguments.weights, store, scorers, absent, _arrays(given))


def _classes(model: LanguageModel) -> Store | None:
    if model.classes is None:
        return None
    store = Store.new([Source("classes", ("word", "class"), (Type.SYMBOL, Type.SYMBOL))])
    pairs = read_classes(Path(model.classes)).items()
    store.add(b"".join(encode_fact(0, pair, None) for pair in pairs))
    return store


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
