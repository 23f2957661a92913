"""Fits the members of `ace`: the prior, and the measures of likeness of its precedents and its evidence."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...guns.ace import evidence, precedents
from ...guns.ace.bins import BINS, cover, hit_factors
from ...guns.ace.dense import Singles
from ...guns.ace.features import DIARY, INPUTS, SITUATION, describe, describe_shot, note_fates
from ...guns.ace.learner import SIZES
from ...guns.gun import Game, Gun
from ...guns.scene import Rows, Scene
from ...guns.waves import FLYING
from ...royale.jit import jit
from .ace_tape import Tape
from .network import forward, jax, minimise, new_layers

jnp = jax.numpy
VIRTUAL_PER_REAL = 6


@dataclass
class Lessons:
    """Passed waves of one tape, with what was known when each was aimed."""

    waves: Rows
    ticks: np.ndarray
    inputs: Singles
    labels: Singles


@dataclass
class Course:
    """What the members learn from one tape."""

    tape: Tape
    situations: Singles
    real: Lessons
    virtual: Lessons


class _Diarist(Gun):
    def __init__(self, game: Game) -> None:
        super().__init__(None, game)
        self.diary = np.zeros(1, DIARY)
        self.situations = np.zeros((game.slots, SITUATION), np.float32)

    def observe(self, scene: Scene) -> None:
        describe(self.diary, scene.state, scene.track, scene.at_launch, self.situations)

    def learn_shots(self, scene: Scene, waves: Rows) -> None:
        note_fates(self.diary, scene.state, waves)


def prepare(tape: Tape, rng: np.random.Generator) -> Course:
    diarist, situations = _Diarist(tape.game()), np.zeros((len(tape.scenes), SITUATION), np.float32)
    for tick, scene in tape.play(diarist):
        situations[tick] = diarist.situations[scene.slot]

    def lessons(waves: Rows) -> Lessons:
        ticks = tape.ticks_of(waves)
        inputs, labels = np.zeros((len(waves), INPUTS), np.float32), np.zeros((len(waves), BINS), np.float32)
        _fill_lessons(tape.scenes, situations, waves, ticks, inputs, labels)
        return Lessons(waves, ticks, inputs, labels)

    some = np.sort(rng.permutation(len(tape.waves))[: len(tape.scenes) // 2])
    return Course(tape, situations, lessons(tape.shots), lessons(tape.waves[some]))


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


def fit_prior(courses: list[Course], rng: np.random.Generator, steps: int, weight_decay: float = 0.1) -> list[Singles]:
    kinds = [[course.real for course in courses], [course.virtual for course in courses]]
    pools = [(np.concatenate([x.inputs for x in kind]), np.concatenate([x.labels for x in kind])) for kind in kinds]

    def batch() -> list[Singles]:
        rows = [rng.integers(len(pool[0]), size=size) for pool, size in zip(pools, (128, 384), strict=True)]
        return [np.concatenate([pool[part][some] for pool, some in zip(pools, rows, strict=True)]) for part in range(2)]

    start = new_layers(rng, SIZES)
    start[-1][-1] = -2
    return minimise(
        lambda layers, b: log_loss(forward(layers, b[0]), b[1]).mean(), start, batch, steps, 4e-3, weight_decay
    )


QUERIES, CANDIDATES, LOOK_BACK = 32, 1024, 16384


@jit
def _agreement(
    scenes: Rows,
    trail: Rows,
    orbital: bool,
    waves: Rows,
    ticks: np.ndarray,
    candidates: np.ndarray,
    frames: Rows,
    out: Singles,
) -> None:
    """For each wave and earlier situation: how far its replay is believed, and how near to a hit it comes."""
    for column, tick in enumerate(candidates):
        frames[column].step = scenes[tick].step
        frames[column].x, frames[column].y, frames[column].mirror = precedents.frame_of(scenes[tick], orbital)
    for row, wave in enumerate(waves):
        scene = scenes[ticks[row]]
        axis = precedents.frame_of(scene, orbital)
        middle = math.radians(wave.bearing + (wave.low + wave.high) / 2)
        hit_x, hit_y = math.cos(middle), math.sin(middle)
        for column in range(len(candidates)):
            x, y, out[0, row, column] = precedents.replay(scene, axis, trail, frames[column], wave.bullet_speed)
            out[1, row, column] = 1 / (1 + ((y * hit_x - x * hit_y) / 22) ** 2) ** 2


def fit_precedents(
    courses: list[Course], orbital: bool, rng: np.random.Generator, steps: int, floor: float
) -> list[Singles]:
    """An encoder under which the nearest past situations are those whose replays hit.

    A high `floor` under the likelihood gives up on targets that cannot be foretold, in favour of those that can.
    """
    frames = np.zeros(CANDIDATES, precedents.FRAME)
    sizes = np.array([len(course.virtual.ticks) for course in courses]) ** (1 if orbital else 0.2)
    trails = [_trail(course.tape) for course in courses]

    def batch() -> tuple[Singles, Singles, Singles]:
        index = rng.choice(len(courses), p=sizes / sizes.sum())
        course = courses[index]
        lessons = (
            course.real if orbital and len(course.real.ticks) > 4 * QUERIES and rng.random() < 0.5 else course.virtual
        )
        end = lessons.ticks[rng.integers(len(lessons.ticks) // 4, len(lessons.ticks))]
        rows = rng.choice(
            np.flatnonzero((lessons.ticks <= end) & (lessons.ticks > end - min(end // 2, 4000) - 1)), QUERIES
        )
        candidates = np.sort(rng.integers(max(end - LOOK_BACK, 0), end + 1, CANDIDATES))
        agreement = np.zeros((2, QUERIES, CANDIDATES), np.float32)
        trail = trails[index][course.tape.scenes["step"][end] // (precedents.TRAIL_LENGTH // 2)]
        _agreement(
            course.tape.scenes, trail, orbital, lessons.waves[rows], lessons.ticks[rows], candidates, frames, agreement
        )
        return lessons.inputs[rows, :SITUATION], course.situations[candidates], agreement

    def loss(encoder: list[Singles], batch: Any) -> Any:
        queries, candidates, (belief, nearness) = batch
        distances = jnp.sqrt(_squared_distances(forward(encoder, queries), forward(encoder, candidates)) + 1e-3)
        weights = belief * jnp.exp(jax.lax.stop_gradient(distances.min(1, keepdims=True)) - distances)
        return -jnp.log(floor + (weights * nearness).sum(1) / (weights.sum(1) + 1e-6)).mean()

    return minimise(loss, new_layers(rng, precedents.ENCODER_SIZES, 0.5), batch, steps, 8e-3, 0.03)


def _trail(tape: Tape) -> list[Rows]:
    """The gun's ring as it stands at every half turn."""
    whole = np.zeros(len(tape.steps), precedents.PLACE)
    whole["x"], whole["y"] = tape.steps["x"], tape.steps["y"]
    whole["run_start"][tape.scenes["step"]] = tape.scenes["step"] - tape.scenes["run"] + 1
    rings, ring, half = [], np.zeros(precedents.TRAIL_LENGTH, precedents.PLACE), precedents.TRAIL_LENGTH // 2
    for start in range(0, len(whole), half):
        part = whole[start : start + half]
        ring[start % len(ring) :][: len(part)] = part
        rings.append(ring.copy())
    return rings


