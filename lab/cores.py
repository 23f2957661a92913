"""How many processes are worth starting."""

import os
import sys

MOST_WORKERS = 61 if os.name == "nt" else sys.maxsize  # Windows waits on no more


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
