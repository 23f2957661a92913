"""Live A/B: paired battles, a sequential test, and their report."""
