"""Live A/B: paired battles, a sequential test, and the workers that play them."""
