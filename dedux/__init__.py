"""Inference rules in, a fast parser or decoder out.

>>> model = dedux.load("hiero", config="cdec.ini")
>>> model.run("ein mann").output
'a man'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dedux.errors import (
    BuildError,
    ClusterError,
    DeduxError,
    InputError,
    LimitError,
    ModelError,
    OptionError,
    SpecError,
)
from dedux.formats.language_models import LanguageModel
from dedux.model import Model
from dedux.results import Answer, Derivation, Item, Proof, Result
from dedux.runtime.cache import cache_entries, clear_cache
from dedux.semirings import Semiring
from dedux.spec import Spec, compile, load
from dedux.values import Term

if TYPE_CHECKING:
    from dedux.analysis.cost import cost
    from dedux.analysis.warnings import warnings
    from dedux.diagnosis.ambiguity import find_ambiguity
    from dedux.diagnosis.comparison import compare
    from dedux.diagnosis.explanation import explain
    from dedux.diagnosis.reference import explain_reference
    from dedux.display.latex import latex
    from dedux.display.page import html_page
    from dedux.display.systems import systems_page
    from dedux.facts import FactTable
    from dedux.forest.chart import Chart
    from dedux.forest.forest import Forest
    from dedux.learning.conditional import conditional_loss, train_conditional
    from dedux.learning.counts import expected_counts
    from dedux.learning.em import em
    from dedux.learning.totals import Counts
    from dedux.training.align import align
    from dedux.training.classes import word_classes
    from dedux.training.error_rate import alignment_error_rate
    from dedux.training.evaluate import evaluate
    from dedux.training.lm import estimate_lm, perplexity
    from dedux.training.train import train
    from dedux.training.tune import tune

# These need NumPy, which takes longer to import than a small run takes in all.
_ON_DEMAND = {
    "FactTable": "facts",
    "Chart": "forest.chart",
    "Forest": "forest.forest",
    "conditional_loss": "learning.conditional",
    "train_conditional": "learning.conditional",
    "Counts": "learning.totals",
    "expected_counts": "learning.counts",
    "em": "learning.em",
    "align": "training.align",
    "word_classes": "training.classes",
    "train": "training.train",
    "tune": "training.tune",
    "evaluate": "training.evaluate",
    "estimate_lm": "training.lm",
    "perplexity": "training.lm",
    "alignment_error_rate": "training.error_rate",
    "cost": "analysis.cost",
    "warnings": "analysis.warnings",
    "find_ambiguity": "diagnosis.ambiguity",
    "compare": "diagnosis.comparison",
    "explain": "diagnosis.explanation",
    "explain_reference": "diagnosis.reference",
    "latex": "display.latex",
    "html_page": "display.page",
    "systems_page": "display.systems",
}

__all__ = [
    "Answer",
    "BuildError",
    "Chart",
    "ClusterError",
    "Counts",
    "DeduxError",
    "Derivation",
    "FactTable",
    "Forest",
    "InputError",
    "Item",
    "LanguageModel",
    "LimitError",
    "Model",
    "ModelError",
    "OptionError",
    "Proof",
    "Result",
    "Semiring",
    "Spec",
    "SpecError",
    "Term",
    "align",
    "alignment_error_rate",
    "cache_entries",
    "clear_cache",
    "compare",
    "compile",
    "conditional_loss",
    "cost",
    "em",
    "estimate_lm",
    "evaluate",
    "expected_counts",
    "explain",
    "explain_reference",
    "find_ambiguity",
    "html_page",
    "latex",
    "load",
    "perplexity",
    "systems_page",
    "train",
    "train_conditional",
    "tune",
    "warnings",
    "word_classes",
]


def __getattr__(name: str) -> Any:
    if name not in _ON_DEMAND:
        raise AttributeError(f"module 'dedux' has no attribute {name!r}")
    return getattr(import_module(f"dedux.{_ON_DEMAND[name]}"), name)
