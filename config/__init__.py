"""Presets and their loader."""
