"""The model of the battle: tanks, shots, waves and shadows, read from each tick once."""
