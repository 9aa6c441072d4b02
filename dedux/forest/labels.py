"""The arrays that say what a forest's items and edges stand for (`DxLabels` in `native/api.h`)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dedux.runtime.library import Pointer, core
from dedux.runtime.workspace import Workspace
from dedux.values import Value

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]

STRUCTURE_TYPES = {
    "first_edge": np.int64,
    "first_tail": np.int64,
    "tails": np.int32,
    "scores": np.float64,
}
LABEL_TYPES = {
    "first_feature": np.int64,
    "feature_names": np.int32,
    "feature_values": np.float64,
    "relations": np.int32,
    "args": np.int32,
    "rules": np.int32,
    "first_step": np.int64,
    "steps": np.int32,
}


@dataclass(frozen=True)
class Labels:
    terms: tuple[Value, ...]
    arrays: dict[str, NDArray[Any]]


def read_labels(workspace: Workspace, graph: Pointer, features_only: bool) -> Labels:
    ((terms, *buffers),) = workspace.ask(core().c.dx_graph_labels, graph, features_only)
    arrays: Iterator[NDArray[Any]] = (
        np.frombuffer(data, kind) for data, kind in zip(buffers, LABEL_TYPES.values(), strict=True)
    )
    return Labels(terms, dict(zip(LABEL_TYPES, arrays, strict=True)))


def copy_out(pointer: Pointer, count: int, kind: type[np.generic]) -> NDArray[Any]:
    data = core().ffi.buffer(pointer, count * np.dtype(kind).itemsize)[:] if count else b""
    return np.frombuffer(data, kind)


def address(array: NDArray[Any]) -> Pointer:
    name = "double" if array.dtype.kind == "f" else f"int{8 * array.itemsize}_t"
    return core().ffi.from_buffer(f"{name}[]", array)


def owners(first: Integers) -> Integers:
    """For each element of a ragged array, its row."""
    return np.repeat(np.arange(len(first) - 1), np.diff(first))
