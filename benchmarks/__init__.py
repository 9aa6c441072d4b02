"""Timings of dedux beside other programs. See README.md."""
