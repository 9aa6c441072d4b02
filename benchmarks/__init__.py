"""Timings of dedux beside other programs. See docs/performance.md."""
