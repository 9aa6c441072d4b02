"""The file and line formats that Python reads. The readers of large files are in `native/`."""
