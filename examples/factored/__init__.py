"""Factored translation."""
