"""Wave surfing in melee. Paths circle the nearest enemy, and meet the waves likeliest to hit, whoever fired them."""

import functools
from collections.abc import Callable

import numpy as np

from ...arena.setup import MAX_TANKS
from ...royale.geometry import length
from ...royale.jit import bind, jit
from ...royale.rules import TANK_RADIUS
from ...world.records import Floats, Point, Row, Rows, plain, reserve
from ...world.shots import FIRST_GUESS_AT_POWER, stake
from ...world.waves import WAVE, wave_radius
from ...world.world import World
from ..danger.dangers import FIRST_INTEREST, Dangers, EnemyDanger
from ..danger.slices import SLICES
from ..plan import Plan
from ..settings import MeleeSettings
from ..steering import State
from .crowd import set_crowd
from .exposure import set_threat
from .surfer import Surfer, search

WAVES_EACH = 6
"""The latest so many of each enemy's are kept."""
URGENT_TURNS = 10
"""A wave so many turns away is weighed half as readily as one that is arriving."""

Pool = tuple[Rows, Floats, Floats]
"""Every enemy's waves, their sums of danger, and each one's chance to hit a tank that does not dodge."""


class MeleeSurfer:
    def __init__(self, settings: MeleeSettings, world: World, surfer: Surfer, dangers: Dangers) -> None:
        self._settings, self._world, self._surfer, self._dangers = plain(settings), world, surfer, dangers
        size = MAX_TANKS * WAVES_EACH
        self._threat = np.zeros(size)
        self._pool: Pool = np.zeros(size, WAVE), reserve((size, SLICES + 1), float), self._threat
        self._set_field = bind(_set_field, surfer.fields, surfer.threats, self._pool)
        self._search = bind(search, surfer.own, self._pool[1])
        self._place_of: dict[int, int] = {}
        self._copier = functools.cache(self._new_copier)
        self._next_tick = 0, 0

    def plan(self) -> Plan:
        world, settings = self._world, self._settings
        me, news = world.me, self._next_tick != (world.round, world.turn)
        self._next_tick, fresh, ways = (world.round, world.turn + 1), news, list[float]()
        if fresh:
            self._threat[:] = 0
        for enemy in world.enemies:
            if (danger := self._dangers.get(enemy)) is None:
                ways += 1.0, FIRST_INTEREST
                continue
            ways += danger.model.skill, danger.interest
            if danger.changed or fresh:
                news = True
                self._copy_waves(danger)
        news |= set_crowd(self._surfer.fields, world.crowd, world.two_sides, np.array(ways, float))
        tries = settings.tries_on_news if news else settings.tries
        pivot = self._set_field(world.turn, len(self._place_of) * WAVES_EACH, settings.waves, (me.x, me.y))
        target_speed, turn_rate, horizon = self._search(
            (me.x, me.y, me.direction, me.speed), pivot, settings.horizon, self._surfer.effort(tries, tries)
        )
        return Plan(target_speed, turn_rate, self._surfer.paths[horizon])

    def _new_copier(self, danger: EnemyDanger) -> Callable[[int, int, float], None]:
        return bind(_copy_wave, self._pool, danger.enemy.incoming.shots, danger.sums)

    def _copy_waves(self, danger: EnemyDanger) -> None:
        """They stay in the pool when their tank dies, as its bullets fly on."""
        first = self._place_of.setdefault(danger.enemy.id, len(self._place_of) % MAX_TANKS * WAVES_EACH)
        self._threat[first : first + WAVES_EACH] = 0
        copy = self._copier(danger)
        for place, slot in enumerate(danger.enemy.incoming.in_flight[-WAVES_EACH:], first):
            copy(slot, place, danger.threat[slot])


@jit
def _copy_wave(pool: Pool, waves: Rows, sums: Floats, slot: int, place: int, threat: float) -> None:
    pool[0][place], pool[2][place] = waves[slot], threat
    pool[0][place].slot = place
    for index in range(sums.shape[1]):
        pool[1][place, index] = sums[slot, index]


@jit
def _urgency(wave: Row, threat: float, turn: int, here: Point) -> float:
    gap = length(here[0] - wave.x, here[1] - wave.y) - wave_radius(wave, turn)
    return threat / (max(gap, 0.0) / wave.bullet_speed + URGENT_TURNS) if threat and gap > -TANK_RADIUS else 0.0


@jit
def _set_field(fields: Rows, threats: Rows, pool: Pool, turn: int, places: int, most: int, here: Point) -> State:
    """Choose the `most` urgent waves among the pool's first `places`. Returns the tank that paths circle."""
    field, (waves, _, threat) = fields[0], pool
    field.threats, field.shots, field.foresight, field.chased = 0, 0, 0.0, False
    urgency = np.empty(min(places, len(waves)))
    for place in range(len(urgency)):
        urgency[place] = _urgency(waves[place], threat[place], turn, here)
    while field.threats < most:
        best = 0
        for place in range(len(urgency)):
            best = place if urgency[place] > urgency[best] else best
        if not urgency[best]:
            break
        weight = stake(waves[best].power) / stake(FIRST_GUESS_AT_POWER)
        set_threat(threats[field.threats], waves[best], turn, here, weight)
        field.threats, urgency[best] = field.threats + 1, 0.0
    return field.pivot_x, field.pivot_y, 0.0, 0.0
