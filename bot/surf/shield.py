"""Shielding: standing still before a gun whose aim is then exactly predictable, and shooting down every bullet."""

import math
from collections import deque

import numpy as np

from ...royale.events import ScannedBotEvent
from ...royale.geometry import bearing, length, relative_angle, room_ahead
from ...royale.messages import BotState, GameSetup, TickEventForBot
from ...royale.rules import MAX_SPEED, TANK_RADIUS, bullet_damage, heat_after_shot, project, turns_to_cool
from ..gunner import Parry
from ..steering import clear_of_walls, head_for
from .lookout import Lookout
from .parry import DODGE_TURNS, SIDESTEPS, Stance, plan_parry

LEAST_DOUBT_PIXELS, WRONG_PIXELS = 0.03, 1.0
ERROR_MEMORY = 0.8
ALLOWED_DAMAGE, ALLOWED_LEAK = 17.0, 0.012
"""The second is a share of the damage that is stopped. With more than these, surfing would score better."""
ALLOWED_FAILURES, ALLOWED_FAILURE_RATE = 2, 0.2
WORTH_STOPPING_POWER = 0.3
"""A weaker bullet costs the enemy little more than it costs us to stop."""
TOO_NEAR, RAMMER_NEAR, RAMMER_SPEED = 110.0, 300.0, 5.0
LOSING_BY_ENERGY = 20.0
WALL_ROOM = TANK_RADIUS + 4
CEASEFIRE_TURNS = 70


