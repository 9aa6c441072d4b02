"""Reads a model's files. What is read depends on neither the semiring nor the weights."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any

from dedux.errors import ModelError
from dedux.formats.arrays import Dense
from dedux.formats.cfg_facts import encode_grammar, read_grammar
from dedux.formats.rows import encode_rows
from dedux.interface import Declaration, Interface
from dedux.runtime.arguments import Arguments, file_declarations
from dedux.runtime.library import Pointer
from dedux.runtime.store import Store
from dedux.runtime.wire import encode_fact
from dedux.values import Scalar


@dataclass(frozen=True)
class Loaded:
    params: dict[str, Scalar]
    weights: dict[str, float]
    store: Store
    ngrams: Pointer  # the model to intersect with, or None
    ngram_stores: list[Store]  # which own the n-grams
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
    models = [(d, paths, Store.new()) for d, paths in given if d.reader == "ngram"]
    for _, (first, *others), _ in models:
        if others or first.factor is not None or first.classes:
            raise ModelError("only one language model, over whole words, is supported")
        if interface.language_model and (feature := interface.language_model[1]).is_param:
            params[str(feature.value)] = first.name
    with ThreadPoolExecutor() as pool:
        readers = [pool.submit(own.read, declaration, paths) for declaration, paths, own in models]
        for declaration, entries in given:
            if declaration.reader == "cfg":
                grammar = read_grammar(entries)
                store.add(encode_grammar(grammar, declaration.sources))
                # As with a configuration file, a flag overrides what the file says.
                if "start" in arguments.defaulted and isinstance(params["start"], str):
                    params["start"] = grammar.start
            elif declaration.reader != "ngram":
                _fill(store, declaration, entries)

    intersected = None
    for (declaration, _, _), reader in zip(models, readers, strict=True):
        ngrams = c.dx_arpa_model(reader.result())
        if max(declaration.sources) >= 0:
            store.require(c.dx_ngrams_to_facts(ngrams, store.pointer, declaration.sources))
        if interface.language_model and interface.language_model[0] == declaration.name:
            intersected = ngrams
    stores = [own for _, _, own in models]
    absent = frozenset(
        name
        for name, (_, number) in interface.optional_relations.items()
        if not c.dx_store_fact_count(store.pointer, number)
    )
    return Loaded(params, arguments.weights, store, intersected, stores, absent, _arrays(given))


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
