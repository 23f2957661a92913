"""Correcting a lead: the machine learns which way it errs along each axis, and a table learns how far to go."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from ...royale.geometry import bearing
from ...royale.jit import jit, jit_vectorised
from ...royale.rules import MAX_SPEED, TANK_RADIUS, bullet_speed, limit
from ..gun import Aims, Game
from ..lead import meet
from ..scene import Row, Rows, Scene
from .gun import MachineGun, MachineGunSettings
from .inputs import FLIGHT, Senses, booleanise, read_target, travel
from .machine import Machine, teach, vote

PLAN = np.dtype(
    [
        ("bullet_speed", "f8"),
        ("x", "f8"),  # the lead to be corrected
        ("y", "f8"),
        ("ahead_x", "f8"),  # the first axis; the second is at right angles, away from the shooter
        ("ahead_y", "f8"),
        ("orbit", "f8"),
        ("reach", "f8"),  # pixels that the target can drive during the flight
        ("cell", "i8"),  # of the table of steps
        ("angle", "f8"),
        ("confidence", "f8"),
    ],
    align=True,
)

CORRECTION = np.dtype(
    [
        *[(name, "f8") for name in ("width", "height", "dead_zone", "keep", "flight_ratio", "vote_limit")],
        ("vote_unit", "f8"),  # the vote that makes a confidence of 1
        ("turning", "f8"),  # the share of the target's turn rate that the lead carries on
        ("by_heading", "?"),
        *[(name, "i8") for name in ("levels", "flight_bands")],
    ],
    align=True,
)


class CorrectionSettings(MachineGunSettings):
    dead_zone: float = Field(18.0, ge=0, description="pixels of residual that are too few to learn from")
    levels: int = Field(2, ge=1, le=8, description="strengths of vote, each way, that have their own step")
    steps: int = Field(8, ge=1, le=32, description="lengths of step to choose from, each way")
    longest_step: float = Field(1.6, gt=0, le=2, description="in distances that the target can drive in a flight")
    flight_bands: int = Field(8, ge=1, le=32, description="ranges of flight time that have their own steps")
    flight_ratio: float = Field(1.25, gt=1, description="of each range's end to its start; the first ends at 12 ticks")
    step_memory: float = Field(1000.0, ge=1, description="samples after which a step's hits count for 1/e")
    prior: float = 1.0
    free: bool = False
    turning: float = 0.0
    frame: str = "heading"


class Corrector(NamedTuple):
    dials: Rows
    """One `CORRECTION`."""
    plans: Rows
    """Laid out as `Senses.literals`."""
    steps: NDArray[np.float32]
    """By cell, then row (ahead, outwards, hits), then candidate."""
    best: NDArray[np.int64]


class CorrectingGun(MachineGun):
    def __init__(self, settings, game: Game, meanings, vote_limit, vote_unit) -> None:
        super().__init__(settings, game, meanings)
        s = settings
        dials = np.array(
            [
                (
                    game.width,
                    game.height,
                    s.dead_zone,
                    1 - 1 / s.step_memory,
                    s.flight_ratio,
                    vote_limit,
                    vote_unit,
                    s.turning,
                    s.frame == "heading",
                    s.levels,
                    s.flight_bands,
                )
            ],
            CORRECTION,
        )
        plans = np.zeros(self.senses.literals.shape[:2], PLAN)
        plans["bullet_speed"][:, :-1] = [bullet_speed(power) for power in game.powers]
        lengths = np.linspace(0, s.longest_step, s.steps + 1)
        levels = np.arange(-s.levels, s.levels + 1)
        both = np.concatenate([lengths, -lengths[1:]])
        per = [
            both if s.free else (np.sign(l) * lengths if l else np.linspace(-1, 1, s.steps + 1) * s.longest_step / 2)
            for l in levels
        ]
        cells = []
        for a in per:
            for b in per if len(meanings) == 2 else [np.zeros(1)]:
                A, B = (g.ravel() for g in np.meshgrid(a, b))
                cells.append([A, B, s.prior * ((A == 0) & (B == 0))])
        steps = np.tile(np.array(cells, np.float32), (s.flight_bands, 1, 1))
        self.corrector = Corrector(dials, plans, steps, steps[:, 2].argmax(axis=1))

    def observe(self, scene: Scene) -> None:
        _observe(self.machine, self.senses, self.corrector, scene.state, scene.track)

    def aim(self, scene: Scene, aims: Aims) -> None:
        _aim(self.machine, self.senses, self.corrector, scene.state, aims.rows)

    def train(self, waves: Rows) -> None:
        _train(self.machine, self.senses, self.corrector, waves)


@jit
def _observe(machine: Machine, senses: Senses, corrector: Corrector, state: Rows, track: Rows) -> None:
    read_target(senses.readings, state[0], track)
    for column in range(corrector.plans.shape[1] - 1):
        _plan(machine, senses, corrector, state[0], column)


@jit
def _aim(machine: Machine, senses: Senses, corrector: Corrector, state: Rows, aims: Rows) -> None:
    scene, shot = state[0], corrector.plans.shape[1] - 1
    for aim in aims:
        plan = corrector.plans[scene.slot, aim.bin]
        if plan.bullet_speed != aim.bullet_speed:
            plan = corrector.plans[scene.slot, shot]
            plan.bullet_speed = aim.bullet_speed
            _plan(machine, senses, corrector, scene, shot)
        aim.angle, aim.confidence = plan.angle, plan.confidence


@jit
def _plan(machine: Machine, senses: Senses, corrector: Corrector, scene: Row, column: int) -> None:
    dials, plan, literals = corrector.dials[0], corrector.plans[scene.slot, column], senses.literals[scene.slot, column]
    booleanise(senses.inputs, senses.readings, plan.bullet_speed, literals)
    motion = (scene.target_direction, scene.target_speed, scene.turn_rate * dials.turning, 0.0)
    plan.x, plan.y, ticks = meet(scene, motion, 0.0, plan.bullet_speed)
    if dials.by_heading:
        plan.ahead_x, plan.ahead_y = travel(scene)
    else:
        plan.ahead_x = scene.orbit * (scene.shooter_y - scene.target_y) / scene.distance
        plan.ahead_y = scene.orbit * (scene.target_x - scene.shooter_x) / scene.distance
    flight = senses.readings[FLIGHT]
    plan.orbit, plan.reach = scene.orbit, MAX_SPEED * ticks
    cell = max(0, min(int(1 + math.log(ticks / 12) / math.log(dials.flight_ratio)), dials.flight_bands - 1))
    squares = 0.0
    for axis in range(len(machine.automata)):
        votes = limit(float(vote(machine, axis, literals, np.bool_(False))), dials.vote_limit)
        squares += votes * votes
        level = round(limit(votes / machine.dials[0].threshold, 1.0) * dials.levels)
        cell = cell * (2 * dials.levels + 1) + dials.levels + level
    plan.cell, plan.confidence = cell, math.sqrt(squares) / dials.vote_unit
    best = corrector.best[cell]
    x, y = _corrected(dials, plan, corrector.steps[cell, 0, best], corrector.steps[cell, 1, best])
    plan.angle = bearing(scene.shooter_x, scene.shooter_y, x, y)


@jit
def _corrected(dials: Row, plan: Row, ahead: float, outwards: float) -> tuple[float, float]:
    x = plan.x + plan.reach * (ahead * plan.ahead_x + outwards * plan.orbit * plan.ahead_y)
    y = plan.y + plan.reach * (ahead * plan.ahead_y - outwards * plan.orbit * plan.ahead_x)
    return max(TANK_RADIUS, min(x, dials.width - TANK_RADIUS)), max(TANK_RADIUS, min(y, dials.height - TANK_RADIUS))


@jit
def _train(machine: Machine, senses: Senses, corrector: Corrector, waves: Rows) -> None:
    for wave in waves:
        plan = corrector.plans[wave.slot, wave.bin]
        x, y = wave.arrival_x - plan.x, wave.arrival_y - plan.y
        residual = (x * plan.ahead_x + y * plan.ahead_y, (x * plan.ahead_y - y * plan.ahead_x) * plan.orbit)
        for axis in range(len(machine.automata)):
            if abs(residual[axis]) > corrector.dials[0].dead_zone:
                teach(machine, axis, senses.literals[wave.slot, wave.bin], residual[axis] > 0)
        corrector.best[plan.cell] = _score_steps(corrector.dials[0], plan, corrector.steps[plan.cell], wave)


@jit_vectorised
def _score_steps(dials: Row, plan: Row, steps: NDArray[np.float32], wave: Row) -> int:
    low, high = math.radians(wave.bearing + wave.low), math.radians(wave.bearing + wave.high)
    low_x, low_y, high_x, high_y = math.cos(low), math.sin(low), math.cos(high), math.sin(high)
    best, most = 0, -1.0
    for step in range(steps.shape[1]):
        x, y = _corrected(dials, plan, steps[0, step], steps[1, step])
        x, y = x - wave.x, y - wave.y
        hit = (low_x * y >= low_y * x) & (high_x * y <= high_y * x)
        steps[2, step] = hits = steps[2, step] * dials.keep + hit
        if hits > most:
            best, most = step, hits
    return best
