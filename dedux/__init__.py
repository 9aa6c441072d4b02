"""Inference rules in, a fast parser or decoder out.

>>> model = dedux.load("hiero", config="cdec.ini")
>>> model.run("ein mann").output
'a man'
"""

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
lazy from dedux.analysis.cost import cost
lazy from dedux.analysis.warnings import warnings
lazy from dedux.diagnosis.ambiguity import find_ambiguity
lazy from dedux.diagnosis.comparison import compare
lazy from dedux.diagnosis.explanation import explain
lazy from dedux.diagnosis.reference import explain_reference
lazy from dedux.display.latex import latex
lazy from dedux.display.page import html_page
lazy from dedux.display.systems import systems_page
lazy from dedux.facts import FactTable
lazy from dedux.forest.chart import Chart
lazy from dedux.forest.forest import Forest
lazy from dedux.learning.conditional import conditional_loss, train_conditional
lazy from dedux.learning.counts import expected_counts
lazy from dedux.learning.em import em
lazy from dedux.learning.totals import Counts
lazy from dedux.training.align import align
lazy from dedux.training.classes import word_classes
lazy from dedux.training.error_rate import alignment_error_rate
lazy from dedux.training.evaluate import evaluate
lazy from dedux.training.lm import estimate_lm, perplexity
lazy from dedux.training.train import train
lazy from dedux.training.tune import tune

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
