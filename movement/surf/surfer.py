"""The movement for duels."""

import math

import numpy as np

from ...royale.jit import jit
from ...royale.rules import BRAKING, MAX_SPEED, bullet_speed
from ...world.records import Floats, Rows, plain
from ...world.shots import LONGEST_DELAY, shot_period, stake
from ...world.world import Enemy, World
from ..danger.dangers import Dangers
from ..danger.plain_guns import FIRST_BELIEF, PLAIN_GUNS
from ..habits import Habits
from ..plan import Plan
from ..settings import SurfSettings
from ..steering import State
from .exposure import THREAT, set_threat
from .foresight import time_shots
from .paths import DRAWS, FIELD, LONG_STICK, LONGEST, WAYPOINT
from .search import MOST_THREATS, catch_up, improve

NO_BELIEF = np.array(FIRST_BELIEF)
TRIES_DRAWN = 256
CLOSE_PIXELS = 300.0
DISPROVED, LIKELY = 0.01, 0.2
"""Beliefs in a plain gun: its shots to come count for nothing below the first, and in full above the second."""


class Surfer:
    def __init__(self, settings: SurfSettings, world: World, dangers: Dangers, rng: np.random.Generator) -> None:
        self._settings, self._world, self._dangers, self._rng = plain(settings), world, dangers, rng
        self._fields = fields = np.zeros(1, FIELD)
        fields["width"], fields["height"] = world.arena
        for name in ("dead_stop", "nearness_cost", "corner_cost", "wall_cost", "later_wave_weight"):
            fields[name] = getattr(settings, name)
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

    def plan(self, enemy: Enemy, habits: Habits) -> Plan:
        me, waves, settings, danger = self._world.me, enemy.incoming, self._settings, self._dangers[enemy.id]
        # A server without the dead stop brakes instead; a skipped turn, which also leaves us moving, does not.
        if self._asked_dead_stop and abs(abs(me.speed) - self._braked_speed) < 1e-9:
            self._fields["dead_stop"] = False
        close = settings.foresight and (habits.chases or math.hypot(enemy.x - me.x, enemy.y - me.y) < CLOSE_PIXELS)
        if close:
            belief = NO_BELIEF if danger.model.belief is None else danger.model.belief
            _foresee_shots(self._fields, waves.accounts, waves.scene.state, belief, enemy.energy, habits.chases)
        count = min(len(waves.in_flight), MOST_THREATS)
        if waves.in_flight != self._listed:
            self._listed = waves.in_flight.copy()
            self._slots[:count] = self._listed[:count]
        tries = settings.tries_on_news if danger.changed else settings.tries
        most = max(tries, settings.tries_up_close) if close else tries
        if self._drawn + most > len(self._draws):  # for many turns at once: a call to the generator costs a whole try
            self._draws, self._drawn = self._rng.random((max(most, TRIES_DRAWN), DRAWS)), 0
        self._drawn += most
        target_speed, turn_rate, horizon = _plan(
            (self._fields, self._threats, self._paths),
            (waves.shots, danger.sums, self._slots, count),
            (self._world.turn, waves.power, float(danger.model.skill)),
            (me.x, me.y, me.direction, me.speed),
            (enemy.x, enemy.y, enemy.direction, enemy.speed if close else 0.0),
            close,
            (self._draws, self._drawn - most, self._drawn, tries),
        )
        self._braked_speed = abs(me.speed) - BRAKING
        self._asked_dead_stop = target_speed == 0 and self._braked_speed > 0.5
        exposure = (self._fields, self._shaded, waves.shots, danger.sums, self._path) if settings.shadow_worth else None
        return Plan(target_speed, turn_rate, self._planned[horizon], None, None, False, exposure, habits.mirror_lag)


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
    watched: tuple[Rows, Floats, np.ndarray, int],
    weighing: tuple[int, float, float],
    me: State,
    enemy: State,
    close: bool,
    effort: tuple[Floats, int, int, int],
) -> tuple[float, float, int]:
    fields, threats, paths = own
    field = fields[0]
    waves, sums, slots, field.threats = watched
    turn, usual_power, field.enemy_skill = weighing
    horizon = LONGEST if close else 0
    if not close:
        field.chased, field.foresight = False, 0.0
    weight = 1 / stake(usual_power)
    for index in range(field.threats):
        wave = waves[slots[index]]
        horizon = max(horizon, set_threat(threats[index], wave, turn, me[:2], weight * stake(wave.power)))
        weight *= field.later_wave_weight if wave.low > wave.high else 1.0
    catch_up(field, paths[0], me, enemy, horizon)
    draws, first, end, tries = effort
    improve(field, threats[: field.threats], sums, paths, draws[first:end], tries)
    return paths[0, 0].target_speed, paths[0, 0].turn_rate, field.horizon