def _squared_distances(queries: Any, keys: Any) -> Any:
    cross = jnp.einsum("...qk,...nk->...qn", queries, keys)
    return jnp.maximum((queries**2).sum(-1)[..., None] + (keys**2).sum(-1)[..., None, :] - 2 * cross, 0)


SHOT_QUERIES = 64
SHOT_CANDIDATES = evidence.REMEMBERED + SHOT_QUERIES


def fit_evidence(
    courses: list[Course], expected: list[Singles], rng: np.random.Generator, steps: int
) -> dict[str, Singles]:
    """Views that explain where real shots' `expected` logits were wrong. Each target may weigh them its own way."""
    views, half = evidence.VIEWS, evidence.VIEWS // 2
    sizes = np.array([len(course.real.ticks) for course in courses])
    records = [[_entries(course, of_bullets) for of_bullets in (False, True)] for course in courses]

    def batch() -> Any:
        index = rng.choice(len(courses), p=sizes / sizes.sum())
        real = courses[index].real
        rows = rng.integers(sizes[index] // SHOT_QUERIES + 1) * SHOT_QUERIES + np.arange(SHOT_QUERIES)
        counts, rows = rows < sizes[index], np.minimum(rows, sizes[index] - 1)
        kinds = []
        for situations, marks, known in records[index]:
            entries = known[rows].max() - 1 - np.arange(SHOT_CANDIDATES)
            ages = np.where(entries >= 0, known[rows, None] - 1 - entries, -1).astype(np.float32)
            kinds.append((situations[np.maximum(entries, 0)], marks[np.maximum(entries, 0)], ages))
        return index, real.inputs[rows, :SITUATION], expected[index][rows], real.labels[rows], counts, kinds

    def loss(fitted: Any, batch: Any) -> Any:
        index, queries, logits, labels, counts, kinds = batch
        own = fitted["own"][index]
        say, blur = fitted["say"] + own, _blur(fitted["blur"])
        logits = logits * (1 + 0.2 * say[views]) + say[views + 1]
        for view in range(views):
            situations, marks, ages = kinds[view // half]
            encoder = [fitted["encoder"][:, view * evidence.VIEW_KEY : (view + 1) * evidence.VIEW_KEY]]
            likeness = (1 + _squared_distances(forward(encoder, queries), forward(encoder, situations))) ** -2
            weights = (
                likeness
                * _fading(fitted["fading"][view], jnp.maximum(ages, 0))
                * (ages >= 0)
                * (ages < evidence.REMEMBERED)
            )
            density = weights @ marks / (1 + weights.sum(1, keepdims=True)) @ blur[view]
            logits += 2 * say[view] * jnp.sqrt(density + 0.01)
        return (log_loss(logits, labels) * counts).mean() + 30 * (own**2).sum() / jnp.asarray(sizes + 1)[index]

    start = {
        "encoder": new_layers(rng, (SITUATION, views * evidence.VIEW_KEY), 0.15)[0],
        "fading": np.array([[3, 0.1, -5], [3, 0.5, -3], [3, 0.1, -5], [3, 0.5, -2]], np.float32),
        "blur": np.log(np.array([1.5, 3, 2, 4], np.float32)),
        "say": np.array([0, -0.2, -0.2, -0.2, 0, 0.3], np.float32),
        "own": np.zeros((len(courses), views + 2), np.float32),
    }
    fitted = minimise(loss, start, batch, steps, 1e-2, 0.03)
    print({k: np.round(fitted[k], 2) for k in ("fading", "blur", "say")}, fitted["own"].std(0))
    ages = np.arange(evidence.REMEMBERED, dtype=np.float32)
    return {
        "evidence_encoder": fitted["encoder"],
        "evidence_fading": np.stack([_fading(shape, ages) for shape in fitted["fading"]]),
        "evidence_blur": np.pad(_blur(fitted["blur"]), ((0, 0), (0, 1), (0, 0))),
    }


def _entries(course: Course, of_bullets: bool) -> tuple[Singles, Singles, np.ndarray]:
    """The situations and marks that one kind of view stores, and how many it holds as each real shot is aimed."""
    real = course.real
    kept = np.flatnonzero(real.waves["bullet_fate"] != FLYING if of_bullets else np.ones(len(real.waves)))
    marks = np.zeros((len(kept) + 1, BINS), np.float32)
    for row, wave in enumerate(real.waves[kept]):
        evidence.mark(wave, of_bullets, marks[row])
    situations = np.pad(real.inputs[kept, :SITUATION], ((0, 1), (0, 0)))
    return situations, marks, np.searchsorted(kept, course.tape.passed[real.ticks, 1])


def _fading(shape: Any, ages: Any) -> Any:
    return jnp.exp(shape[0] - shape[1] * jnp.log1p(ages) - jnp.exp(shape[2]) * ages)


def _blur(log_widths: Any) -> Any:
    gaps = np.arange(BINS)[:, None] - np.arange(BINS)
    kernels = jnp.exp(-0.5 * (gaps / jnp.exp(log_widths)[:, None, None]) ** 2)
    return kernels / kernels.sum(1, keepdims=True)
