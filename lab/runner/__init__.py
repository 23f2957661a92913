"""Plays battles between any bots and teams, here or on a cluster, and keeps their results."""
