"""A tape's waves as inputs and labels, and the prior that is fitted on them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...guns.ace.bins import BINS, cover, hit_factors
from ...guns.ace.features import INPUTS, SITUATION, describe_shot
from ...guns.ace.learner import SIZES
from ...guns.ace.model import Model
from ...guns.ace.scout import Scout
from ...guns.gun import Game, Gun
from ...guns.neighbours import Singles
from ...guns.scene import Rows, Scene
from ...royale.jit import jit
from .ace_tape import Tape
from .network import forward, jax, minimise, new_layers

BATCH = {"real": 128, "virtual": 384}
"""Real shots are far over-weighted: only those do surfers dodge."""


@dataclass
class Lessons:
    """Passed waves of one tape, with what was known when each was aimed."""

    waves: Rows
    ticks: np.ndarray
    inputs: Singles
    labels: Singles


@dataclass
class Course:
    tape: Tape
    situations: Singles
    """One for each scene of the tape."""
    real: Lessons
    virtual: Lessons


class _Onlooker(Gun):
    def __init__(self, model: Model, game: Game) -> None:
        super().__init__(None, game)
        self.scout = Scout(model, game.slots)

    def observe(self, scene: Scene) -> None:
        self.scout.observe(scene)

    def learn_shots(self, scene: Scene, waves: Rows) -> None:
        self.scout.learn_shots(scene, waves)


def prepare(tape: Tape, model: Model, rng: np.random.Generator) -> Course:
    """Of `model`, only the evidence is used."""
    onlooker, situations = _Onlooker(model, tape.game()), np.zeros((len(tape.scenes), SITUATION), np.float32)
    for tick, scene in tape.play(onlooker):
        situations[tick] = onlooker.scout.situations[scene.slot]

    def lessons(waves: Rows) -> Lessons:
        ticks = tape.ticks_of(waves)
        inputs, labels = np.zeros((len(waves), INPUTS), np.float32), np.zeros((len(waves), BINS), np.float32)
        _fill_lessons(tape.scenes, situations, waves, ticks, inputs, labels)
        return Lessons(waves, ticks, inputs, labels)

    some = np.sort(rng.permutation(len(tape.waves))[: len(tape.scenes) // 2])
    return Course(tape, situations, lessons(tape.shots.copy()), lessons(tape.waves[some]))


@jit
def _fill_lessons(
    scenes: Rows, situations: Singles, waves: Rows, ticks: np.ndarray, inputs: Singles, labels: Singles
) -> None:
    for row, wave in enumerate(waves):
        describe_shot(scenes[ticks[row]], situations[ticks[row]], wave.bullet_speed, inputs[row])
        low, high = hit_factors(wave)
        cover(labels[row], low, high, 1.0)


def log_loss(logits: Any, labels: Any) -> Any:
    """Of each wave, summed over its bins."""
    return (jax.nn.softplus(logits) - logits * labels).sum(-1)


def fit_prior(courses: list[Course], rng: np.random.Generator, steps: int) -> Model:
    kinds = [getattr(course, kind) for kind in BATCH for course in courses]
    inputs, labels = np.concatenate([kind.inputs for kind in kinds]), np.concatenate([kind.labels for kind in kinds])
    real = sum(len(course.real.ticks) for course in courses)

    def batch() -> tuple[Singles, Singles]:
        rows = np.r_[rng.integers(real, size=BATCH["real"]), rng.integers(real, len(inputs), BATCH["virtual"])]
        return inputs[rows], labels[rows]

    def loss(layers: list[Singles], batch: Any) -> Any:
        return log_loss(forward(layers, batch[0]), batch[1]).mean()

    start = new_layers(rng, SIZES)
    start[-1][-1] = -2
    return {f"prior_{index}": layer for index, layer in enumerate(minimise(loss, start, batch, steps, 4e-3, 0.15))}
