"""A checked program to the rules that one semiring needs."""
