"""String-to-tree translation with GHKM and syntax-labelled Hiero rules."""
