"""The game: its rules, wire messages and recordings."""
