"""The error that users are meant to read."""


class GunrackError(Exception):
    """Bad input or a failed connection. Its message is one line that says what, where and what to do."""
