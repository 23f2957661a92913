"""Whether a gun hits more often when it is more confident."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import special

from ...world.records import Floats
from ..range.clusters import Estimate, hit_rate, jackknife, sign
from .scope import Battle, Hits, Rounds

DECILES = 10
NEGLIGIBLE_RHO = 0.1
VERDICTS = FAITHFUL, ANTI_FAITHFUL, USELESS, UNDECIDED, NO_SIGNAL = (
    "faithful",
    "anti-faithful",
    "useless",
    "undecided",
    "no signal",
)


def faithfulness(
    battles: Sequence[Battle], rounds: Sequence[Rounds], confidences: Sequence[Floats], hits: Sequence[Hits]
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """Of one gun: pooled, and in each battle."""
    reports, all_within = [], []
    for battle, its_rounds, confidence, hit in zip(battles, rounds, confidences, hits, strict=True):
        by_power, within = _by_power(battle, its_rounds, confidence, hit)
        reports.append(_report(its_rounds, confidence, hit, within) | {"rho_by_power": by_power})
        all_within.append(within)
    pooled = _report(Rounds.join(rounds), np.concatenate(confidences), np.concatenate(hits), np.sum(all_within, axis=0))
    return pooled, reports


def verdict_of(rho: Estimate) -> str:
    """An interval that holds 0 shows that a confidence is useless only if it is narrow too."""
    if sign(rho):
        return FAITHFUL if sign(rho) > 0 else ANTI_FAITHFUL
    return USELESS if rho["interval"] and max(map(abs, rho["interval"])) < NEGLIGIBLE_RHO else UNDECIDED


def standings(values: Floats) -> Floats:
    """Each value's rank as a fraction from 0 to 1. Equal values share one, so no split can part them."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - counts / 2) / max(len(values), 1))[which]


def _report(rounds: Rounds, confidence: Floats, hit: Hits, within: Floats) -> dict[str, Any]:
    report: dict[str, Any] = {**rounds.hit_rate(hit), "non_zero": int(np.count_nonzero(confidence))}
    if not len(confidence) or confidence.min() == confidence.max():
        return report | {"verdict": NO_SIGNAL}
    standing = standings(confidence)
    rho, rho_within = _rho(_moments(rounds, standing, hit)), _rho(within)
    counts = rounds.count_kinds((standing * DECILES).astype(np.int64) * 2 + hit, 2 * DECILES)
    hits, samples = counts[:, 1::2], counts[:, ::2] + counts[:, 1::2]
    return report | {
        "verdict": verdict_of(rho),
        "rho": {**rho, "plain_p": _correlation_p(rho["value"], len(hit))},
        "verdict_within": verdict_of(rho_within),
        "rho_within": rho_within,
        "halves": _halves(*(half.sum(axis=1) for table in (hits, samples) for half in np.hsplit(table, 2))),
        "deciles": [
            {"decile": decile + 1, **hit_rate(hits[:, decile], samples[:, decile])}
            for decile in range(DECILES)
            if samples[:, decile].any()
        ],
    }


def _by_power(battle: Battle, rounds: Rounds, confidence: Floats, hit: Hits) -> tuple[dict[str, Estimate], Floats]:
    """Rho in each power bin, and the moments from which every bin's own hit rate and confidences are taken out."""
    by_power, within = {}, np.zeros((rounds.count, 6))
    for bin_, power in enumerate(battle.powers):
        if len(chosen := np.flatnonzero(battle.samples.waves["bin"] == bin_)):
            moments = _moments(Rounds(rounds.labels[chosen], rounds.count), standings(confidence[chosen]), hit[chosen])
            by_power[f"{power:g}"] = _rho(moments)
            within += moments
    return by_power, within


def _moments(rounds: Rounds, standing: Floats, hit: Hits) -> Floats:
    """A hit has two ranks only, so Spearman's rho is the plain correlation of standing and hit."""
    x, y = standing - 0.5, hit - hit.mean()
    return np.column_stack([rounds.sizes, *map(rounds.sum, (x, y, x * x, y * y, x * y))])


def _rho(moments: Floats) -> Estimate:
    return jackknife(moments, _correlation, -1.0, 1.0)


def _correlation(n: Floats, x: Floats, y: Floats, xx: Floats, yy: Floats, xy: Floats) -> Floats:
    return np.asarray((xy - x * y / n) / np.sqrt((xx - x * x / n) * (yy - y * y / n)))


def _correlation_p(rho: float | None, samples: int) -> float | None:
    if rho is None or samples < 3:
        return None
    return float(2 * special.stdtr(samples - 2, -abs(rho) * math.sqrt((samples - 2) / max(1 - rho * rho, 1e-300))))


def _halves(low_hits: Floats, high_hits: Floats, low: Floats, high: Floats) -> dict[str, Any]:
    difference = jackknife(
        np.column_stack((low_hits, high_hits, low, high)),
        lambda low_hits, high_hits, low, high: 100 * (high_hits / high - low_hits / low),
        -100.0,
        100.0,
    )
    overall = (low_hits + high_hits).sum() / (low + high).sum()
    error = 100 * math.sqrt(overall * (1 - overall) * (1 / low.sum() + 1 / high.sum()))
    return {
        "lower": hit_rate(low_hits, low),
        "upper": hit_rate(high_hits, high),
        "difference": difference,
        "plain_p": float(2 * special.ndtr(-abs(difference["value"] or 0) / error)) if error else 1.0,
    }
