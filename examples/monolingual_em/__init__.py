"""Word translation without a bitext (Koehn and Knight 2001)."""
