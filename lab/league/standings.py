"""A league's ranking, worked out as the official Rumble's is.

A *lineup* is a set of bots that fought: two in a duel, up to ten in a melee. A bot's APS is its share of all the points
of a battle, averaged over each lineup's battles and then over its lineups.
"""

import itertools
from collections import defaultdict
from statistics import fmean

from pydantic import BaseModel

from ..runner.experiment import Battle, Experiment, Scores
from ..runner.intervals import Interval, half_width, mean_of_means
from ..runner.summary import Summary, summarise
from ..runner.words import void_notes

Lineups = dict[tuple[str, ...], list[Scores]]
"""One bot's scores in the battles of each lineup that it was in, in the order of their numbers."""


class Standing(Summary):
    pairings: int
    """Opponents met."""
    pairings_won: int
    apart_from_next: bool | None = None
    """Whether its lead over the next in the ranking is more than chance."""


class Pairing(BaseModel):
    """How one bot did against another, in all the battles that both were in."""

    bot: str
    opponent: str
    aps: float
    """Its share of the two bots' points."""
    interval: Interval
    survival: float
    battles: int
    worst_line: int
    """The line of the results with its worst battle."""


class League(BaseModel):
    game: str
    standings: list[Standing]
    """Best first."""
    panel: list[Standing]
    """How the opponents of `--against` did against the BOTs."""
    pairings: list[Pairing]
    battles: int
    void: list[Battle]
    notes: list[str]


def league(experiment: Experiment, battles: list[Battle]) -> League:
    battles = sorted(battles, key=lambda battle: (battle.bots, battle.number))
    lineups: dict[str, Lineups] = defaultdict(lambda: defaultdict(list))
    for battle in battles:
        for name, scores in zip(battle.bots, battle.scores or (), strict=False):
            lineups[name][battle.bots].append(scores)
    pairings = _pairings(battles, experiment.bad_battle_points)
    standings, panel = (
        _ranking([name for name in names if name in lineups], lineups, pairings, experiment)
        for names in (experiment.contenders, experiment.opponents)
    )
    return League(
        game=experiment.game,
        standings=standings,
        panel=panel,
        pairings=[pairing for standing in standings for pairing in pairings[standing.name]],
        battles=sum(not battle.void for battle in battles),
        void=[battle for battle in battles if battle.void],
        notes=[*void_notes(battles), *_gaps(experiment, standings, pairings)],
    )


def _pairings(battles: list[Battle], bad_battle_points: float) -> dict[str, list[Pairing]]:
    """Each bot's, the worst first."""
    met: dict[tuple[str, str], list[tuple[float, float, int]]] = defaultdict(list)
    for battle in battles:
        for (bot, own), (opponent, other) in itertools.permutations(
            zip(battle.bots, battle.scores or (), strict=False), 2
        ):
            both = own.share + other.share
            met[bot, opponent].append((100 * own.share / both if both else 50, own.last_standing or 0, battle.line))
    found: dict[str, list[Pairing]] = defaultdict(list)
    for (bot, opponent), meetings in met.items():
        shares, survivals, _ = zip(*meetings, strict=True)
        aps, interval = mean_of_means([shares], bad_battle_points)
        found[bot].append(
            Pairing(
                bot=bot,
                opponent=opponent,
                aps=aps,
                interval=interval,
                survival=fmean(survivals),
                battles=len(meetings),
                worst_line=min(meetings)[-1],
            )
        )
    return {bot: sorted(its, key=lambda pairing: pairing.aps) for bot, its in found.items()}


def _ranking(
    names: list[str], lineups: dict[str, Lineups], pairings: dict[str, list[Pairing]], experiment: Experiment
) -> list[Standing]:
    standings = [
        Standing(
            **dict(summarise(name, list(lineups[name].values()), experiment)),
            pairings=len(pairings[name]),
            pairings_won=sum(pairing.aps > 50 for pairing in pairings[name]),
        )
        for name in names
    ]
    standings.sort(key=lambda standing: -standing.aps)
    for upper, lower in itertools.pairwise(standings):
        upper.apart_from_next = upper.aps - lower.aps > _doubt_of_lead(upper, lower, lineups, experiment)
    return standings


def _doubt_of_lead(upper: Standing, lower: Standing, lineups: dict[str, Lineups], experiment: Experiment) -> float:
    """Half the interval of the difference in APS. In a battle that both were in, one's gain is the other's loss."""
    parts: dict[tuple[str, ...], list[float]] = {}
    for sign, bot in ((1, upper), (-1, lower)):
        for lineup, battles in lineups[bot.name].items():
            weight = sign / len(battles) / len(lineups[bot.name])
            so_far = parts.get(lineup, [0.0] * len(battles))
            parts[lineup] = [part + weight * (one.share - bot.aps) for part, one in zip(so_far, battles, strict=True)]
    duel = {upper.name, lower.name} in map(set, parts)
    bad_battle = (1 + duel) * experiment.in_shares(experiment.bad_battle_points)
    return half_width(list(parts.values()), bad_battle / min(upper.battles, lower.battles))


def _gaps(experiment: Experiment, standings: list[Standing], pairings: dict[str, list[Pairing]]) -> list[str]:
    ranked = [standing.name for standing in standings]
    notes = []
    if unranked := [name for name in experiment.contenders if name not in ranked]:
        notes.append(f"Not ranked, for want of a scored battle: {', '.join(unranked)}.")
    rivals = [name for name in experiment.opponents or ranked if name in pairings]
    for name in ranked:
        met = {name, *(pairing.opponent for pairing in pairings[name])}
        if missing := [rival for rival in rivals if rival not in met]:
            notes.append(f"{name} has no scored battle against {', '.join(missing)}, so its APS is not comparable.")
    return notes
