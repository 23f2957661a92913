"""The `tm-pattern` gun: a multi-class machine that reads a guess factor from recent movement."""

import math

import numpy as np
from pydantic import Field

from ...learn.factors import hit_middle
from ...royale.geometry import escape_angle
from ...royale.jit import jit
from ...royale.rules import bullet_speed, limit
from ...world.records import Floats, Rows, Singles
from ...world.scene import Scene
from ..gun import DISTRIBUTION_BIN_DEGREES, Aims, Game, KernelCall, compiled
from .gun import MachineGun, MachineGunSettings, retuned
from .inputs import Senses, booleanise, read_target
from .machine import Machine, Words, vote
from .samples import Samples, study


class TmPatternSettings(retuned(MachineGunSettings, clauses=32, threshold=10)):  # type: ignore[misc]
    classes: int = Field(25, ge=2, le=255, description="how many guess factors, from -1 to 1, it chooses among")


class TmPattern(MachineGun):
    """Fires at the guess factor whose bank of clauses votes highest; of equals, the one nearest head-on."""

    name = "tm-pattern"
    Settings = TmPatternSettings
    has_distribution = True
    multi_class = True

    def __init__(self, settings: TmPatternSettings, game: Game) -> None:
        factors = (f"guess factor {factor:+.2f}" for factor in np.linspace(-1, 1, settings.classes))
        super().__init__(settings, game, [(factor, f"not {factor}") for factor in factors])
        self._bullet_speeds = np.array([bullet_speed(power) for power in game.powers])

    @compiled
    def observe(self, scene: Scene) -> KernelCall:
        return _observe, self.senses, self._bullet_speeds, scene.state, scene.track

    @compiled
    def aim(self, scene: Scene, aims: Aims) -> KernelCall:
        return _aim, self.machine.automata, self.senses, scene.state, aims.rows, aims.distribution

    @compiled
    def learn(self, scene: Scene, waves: Rows) -> KernelCall:
        return _learn, self.machine, self.samples, self.senses.literals, waves, len(waves)


@jit
def _observe(senses: Senses, bullet_speeds: Floats, state: Rows, track: Rows) -> None:
    read_target(senses.readings, state[0], track)
    for column in range(len(bullet_speeds)):
        booleanise(senses.inputs, senses.readings, bullet_speeds[column], senses.literals[state[0].slot, column])


@jit
def _aim(automata: Words, senses: Senses, state: Rows, aims: Rows, distributions: Singles) -> None:
    scene, classes = state[0], len(automata)
    literals = senses.literals[scene.slot, -1]
    for row in range(len(aims)):
        aim = aims[row]
        booleanise(senses.inputs, senses.readings, aim.bullet_speed, literals)
        class_degrees = scene.orbit * escape_angle(aim.bullet_speed) * 2 / (classes - 1)
        for index in range(distributions.shape[1]):
            distributions[row, index] = 0
        best, aim.confidence, aim.weight = 0.0, -np.inf, 0.0
        for bank in range(classes):
            votes, offset = vote(automata, bank, literals), (bank - (classes - 1) / 2) * class_degrees
            if votes > aim.confidence or (votes == aim.confidence and abs(offset) < abs(best)):
                best, aim.confidence = offset, votes
            aim.weight += max(votes, 0)
            if distributions.shape[1]:
                _spread(distributions[row], offset, abs(class_degrees) / 2, votes)
        aim.angle = scene.bearing + best


@jit
def _spread(distribution: Singles, offset: float, half_width: float, votes: int) -> None:
    """Raise the bins that a class touches to its votes."""
    first = math.floor(len(distribution) / 2 + (offset - half_width) / DISTRIBUTION_BIN_DEGREES)
    end = math.ceil(len(distribution) / 2 + (offset + half_width) / DISTRIBUTION_BIN_DEGREES)
    for index in range(max(first, 0), min(end, len(distribution))):
        distribution[index] = max(distribution[index], votes)


@jit
def _learn(machine: Machine, samples: Samples, literals: Words, waves: Rows, count: int) -> None:
    for wave in waves[:count]:
        factor, _ = hit_middle(wave)
        true_class = round((limit(factor, 1.0) + 1) / 2 * (len(machine.automata) - 1))
        study(machine, samples, literals[wave.slot, wave.bin], true_class)
