"""Inflection prediction (Minkov, Toutanova and Suzuki 2007)."""
