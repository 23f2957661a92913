"""Guess factors, and bins of them.

A guess factor is an offset from the line of sight as a share of the escape angle, positive the way that the target
was going. Bins divide the factors from -span to span evenly.
"""

from ..royale.geometry import escape_angle
from ..royale.jit import jit, jit_vectorised
from ..world.records import Row, Singles
from .lanes import LANES, counting_from, larger, load, store

WIDE_BINS, WIDE_SPAN = 96, 1.2
"""Bins for a shot that may also go a little beyond the escape angle."""


@jit
def factor_of(wave: Row, offset: float) -> float:
    return offset * wave.orbit / escape_angle(wave.bullet_speed)


@jit
def hit_factors(wave: Row) -> tuple[float, float]:
    """The lowest and highest guess factor at which a passed wave would have hit."""
    one, other = factor_of(wave, wave.low), factor_of(wave, wave.high)
    return min(one, other), max(one, other)


@jit
def hit_middle(wave: Row) -> tuple[float, float]:
    """The same, as their middle and half their width."""
    low, high = hit_factors(wave)
    return (low + high) / 2, (high - low) / 2


@jit
def bin_place(factor: float, bins: int, span: float) -> float:
    """Where a factor lies among the bins: bin n reaches from n to n + 1."""
    return (factor + span) * bins / (2 * span)


@jit_vectorised
def add_bump(curve: Singles, bins: int, span: float, factor: float, radius: float, height: float, power: int) -> None:
    """Add a parabola, or with `power` 2 its square, which unlike a box has one highest bin. `radius` is in factors."""
    centre, reach = bin_place(factor, bins, span) - 0.5, max(radius * bins / (2 * span), 1.5)
    for first in range(max(int(centre - reach), 0) // LANES * LANES, min(int(centre + reach + 1), bins), LANES):
        apart = counting_from(first - centre) * (1 / reach)
        parabola = larger(1 - apart * apart, 0)
        store(curve[:bins], first, load(curve, first) + height * (parabola if power == 1 else parabola * parabola))
