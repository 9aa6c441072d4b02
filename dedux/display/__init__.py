"""Specs, charts and derivations for the eye: LaTeX, HTML, SVG, Graphviz and highlighting."""
