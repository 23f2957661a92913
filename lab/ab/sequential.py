"""A confidence sequence for a mean: intervals that all hold together, however often one looks.

It inverts the t-test martingale, the likelihood ratio of the data's scale-free part under a normal prior on the effect
size. That is exact for normal data of any variance, and by Ville's inequality ever reaches 1 / ALPHA with chance ALPHA.

Battles are not normal: a rare one goes very badly, and a short run may see none. So the spread is never taken to be
less than one such battle would make it.
"""

import bisect
import math
from dataclasses import dataclass, replace

ALPHA = 0.05
PRIOR_PRECISION = 0.5
"""Of the effect, in standard deviations. This value gives nearly the narrowest intervals up to 20 samples."""
FEWEST_SAMPLES = 7
"""With fewer, a verdict would rest on normality alone: coin flips would get one more often than ALPHA allows."""
MOST_SAMPLES = 10**9


@dataclass(frozen=True)
class Estimate:
    samples: int = 0
    mean: float = 0.0
    squares: float = 0.0
    """The sum of squared distances from the mean."""
    outlier: float = 0.0
    """How far from the mean a rare bad sample is allowed for."""

    def add(self, value: float) -> "Estimate":
        mean = self.mean + (value - self.mean) / (self.samples + 1)
        squares = self.squares + (value - self.mean) * (value - mean)
        return replace(self, samples=self.samples + 1, mean=mean, squares=squares)

    @property
    def deviation(self) -> float:
        return math.sqrt(self.squares / max(self.samples - 1, 1))

    @property
    def half_width(self) -> float:
        """Infinite while the samples are too few."""
        return self._half_width_at(self.samples)

    @property
    def sign(self) -> int:
        """1 or -1 if the interval lies wholly on that side of 0, and otherwise 0."""
        return int(math.copysign(1, self.mean)) if abs(self.mean) > self.half_width else 0

    def samples_to_settle(self, difference: float) -> int:
        """How many in all until the interval is narrow enough to tell `difference` from 0."""
        return bisect.bisect_left(range(MOST_SAMPLES), True, key=lambda n: self._half_width_at(n) < abs(difference))

    def _half_width_at(self, samples: int) -> float:
        return half_width(samples, max(self.deviation, self.outlier / math.sqrt(max(samples - 1, 1))))


def half_width(samples: int, deviation: float) -> float:
    if samples < FEWEST_SAMPLES:
        return math.inf
    weight = samples + PRIOR_PRECISION
    ratio = (weight / PRIOR_PRECISION / ALPHA**2) ** (1 / samples)
    return deviation * math.sqrt((ratio - 1) * weight * (samples - 1) / samples / (weight - ratio * PRIOR_PRECISION))
