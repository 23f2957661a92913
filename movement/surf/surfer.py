"""The wave surfer, for duels and for melee."""

import math

import numpy as np

from ...royale.jit import jit
from ...royale.rules import BRAKING, MAX_SPEED, bullet_speed
from ...world.records import Floats, Rows, plain
from ...world.shots import FIRST_GUESS_AT_POWER, LONGEST_DELAY, shot_period, stake
from ...world.tanks import Enemy
from ...world.waves import WAVE
from ...world.world import World
from ..danger.dangers import Dangers
from ..danger.plain_guns import FIRST_BELIEF, PLAIN_GUNS
from ..danger.slices import SLICES
from ..habits import Habits
from ..plan import Plan
from ..settings import MeleeSettings, SurfSettings
from ..steering import State
from .crowd import set_crowd
from .exposure import THREAT, set_threat
from .foresight import time_shots
from .paths import DRAWS, FIELD, LONG_STICK, LONGEST, WAYPOINT
from .search import MOST_THREATS, catch_up, improve

NO_BELIEF = np.array(FIRST_BELIEF)
TRIES_DRAWN = 256
DUEL_THREATS = 6
CLOSE_PIXELS = 300.0
DISPROVED, LIKELY = 0.01, 0.2
"""Beliefs in a plain gun: its shots to come count for nothing below the first, and in full above the second."""
URGENT_TURNS = 10
"""A wave so many turns away is weighed half as readily as one that is arriving."""

Watched = tuple[Rows, Floats, np.ndarray, int]
"""Waves, their sums of danger, the slots of those to be met, and how many those are."""
Weighing = tuple[int, float, float, int]
"""The turn, the power whose hit costs 1, the enemy's skill, and the fewest turns to plan."""


class Surfer:
    def __init__(
        self, settings: SurfSettings, melee: MeleeSettings, world: World, dangers: Dangers, rng: np.random.Generator
    ) -> None:
        self._settings, self._world, self._dangers, self._rng = plain(settings), world, dangers, rng
        self._fields = fields = np.zeros(1, FIELD)
        fields["width"], fields["height"] = world.arena
        for name in ("dead_stop", "nearness_cost", "corner_cost", "wall_cost", "later_wave_weight"):
            fields[name] = getattr(settings, name)
        for name in ("crowd_cost", "close_pixels", "open_cost"):
            fields[name] = getattr(melee, name)
        self._melee = plain(melee)
        self._melee_waves = np.zeros((MOST_THREATS, 2), WAVE)[:, 0]  # strided as a duel's are, so one kernel serves
        self._melee_sums = np.zeros((MOST_THREATS, SLICES + 1))
        self._melee_slots = np.arange(MOST_THREATS)
        self._pivot: Enemy | None = None
        self._paths = np.zeros((2, LONGEST + 1), WAYPOINT)
        self._paths["spin"], self._paths["pace"], self._paths["stick"] = 1, MAX_SPEED, LONG_STICK
        self._path = self._paths[0]
        self._planned = [self._path[: horizon + 1] for horizon in range(LONGEST + 1)]
        self._threats = np.zeros(MOST_THREATS, THREAT)
        self._shaded = self._threats[: MOST_THREATS * settings.shadows]
        self._slots = np.zeros(MOST_THREATS, np.int64)
        self._listed: list[int] = []
        self._draws, self._drawn = np.zeros((0, DRAWS)), 0
        self._asked_dead_stop = False
        self._braked_speed = 0.0

    def plan_duel(self, enemy: Enemy, habits: Habits) -> Plan:
        me, waves, settings, danger = self._world.me, enemy.incoming, self._settings, self._dangers[enemy.id]
        if self._pivot:
            self._pivot, self._fields["tanks"], self._fields["corner_cost"] = None, 0, settings.corner_cost
        close = settings.foresight and (habits.chases or math.hypot(enemy.x - me.x, enemy.y - me.y) < CLOSE_PIXELS)
        if close:
            belief = NO_BELIEF if danger.model.belief is None else danger.model.belief
            _foresee_shots(self._fields, waves.accounts, waves.scene.state, belief, enemy.energy, habits.chases)
        count = min(len(waves.in_flight), DUEL_THREATS)
        if waves.in_flight != self._listed:
            self._listed = waves.in_flight.copy()
            self._slots[:count] = self._listed[:count]
        tries = settings.tries_on_news if danger.changed else settings.tries
        plan = self._search(
            (waves.shots, danger.sums, self._slots, count),
            (self._world.turn, waves.power, float(danger.model.skill), LONGEST if close else 0),
            (enemy.x, enemy.y, enemy.direction, enemy.speed if close else 0.0),
            tries,
            max(tries, settings.tries_up_close) if close else tries,
        )
        plan.mirror_lag = habits.mirror_lag
        return plan

    def plan_melee(self) -> Plan:
        """Paths circle the nearest enemy, and meet the waves that are likeliest to hit, whoever fired them."""
        world, melee = self._world, self._melee
        me, dangers = world.me, [self._dangers[enemy] for enemy in world.enemies]
        if self._pivot is None:
            self._fields["corner_cost"] = melee.corner_cost
        pivot = min(
            world.enemies.values(), key=lambda e: math.hypot(e.x - me.x, e.y - me.y) * (0.7 if e is self._pivot else 1)
        )
        news, self._pivot = pivot is not self._pivot or any(danger.changed for danger in dangers), pivot
        waves = [
            (-danger.threat[slot] / (max(danger.arrival[slot] - world.turn, 0) + URGENT_TURNS), danger.enemy.id, slot)
            for danger in dangers
            for slot in danger.enemy.incoming.in_flight
        ]
        waves = sorted(waves)[: melee.waves]
        for place, (_, enemy, slot) in enumerate(waves):
            danger = self._dangers[enemy]
            _copy_wave(danger.enemy.incoming.shots, danger.sums, slot, self._melee_waves, self._melee_sums, place)
        enemies = np.array([(danger.model.skill, danger.interest) for danger in dangers], float)
        _set_crowd(self._fields, world.crowd, world.two_sides, enemies)
        tries = melee.tries_on_news if news else melee.tries
        return self._search(
            (self._melee_waves, self._melee_sums, self._melee_slots, len(waves)),
            (world.turn, FIRST_GUESS_AT_POWER, 1.0, melee.horizon),
            (pivot.x, pivot.y, pivot.direction, 0.0),
            tries,
            tries,
        )

    def _search(self, watched: Watched, weighing: Weighing, enemy: State, tries: int, most: int) -> Plan:
        me = self._world.me
        # A server without the dead stop brakes instead; a skipped turn, which also leaves us moving, does not.
        if self._asked_dead_stop and abs(abs(me.speed) - self._braked_speed) < 1e-9:
            self._fields["dead_stop"] = False
        if self._drawn + most > len(self._draws):  # for many turns at once: a call to the generator costs a whole try
            self._draws, self._drawn = self._rng.random((max(most, TRIES_DRAWN), DRAWS)), 0
        self._drawn += most
        own, effort = (self._fields, self._threats, self._paths), (self._draws, self._drawn - most, self._drawn, tries)
        target_speed, turn_rate, horizon = _plan(
            own, watched, weighing, (me.x, me.y, me.direction, me.speed), enemy, effort
        )
        self._braked_speed = abs(me.speed) - BRAKING
        self._asked_dead_stop = target_speed == 0 and self._braked_speed > 0.5
        exposure = (self._fields, self._shaded, *watched[:2], self._path) if self._settings.shadow_worth else None
        return Plan(target_speed, turn_rate, self._planned[horizon], None, None, False, exposure)


