"""Times dynamic programs as dedux specs, in C, and in the peers that are installed."""
