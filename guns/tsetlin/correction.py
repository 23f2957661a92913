"""A gun that corrects a lead: each bank of its machine learns the sign of the lead's error along one axis."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from ...learn.features import orbit_axis
from ...royale.geometry import bearing
from ...royale.jit import jit
from ...royale.rules import MAX_SPEED, TANK_RADIUS, bullet_speed, limit
from ...world.records import Row, Rows
from ...world.scene import Scene
from ..gun import Aims, Game, KernelCall, compiled
from ..lead import meet
from .gun import MachineGun, MachineGunSettings
from .inputs import Senses, booleanise, read_target, travel
from .machine import Machine, vote
from .samples import Samples, study
from .steps import PLAN, Hits, StepSettings, corrected, count_hits, flight_band, new_hits, residual, vote_level


class CorrectionSettings(MachineGunSettings, StepSettings):
    dead_zone: float = Field(TANK_RADIUS, ge=0, description="an error of fewer pixels teaches nothing")


class Design(NamedTuple):
    """What sets one correcting gun apart from another."""

    lead_speed: float
    """The share of the target's speed that the lead carries on."""
    lead_turn: float
    """And of its turn rate."""
    along_travel: bool
    """Whether the first axis is the way that the target drives. Otherwise it is across the line of sight."""
    vote_limit: float
    vote_unit: float
    """The confidence is the length of the votes, each clamped to the limit, in this unit."""


class Corrector(NamedTuple):
    dials: Rows
    """One record of the `Design`, the `StepSettings`, the dead zone and the arena's size."""
    plans: Rows
    """Laid out as `Senses.literals`."""
    hits: Hits
    best: NDArray[np.int64]
    """For each cell, the steps along each axis that have hit most."""


class CorrectingGun(MachineGun):
    def __init__(self, settings: CorrectionSettings, game: Game, axes: list[tuple[str, str]], design: Design) -> None:
        super().__init__(settings, game, axes)
        numbers = settings.model_dump(include={*StepSettings.model_fields, "dead_zone"})
        numbers |= design._asdict() | {"width": game.width, "height": game.height}
        dials = np.array([tuple(numbers.values())], [(name, "f8") for name in numbers])
        plans = np.zeros(self.senses.literals.shape[:2], PLAN)
        plans["bullet_speed"][:, :-1] = [bullet_speed(power) for power in game.powers]
        hits = new_hits(settings, len(axes))
        self.corrector = Corrector(dials, plans, hits, np.zeros((len(hits), 2), np.int64))

    @compiled
    def observe(self, scene: Scene) -> KernelCall:
        return _observe, self.machine, self.senses, self.corrector, scene.state, scene.track

    @compiled
    def aim(self, scene: Scene, aims: Aims) -> KernelCall:
        return _aim, self.machine, self.senses, self.corrector, scene.state, aims.rows

    @compiled
    def learn(self, scene: Scene, waves: Rows) -> KernelCall:
        return _learn, self.machine, self.senses, self.corrector, self.samples, waves, len(waves)


@jit
def _observe(machine: Machine, senses: Senses, corrector: Corrector, state: Rows, track: Rows) -> None:
    """The bins are planned here and not in `_aim`, since hits are counted whether or not anyone asks for an aim."""
    read_target(senses.readings, state[0], track)
    for column in range(corrector.plans.shape[1] - 1):
        _plan(machine, senses, corrector, state[0], column)


@jit
def _aim(machine: Machine, senses: Senses, corrector: Corrector, state: Rows, aims: Rows) -> None:
    scene, spare = state[0], corrector.plans.shape[1] - 1
    for aim in aims:
        plan = corrector.plans[scene.slot, aim.bin]
        if plan.bullet_speed != aim.bullet_speed:
            plan = corrector.plans[scene.slot, spare]
            plan.bullet_speed = aim.bullet_speed
            _plan(machine, senses, corrector, scene, spare)
        aim.angle, aim.confidence = plan.angle, plan.confidence


@jit
def _plan(machine: Machine, senses: Senses, corrector: Corrector, scene: Row, column: int) -> None:
    dials, plan, literals = corrector.dials[0], corrector.plans[scene.slot, column], senses.literals[scene.slot, column]
    booleanise(senses.inputs, senses.readings, plan.bullet_speed, literals)
    ticks = _lead(dials, plan, scene)
    step = MAX_SPEED * ticks * dials.longest / dials.steps
    plan.cell, squares = flight_band(dials, ticks), 0.0
    for axis in range(len(machine.automata)):
        votes = vote(machine.automata, axis, literals)
        squares += limit(float(votes), dials.vote_limit) ** 2
        level = vote_level(dials, votes / machine.dials[0].threshold)
        plan.cell = plan.cell * (2 * int(dials.levels) + 1) + int(dials.levels) + level
        signed_step = step * ((votes > 0) - (votes < 0))
        if axis == 0:
            plan.step_ahead = signed_step
        else:
            plan.step_out = signed_step
    x, y = corrected(dials, plan, corrector.best[plan.cell, 0], corrector.best[plan.cell, 1])
    plan.angle = bearing(scene.shooter_x, scene.shooter_y, x, y)
    plan.confidence = math.sqrt(squares) / dials.vote_unit


@jit
def _lead(dials: Row, plan: Row, scene: Row) -> float:
    """Set the plan's lead and axes, and return the ticks of flight."""
    motion = (scene.target_direction, scene.target_speed * dials.lead_speed, scene.turn_rate * dials.lead_turn, 0.0)
    plan.x, plan.y, ticks = meet(scene, motion, 0.0, plan.bullet_speed)
    plan.orbit = scene.orbit
    if dials.along_travel:
        plan.ahead_x, plan.ahead_y = travel(scene)
    else:
        plan.ahead_x, plan.ahead_y = orbit_axis(scene)
    return ticks


@jit
def _learn(machine: Machine, senses: Senses, corrector: Corrector, samples: Samples, waves: Rows, count: int) -> None:
    dials, best = corrector.dials[0], corrector.best
    for wave in waves[:count]:
        plan = corrector.plans[wave.slot, wave.bin]
        errors = residual(plan, wave)
        for axis in range(len(machine.automata)):
            if abs(errors[axis]) > dials.dead_zone:
                study(machine, samples, senses.literals[wave.slot, wave.bin], 2 * axis + (errors[axis] > 0))
        # Hits go by the vote at fire time: a vote taken now would already know this wave's neighbours.
        best[plan.cell, 0], best[plan.cell, 1] = count_hits(dials, plan, corrector.hits[plan.cell], wave)