class Shield:
    """It starts every game on, and gives up for good once the enemy's aim proves unpredictable."""

    def __init__(self, setup: GameSetup, lookout: Lookout) -> None:
        self.parry: Parry | None = None
        """The shot that will meet the next bullet."""
        self._setup = setup
        self._arena = float(setup.arena_width), float(setup.arena_height)
        self._lookout = lookout
        self._round = self._surfed_round = self._surfed_rounds = 0
        self._stopped = self._leaked = 0.0
        self._parries = self._failures = 0
        self._errors = np.array([0.1, 0.11, 0.12])
        """The recent error of each of the `_predictions`, in pixels."""
        self._speeds: deque[float] = deque()
        self._handled: dict[int, tuple[int, int] | None] = {}
        """By slot, the waves dealt with; for each that our bullet has yet to meet, the turn and the prediction."""
        self._committed = False

    @property
    def needs_gun(self) -> bool:
        """False once the enemy has long held its fire, which frees our gun to shoot at it."""
        return self._lookout.pursuit.scene.since_shot < CEASEFIRE_TURNS

    @property
    def given_up(self) -> bool:
        return (
            self._leaked > ALLOWED_DAMAGE + ALLOWED_LEAK * self._stopped
            or self._failures > ALLOWED_FAILURES + ALLOWED_FAILURE_RATE * self._parries
            or self._surfed_rounds > 1 + self._round / 4
        )

    def holds(self, tick: TickEventForBot, enemy: ScannedBotEvent, advancing_speed: float) -> bool:
        """Whether to shield in this turn. A round that is left to the surfer stays with it."""
        if self.given_up or self._surfed_round == tick.round_number:
            return False
        me, lookout = tick.bot_state, self._lookout
        after_melee = tick.round_number != self._round and me.speed != 0
        if tick.round_number != self._round:
            self._round, self._committed, self._handled = tick.round_number, False, {}
            self._speeds.clear()
        for slot, direction, hit in lookout.revealed:
            self._learn(slot, direction, hit)
        distance = length(enemy.x - me.x, enemy.y - me.y)
        too_near = distance < TOO_NEAR and lookout.expected >= 0
        rammed = distance < RAMMER_NEAR and advancing_speed > RAMMER_SPEED
        outlasted = (
            lookout.power < WORTH_STOPPING_POWER and lookout.shots_this_round > 0 and enemy.energy > me.energy / 2
        )
        losing = me.energy < enemy.energy - LOSING_BY_ENERGY
        if after_melee or too_near or rammed or losing or outlasted:
            self._surfed_round = self._round
            self._surfed_rounds += 1
            return False
        return not self.given_up

    def drive(self, tick: TickEventForBot, enemy: ScannedBotEvent) -> tuple[float, float]:
        """This turn's target speed and turn rate."""
        me, (width, height) = tick.bot_state, self._arena
        self._check_parries(tick)
        if not (self._committed and self.parry and self.parry.turn >= tick.turn_number + 2):
            self.parry, self._committed = None, False
        if not self._committed and not self._speeds:
            if min(me.x, me.y, width - me.x, height - me.y) < WALL_ROOM and not self._lookout.shots_this_round:
                speed, turn = head_for(me.direction, bearing(me.x, me.y, width / 2, height / 2))
                return (math.copysign(1.0, speed) if abs(turn) < 40 else 0.0), turn
            self._plan(tick)
        if self._speeds:
            return clear_of_walls(me.x, me.y, me.direction, me.speed, self._speeds.popleft(), self._arena), 0.0
        return 0.0, head_for(me.direction, bearing(enemy.x, enemy.y, me.x, me.y) + 90)[1]

    def _predictions(self, slot: int) -> tuple[float, ...]:
        """Straight at us from where the gun was when it aimed, where it fired, and where it expected to."""
        wave, scene = self._lookout.waves[slot], self._lookout.pursuit.scene.at_launch[slot]
        us = scene["target_x"], scene["target_y"]
        return bearing(*self._lookout.aimed_from[slot], *us), bearing(wave["x"], wave["y"], *us), wave["bearing"]

    def _learn(self, slot: int, direction: float, hit: bool) -> None:
        wave = self._lookout.waves[slot]
        if hit:
            self._leaked += bullet_damage(wave["power"])
        else:
            self._stopped += bullet_damage(wave["power"])
            self._parries += 1
        errors = (
            np.radians([abs(relative_angle(direction - aim)) for aim in self._predictions(slot)]) * wave["distance"]
        )
        if errors.min() < WRONG_PIXELS:
            self._errors += (1 - ERROR_MEMORY) * (np.minimum(errors, WRONG_PIXELS) - self._errors)
        elif not self._parries:
            self._failures += ALLOWED_FAILURES

    def _check_parries(self, tick: TickEventForBot) -> None:
        """A bullet that is still coming after ours has passed it was not on its line, but may well be near."""
        threats = self._lookout.threats
        self._handled = {slot: parried for slot, parried in self._handled.items() if slot in threats}
        for slot, parried in self._handled.items():
            if parried and tick.turn_number >= parried[0]:
                self._handled[slot] = None
                self._failures += 1
                self._errors[parried[1]] += (1 - ERROR_MEMORY) * WRONG_PIXELS / (1 + self._parries / 4)
                if self._parries or self._leaked:  # a first hit shows which prediction is right; a dodge would not
                    self._dodge(tick.bot_state, slot)
                return

    def _dodge(self, me: BotState, slot: int) -> None:
        if self._lookout.waves[slot]["power"] < WORTH_STOPPING_POWER:
            return
        ahead, behind = (
            room_ahead(me.x, me.y, *project(0.0, 0.0, me.direction, way), *self._arena) for way in (1.0, -1.0)
        )
        self._speeds = deque([math.copysign(MAX_SPEED, ahead - behind)] * DODGE_TURNS + [0.0])
        self._handled, self._committed = dict.fromkeys(self._lookout.threats), False

    def _plan(self, tick: TickEventForBot) -> None:
        """Choose when and how to meet the next bullet, and commit to that if it is time to start."""
        lookout, me, now, cooling = self._lookout, tick.bot_state, tick.turn_number, self._setup.gun_cooling_rate
        slot = next((slot for slot in lookout.threats if slot not in self._handled), lookout.expected)
        if slot == lookout.expected or me.speed:
            return
        wave, rule = lookout.waves[slot], int(self._errors.argmin())
        if abs(lookout.pursuit.scene.at_launch[slot]["target_speed"]) > 2:  # aimed at a dodge: nobody knows where
            self._handled[slot] = None
            return
        stance = Stance(
            turn=now,
            x=me.x,
            y=me.y,
            direction=me.direction,
            gun_direction=me.gun_direction,
            first_shot=now + max(turns_to_cool(me.gun_heat, cooling), 1) + 1,
            their_aim=now + int(lookout.pursuit.scene.turns_to_shot) - 1,
            their_period=1 + turns_to_cool(heat_after_shot(wave["power"]), cooling),
        )
        plan = plan_parry(wave, self._predictions(slot)[rule], LEAST_DOUBT_PIXELS + 3 * self._errors[rule], stance)
        if plan.sidestep < 0:
            self._handled[slot] = None
            self._dodge(me, slot)
            return
        self.parry, self._committed = Parry(plan.turn, plan.angle), plan.start == now
        if self._committed:
            self._handled[slot] = plan.meeting, rule
            self._speeds.extend(plan.way * speed for speed in SIDESTEPS[plan.sidestep])
