"""The score of a game, and each entrant's shots and hits."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from ..royale.messages import Results
from ..royale.rules import (
    BULLET_KILL_BONUS,
    COLLISION_DAMAGE,
    LAST_SURVIVOR_POINTS,
    POINTS_PER_RAM_DAMAGE,
    RAM_KILL_BONUS,
    SURVIVAL_POINTS,
)
from .result import Tally, count_hit, count_survivors

PARTS = ("bullet_damage", "bullet_kill_bonus", "ram_damage", "ram_kill_bonus", "survival", "last_survivor_bonus")


def ranks(scores: Sequence[float]) -> list[int]:
    """From 1. Equal scores share a rank, and where all are 0 the rank is 0."""
    return [1 + sum(other > score for other in scores) if any(scores) else 0 for score in scores]


class Scoreboard:
    """Tanks are known by their slots. Results are those of the rounds that have ended.

    As on the official server, each tank scores by itself, even off a teammate, and a team has its members' sum.
    """

    def __init__(self, entrants: Sequence[Sequence[int]]) -> None:
        self._entrants = entrants
        entrant_of = {slot: entrant for entrant, slots in enumerate(entrants) for slot in slots}
        self.slots = range(len(entrant_of))
        self.entrant_of = [entrant_of[slot] for slot in self.slots]
        self.tallies = [Tally() for _ in entrants]
        self._game = [dict.fromkeys(PARTS, 0.0) for _ in self.slots]
        self._places: list[Counter[int]] = [Counter() for _ in self.slots]
        self._first_round_order: list[int] = []
        self._start_round()

    def _start_round(self) -> None:
        self._round = [dict.fromkeys(PARTS, 0.0) for _ in self.slots]
        self._damage: defaultdict[tuple[int, int], float] = defaultdict(float)
        self._bullet_kills: set[tuple[int, int]] = set()
        self._ram_kills: set[tuple[int, int]] = set()
        self._alive = set(self.slots)

    def shot(self, shooter: int) -> None:
        self.tallies[self.entrant_of[shooter]].shots += 1

    def bullet_hit(self, shooter: int, victim: int, damage: float, energy_before: float) -> None:
        count_hit(self.tallies[self.entrant_of[shooter]], self.tallies[self.entrant_of[victim]])
        scored = min(damage, max(energy_before, 0.0))
        self._round[shooter]["bullet_damage"] += scored
        self._damage[shooter, victim] += scored
        if 0 <= energy_before < damage:
            self._bullet_kills.add((shooter, victim))

    def ram(self, rammer: int, victim: int, energy_before: float) -> None:
        self._round[rammer]["ram_damage"] += POINTS_PER_RAM_DAMAGE * COLLISION_DAMAGE
        self._damage[rammer, victim] += COLLISION_DAMAGE
        if 0 <= energy_before < COLLISION_DAMAGE:
            self._ram_kills.add((rammer, victim))

    def deaths(self, dead: Sequence[int]) -> None:
        """All those of one turn."""
        self._alive.difference_update(dead)
        for slot in self._alive:
            self._round[slot]["survival"] += SURVIVAL_POINTS
        if len(self._alive) <= 1:
            for slot in self._alive or dead:
                self._round[slot]["last_survivor_bonus"] += LAST_SURVIVOR_POINTS * (len(self.slots) - len(self._alive))

    def end_round(self) -> list[int]:
        """Returns the winners, who are those with the round's best score, alive or not."""
        for killer, victim in self._bullet_kills:
            self._round[killer]["bullet_kill_bonus"] += BULLET_KILL_BONUS * self._damage[killer, victim]
        for killer, victim in self._ram_kills:
            self._round[killer]["ram_kill_bonus"] += RAM_KILL_BONUS * self._damage[killer, victim]
        places = ranks([sum(parts.values()) for parts in self._round])
        for slot in self.slots:
            self._places[slot][places[slot]] += 1
            for part, points in self._round[slot].items():
                self._game[slot][part] += points
        count_survivors([self.tallies[entrant] for entrant in {self.entrant_of[slot] for slot in self._alive}])
        self._first_round_order = self._first_round_order or sorted(self.slots, key=places.__getitem__)
        self._start_round()
        return [slot for slot in self.slots if places[slot] == 1]

    def results(self) -> list[Results]:
        """Each entrant's, as observers get them: ranked by the total."""
        totals = [sum(self._parts(slots).values()) for slots in self._entrants]
        return [self._results(slots, rank) for slots, rank in zip(self._entrants, ranks(totals), strict=True)]

    def results_for_bot(self, slot: int) -> Results:
        """The official server tells a bot its position after round 1, all game long."""
        return self._results([slot], self._first_round_order.index(slot) + 1)

    def _parts(self, slots: Sequence[int]) -> dict[str, float]:
        return {part: sum(self._game[slot][part] for slot in slots) for part in PARTS}

    def _results(self, slots: Sequence[int], rank: int) -> Results:
        parts, places = self._parts(slots), sum((self._places[slot] for slot in slots), Counter[int]())
        points = {part: math.floor(value + 0.5) for part, value in parts.items()}
        points["bullet_kill_bonus"] = int(parts["bullet_kill_bonus"])
        return Results(
            **points,
            rank=rank,
            total_score=math.floor(sum(parts.values()) + 0.5),
            first_places=places[1],
            second_places=places[2],
            third_places=places[3],
        )
