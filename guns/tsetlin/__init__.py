"""A Tsetlin machine, and the three guns that learn with it."""
