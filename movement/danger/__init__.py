"""Danger: where on each of an enemy's waves its bullet is likely to be."""
