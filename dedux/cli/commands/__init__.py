"""Each module holds the command of its own name."""
