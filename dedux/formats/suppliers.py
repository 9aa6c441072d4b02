"""Objects that stand where a grammar's file would, and make rules for each input."""

from typing import Protocol, runtime_checkable

from dedux.formats.lattices import Lattice
lazy from dedux.interface import Declaration
lazy from dedux.runtime.store import Store


class Supplied(Protocol):
    def fill(self, store: Store, declaration: Declaration) -> None:
        """Adds the rules to an input's store."""


@runtime_checkable
class Supplier(Protocol):
    def supply(self, lattice: Lattice, max_memory: int) -> Supplied:
        """Called on the input's own thread. `max_memory` is in MB."""
