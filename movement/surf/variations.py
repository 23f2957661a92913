"""Random changes to a path's orders. Each kind is drawn about as often as it has been found to pay."""

from ...royale.jit import jit
from ...royale.rules import MAX_SPEED, limit
from ...world.records import Floats, Row, Rows
from .paths import LONGEST

DRAWS = 7
LONG_STICK, SHORT_STICK = 125.0, 30.0
"""The long one rounds walls at full speed; the short one runs straight up to them."""
END = LONGEST + 1


@jit
def _copy_order(source: Row, to: Row) -> None:
    to.spin, to.pace, to.outward, to.stick = source.spin, source.pace, source.outward, source.stick


@jit
def _new_leg(path: Rows, start: int, end: int, draw: float) -> None:
    """Each decimal digit of `draw` makes one choice."""
    digits = int(draw * 10_000)
    spin = 1.0 if digits % 2 else -1.0
    pace = (0.0, 0.0, 0.0, 3.0)[digits // 10 % 10] if digits // 10 % 10 < 4 and end < END else MAX_SPEED
    outward = (-0.35, -0.15, 0.0, 0.0, 0.15, 0.15, 0.3, 0.45, 0.7, 0.95)[digits // 100 % 10]
    stick = SHORT_STICK if digits // 1000 < 3 else LONG_STICK
    for order in path[start:end]:
        order.spin, order.pace, order.outward, order.stick = spin, pace, outward, stick


@jit
def _start(horizon: int, threats: Rows, draws: Floats) -> int:
    """Now, just after a wave has touched the path, or at any time."""
    if draws[1] < 0.2:
        return 0
    if draws[1] < 0.4 and len(threats):
        place = (draws[1] - 0.2) / 0.2 * len(threats)
        return min(threats[int(place)].touch + int(place % 1 * 5) - 1, horizon - 1) if threats[int(place)].touch else 0
    return int(draws[6] * (0.4 + 0.5 * draws[6]) * horizon)


@jit
def _move_next_change(path: Rows, start: int, horizon: int, turns: int) -> int:
    """Move the next change of way or pace by so many turns, and leave the later ones where they are."""
    while start < horizon - 1 and path[start].spin == path[start + 1].spin and path[start].pace == path[start + 1].pace:
        start += 1
    first = max(start + 1 + min(turns, 0), 0)
    for order in path[first : start + 1 + max(turns, 0)]:
        _copy_order(path[start if turns > 0 else start + 1], order)
    return first


@jit
def vary(path: Rows, horizon: int, threats: Rows, draws: Floats) -> int:
    """Change some orders, using `DRAWS` numbers from 0 to 1. Returns the first that changed."""
    kind, span, amount, start = draws[0], draws[2], draws[3], _start(horizon, threats, draws)
    if kind < 0.44:  # a new future: one leg, which may come to a stop, or two
        _new_leg(path, start, END, draws[4])
        second = start + 1 + int(span * 28)
        if kind < 0.08:
            for order in path[second : second + 3 + int(amount * 30)]:
                order.pace = 0.0
        elif kind < 0.15:
            _new_leg(path, start, second, draws[5])
    elif kind < 0.54:
        _new_leg(path, start, start + 1 + int(span**2 * 16), draws[4])
    elif kind < 0.64:  # all that follows, sooner
        for index in range(start, LONGEST):
            _copy_order(path[min(index + 1 + int(span**2 * 4), LONGEST)], path[index])
    elif kind < 0.73:  # or later
        for index in range(LONGEST, start, -1):
            _copy_order(path[max(index - 1 - int(span**2 * 4), start)], path[index])
    elif kind < 0.82:
        return _move_next_change(path, start, horizon, (1 + int(span**2 * 5)) * (1 if amount < 0.5 else -1))
    elif kind < 0.86:
        for order in path[start : start + 1 + int(span**2 * 10)]:
            order.pace = max(0.0, min(MAX_SPEED, 25 * amount - 10))
    else:
        for order in path[start : start + 3 + int(span * 30)]:
            if kind < 0.91:
                order.outward = limit(order.outward + 0.7 * (amount - 0.5), 0.99)
            elif kind < 0.97:
                order.outward = 1.5 * amount - 0.65
            else:
                order.stick = 20 + 160 * amount**2
    return start
