"""Learning, for any spec. Importing this imports NumPy."""
