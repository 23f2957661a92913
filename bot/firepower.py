"""How hard to fire: in a duel, the power that a model of the rest of the round expects to score best."""

import math
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from ..config.settings import Settings
from ..royale.events import BulletFiredEvent, BulletHitBotEvent, ScannedBotEvent
from ..royale.messages import GameStartedEventForBot, TickEventForBot
from ..royale.rules import BULLET_KILL_BONUS, MAX_POWER, MIN_POWER, power_for_damage
from .outlook import SURVIVOR_POINTS, Duel, Side, best_shot, chance_width
from .shots import ShotDetector

RESERVE_ENERGY = 0.01
CEASEFIRE_TURNS = 40
POINT_BLANK = 150.0
PRIOR_WIDTH = 0.6
"""What a side's prior skill counts for: about eight shots."""
SKILL_FORGETTING = 0.999


class FirepowerSettings(Settings):
    kind: Literal["model", "fixed"] = "model"
    fixed: float = Field(1.9, ge=MIN_POWER, le=MAX_POWER, description="the usual power when fixed, and in melee")


@dataclass(slots=True)
class _Gunnery:
    """One side's record. Its skill is its hits over those that blind shots would have had."""

    hits: float
    blind_hits: float = PRIOR_WIDTH
    score: float = 50.0
    round_damage: float = 0.0

    def note_shot(self, power: float, distance: float) -> None:
        self.hits *= SKILL_FORGETTING
        self.blind_hits = self.blind_hits * SKILL_FORGETTING + chance_width(power, distance)

    def end_round(self, won: bool) -> None:
        self.score += self.round_damage + won * (SURVIVOR_POINTS + BULLET_KILL_BONUS * self.round_damage)
        self.round_damage = 0.0

    def side(self, energy: float) -> Side:
        return Side(energy, self.hits / self.blind_hits, self.round_damage)


class _Rivalry:
    def __init__(self, start: GameStartedEventForBot, opponent: int) -> None:
        self.ours, self.theirs = _Gunnery(1.8 * PRIOR_WIDTH), _Gunnery(0.8 * PRIOR_WIDTH)
        self.their_power = 2.0
        self.their_quiet_turns = 0
        self._ids = start.my_id, opponent
        self._detector = ShotDetector(start.game_setup, opponent)
        self._round = 0
        self._ahead = True

    def observe(self, tick: TickEventForBot, enemy: ScannedBotEvent, shielding: bool) -> None:
        me = tick.bot_state
        if tick.round_number != self._round:
            self.ours.end_round(self._ahead and self._round > 0)
            self.theirs.end_round(not self._ahead)
            self._round, self.their_quiet_turns = tick.round_number, 0
        self._ahead = me.energy > enemy.energy
        self.their_quiet_turns += 1
        scan = enemy if enemy.turn_number == tick.turn_number else None
        if power := self._detector.observe(tick.round_number, tick.turn_number, tick.events, scan):
            self.their_power, self.their_quiet_turns = power, 0
            if not shielding:
                self.theirs.note_shot(power, math.hypot(enemy.x - me.x, enemy.y - me.y))
        for event in tick.events:
            if type(event) is BulletFiredEvent and not shielding:
                self.ours.note_shot(event.bullet.power, math.hypot(enemy.x - me.x, enemy.y - me.y))
            elif type(event) is BulletHitBotEvent and {event.bullet.owner_id, event.victim_id} == set(self._ids):
                shooter = self.theirs if event.victim_id == self._ids[0] else self.ours
                shooter.hits += not shielding
                shooter.round_damage += event.damage


class Firepower:
    def __init__(self, settings: FirepowerSettings, start: GameStartedEventForBot) -> None:
        self.hit_worth = 1.0
        """Of the last choice: how many of the enemy's hits on us one of its hits is worth."""
        self._settings = settings
        self._start = start
        self._duels: dict[int, _Rivalry] = {}
        self._duel: _Rivalry | None = None

    def observe(self, tick: TickEventForBot, target: ScannedBotEvent | None, shielding: bool) -> None:
        """Shots traded while `shielding` say nothing of either side's skill."""
        self._duel = None
        if target and tick.bot_state.enemy_count == 1 and self._settings.kind == "model":
            if target.scanned_bot_id not in self._duels:
                self._duels[target.scanned_bot_id] = _Rivalry(self._start, target.scanned_bot_id)
            self._duel = self._duels[target.scanned_bot_id]
            self._duel.observe(tick, target, shielding)

    def choose(self, tick: TickEventForBot, target: ScannedBotEvent) -> float:
        """0 to hold fire."""
        me, duel = tick.bot_state, self._duel
        distance = math.hypot(target.x - me.x, target.y - me.y)
        if duel is None:
            power = min(MAX_POWER if distance < POINT_BLANK else self._settings.fixed, me.energy / 12)
        else:
            firing = duel.their_quiet_turns < CEASEFIRE_TURNS and target.energy > MIN_POWER
            share = duel.ours.score / (duel.ours.score + duel.theirs.score)
            outlook = Duel(
                duel.their_power if firing else 0.0, distance, self._start.game_setup.gun_cooling_rate, share
            )
            power, self.hit_worth = best_shot(duel.ours.side(me.energy), duel.theirs.side(target.energy), outlook)
            if not power:
                return 0.0
        enough_to_kill = power_for_damage(target.energy) + RESERVE_ENERGY
        power = max(MIN_POWER, min(power, enough_to_kill, me.energy - RESERVE_ENERGY))
        return power if me.energy >= power + RESERVE_ENERGY else 0.0
