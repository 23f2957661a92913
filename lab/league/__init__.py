"""Ranks many bots, as the official Rumble does."""
