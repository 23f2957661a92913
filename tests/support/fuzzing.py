"""What the fuzz tests share.

GUNRACK_FUZZ_SECONDS=100 runs each of them for so many CPU seconds, on new seeds. With NUMBA_BOUNDSCHECK=1 and a
GUNRACK_CACHE of its own, a stray index in a kernel raises.
"""

import contextlib
import json
import os
import random
import time


def seeds(quick_count):
    if seconds := os.environ.get("GUNRACK_FUZZ_SECONDS"):
        yield 0  # compiles, which must not use up the time
        end, count = time.process_time() + float(seconds), 1
        while time.process_time() < end:
            yield random.getrandbits(32)
            count += 1
        print(f"{count} seeds")
    else:
        yield from range(quick_count)


@contextlib.contextmanager
def naming(seed):
    try:
        yield
    except BaseException as error:
        error.add_note(f"seed {seed}")
        raise


def _places(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(child, dict | list):
            yield from _places(child)


def changed(text, rng, change):
    """JSON after `change(parent, key)` at one place. Half the time that is inside a team message, if it has any."""
    message = json.loads(text)
    places = list(_places(message)) or [({"": 0}, "")]
    letters = [node for node, key in places if key == "message" and str(node[key]).startswith('{"')]
    if letters and rng.random() < 0.5:
        letter = rng.choice(letters)
        letter["message"] = changed(letter["message"], rng, change)
    else:
        change(*rng.choice(places))
    return json.dumps(message)
