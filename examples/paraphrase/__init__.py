"""Paraphrase by pivoting (Madnani, Ayan, Resnik and Dorr 2007)."""
