"""Statements to a checked program in normal form. Mistakes are collected, then raised together."""
