"""Inference rules in, a fast parser or decoder out.

>>> model = dedux.load("hiero", config="cdec.ini")
>>> model.run("ein mann").output
'a man'
"""

from dedux.errors import BuildError, DeduxError, InputError, ModelError, OptionError, SpecError
from dedux.model import Model
from dedux.results import Derivation, Item, Proof, Result
from dedux.spec import Spec, load
from dedux.values import Term

__all__ = [
    "BuildError",
    "DeduxError",
    "Derivation",
    "InputError",
    "Item",
    "Model",
    "ModelError",
    "OptionError",
    "Proof",
    "Result",
    "Spec",
    "SpecError",
    "Term",
    "load",
]
