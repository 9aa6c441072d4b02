"""Deep transfer, as in TectoMT."""
