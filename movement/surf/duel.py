"""Wave surfing against one enemy."""

import numpy as np

from ...royale.geometry import length
from ...royale.jit import bind, jit
from ...royale.rules import bullet_speed
from ...world.records import Floats, Point, Row, Rows, plain
from ...world.shots import LONGEST_DELAY, shot_period, stake
from ...world.world import World
from ..danger.dangers import EnemyDanger
from ..danger.plain_guns import FIRST_BELIEF, PLAIN_GUNS
from ..habits import Habits
from ..plan import Plan
from ..settings import SurfSettings
from .cover import Gun, set_gun
from .exposure import set_threat
from .foresight import time_shots
from .paths import LONGEST
from .surfer import Surfer, search

DUEL_THREATS = 6
CLOSE_PIXELS = 300.0
DISPROVED, LIKELY = 0.01, 0.2
"""Beliefs in a plain gun: its shots to come count for nothing below the first, and in full above the second."""
BLIND_HIT_RATE = 0.06
"""At the usual distance."""


class DuelSurfer:
    def __init__(self, settings: SurfSettings, world: World, surfer: Surfer, danger: EnemyDanger) -> None:
        self.danger, self._settings, self._world, self._surfer = danger, plain(settings), world, surfer
        waves, belief = danger.enemy.incoming, danger.model.belief
        self._slots, self._listed = np.zeros(DUEL_THREATS, np.int64), list[int]()
        gun = waves.accounts, waves.scene.state, np.array(FIRST_BELIEF) if belief is None else belief
        self._set_field = bind(_set_field, surfer.fields, surfer.threats, (waves.shots, self._slots), gun)
        self._search = bind(search, surfer.own, danger.sums)
        self._distance = bind(length)
        shaded = surfer.threats if settings.shadows else surfer.threats[:0]
        self._exposure = (surfer.fields, shaded, danger.sums, surfer.paths[-1]) if settings.shadow_worth else None
        self._shots = settings.planned_shots if settings.shadows and settings.shadow_worth else 0

    def plan(self, habits: Habits) -> Plan:
        world, settings, danger, enemy = self._world, self._settings, self.danger, self.danger.enemy
        me, shot, in_flight = world.me, world.next_shot, enemy.incoming.in_flight
        if in_flight != self._listed:
            self._listed = in_flight.copy()
            self._slots[: min(len(in_flight), DUEL_THREATS)] = in_flight[:DUEL_THREATS]
        close = settings.foresight and (habits.chases or self._distance(enemy.x - me.x, enemy.y - me.y) < CLOSE_PIXELS)
        tries = settings.tries_on_news if danger.changed else settings.tries
        horizon = self._set_field(
            (world.turn, len(in_flight), self._shots),
            (me.x, me.y),
            (shot.power, shot.worth, me.gun_heat, me.gun_direction, shot.aimed),
            (enemy.energy, danger.model.skill, close, habits.chases),
        )
        target_speed, turn_rate, horizon = self._search(
            (me.x, me.y, me.direction, me.speed),
            (enemy.x, enemy.y, enemy.direction, enemy.speed if close else 0.0),
            horizon,
            self._surfer.effort(tries, max(tries, settings.tries_up_close) if close else tries),
        )
        path = self._surfer.paths[horizon]
        return Plan(target_speed, turn_rate, path, None, None, False, self._exposure, habits.mirror_lag)


@jit
def _foresee_shots(field: Row, account: Row, scene: Row, beliefs: Floats, energy: float) -> None:
    field.gun = 0
    for gun in range(PLAIN_GUNS):
        if beliefs[gun] > beliefs[field.gun]:
            field.gun = gun
    belief = 1.0 if field.chased else beliefs[field.gun]  # a rammer's gun has no time to lead in any cleverer way
    if energy > account.power and account.cool_turns <= LONGEST_DELAY and belief > DISPROVED:
        field.foresight, period = min(belief / LIKELY, 1.0), shot_period(account.power, account.cooling_rate)
        time_shots(field, account.delays, scene.turns_to_shot - 1 - account.cool_turns, period)


@jit
def _set_field(
    fields: Rows,
    threats: Rows,
    watched: tuple[Rows, np.ndarray],
    their_gun: tuple[Rows, Rows, Floats],
    counts: tuple[int, int, int],
    here: Point,
    our_gun: Gun,
    ways: tuple[float, float, bool, bool],
) -> int:
    """`counts` are the turn, the waves in flight and the shots to plan. Returns how many turns to plan."""
    field, (waves, slots), account = fields[0], watched, their_gun[0][0]
    (turn, in_flight, shots), (energy, field.enemy_skill, close, chases) = counts, ways
    field.tanks, field.threats, field.foresight, field.chased = 0, min(in_flight, DUEL_THREATS), 0.0, close and chases
    field.bullet_speed = bullet_speed(account.power)
    if close:
        _foresee_shots(field, account, their_gun[1][0], their_gun[2], energy)
    set_gun(field, our_gun, account.cooling_rate, shots)
    # Nearness helps our gun as it does the enemy's. That counts for as much as our shots are worth beside its.
    ours = field.shot_worth / (field.shot_worth + BLIND_HIT_RATE * field.enemy_skill + 1e-9)
    field.eagerness = 0.0 if field.chased else field.aggression * ours
    horizon, weight = LONGEST if close else 0, 1 / stake(account.power)
    for index in range(field.threats):
        wave = waves[slots[index]]
        horizon = max(horizon, set_threat(threats[index], wave, turn, here, weight * stake(wave.power)))
        weight *= field.later_wave_weight if wave.low > wave.high else 1.0
    return horizon
