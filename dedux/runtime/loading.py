"""Reads a model's files. What is read depends on neither the semiring nor the weights."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from dedux.errors import ModelError
from dedux.formats.rows import encode_rows
from dedux.interface import Interface
from dedux.runtime.arguments import Arguments, file_declarations
from dedux.runtime.library import Pointer
from dedux.runtime.store import Store
from dedux.runtime.wire import encode_fact
from dedux.values import Scalar


@dataclass(frozen=True)
class Loaded:
    params: dict[str, Scalar]
    store: Store
    ngrams: Pointer  # the model to intersect with, or None
    ngram_stores: list[Store]  # which own the n-grams


def load_data(interface: Interface, arguments: Arguments) -> Loaded:
    store = Store.new(interface.sources)
    c = store.core.c
    for number, source in enumerate(interface.sources):
        store.add(b"".join(encode_fact(number, fact.args, fact.weight) for fact in source.inline))
    given = [
        (d, arguments.data[d.name])
        for d in file_declarations(interface)
        if d.name in arguments.data
    ]

    # A language model has a vocabulary of its own, so it can load while the rest does.
    models = [(d, paths, Store.new()) for d, paths in given if d.reader == "ngram"]
    with ThreadPoolExecutor() as pool:
        readers = [pool.submit(own.read, declaration, paths) for declaration, paths, own in models]
        for declaration, entries in given:
            if declaration.reader == "ngram" or not entries:
                continue
            if isinstance(entries[0], Path):
                store.read(declaration, entries)
            else:
                number = declaration.sources[0]
                store.add(encode_rows(number, interface.sources[number], entries, ModelError))

    intersected = None
    for (declaration, _, _), reader in zip(models, readers, strict=True):
        ngrams = c.dx_arpa_model(reader.result())
        if max(declaration.sources) >= 0:
            store.require(c.dx_ngrams_to_facts(ngrams, store.pointer, declaration.sources))
        if interface.language_model and interface.language_model[0] == declaration.name:
            intersected = ngrams
    return Loaded(arguments.params, store, intersected, [own for _, _, own in models])
