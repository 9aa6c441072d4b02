"""Hands NumPy's arrays to the C in a folder of native/."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dedux.runtime.library import Pointer, part

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

_C_TYPES = {"float64": "double[]", "int64": "int64_t[]", "int32": "int32_t[]"}


def call(function: str, *arguments: Any) -> Any:
    """The function's name starts with its folder's. A tuple stands for a struct."""
    library = part(function.partition("_")[0])

    def convert(value: Any) -> Pointer:
        if isinstance(value, np.ndarray):
            return library.ffi.from_buffer(_C_TYPES[value.dtype.name], value)
        return tuple(map(convert, value)) if isinstance(value, tuple) else value

    return getattr(library.c, function)(*map(convert, arguments))
