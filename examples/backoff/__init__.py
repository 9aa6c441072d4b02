"""Morphological back-off (Dyer 2007)."""
