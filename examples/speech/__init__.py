"""Speech translation from lattices and confusion networks."""