@jit
def _copy_wave(waves: Rows, sums: Floats, slot: int, to_waves: Rows, to_sums: Floats, place: int) -> None:
    to_waves[place] = waves[slot]
    to_waves[place].slot = place
    for index in range(sums.shape[1]):
        to_sums[place, index] = sums[slot, index]


@jit
def _set_crowd(fields: Rows, crowd: Rows, two_sides: bool, enemies: Floats) -> None:
    set_crowd(fields[0], crowd, two_sides, enemies)


@jit
def _foresee_shots(fields: Rows, accounts: Rows, state: Rows, beliefs: Floats, energy: float, chased: bool) -> None:
    field, account = fields[0], accounts[0]
    field.chased, field.gun = chased, 0
    for gun in range(PLAIN_GUNS):
        if beliefs[gun] > beliefs[field.gun]:
            field.gun = gun
    belief = 1.0 if chased else beliefs[field.gun]  # a rammer's gun has no time to lead in any cleverer way
    firing = energy > account.power and account.cool_turns <= LONGEST_DELAY
    field.foresight = min(belief / LIKELY, 1.0) if firing and belief > DISPROVED else 0.0
    field.bullet_speed = bullet_speed(account.power)
    if field.foresight:
        period = shot_period(account.power, account.cooling_rate)
        time_shots(field, account.delays, state[0].turns_to_shot - 1 - account.cool_turns, period)


@jit
def _plan(
    own: tuple[Rows, Rows, Rows],
    watched: Watched,
    weighing: Weighing,
    me: State,
    enemy: State,
    effort: tuple[Floats, int, int, int],
) -> tuple[float, float, int]:
    fields, threats, paths = own
    field = fields[0]
    waves, sums, slots, field.threats = watched
    turn, usual_power, field.enemy_skill, horizon = weighing
    if field.tanks or not horizon:
        field.chased, field.foresight = False, 0.0
    weight = 1 / stake(usual_power)
    for index in range(field.threats):
        wave = waves[slots[index]]
        turns = set_threat(threats[index], wave, turn, me[:2], weight * stake(wave.power))
        horizon = horizon if field.tanks else max(horizon, turns)
        weight *= field.later_wave_weight if wave.low > wave.high and not field.tanks else 1.0
    catch_up(field, paths[0], me, enemy, horizon)
    draws, first, end, tries = effort
    improve(field, threats[: field.threats], sums, paths, draws[first:end], tries)
    return paths[0, 0].target_speed, paths[0, 0].turn_rate, field.horizon
