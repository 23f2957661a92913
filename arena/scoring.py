"""The score of a game, and each tank's shots and hits."""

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
from .result import Tally

PARTS = ("bullet_damage", "bullet_kill_bonus", "ram_damage", "ram_kill_bonus", "survival", "last_survivor_bonus")


def ranks(scores: Sequence[float]) -> list[int]:
    """From 1. Equal scores share a rank, and where all are 0 the rank is 0."""
    return [1 + sum(other > score for other in scores) if any(scores) else 0 for score in scores]


class Scoreboard:
    """Tanks are known by their slots. Results are those of the rounds that have ended."""

    def __init__(self, count: int) -> None:
        self.slots = range(count)
        self.tallies = [Tally() for _ in self.slots]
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

    def bullet_hit(self, shooter: int, victim: int, damage: float, energy_before: float) -> None:
        self.tallies[shooter].hits += 1
        self.tallies[victim].hits_taken += 1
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
            self.tallies[slot].rounds_survived += slot in self._alive
            for part, points in self._round[slot].items():
                self._game[slot][part] += points
        self._first_round_order = self._first_round_order or sorted(self.slots, key=places.__getitem__)
        self._start_round()
        return [slot for slot in self.slots if places[slot] == 1]

    def totals(self) -> list[float]:
        return [sum(parts.values()) for parts in self._game]

    def results(self) -> list[Results]:
        """As observers get them: ranked by the total."""
        return [self._results(slot, rank) for slot, rank in enumerate(ranks(self.totals()))]

    def results_for_bot(self, slot: int) -> Results:
        """The official server tells a bot its position after round 1, all game long."""
        return self._results(slot, self._first_round_order.index(slot) + 1)

    def _results(self, slot: int, rank: int) -> Results:
        parts, places = self._game[slot], self._places[slot]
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
