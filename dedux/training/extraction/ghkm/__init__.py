"""Rules that rewrite tree fragments as strings (Galley, Hopkins, Knight and Marcu 2004; Galley
and others 2006)."""

from dedux.training.extraction.ghkm.corpus import TreeGrammar, extract_ghkm
from dedux.training.extraction.ghkm.fragments import TreeRule, tree_rules

__all__ = ["TreeGrammar", "TreeRule", "extract_ghkm", "tree_rules"]
