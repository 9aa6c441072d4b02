"""Dependency treelet translation."""
