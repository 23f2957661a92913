"""The error that users are meant to read, and the whole traceback for those who ask."""

import functools
import os
import sys
import traceback

TRACEBACK_VARIABLE = "GUNRACK_TRACEBACK"
"""Set by `--traceback`. It is in the environment so that the processes of bots and workers heed it too."""

_print_once = functools.cache(lambda text: print(text, end="", file=sys.stderr, flush=True))


class GunrackError(Exception):
    """Bad input or a failed connection. Its message is one line that says what, where and what to do."""


def show_traceback(error: BaseException) -> None:
    if os.environ.get(TRACEBACK_VARIABLE):
        _print_once("".join(traceback.format_exception(error)))
