"""Everything that a rack shows its guns in one recorded game, kept so that it can be played many times."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...guns.gun import Game, Gun
from ...guns.settings import GunnerySettings, RackSettings
from ...royale.errors import GunrackError
from ...royale.jit import jit
from ...royale.reader import Recording
from ...world.records import Rows
from ...world.scene import SCENE, STEP, TRACK_LENGTH, Scene
from ...world.waves import WAVE
from ..range.replay import Replay

RACK = RackSettings(guns=("head-on",), virtual=False)
FEWEST_WAVES, FEWEST_SHOTS = 400, 5


@dataclass
class Trace:
    name: str
    slots: int
    scenes: Rows
    """One for each tick that was aimed in."""
    steps: Rows
    waves: Rows
    """Virtual ones, in the order of passing."""
    shots: Rows
    passed: np.ndarray
    """How many waves, and how many shots, had passed before each scene."""

    def game(self, rng: np.random.Generator | None = None) -> Game:
        first = self.scenes[0]
        return Game(first["width"], first["height"], RACK.powers, self.slots, rng or np.random.default_rng(0))

    def ticks_of(self, waves: Rows) -> np.ndarray:
        """The index in `scenes` of the tick that each wave was aimed in."""
        return np.searchsorted(_when(self.scenes), _when(waves))

    def play(self, gun: Gun) -> Iterator[tuple[int, Scene]]:
        """Let `gun` learn and observe as in a rack, stopping at each tick where it could aim."""
        scene = Scene(gun.game.width, gun.game.height, self.slots)
        waves_before = shots_before = 0
        for tick, (waves, shots) in enumerate(self.passed.tolist()):
            _show(self.scenes, self.steps, tick, scene.state, scene.track)
            if waves > waves_before:
                gun.learn(scene, self.waves[waves_before:waves])
            if shots > shots_before:
                gun.learn_shots(scene, self.shots[shots_before:shots])
            waves_before, shots_before = waves, shots
            _file(scene.state, scene.at_launch)
            gun.observe(scene)
            yield tick, scene


def read_traces(recording: Recording, targets: list[int] | None = None) -> list[Trace]:
    """A trace for each of these tanks, or for both, in an observer's recording of a duel."""
    path = recording.path
    if recording.header or len(recording.names) != 2:
        raise GunrackError(f"{path}: fitting needs an observer's recording of two tanks")
    replay = Replay(recording, GunnerySettings(rack=RACK), targets=targets)
    buffers = {target: [bytearray() for _ in range(4)] for target in replay.racks}
    passed: dict[int, list[tuple[int, int]]] = {target: [] for target in replay.racks}
    for step in replay:
        for target in step.observed:
            manager, (scenes, steps, waves, shots) = replay.racks[target].waves, buffers[target]
            steps += manager.scene.track[len(steps) // STEP.itemsize % TRACK_LENGTH].tobytes()
            waves += manager.passed.tobytes()
            shots += manager.passed_shots.tobytes()
            if target in step.aimed:
                scenes += manager.scene.state.tobytes()
                passed[target].append((len(waves) // WAVE.itemsize, len(shots) // WAVE.itemsize))
    return [
        Trace(
            f"{path.name}: {recording.names[target]}",
            replay.racks[target].waves.slots,
            np.frombuffer(scenes, SCENE),
            np.frombuffer(steps, STEP),
            np.frombuffer(waves, WAVE),
            np.frombuffer(shots, WAVE),
            np.array(passed[target]),
        )
        for target, (scenes, steps, waves, shots) in buffers.items()
    ]


def read_long_traces(recording: Recording, targets: list[int]) -> dict[int, Trace]:
    """By target, those with enough in them to learn from."""
    traces = zip(targets, read_traces(recording, targets), strict=True)
    return {tank: one for tank, one in traces if len(one.waves) >= FEWEST_WAVES and len(one.shots) >= FEWEST_SHOTS}


def _when(rows: Rows) -> np.ndarray:
    return rows["round"] * 2**32 + rows["turn"]


@jit
def _show(scenes: Rows, steps: Rows, tick: int, state: Rows, track: Rows) -> None:
    for step in range(state[0].step + 1, scenes[tick].step + 1):
        track[step % TRACK_LENGTH] = steps[step]
    state[0] = scenes[tick]


@jit
def _file(state: Rows, at_launch: Rows) -> None:
    at_launch[state[0].slot] = state[0]
