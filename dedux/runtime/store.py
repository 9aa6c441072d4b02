"""Fills a C store from files, and turns its faults into messages with a file and a line."""

from collections.abc import Collection, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from dedux.errors import ModelError
from dedux.formats.arrays import Dense
from dedux.formats.files import read_chunks
from dedux.formats.rule_files import ReorderingFile, RuleFile
from dedux.interface import Declaration, Source
from dedux.runtime.images import Image
from dedux.runtime.library import Pointer, core
from dedux.runtime.wire import decode, to_bytes, to_text


class Store:
    def __init__(self, pointer: Pointer, sources: Sequence[Source]) -> None:
        self.core, self.pointer, self.sources = core(), pointer, sources
        self.parent: Store | None = None  # which the C points into
        self.image: Image | None = None  # which it lies in
        # For each source, the files that it was read from and the line count before each.
        self.files: dict[int, list[tuple[int, Path]]] = {}

    @staticmethod
    def new(sources: Sequence[Source] = (), region: Pointer = None) -> Store:
        """The caller keeps any region alive."""
        c = core().c
        types = "".join("".join(kind.code for kind in source.types) + ";" for source in sources)
        pointer = c.dx_store_new(region or core().ffi.NULL, len(sources), types.encode())
        return Store(core().own(pointer, None if region else c.dx_store_free), sources)

    @property
    def fault(self) -> Pointer:
        return self.core.c.dx_store_fault(self.pointer)

    @property
    def message(self) -> str:
        return to_text(self.core.ffi.string(self.fault.message))

    def require(self, outcome: Pointer) -> Pointer:
        if not outcome:
            raise ModelError(self.message)
        return outcome

    def fork(self, replaced: Collection[int]) -> Store:
        """A store that shares this one's terms and facts, except that `replaced` start empty."""
        c = self.core.c
        flags = [number in replaced for number in range(len(self.sources))]
        fork = Store(
            self.core.own(c.dx_store_fork(self.pointer, flags), c.dx_store_free), self.sources
        )
        fork.parent = self
        fork.files = {
            number: files for number, files in self.files.items() if number not in replaced
        }
        return fork

    def list_facts(self, source: int) -> list[Any]:
        """See dx_store_list."""
        scratch = self.fork(())
        listed = self.core.c.dx_store_list(scratch.pointer, self.pointer, source)
        scratch.require(listed.data or not listed.size)
        return decode(self.core.ffi.unpack(listed.data, listed.size)) if listed.size else []

    def set_dense(self, source: int, dense: Dense) -> None:
        """The caller keeps the array alive."""
        self.core.c.dx_store_set_dense(self.pointer, source, dense.data, dense.shape)

    def add(self, wire: bytes) -> None:
        self.require(self.core.c.dx_store_add(self.pointer, wire, len(wire)))

    def read(self, declaration: Declaration, paths: Sequence[PathLike[str]]) -> Pointer:
        """Returns the C reader."""
        c, sources = self.core.c, declaration.sources
        if declaration.reader == "facts":
            header = to_bytes("\t".join(self.sources[sources[0]].columns))
            reader = self.require(c.dx_facts_reader(self.pointer, sources[0], header))
        elif declaration.reader == "scfg":
            reader = self.require(c.dx_scfg_reader(self.pointer, sources))
        elif declaration.reader == "fragments":
            reader = self.require(c.dx_fragment_reader(self.pointer, sources))
        elif declaration.reader == "reordering":
            reader = self.require(c.dx_reordering_reader(self.pointer, sources))
        else:
            reader = self.require(c.dx_arpa_reader(self.pointer))
        for file in paths:
            path, start = Path(file), c.dx_reader_line(reader)
            if declaration.reader in ("scfg", "fragments"):
                rules = file if isinstance(file, RuleFile) else RuleFile(path)
                names = [
                    self.core.ffi.new("char[]", to_bytes(x)) for x in (rules.prefix, rules.counter)
                ]
                dialect = getattr(c, rules.dialect.value)
                c.dx_scfg_begin_file(reader, [(dialect, *names, rules.columns, rules.longest)])
            elif declaration.reader == "reordering":
                table = file if isinstance(file, ReorderingFile) else ReorderingFile(path)
                c.dx_reordering_begin_file(reader, table.columns)
            for source in sources:
                self.files.setdefault(source, []).append((start, path))
            fed = all(c.dx_reader_feed(reader, chunk, len(chunk)) for chunk in read_chunks(path))
            if not (fed and c.dx_reader_end_file(reader)):
                line = max(c.dx_reader_line(reader) - start, 1)
                raise ModelError(f"{path}:{line}: {self.message}")
        c.dx_reader_close(reader)
        return reader

    def locate(self, source: int, line: int) -> str:
        """Where a fact came from. Line 0 is a fact that came from no file."""
        for start, path in reversed(self.files.get(source, [])):
            if line > start:
                return f"{path}:{line - start}"
        negative = (fact for fact in self.sources[source].inline if (fact.weight or 0) < 0)
        return next((fact.location for fact in negative), f"in `{self.sources[source].relation}`")
