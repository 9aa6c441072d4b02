"""Tree-to-string and forest-to-string translation."""
