"""What an A/B found, as data and in words."""

import functools
import json
import math
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from pydantic import BaseModel

from ..runner.experiment import MOST_VOIDS_IN_A_ROW, Scores
from ..runner.results import Results
from ..runner.summary import Summary, summarise
from ..runner.words import counted, short, void_notes
from .paired import ARMS, Pair, PairedResults
from .sequential import FEWEST_SAMPLES, Estimate

Verdict = Literal["A", "B", "undecided"]
WIDEST = 100.0
MOST_BATTLES_ADVISED = 1000
COLUMNS = {"share": "share", "alive": "survival", "hits": "hit_rate", "taken": "hits_taken"}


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


class VoidBattle(BaseModel):
    opponent: str
    number: int
    arm: str
    seed: int
    void: str


class Report(Comparison):
    metric: str
    battles: int
    """Scored, for each arm against each opponent."""
    opponents: list[OpponentReport]
    bots: dict[str, list[Summary]]
    """For each arm: itself, and then each opponent in that arm's battles."""
    void: list[VoidBattle]
    more_battles: int | None
    """If undecided: how many more would settle a difference of `to_settle`."""
    to_settle: float
    notes: list[str]


def paired_results(results: Results) -> PairedResults:
    paired = PairedResults(results.header.experiment, results.header.options)
    for battle in results.battles:
        paired.add(battle)
    return paired


def interval(estimate: Estimate) -> tuple[float, float]:
    return max(estimate.mean - estimate.half_width, -WIDEST), min(estimate.mean + estimate.half_width, WIDEST)


def report(paired: PairedResults) -> Report:
    estimate = paired.estimate
    pairs = {name: series.pairs[: estimate.samples] for name, series in paired.panel.items()}
    opponents = [_against(name, its_pairs, paired) for name, its_pairs in pairs.items() if its_pairs]
    more_battles, to_settle = _advice(estimate, paired.options.settle)
    return Report(
        **dict(_compare(estimate, [pair for its_pairs in pairs.values() for pair in its_pairs], paired)),
        metric=paired.metric.name,
        battles=estimate.samples,
        opponents=opponents,
        bots={arm: _summaries(side, paired) for side, arm in enumerate(ARMS)},
        void=[
            VoidBattle(opponent=name, number=number, arm=arm, seed=battle.seed, void=battle.void)
            for name, series in paired.series.items()
            for (number, arm), battle in sorted(series.battles.items())
            if battle.void
        ],
        more_battles=more_battles,
        to_settle=to_settle,
        notes=_notes(paired, opponents),
    )


def _advice(estimate: Estimate, settle: float) -> tuple[int | None, float]:
    """A lead that is larger than `settle` needs only the battles that would prove it."""
    difference = max(settle, round(abs(estimate.mean), 2))
    if estimate.sign or not estimate.samples:
        return None, settle
    if estimate.samples < FEWEST_SAMPLES:  # too few to tell how much they vary
        return FEWEST_SAMPLES - estimate.samples, difference
    return max(estimate.samples_to_settle(difference) - estimate.samples, int(difference > settle)), difference


def _compare(estimate: Estimate, pairs: list[Pair], paired: PairedResults) -> Comparison:
    verdicts: dict[int, Verdict] = {-1: "A", 0: "undecided", 1: "B"}
    return Comparison(
        verdict=verdicts[estimate.sign * paired.metric.better],
        difference=estimate.mean,
        interval=interval(estimate),
        standard_error=estimate.deviation / math.sqrt(estimate.samples) if estimate.samples > 1 else None,
        A=_mean([a[0] for a, _ in pairs]) if pairs else None,
        B=_mean([b[0] for _, b in pairs]) if pairs else None,
    )


def _mean(scores: list[Scores]) -> Scores:
    known = [name for name, value in scores[0] if value is not None]
    return Scores(**{name: fmean(getattr(one, name) for one in scores) for name in known})


def _against(name: str, pairs: list[Pair], paired: PairedResults) -> OpponentReport:
    estimate = functools.reduce(Estimate.add, map(paired.difference, pairs), paired.no_estimate(1))
    found = _compare(estimate, pairs, paired)
    too_weak = not estimate.sign and all(one and paired.metric.is_saturated(one) for one in (found.A, found.B))
    return OpponentReport(**dict(found), name=name, too_weak=too_weak)


def _summaries(side: int, paired: PairedResults) -> list[Summary]:
    pairings: dict[str, list[list[Scores]]] = {}
    for series in paired.panel.values():
        battles = [pair[side] for pair in series.pairs[: paired.estimate.samples]]
        if battles and battles[0][0].score is not None:
            for place, name in enumerate((ARMS[side], *series.opponents)):
                pairings.setdefault(name, []).append([scores[place] for scores in battles])
    return [summarise(name, its, paired.experiment) for name, its in pairings.items()]


