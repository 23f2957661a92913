"""The gun for melee. It adds up the chances of hitting each enemy at each angle, and fires where the sum is highest."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import AfterValidator, Field

from ...arena.setup import MAX_TANKS
from ...config.settings import Settings
from ...learn.factors import WIDE_BINS, WIDE_SPAN, bin_place
from ...learn.lanes import LANES, clear, load, store
from ...royale.bind import bind
from ...royale.geometry import escape_angle, relative_angle
from ...royale.jit import jit
from ...royale.rules import MAX_GUN_TURN, bullet_speed
from ...world.records import Floats, Point, Rows, Singles, plain, reserve
from ...world.tanks import Enemy
from ...world.world import World
from ..ace.bins import chance_of
from .forecast import Forecast, describe_shot, network_kind, new_forecast, run_network
from .past import MeleeWeights, Memory, find_like, new_memory, remember

MELEE_GUN = network_kind("melee-gun", Path(__file__).with_name("gun.npz"))
STALE_TICKS = 16
MOST_POWERS = 8
SLICES = 720
"""Of the whole circle."""


class MeleeGunSettings(Settings):
    enabled: bool = Field(True, description="against several enemies, fire the melee gun in the place of `ace`")
    neighbours: int = Field(32, ge=1, le=1000, description="how many of the most similar past moments vote")
    kill_worth: float = Field(
        0.3, ge=0, description="the share by which a hit is worth more on a tank with no energy left"
    )
    team_focus: float = Field(0.4, ge=0, description="the share by which a hit is worth more on a teammate's target")
    model: Annotated[str, AfterValidator(MELEE_GUN.checked)] = Field(
        "", description="a file from `gunrack fit melee-gun`, in place of the shipped one"
    )
    weights: MeleeWeights = MeleeWeights()


class Choice(NamedTuple):
    angle: float
    chance: float
    """Of hitting any enemy."""
    target: int
    """The enemy that it is likeliest to hit."""


class MeleeGun:
    name = "melee"

    def __init__(self, settings: MeleeGunSettings, world: World) -> None:
        self.memories: dict[int, Memory] = {}
        self.forecast = new_forecast(MELEE_GUN, settings.model)
        """Of the last enemy and power that were aimed for."""
        self._settings, self._world = plain(settings), world
        self._remember: dict[int, Callable[[int, int], None]] = {}
        self._vote: dict[int, Callable[..., None]] = {}
        self._speeds = np.zeros(MOST_POWERS)
        self._votes = reserve((MAX_TANKS, MOST_POWERS, SLICES), np.float32)

    def observe(self) -> None:
        count, met = len(self._world.crowd), False
        for enemy in self._world.scanned:
            if enemy.id not in self.memories and not met:  # one a turn, since a game's first turns are its slowest
                self._meet(enemy)
                met = True
            if enemy.id in self.memories:
                self._remember[enemy.id](count, enemy.id)

    def _meet(self, enemy: Enemy) -> None:
        scene, tanks = enemy.outgoing.scene, self._world.crowd_rows
        self.memories[enemy.id] = memory = new_memory(scene.track, self._settings.weights, self._settings.neighbours)
        self._remember[enemy.id] = bind(remember, memory, scene.state, tanks)
        self._vote[enemy.id] = bind(_vote, self.forecast, memory, scene.state, tanks, (self._speeds, self._votes))

    def in_sight(self) -> list[Enemy]:
        world = self._world
        return [e for e in world.enemies.values() if world.turn - e.turn <= STALE_TICKS and e.id in self.memories]

    def vote(self, enemies: Sequence[Enemy], origin: Point, wait: int, powers: Sequence[float]) -> Singles:
        """The chance of a hit by enemy, power and slice, for a shot from `origin` that is aimed in `wait` turns."""
        world = self._world
        self._speeds[: len(powers)] = [bullet_speed(power) for power in powers]
        for place, enemy in enumerate(enemies):
            shot = *origin, world.turn - enemy.turn + wait + 0.5
            self._vote[enemy.id]((place, len(powers), len(world.crowd)), (enemy.id, world.my_id), shot)
        return self._votes[: len(enemies)]

    def aim(self, origin: Point, wait: int, powers: Sequence[float]) -> list[Choice]:
        """The best shot for each power."""
        world, settings = self._world, self._settings
        if not (enemies := self.in_sight()):
            return []
        if len(powers) > MOST_POWERS:
            return self.aim(origin, wait, powers[:MOST_POWERS]) + self.aim(origin, wait, powers[MOST_POWERS:])
        votes = self.vote(enemies, origin, wait, powers)
        focus = {mate.report.target for mate in world.teammates.values() if mate.report}
        worth = np.array(
            [
                1 + settings.kill_worth / (1 + max(e.energy, 0) / 16) + settings.team_focus * (e.id in focus)
                for e in enemies
            ],
            np.float32,
        )
        swing = world.me.gun_direction, (wait + 1) * MAX_GUN_TURN
        return [
            Choice(angle, chance, enemies[place].id)
            for angle, chance, place in (_choose(votes, row, worth, swing) for row in range(len(powers)))
        ]


@jit
def _vote(
    forecast: Forecast,
    memory: Memory,
    state: Rows,
    tanks: Rows,
    tables: tuple[Floats, Singles],
    counts: tuple[int, int, int],
    ids: tuple[int, int],
    launch: tuple[float, float, float],
) -> None:
    """`counts` are the enemy's place among the votes, and the numbers of speeds and of tanks."""
    (speeds, votes), chances, found = tables, forecast.logits, find_like(memory, 0)
    for row in range(counts[1]):
        shot, slices = (launch[0], launch[1], speeds[row], launch[2], state[0].orbit), votes[counts[0], row]
        describe_shot(forecast, memory, found, 0, tanks[: counts[2]], ids, shot)
        run_network(forecast)
        for first in range(0, WIDE_BINS, LANES):
            store(chances, first, chance_of(load(chances, first)))
        clear(slices)
        centre, reach = forecast.scenes[0].bearing * SLICES / 360, escape_angle(speeds[row]) * SLICES / 360
        for index in range(math.ceil(centre - 1.15 * reach), math.floor(centre + 1.15 * reach) + 1):
            place = bin_place(shot[4] * (index - centre) / reach, WIDE_BINS, WIDE_SPAN) - 0.5
            below = int(place)
            slices[index % SLICES] = chances[below] + (chances[below + 1] - chances[below]) * (place - below)


@jit
def _choose(votes: Singles, row: int, worth: Singles, swing: Point) -> tuple[float, float, int]:
    """An angle beyond the gun's `swing` (its direction, and the degrees it can turn in time) costs the turns lost."""
    best, most, values = 0, -1.0, np.zeros(SLICES, np.float32)
    for enemy in range(len(votes)):
        for index in range(SLICES):
            values[index] += worth[enemy] * votes[enemy, row, index]
    for index in range(SLICES):
        value = values[index]
        if value > most:
            late = max(abs(relative_angle(index * 360 / SLICES - swing[0])) - swing[1], 0.0) / MAX_GUN_TURN
            value /= 1 + (0.15 + late / 14) * (late > 0)
            if value > most:
                best, most = index, value
    chance, target = 0.0, 0
    for enemy in range(len(votes)):
        chance += votes[enemy, row, best]
        if votes[enemy, row, best] > votes[target, row, best]:
            target = enemy
    return best * 360 / SLICES, min(chance, 1.0), target
