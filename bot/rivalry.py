"""What one duel has shown of both sides' shooting, from which the power model chooses each shot's power."""

import math
from dataclasses import dataclass

import numpy as np

from ..royale.jit import bind
from ..royale.rules import BULLET_KILL_BONUS, LAST_SURVIVOR_POINTS, SURVIVAL_POINTS
from ..world.tanks import Enemy
from ..world.world import World
from .power_model import DUEL, aiming_share, best_shot, chance_width, note_turn, solve, unshaded

PRIOR_WIDTH = 0.6
"""What a side's prior skill counts for: about eight shots."""
SKILL_FORGETTING = 0.999
"""A shot's worth."""
HABIT_FORGETTING = 0.8
"""A round's worth."""
FIRST_SHOT_TURN = 50
"""An enemy that has not fired by then is holding its fire."""
DISTANCE_MEMORY_TURNS = 150
SOLVING_GAPS = 300, 1500
"""The table is filled again after so many turns: the first early in a game, when the skills change fastest."""
MELEE_SHARE = 0.4
"""In a melee the last enemy's points are only some of the others', so they count for less than ours."""


@dataclass(slots=True)
class _Gunnery:
    """One side's record. Its skill is its hits over those that blind shots would have had."""

    hits: float
    score: float
    blind_hits: float = PRIOR_WIDTH
    round_damage: float = 0.0

    def note_shot(self, blind_chance: float) -> None:
        self.hits *= SKILL_FORGETTING
        self.blind_hits = self.blind_hits * SKILL_FORGETTING + blind_chance

    def end_round(self, won: bool) -> None:
        bonus = SURVIVAL_POINTS + LAST_SURVIVOR_POINTS + BULLET_KILL_BONUS * self.round_damage
        self.score, self.round_damage = self.score + self.round_damage + won * bonus, 0.0


class Rivalry:
    def __init__(self, world: World) -> None:
        self._ours, self._theirs = _Gunnery(1.8 * PRIOR_WIDTH, score=70.0), _Gunnery(1.1 * PRIOR_WIDTH, score=30.0)
        self._duels = duels = np.zeros(1, DUEL)
        duels["cooling_rate"], duels["patience"] = world.setup.gun_cooling_rate, world.setup.max_inactivity_turns
        self._note_turn, self._solve = bind(note_turn, duels), bind(solve, duels)
        self._best_shot = bind(best_shot, duels)
        self._distance = self._solved_distance = 500.0
        self._turns = self._solved_until = 0
        self._ahead: bool | None = None

    def observe(self, world: World, enemy: Enemy, shielding: bool) -> None:
        """Shots traded while `shielding` say nothing of either side's skill."""
        me, waves = world.me, enemy.incoming
        if world.duel_began:
            self._start_round()
        self._ahead, distance = me.energy > enemy.energy, math.hypot(enemy.x - me.x, enemy.y - me.y)
        self._turns += 1
        self._distance += (distance - self._distance) / DISTANCE_MEMORY_TURNS
        if waves.fired_this_round or world.turn > FIRST_SHOT_TURN:
            self._note_turn(me.energy, enemy.energy, waves.shot_power)
        if waves.shot_power and not shielding:
            ours = world.next_shot.power
            self._theirs.note_shot(chance_width(waves.power, distance) * unshaded(ours, waves.power, float(ours > 0)))
        # A light shot is mostly aimed at a shadow, and so says little of our skill.
        if world.fired and not shielding:
            power = world.fired.power
            self._ours.note_shot(aiming_share(power, waves.power) * chance_width(power, distance))
        for hit in world.hits:
            if hit.victim_id == enemy.id:
                self._ours.hits += aiming_share(hit.bullet.power, waves.power) * (not shielding)
                self._ours.round_damage += hit.damage
            elif hit.bullet.owner_id == enemy.id:
                self._theirs.hits += not shielding
                self._theirs.round_damage += hit.damage

    def best_shot(self, world: World, enemy: Enemy) -> tuple[float, float]:
        me = world.me
        if self._turns >= self._solved_until or abs(self._distance / self._solved_distance - 1) > 0.2:
            self._fill_table(world, me.energy + enemy.energy)
        distance = math.hypot(enemy.x - me.x, enemy.y - me.y)
        return self._best_shot(me.energy, enemy.energy, distance, world.next_shot.luck)

    def _start_round(self) -> None:
        self._solved_until = 0
        self._duels["habits"] *= HABIT_FORGETTING
        if self._ahead is not None:
            self._ours.end_round(self._ahead)
            self._theirs.end_round(not self._ahead)

    def _fill_table(self, world: World, energy: float) -> None:
        duels, ours, theirs = self._duels, self._ours, self._theirs
        self._solved_until = self._turns + min(SOLVING_GAPS[0] + self._turns // 10, SOLVING_GAPS[1])
        duels["distance"] = self._solved_distance = self._distance
        duels["our_skill"], duels["their_skill"] = ours.hits / ours.blind_hits, theirs.hits / theirs.blind_hits
        duels["share"] = MELEE_SHARE if len(world.known) > 1 else ours.score / (ours.score + theirs.score)
        duels["survivor_points"] = SURVIVAL_POINTS + LAST_SURVIVOR_POINTS * (len(world.known) + len(world.teammate_ids))
        self._solve(energy)
