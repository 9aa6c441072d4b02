"""Hiero and phrase-based decoding, beside Moses2, cdec and hand-written C."""
