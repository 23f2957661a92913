"""Guns that vote on one aim with their confidences, and the controls that such a composite must beat."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...guns.gun import DISTRIBUTION_BIN_DEGREES, DISTRIBUTION_BINS
from ...royale.jit import jit
from ...world.records import Floats, Rows
from ..range.clusters import Estimate, sign
from ..range.samples import Distributions, Samples, shares, would_hit
from .scope import Hits, Rounds

HALF_FAN = DISTRIBUTION_BINS * DISTRIBUTION_BIN_DEGREES / 2
NEGLIGIBLE_POINTS = 1.0
NO_DISTRIBUTIONS = np.zeros((0, 0, DISTRIBUTION_BINS), np.float32)


@dataclass(frozen=True)
class Member:
    gun: int
    """Its place in the rack."""
    alpha: float
    by_share: bool = False

    def votes(self, samples: Samples) -> Floats:
        return signal(samples.results[self.gun], self.by_share) / self.alpha


@dataclass(frozen=True)
class Composite:
    name: str
    members: tuple[Member, ...]
    whole_distributions: bool = False


def signal(results: Rows, by_share: bool) -> Floats:
    """One gun's confidences, or their shares of its weight. With no weight yet, the share is 0."""
    return np.nan_to_num(shares(results)) if by_share else np.ascontiguousarray(results["confidence"])


def cast(
    composite: Composite,
    samples: Samples,
    rng: np.random.Generator,
    distributions: Distributions = NO_DISTRIBUTIONS,
    spread: Sequence[int] = (),
) -> Hits:
    """The composite's hits, and under them its hits with each member's confidences shuffled between these samples.

    `spread` lists the guns whose `distributions` are given. They cast all of it, scaled so that its peak is their vote.
    """
    guns = [member.gun for member in composite.members]
    offsets = np.ascontiguousarray(samples.results["offset"][guns])
    votes = np.array([member.votes(samples) for member in composite.members])
    columns = np.array([spread.index(gun) if gun in spread else -1 for gun in guns], np.int64)
    aims = [_elect(offsets, each, distributions, columns) for each in (votes, rng.permuted(votes, axis=1))]
    return would_hit(samples.waves, np.array(aims))


def oracles(composite: Composite, samples: Samples, rng: np.random.Generator) -> Hits:
    """Whether any member hit, and under it whether any would have with the aims of another sample of that power."""
    guns = [member.gun for member in composite.members]
    other = np.arange(len(samples.waves))
    for bin_ in np.unique(samples.waves["bin"]):
        chosen = np.flatnonzero(samples.waves["bin"] == bin_)
        other[chosen] = rng.permutation(chosen)
    borrowed = would_hit(samples.waves, samples.results["offset"][guns][:, other])
    return np.array([samples.results["hit"][guns].any(axis=0), borrowed.any(axis=0)])


def judge_composite(
    composite: Composite, names: Sequence[str], rounds: Rounds, hits: Hits, outcomes: Hits
) -> dict[str, Any]:
    """`hits` is by gun. `outcomes` is `cast` over `oracles`."""
    voted, shuffled, oracle, borrowed_oracle = outcomes
    totals = hits.sum(axis=1)
    best_member, best_gun = max((member.gun for member in composite.members), key=totals.__getitem__), totals.argmax()
    rivals = {
        "shuffle": (None, shuffled),
        "best_member": (names[best_member], hits[best_member]),
        "best_gun": (names[best_gun], hits[best_gun]),
    }
    against: dict[str, dict[str, Any]] = {
        role: {"gun": gun, **rounds.hit_rate(its_hits), **rounds.compare(voted, its_hits)}
        for role, (gun, its_hits) in rivals.items()
    }
    for rival in against.values():
        rival["beaten"] = sign(rival["difference"]) > 0
    return {
        "members": [names[member.gun] for member in composite.members],
        **rounds.hit_rate(voted),
        "against": against,
        "oracle": rounds.hit_rate(oracle),
        "oracle_of_other_samples": rounds.hit_rate(borrowed_oracle),
        "verdict": verdict_of([rival["difference"] for rival in against.values()]),
    }


def verdict_of(leads: Sequence[Estimate]) -> str:
    """From the composite's lead over each rival. Too few rounds to tell are no ground for a veto."""
    if all(sign(lead) > 0 for lead in leads):
        return "not vetoed"
    ruled_out = any(sign(lead) <= 0 and lead["interval"] and lead["interval"][1] < NEGLIGIBLE_POINTS for lead in leads)
    return "vetoed" if ruled_out else "undecided"


@jit
def _elect(offsets: Floats, votes: Floats, distributions: Distributions, columns: np.ndarray) -> Floats:
    """The middle of the heaviest bin that was voted for, or the line of sight if none was."""
    aims = np.zeros(offsets.shape[1])
    weights = np.empty(DISTRIBUTION_BINS)
    voted = np.empty(DISTRIBUTION_BINS, np.bool_)
    for sample in range(len(aims)):
        for bin_ in range(DISTRIBUTION_BINS):
            weights[bin_], voted[bin_] = 0.0, False
        for member in range(len(offsets)):
            vote, offset = votes[member, sample], offsets[member, sample]
            if columns[member] >= 0 and _spread_vote(weights, voted, distributions[sample, columns[member]], vote):
                continue
            if abs(offset) <= HALF_FAN:
                bin_ = min(int((offset + HALF_FAN) / DISTRIBUTION_BIN_DEGREES), DISTRIBUTION_BINS - 1)
                weights[bin_] += vote
                voted[bin_] = True
        heaviest = -np.inf
        for bin_ in range(DISTRIBUTION_BINS):
            if voted[bin_] and weights[bin_] > heaviest:
                heaviest, aims[sample] = weights[bin_], (bin_ + 0.5) * DISTRIBUTION_BIN_DEGREES - HALF_FAN
    return aims


@jit
def _spread_vote(weights: Floats, voted: Hits, distribution: Distributions, vote: float) -> bool:
    """False if the distribution is still empty."""
    peak = 0.0
    for height in distribution:
        peak = max(peak, height)
    if peak > 0:
        for bin_ in range(DISTRIBUTION_BINS):
            weights[bin_] += vote * distribution[bin_] / peak
            voted[bin_] |= distribution[bin_] > 0
    return peak > 0
