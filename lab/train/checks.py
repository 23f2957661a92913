"""Scores a new model beside the one in use, on opponents that had no say in the fit."""

import functools
import pickle
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...bot.settings import BotSettings
from ...guns.ace.bins import BINS, cover
from ...guns.ace.gun import Ace
from ...guns.ace.stack import CHANCE
from ...guns.gun import AIM, Aims
from ...learn.factors import hit_factors
from ...movement.danger.blend import Blend
from ...royale.reader import Recording
from ...world.records import Floats
from ..fit.ace_trace import Trace
from ..fit.knn import vote_scores
from ..fit.melee import melee_figures
from ..fit.models import DANGER_NETWORK, MELEE_DANGER_NETWORK, MELEE_GUN_NETWORK, MODELS, Weights, ace_settings
from ..pool import Progress, run_all
from ..range.clusters import mean
from ..range.dangers import Job, Scores
from ..range.games import Source
from .sampling import SUBJECT

Figures = dict[str, Floats]
"""By measure: a row for the model in use and one for the new, with a column for each shot."""


class Exam(NamedTuple):
    """One opponent in one battle."""

    opponent: str
    samples: Path
    recording: Path


def check(model: str, bots: tuple[BotSettings, BotSettings], exams: Sequence[Exam], workers: int) -> dict[str, Any]:
    """By measure. Each opponent counts the same, and is the independent unit of the 95% interval."""
    tasks = [functools.partial(_figures, model, bots, exam) for exam in exams]
    # The weights are scored in less time than a process takes to start.
    results = run_all(tasks, [1] * len(tasks), 1 if isinstance(MODELS[model], Weights) else workers, lambda _: None)
    found: dict[str, dict[str, list[Floats]]] = defaultdict(lambda: defaultdict(list))
    for exam, figures in zip(exams, results, strict=True):
        for measure, values in figures.items():
            found[measure][exam.opponent].append(values)
    return {measure: _summary(by_opponent) for measure, by_opponent in found.items()}


def _summary(by_opponent: dict[str, list[Floats]]) -> dict[str, Any]:
    values = {name: np.hstack(parts) for name, parts in by_opponent.items()}
    means = np.array([each.mean(1) for each in values.values()])
    change, (in_use, new) = mean(means[:, 1] - means[:, 0], np.ones(len(means))), means.mean(0).round(4).tolist()
    return {
        "samples": sum(each.shape[1] for each in values.values()),
        "in_use": in_use,
        "new": new,
        "change": round(change["value"] or 0.0, 4),
        "interval": [round(bound, 4) for bound in change["interval"] or ()],
        "change_by_opponent": dict(zip(values, (means[:, 1] - means[:, 0]).round(4).tolist(), strict=True)),
    }


def _figures(model: str, bots: Sequence[BotSettings], exam: Exam, progress: Progress) -> Figures:
    if model == DANGER_NETWORK.name:
        return _danger(bots, exam.recording)
    samples = pickle.loads(exam.samples.read_bytes())[exam.opponent]
    if isinstance(gun := MODELS[model], Weights):
        return {"vote score": np.array([vote_scores(samples, gun.in_use(bot), gun.search(bot)) for bot in bots])}
    if gun in (MELEE_GUN_NETWORK, MELEE_DANGER_NETWORK):
        figures = [melee_figures(gun is MELEE_GUN_NETWORK, gun.in_use(bot), samples) for bot in bots]
        return {measure: np.array([each[measure] for each in figures]) for measure in figures[0]}
    hits, losses = np.stack([shoot(samples, bot) for bot in bots], axis=1)
    return {"hit rate %": 100 * hits, "log loss": losses}


def _danger(bots: Sequence[BotSettings], recording: Path) -> Figures:
    blends = [bot.model_copy(update={"surf": bot.surf.model_copy(update={"danger": Blend.name})}) for bot in bots]
    models, [subject] = dict(zip(("in use", "new"), blends, strict=True)), Recording(recording).tanks_named(SUBJECT)
    judged = Job(Source(recording, [subject], 0), subject, models, None, 0, 1).run(lambda _: None)
    return {"bits a shot": np.array([*Scores(list(models), [judged]).bits.values()])}


def shoot(trace: Trace, bot: BotSettings) -> Floats:
    """`ace` aims each real shot again. The rows are whether it would have hit, and its log loss over the bins."""
    gun, shots = Ace(ace_settings(bot), trace.game()), trace.shots.copy()
    aims, results = Aims(np.zeros(1, AIM), np.zeros((1, 0), np.float32)), np.zeros((2, len(shots)))
    row_at = {tick: row for row, tick in enumerate(trace.ticks_of(shots).tolist())}
    for tick, scene in trace.play(gun):
        if (row := row_at.get(tick)) is not None:
            wave, label = shots[row], np.zeros(BINS, np.float32)
            aims.bullet_speed[0] = wave["bullet_speed"]
            gun.aim(scene, aims)
            cover(label, *hit_factors(wave), 1.0)
            chances = gun.stack.ballots[0, CHANCE].astype(float).clip(1e-6, 1 - 1e-6)
            hit = wave["low"] <= aims.angle[0] - wave["bearing"] <= wave["high"]
            results[:, row] = hit, -(label @ np.log(chances) + (1 - label) @ np.log1p(-chances))
    return results
