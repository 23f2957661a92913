"""The champion's movement: surfing in a duel, minimum risk in melee, and ramming a tank that can no longer fire."""

from typing import NamedTuple

import numpy as np

from ..guns.rack import Rack
from ..royale.geometry import bearing, escape_angle, relative_angle
from ..royale.messages import GameStartedEventForBot, TickEventForBot
from ..royale.rules import COLLISION_DAMAGE, MAX_GUN_TURN, MIN_POWER, bullet_speed
from .gunner import Shot
from .melee import MinimumRisk
from .settings import BotSettings
from .steering import clear_of_walls, head_for
from .surf.search import stake
from .surf.surfer import Surfer
from .tracker import Tracker

SHOT_FACTORS = np.linspace(-1.4, 1.4, 71)
"""The guess factors at which a shot is tried for its shadows."""


class Sketch(NamedTuple):
    """What there is to paint."""

    waves: list[tuple[float, float, float]]  # x, y, radius
    path: list[tuple[float, float]]


class Driver:
    def __init__(self, settings: BotSettings, start: GameStartedEventForBot, rng: np.random.Generator) -> None:
        self.surfer: Surfer | None = None
        """The one that saw the last tick."""
        self.ramming = False
        """A kill by ramming has the larger bonus, so the gun should rest."""
        self._settings = settings
        self._start = start
        self._rng = rng
        self._arena = float(start.game_setup.arena_width), float(start.game_setup.arena_height)
        self._melee = MinimumRisk(settings.melee, start.game_setup, rng)
        self._surfers: dict[int, Surfer] = {}

    def drive(self, tick: TickEventForBot, tracker: Tracker) -> tuple[float, float]:
        """This turn's target speed and turn rate."""
        me, enemy = tick.bot_state, tracker.target
        self._tick, self.surfer, self.ramming = tick, None, False
        if enemy is None or me.enemy_count != 1:
            return self._melee.drive(tick, tracker)
        if (surfer := self._surfers.get(enemy.scanned_bot_id)) is None:
            surfer = Surfer(self._settings.surf, self._start, enemy.scanned_bot_id, self._rng)
            self._surfers[enemy.scanned_bot_id] = surfer
        self.surfer = surfer
        surfer.lookout.observe(tick, enemy)
        self.ramming = enemy.energy < MIN_POWER and me.energy > 2 * COLLISION_DAMAGE and not surfer.lookout.threats
        if self.ramming:
            target_speed, turn_rate = head_for(me.direction, bearing(me.x, me.y, enemy.x, enemy.y))
            return clear_of_walls(me.x, me.y, me.direction, me.speed, target_speed, self._arena), turn_rate
        return surfer.drive(tick, enemy)

    def refine(self, rack: Rack, gun: int, shot: Shot) -> float:
        """The angle at which a shot is worth most, counting both its chance to hit and the shadows that it casts."""
        if self.surfer is None or not self._settings.surf.shadow_worth:
            return shot.angle
        sight = rack.scene.bearing
        offsets = np.append(relative_angle(shot.angle - sight), SHOT_FACTORS * escape_angle(bullet_speed(shot.power)))
        offsets = offsets[np.abs(offsets - relative_angle(self._tick.bot_state.gun_direction - sight)) < MAX_GUN_TURN]
        if not len(offsets) or (chances := rack.guns[gun].shot_chances(offsets)) is None:
            return shot.angle
        shelter = self.surfer.shelter(self._tick.turn_number, shot.power, sight + offsets)
        worth = chances * stake(shot.power) + self._settings.surf.shadow_worth * shelter
        return float(sight + offsets[worth.argmax()])

    def sketch(self) -> Sketch:
        me = self._tick.bot_state
        if self.surfer is None:
            return Sketch([], [(me.x, me.y), self._melee.destination])
        lookout, turn = self.surfer.lookout, self._tick.turn_number
        waves = lookout.waves[[slot for slot in lookout.threats if slot != lookout.expected]]
        radii = (turn - waves["turn"] - 1) * waves["bullet_speed"]
        circles = list(zip(waves["x"].tolist(), waves["y"].tolist(), radii.tolist(), strict=True))
        return Sketch(circles, [] if self.ramming else self.surfer.path[["x", "y"]].tolist())