def _notes(paired: PairedResults, opponents: list[OpponentReport]) -> list[str]:
    notes = []
    if weak := [opponent.name for opponent in opponents if opponent.too_weak]:
        notes.append(
            f"Too weak to tell the arms apart, as both are near a perfect {paired.metric.name}: {', '.join(weak)}."
        )
    if opponents and all(a == b for series in paired.panel.values() for a, b in series.pairs):
        notes.append("The arms scored the same in every battle: whatever differs between them never came into play.")
    for side, arm in enumerate(ARMS if paired.metric.name == "hit-rate" else ()):
        if idle := sum(pair[side][0].shots == 0 for series in paired.panel.values() for pair in series.pairs):
            notes.append(f"{arm} shot at no tank in {counted(idle, 'battle')}, and its hit rate there counts as 0.")
    notes += void_notes(battle for series in paired.series.values() for _, battle in sorted(series.battles.items()))
    for name, series in paired.series.items():
        if series.given_up:
            effect = "which ends the run" if series.pairs else "and is left out"
            notes.append(f"{name} gave {MOST_VOIDS_IN_A_ROW} void pairs in a row, {effect}.")
    return notes


def conclusion(found: Report, results: Path | None = None) -> list[str]:
    """The verdict. If there is none, and `results` can be resumed, also what to do next."""
    if not found.battles:
        return ["No result: not every opponent has a scored battle with each arm."]
    headline = "Undecided" if found.verdict == "undecided" else f"{found.verdict} is better"
    span = f" (95% interval {_span(found)})" if found.battles >= FEWEST_SAMPLES else ""
    verdict = (
        f"{headline}: B minus A in {found.metric} is {found.difference:+.2f} points{span} "
        f"after {counted(found.battles, 'battle')} of each arm against each opponent."
    )
    if found.more_battles is None or results is None:
        return [verdict]
    return [verdict, _what_next(found, found.more_battles, results)]


def _what_next(found: Report, more: int, results: Path) -> str:
    go_on = f"run the same command with --battles {found.battles + more} --resume {results}"
    if all(opponent.too_weak for opponent in found.opponents):
        others = "--metric hit-rate or hits-taken" if found.metric == "share" else "another --metric"
        return f"More battles would hardly help. Choose stronger opponents, such as --against learners, or {others}."
    if found.battles < FEWEST_SAMPLES:
        return f"An interval and a verdict need at least {FEWEST_SAMPLES} battles: {go_on}."
    if not more:
        return f"The interval is already narrower than a difference of {found.to_settle:g} either way."
    if more > MOST_BATTLES_ADVISED:
        return (
            f"These battles vary too much to settle a difference of {found.to_settle:g} in {MOST_BATTLES_ADVISED} more."
            " More --rounds make each battle steadier."
        )
    return f"About {more} more would settle a difference of {found.to_settle:g}: {go_on}."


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
    return ["opponent", "arm", *COLUMNS, "B - A", "95% interval"], rows


def _cells(scores: Scores) -> list[str]:
    return [f"{getattr(scores, field):.1f}" for field in COLUMNS.values()]


def arm_names(results: Results) -> list[str]:
    """Each arm's BOT. Namesakes are told apart by their folders, or by the settings in which they differ."""
    bots = [results.header.experiment.bots.get(arm, {}) for arm in ARMS]
    a, b = (bot.get("name", arm) for bot, arm in zip(bots, ARMS, strict=True))
    folders = [bot.get("folder", "") for bot in bots]
    if a == b and all(folders) and folders[0] != folders[1]:
        return list(map(short, folders))
    changes = differing_settings(results) if a == b else []
    return [" ".join([name, *(f"{row[0]}={row[at]}" for row in changes)]) for at, name in enumerate((a, b), start=1)]


def differing_settings(results: Results) -> list[tuple[str, str, str]]:
    """Each key, with A's value and B's."""
    a, b = (_flat(results.header.experiment.bots.get(arm, {})) for arm in ARMS)
    return [(key, a.get(key, "-"), b.get(key, "-")) for key in a | b if a and b and a.get(key) != b.get(key)]


def _flat(bot: dict[str, Any]) -> dict[str, str]:
    def leaves(value: Any, key: str) -> dict[str, str]:
        if not isinstance(value, dict):
            return {key[1:]: value if isinstance(value, str) else json.dumps(value)}
        return {found: leaf for part, item in value.items() for found, leaf in leaves(item, f"{key}.{part}").items()}

    return leaves(bot.get("members", {}).get("1", bot).get("settings", {}), "")
