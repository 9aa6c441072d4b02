"""Phrases and Hiero rules, looked up for each input in a word-aligned bitext (Lopez 2007).

>>> index = build_index("train.de", "train.en", "train.links", out="model/bitext.index")
>>> extractor = Extractor("model/bitext.index", "hiero")
>>> dedux.load("hiero", grammar=extractor, lm="lm.arpa", weights="weights")
"""

from dedux.training.extraction.building import build_index
from dedux.training.extraction.extractor import Extractor
from dedux.training.extraction.index import Index
from dedux.training.extraction.pairs import score_pairs
from dedux.training.extraction.rules import Rule, Rules
from dedux.training.extraction.settings import PRESETS, Settings
from dedux.training.extraction.static import write_each_grammar, write_grammar

__all__ = [
    "PRESETS",
    "Extractor",
    "Index",
    "Rule",
    "Rules",
    "Settings",
    "build_index",
    "score_pairs",
    "write_each_grammar",
    "write_grammar",
]
