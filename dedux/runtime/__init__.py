"""Builds, loads and calls the C."""
