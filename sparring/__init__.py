"""Practice opponents with frozen settings."""
