"""The gallery's models, each run as `python -m examples.NAME`, and small scripts."""
