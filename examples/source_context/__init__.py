"""Features of the context of a source phrase."""
