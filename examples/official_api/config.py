"""This bot's own settings."""

PRESET = "selector"
OVERRIDES = ["rack.guns=[linear, circular, knn, pattern]"]
LEG_TURNS = 40
