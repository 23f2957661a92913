"""Tasks for the pool, in a module that its processes can import."""

import os
import time


def square(number, progress):
    progress(number)
    return number**2


def fail(progress):
    raise ValueError("wrong")


def die(*_):
    os._exit(0)  # the status that is easiest to take for a normal end


def linger(marker, *_):
    """Writes its process id, and takes the file away again when it is stopped."""
    marker.write_text(str(os.getpid()))
    try:
        time.sleep(600)
    finally:
        marker.unlink()
