"""The champion's movement: minimum risk in melee; in a duel shielding, surfing, or ramming a tank that is spent."""

import math
from typing import Literal, NamedTuple

import numpy as np

from ..guns.rack import Rack
from ..royale.geometry import bearing, relative_angle
from ..royale.messages import BotState, GameStartedEventForBot, TickEventForBot
from ..royale.rules import COLLISION_DAMAGE, MAX_GUN_TURN, MIN_POWER, bullet_speed
from .gunner import Parry, Shot
from .melee import MinimumRisk
from .mirror import MirrorWatch
from .settings import BotSettings
from .steering import clear_of_walls, head_for
from .surf.habits import Habits
from .surf.shield import Shield
from .surf.surfer import Surfer
from .tracker import Tracker

SWINGS = np.linspace(-0.999, 0.999, 57) * MAX_GUN_TURN
"""The turns of the gun at which a shot is tried for its shadows."""
LOST_TURNS = 40
SEARCHED_PIXELS = 250.0


class Sketch(NamedTuple):
    """What there is to paint."""

    waves: list[tuple[float, float, float]]  # x, y, radius
    path: list[tuple[float, float]]


class Driver:
    """It is also the gunner's `Tactics`."""

    def __init__(self, settings: BotSettings, start: GameStartedEventForBot, rng: np.random.Generator) -> None:
        self.surfer: Surfer | None = None
        """The one that saw the last tick."""
        self.rest: Literal["ramming", "shielding"] | None = None
        self.parry: Parry | None = None
        self._settings = settings
        self._start = start
        self._rng = rng
        self._arena = float(start.game_setup.arena_width), float(start.game_setup.arena_height)
        self._melee = MinimumRisk(settings.melee, start.game_setup, rng)
        self.mirror = MirrorWatch(start.game_setup)
        self._duels: dict[int, tuple[Surfer, Shield, Habits]] = {}
        self._sought = self._arena[0] / 2, self._arena[1] / 2

    def drive(self, tick: TickEventForBot, tracker: Tracker) -> tuple[float, float]:
        """This turn's target speed and turn rate."""
        me, enemy = tick.bot_state, tracker.target
        self._tick, self._surfing = tick, False
        self.surfer = self.rest = self.parry = None
        if tick.turn_number - (enemy.turn_number if enemy else 0) > LOST_TURNS:
            return self._search(me)
        if enemy is None or me.enemy_count != 1:
            return self._melee.drive(tick, tracker)
        if enemy.scanned_bot_id not in self._duels:
            surfer = Surfer(self._settings.surf, self._start, enemy.scanned_bot_id, self._rng)
            habits = Habits()
            self._duels[enemy.scanned_bot_id] = surfer, Shield(self._start.game_setup, surfer.lookout, habits), habits
        self.surfer, shield, habits = self._duels[enemy.scanned_bot_id]
        lookout = self.surfer.lookout
        lookout.observe(tick, enemy)
        habits.observe(me, enemy)
        self.mirror.observe(tick.turn_number, me.x, me.y, enemy.x, enemy.y)
        shielding = self._settings.surf.shield and shield.holds(tick, enemy)
        lookout.learning = not shielding
        if enemy.energy < MIN_POWER and me.energy > 2 * COLLISION_DAMAGE and not lookout.threats:
            self.rest = "ramming"  # for the larger bonus
            return self._drive_to(me, enemy.x, enemy.y)
        if shielding:
            intent = shield.drive(tick, enemy)
            self.rest, self.parry = "shielding" if shield.needs_gun else None, shield.parry
            return intent
        self._surfing = True
        return self.surfer.drive(tick, enemy, habits.chases)

    def _search(self, me: BotState) -> tuple[float, float]:
        """In an arena wider than the radar's range, cross it at random until somebody shows."""
        if math.dist(self._sought, (me.x, me.y)) < SEARCHED_PIXELS:
            self._sought = tuple(self._rng.uniform(0.1, 0.9, 2) * self._arena)
        return self._drive_to(me, *self._sought)

    def _drive_to(self, me: BotState, x: float, y: float) -> tuple[float, float]:
        target_speed, turn_rate = head_for(me.direction, bearing(me.x, me.y, x, y))
        return clear_of_walls(me.x, me.y, me.direction, me.speed, target_speed, self._arena), turn_rate

    def refine(self, rack: Rack, gun: int, shot: Shot, hit_worth: float) -> float:
        """The angle at which a shot is worth most, counting both its chance to hit and the shadows that it casts."""
        if not (self.surfer and self._surfing):
            return shot.angle
        if self.mirror.mirrored:
            return self.mirror.aim(self.surfer.path, bullet_speed(shot.power))
        if not self._settings.surf.shadow_worth:
            return shot.angle
        sight, wait = rack.scene.bearing, max(int(rack.scene.turns_to_shot), 1)
        gun_offset = relative_angle(self._tick.bot_state.gun_direction - sight)
        offsets = gun_offset + wait * SWINGS
        if abs((aimed := relative_angle(shot.angle - sight)) - gun_offset) < wait * MAX_GUN_TURN:
            offsets = np.append(aimed, offsets)
        elif abs(gun_offset) > 2 * MAX_GUN_TURN:
            return shot.angle
        if (chances := rack.guns[gun].shot_chances(offsets)) is None:
            return shot.angle
        shelter = self.surfer.shelter(self._tick.turn_number, wait, shot.power, sight + offsets)
        return float(sight + offsets[(hit_worth * chances + self._settings.surf.shadow_worth * shelter).argmax()])

    def sketch(self) -> Sketch:
        me = self._tick.bot_state
        if self.surfer is None:
            return Sketch([], [(me.x, me.y), self._melee.destination])
        lookout, turn = self.surfer.lookout, self._tick.turn_number
        waves = lookout.waves[[slot for slot in lookout.threats if slot != lookout.expected]]
        radii = (turn - waves["turn"] - 1) * waves["bullet_speed"]
        circles = list(zip(waves["x"].tolist(), waves["y"].tolist(), radii.tolist(), strict=True))
        return Sketch(circles, self.surfer.path[["x", "y"]].tolist() if self._surfing else [])
