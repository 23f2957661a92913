"""The `tm-pattern` gun: a multi-class machine that reads a guess factor from recent movement."""

import numpy as np
from pydantic import Field

from ...royale.geometry import escape_angle
from ...royale.jit import jit
from ...royale.rules import bullet_speed, limit
from ..gun import Aims, Floats, Game
from ..scene import Rows, Scene
from .gun import MachineGun, MachineGunSettings
from .inputs import Senses, Thresholds, booleanise, read_target
from .machine import Machine, teach_class, vote
from .residual import INPUTS


class TmPatternSettings(MachineGunSettings):
    inputs: Thresholds = INPUTS
    classes: int = Field(21, ge=2, le=255, description="guess factors to choose from, evenly spread from -1 to 1")


class TmPattern(MachineGun):
    """Fires at the guess factor whose bank of clauses votes highest."""

    name = "tm-pattern"
    Settings = TmPatternSettings

    def __init__(self, settings: TmPatternSettings, game: Game) -> None:
        factors = np.linspace(-1, 1, settings.classes)
        super().__init__(settings, game, [(f"guess factor {f:+.2f}", f"not guess factor {f:+.2f}") for f in factors])
        self._bullet_speeds = np.array([bullet_speed(power) for power in game.powers])

    def observe(self, scene: Scene) -> None:
        _observe(self.senses, self._bullet_speeds, scene.state, scene.track)

    def aim(self, scene: Scene, aims: Aims) -> None:
        _aim(self.machine, self.senses, scene.state, aims.rows)

    def train(self, waves: Rows) -> None:
        _train(self.machine, self.senses, waves)


@jit
def _observe(senses: Senses, bullet_speeds: Floats, state: Rows, track: Rows) -> None:
    read_target(senses.readings, state[0], track)
    for column in range(len(bullet_speeds)):
        booleanise(senses.inputs, senses.readings, bullet_speeds[column], senses.literals[state[0].slot, column])


@jit
def _aim(machine: Machine, senses: Senses, state: Rows, aims: Rows) -> None:
    scene, classes = state[0], len(machine.automata)
    literals = senses.literals[scene.slot, -1]
    for aim in aims:
        booleanise(senses.inputs, senses.readings, aim.bullet_speed, literals)
        best, top, weight = 0.0, -np.inf, 0.0
        for bank in range(classes):
            votes, factor = vote(machine, bank, literals, np.bool_(False)), 2 * bank / (classes - 1) - 1
            weight += max(votes, 0)
            if votes > top or (votes == top and abs(factor) < abs(best)):
                best, top = factor, votes
        aim.angle = scene.bearing + best * scene.orbit * escape_angle(aim.bullet_speed)
        aim.confidence, aim.weight = top, weight


@jit
def _train(machine: Machine, senses: Senses, waves: Rows) -> None:
    for wave in waves:
        factor = limit((wave.low + wave.high) / 2 * wave.orbit / escape_angle(wave.bullet_speed), 1.0)
        true_class = round((factor + 1) / 2 * (len(machine.automata) - 1))
        teach_class(machine, senses.literals[wave.slot, wave.bin], true_class)
