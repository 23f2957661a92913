"""What an A/B found, as data and in words."""

import functools
import math
from collections import Counter
from typing import Literal

from pydantic import BaseModel

from .ledger import MOST_VOIDS_IN_A_ROW, Ledger
from .outcome import Metric, Outcome, Scores, mean_scores
from .sequential import FEWEST_SAMPLES, Estimate

Verdict = Literal["A", "B", "undecided"]
WIDEST = 100.0
LONGEST_NAME = 28


class Comparison(BaseModel):
    """B minus A, in percent."""

    verdict: Verdict
    difference: float
    interval: tuple[float, float]
    standard_error: float | None
    A: Scores | None
    B: Scores | None


class OpponentReport(Comparison):
    name: str
    too_weak: bool


class Report(Comparison):
    metric: str
    battles: int
    """Scored, for each arm against each opponent."""
    opponents: list[OpponentReport]
    void: list[Outcome]
    more_battles: int | None
    """If undecided: how many more would settle a difference of `to_settle`."""
    to_settle: float
    notes: list[str]


def interval(estimate: Estimate) -> tuple[float, float]:
    return max(estimate.mean - estimate.half_width, -WIDEST), min(estimate.mean + estimate.half_width, WIDEST)


def report(ledger: Ledger, to_settle: float = 1.0) -> Report:
    metric, estimate = ledger.metric, ledger.estimate
    pairs = {name: series.pairs[: estimate.samples] for name, series in ledger.panel.items()}
    opponents = [_against(name, its_pairs, metric) for name, its_pairs in pairs.items() if its_pairs]
    void = [one for series in ledger.series.values() for _, one in sorted(series.outcomes.items()) if not one.scores]
    can_project = not estimate.sign and estimate.samples > 1
    return Report(
        **dict(_compare(estimate, [pair for its_pairs in pairs.values() for pair in its_pairs], metric)),
        metric=metric.name,
        battles=estimate.samples,
        opponents=opponents,
        void=void,
        more_battles=max(estimate.samples_to_settle(to_settle) - estimate.samples, 0) if can_project else None,
        to_settle=to_settle,
        notes=_notes(ledger, opponents, void),
    )


def _compare(estimate: Estimate, pairs: list[tuple[Scores, Scores]], metric: Metric) -> Comparison:
    verdicts: dict[int, Verdict] = {-1: "A", 0: "undecided", 1: "B"}
    return Comparison(
        verdict=verdicts[estimate.sign * metric.better],
        difference=estimate.mean,
        interval=interval(estimate),
        standard_error=estimate.deviation / math.sqrt(estimate.samples) if estimate.samples > 1 else None,
        A=mean_scores([a for a, _ in pairs]) if pairs else None,
        B=mean_scores([b for _, b in pairs]) if pairs else None,
    )


def _against(name: str, pairs: list[tuple[Scores, Scores]], metric: Metric) -> OpponentReport:
    estimate = functools.reduce(Estimate.add, (metric.of(b) - metric.of(a) for a, b in pairs), Estimate())
    found = _compare(estimate, pairs, metric)
    too_weak = not estimate.sign and all(scores and metric.is_saturated(scores) for scores in (found.A, found.B))
    return OpponentReport(**dict(found), name=name, too_weak=too_weak)


def _notes(ledger: Ledger, opponents: list[OpponentReport], void: list[Outcome]) -> list[str]:
    notes = []
    if weak := [opponent.name for opponent in opponents if opponent.too_weak]:
        notes.append(
            f"Too weak to tell the arms apart, as both are near a perfect {ledger.metric.name}: {', '.join(weak)}."
        )
    if opponents and all(a == b for series in ledger.panel.values() for a, b in series.pairs):
        notes.append("The arms scored the same in every battle: whatever differs between them never came into play.")
    for (arm, opponent, cause), count in Counter((one.arm, one.opponent, one.void) for one in void).items():
        notes.append(f"Void, {count} of {arm} against {opponent}: {cause}")
    for name, series in ledger.series.items():
        if series.given_up:
            effect = "which ends the run" if series.pairs else "and is left out"
            notes.append(f"{name} gave {MOST_VOIDS_IN_A_ROW} void pairs in a row, {effect}.")
    return notes


def conclusion(found: Report) -> list[str]:
    if not found.battles:
        return ["Undecided: not every opponent has a scored battle with each arm."]
    headline = "Undecided" if found.verdict == "undecided" else f"{found.verdict} is better"
    lines = [
        f"{headline}: B minus A in {found.metric} is {found.difference:+.2f} points (95% interval {_span(found)}) "
        f"after {found.battles} battles of each arm against each opponent."
    ]
    if found.battles < FEWEST_SAMPLES:
        lines.append(f"An interval and a verdict need at least {FEWEST_SAMPLES} battles.")
    if found.more_battles:
        lines.append(
            f"About {found.more_battles} more would settle a difference of {found.to_settle:g}: "
            f"run the same command with --battles {found.battles + found.more_battles}."
        )
    elif found.more_battles == 0:
        lines.append(f"The interval is already narrower than a difference of {found.to_settle:g} either way.")
    return lines


def _span(found: Comparison) -> str:
    return "{:+.2f} to {:+.2f}".format(*found.interval)


def table(found: Report) -> tuple[list[str], list[list[str]]]:
    """Columns and rows: the two arms against each opponent, and against all."""
    rows = []
    named: list[tuple[str, Comparison]] = [*((one.name, one) for one in found.opponents), ("all", found)]
    for name, one in named:
        if one.A and one.B:
            span = _span(one) if found.battles >= FEWEST_SAMPLES else ""
            rows.append([short(name), "A", *_cells(one.A), "", ""])
            rows.append(["", "B", *_cells(one.B), f"{one.difference:+.2f}", span])
    return ["opponent", "", "share", "alive", "hits", "taken", "B - A", "95% interval"], rows


def short(name: str) -> str:
    """A command's end says most about it."""
    return name if len(name) <= LONGEST_NAME else "..." + name[3 - LONGEST_NAME :]


def _cells(scores: Scores) -> list[str]:
    return [f"{value:.1f}" for _, value in scores]
