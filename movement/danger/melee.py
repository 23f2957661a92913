"""The danger on a wave in melee, from a network that has seen where many guns fire at a tank in a crowd."""

import math
from pathlib import Path

import numpy as np

from ...guns.melee.forecast import (
    AIMED,
    INPUTS,
    MIXED,
    Forecast,
    describe_shot,
    network_kind,
    new_forecast,
    run_network,
)
from ...guns.melee.past import MeleeWeights, Memory, find_like, new_memory, remember
from ...learn.features import as_record
from ...royale.bind import bind
from ...royale.jit import jit
from ...world.records import Row, Rows, Singles
from ...world.scene import Scene, add_step
from ...world.waves import WAVE
from ...world.world import World
from .model import BINS

MELEE_DANGER = network_kind("melee-danger", Path(__file__).with_name("melee.npz"))
NEIGHBOURS = 32
HIGHEST_LOGIT = 30.0

Ways = tuple[float, float, float, float]
"""An enemy's interest in us, the chance that this shot is at us, its skill, and the belief that its gun is plain."""


class MeleeDanger:
    """It keeps our own past as a learning gun would, since that is what such guns aim by."""

    def __init__(self, world: World, model: str) -> None:
        self.forecast, self._world = new_forecast(MELEE_DANGER, model), world
        """Of the last wave that was judged."""
        self.aimed, self.chances = tables = np.zeros((2, BINS), np.float32)
        """`judge` reads the danger model's chances from the first. It replaces `mix_melee`'s, in the second."""
        scene, self._waves = Scene(*world.arena, 0), np.zeros(1, WAVE)
        memory = new_memory(scene.track, MeleeWeights(), NEIGHBOURS)
        self._follow = bind(_follow, memory, scene.state, world.crowd_rows)
        self._judge = bind(_judge, self.forecast, memory, world.crowd_rows, self._waves, tables)

    def observe(self) -> None:
        world, me = self._world, self._world.me
        self._follow((world.round, world.turn, len(world.crowd)), (me.x, me.y, me.direction, me.speed))

    def judge(self, wave: Row, ways: Ways) -> None:
        self._waves[0] = wave
        self._judge(self._world.turn, len(self._world.crowd), ways)


@jit
def _follow(
    memory: Memory, state: Rows, tanks: Rows, counts: tuple[int, int, int], me: tuple[float, float, float, float]
) -> None:
    """`counts` are the round, the turn and the number of tanks."""
    scene = state[0]
    scene.run *= scene.round == counts[0] and scene.turn + 1 == counts[1]
    scene.round, scene.turn = counts[:2]
    add_step(scene, memory.track, me[0], me[1], me[2], me[3])
    remember(memory, state, tanks, counts[2], tanks[0].id)


@jit
def _as_curve(chance: float) -> float:
    return max(0.0, min(1.0, (math.log(chance * BINS + 1e-9) + 4) / 8))


@jit
def _judge(
    forecast: Forecast, memory: Memory, tanks: Rows, waves: Rows, tables: Singles, turn: int, count: int, ways: Ways
) -> None:
    wave, out, chances = waves[0], as_record(forecast.inputs, INPUTS), tables[1]
    ago, shot = max(turn - wave.turn, 0), (wave.x, wave.y, wave.bullet_speed, 0.5, wave.orbit)
    describe_shot(forecast, memory, find_like(memory, ago), ago, tanks[:count], (tanks[0].id, wave.shooter), shot)
    out.doubt, out.certainty = min(wave.doubt / 2, 3.0), 2 * (1 - wave.certainty)
    out.interest, out.attention, out.skill, out.plain_gun = 2 * ways[0], ways[1], math.log(ways[2] + 0.1), ways[3]
    for index in range(BINS):
        forecast.curves[AIMED, index], forecast.curves[MIXED, index] = (
            _as_curve(tables[0, index]),
            _as_curve(chances[index]),
        )
    run_network(forecast)
    total = float(BINS)  # stands for a bullet that goes elsewhere, or for none
    for index in range(BINS):
        chances[index] = math.exp(min(forecast.logits[index], HIGHEST_LOGIT))
        total += chances[index]
    for index in range(BINS):
        chances[index] /= total
