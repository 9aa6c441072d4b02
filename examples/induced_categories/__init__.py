"""Labels for a synchronous grammar, induced by EM."""
