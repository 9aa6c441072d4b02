"""Stores that are filled from a model's files, by way of the cache if the model is large."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import is_dataclass
from os import PathLike
from pathlib import Path

from dedux.interface import Source
from dedux.runtime.images import Recipe, address_of, obtain
from dedux.runtime.library import Pointer, core
from dedux.runtime.stamps import size_of, stamp
from dedux.runtime.store import Store

MIN_CACHED_BYTES = 1 << 18  # less than this is read in no time


class Files:
    """All those of one model. If they are large in all then even the small ones are cached, since
    what is derived from them points into each."""

    def __init__(self, paths: Iterable[PathLike[str]]) -> None:
        distinct = set(map(Path, paths))
        is_large = sum(map(size_of, distinct)) >= MIN_CACHED_BYTES
        self._stamps = {path: stamp(path) for path in distinct if is_large}

    def can_keep(self, paths: Sequence[PathLike[str]]) -> bool:
        return bool(paths) and all(self._stamps.get(Path(path)) for path in paths)

    def read[Notes](
        self,
        sources: Sequence[Source],
        paths: Sequence[PathLike[str]],
        how: object,
        fill: Callable[[Store], Notes],
    ) -> tuple[Store, Notes]:
        """A store as `fill` leaves it, and what that returns. Both must follow from the files and
        from `how`."""
        named = list(map(Path, paths))

        def build(region: Pointer) -> object:
            store = Store.new(sources, region)
            notes = fill(store)
            # Another run may reach the same files by other names.
            starts = {
                source: [(start, named.index(path)) for start, path in files]
                for source, files in store.files.items()
            }
            return address_of(store.pointer), starts, notes

        if not self.can_keep(paths) or not (image := obtain(self._recipe(paths, how), build)):
            store = Store.new(sources)
            return store, fill(store)
        address, starts, notes = image.notes
        store = Store(core().ffi.cast("DxStore *", address), sources)
        store.image = image
        store.files = {n: [(start, named[i]) for start, i in files] for n, files in starts.items()}
        return store, notes

    def _recipe(self, paths: Sequence[PathLike[str]], how: object) -> Recipe:
        places = list(map(os.path.realpath, paths))
        # Such as a RuleFile's dialect.
        settings = [vars(x) | {"path": None} if is_dataclass(x) else None for x in paths]
        stamps = [self._stamps[Path(path)] for path in paths]
        return Recipe(
            ", ".join(places),
            (places, settings, how),
            stamps,
            lambda: list(map(stamp, paths)) == stamps,
        )
