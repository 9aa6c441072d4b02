"""Plans loop nests over arrays for the dense, ordered part of a spec. See `native/kernel.h`."""
