"""Forests, and the charts that they come from. Importing this imports NumPy."""
