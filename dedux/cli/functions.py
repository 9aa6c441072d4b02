"""A flag whose value names a Python function."""

import importlib
import runpy
import sys
from pathlib import Path
from typing import Any

from dedux.errors import OptionError


def load_function(text: str) -> Any:
    """`FILE.py:NAME` or `MODULE:NAME`. Only a flag is read this way, and never a model's file."""
    place, _, name = text.rpartition(":")
    if not (place and name.isidentifier()):
        raise OptionError(f"expected FILE.py:FUNCTION or MODULE:FUNCTION, but found {text!r}")
    if place.endswith(".py"):
        if not Path(place).is_file():
            raise OptionError(f"{place}: no such file")
        sys.path.insert(0, str(Path(place).resolve().parent))  # as for a script
        names = runpy.run_path(place)
    else:
        try:
            names = vars(importlib.import_module(place))
        except (ModuleNotFoundError, TypeError) as error:
            raise OptionError(f"cannot import {place}: {error}") from None
    if not callable(names.get(name)):
        raise OptionError(f"{place} has no function `{name}`")
    return names[name]
