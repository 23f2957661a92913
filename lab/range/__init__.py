"""The offline range: recordings replayed through the rack."""
