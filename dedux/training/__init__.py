"""From a parallel corpus to a tuned translation system, and its evaluation."""
