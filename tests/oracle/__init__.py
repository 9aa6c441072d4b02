"""A naive interpreter of the core language, which shares only the parser with the compiler."""

from oracle.derivations import best_scores, derivations
from oracle.grounding import ground
from oracle.hypergraph import GOAL, Edge, Hypergraph
from oracle.semirings import DIVERGES, SEMIRINGS, evaluate

__all__ = [
    "DIVERGES",
    "GOAL",
    "SEMIRINGS",
    "Edge",
    "Hypergraph",
    "best_scores",
    "derivations",
    "evaluate",
    "ground",
]
