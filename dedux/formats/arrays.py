"""An array of log weights as a relation: element [i, j] is the fact r(i, j)."""

from dataclasses import dataclass
from typing import Any

lazy import numpy as np
lazy from numpy import float64
lazy from numpy.typing import NDArray

from dedux.errors import DeduxError
from dedux.interface import Source
from dedux.runtime.library import Pointer, core
from dedux.values import Type

# A dataclass would import NumPy to read its fields' types.
type Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Dense:
    array: Floats
    data: Pointer
    shape: Pointer

    @staticmethod
    def of(array: NDArray[float64]) -> Dense:
        ffi = core().ffi
        return Dense(array, ffi.from_buffer("double[]", array), ffi.new("int64_t[]", array.shape))

    def __reduce__(self) -> tuple[Any, ...]:
        return Dense.of, (self.array,)


def is_dense(value: Any) -> bool:
    """Arrays of integers or strings are rows. Asking this does not import NumPy."""
    return getattr(getattr(value, "dtype", None), "kind", None) == "f"


def is_integer_table(value: Any) -> bool:
    return getattr(getattr(value, "dtype", None), "kind", None) == "i" and value.ndim == 2


def as_dense(value: Any, source: Source, kind: type[DeduxError], copy: bool) -> Dense:
    if value.ndim != len(source.types) or any(column is not Type.INT for column in source.types):
        raise kind(
            "an array of floats is read as log weights, with an axis for each column, "
            "which must be an int; but "
            f"`{source.relation}` has ({', '.join(t.value for t in source.types)}) and the "
            "array has shape "
            f"{value.shape}. To give rows, use .tolist()"
        )
    return Dense.of(np.asarray(value, np.float64, order="C", copy=copy or None))
