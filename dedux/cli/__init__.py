"""The `dedux` command."""
