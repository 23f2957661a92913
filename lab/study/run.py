"""Replays the training battles, then the held-out ones, and analyses them."""

import functools
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...guns.catalog import gun_class
from ...guns.rack import Rack
from ...royale.errors import GunrackError
from ...royale.reader import Recording
from ...royale.seeds import generator
from ..pool import Progress
from ..range.games import game_numbers
from ..range.jobs import Finished, Job, Keeper, fail_if_benched, run
from ..range.replay import Step
from ..range.samples import Distributions, Samples
from .analysis import analyse, calibrate
from .composite import Composite, cast
from .scope import Battle, Hits
from .verdicts import verdicts


def run_study(
    train: Sequence[Job],
    test: Sequence[Job],
    workers: int = 1,
    progress: Progress = lambda _: None,
    seed: int = 0,
) -> dict[str, Any]:
    """The document that `gunrack study --json` prints. `seed` is the shuffles'."""
    classes = _the_one_rack([*train, *test])
    names = [gun.name for gun in classes]
    spread = [index for index, gun in enumerate(classes) if gun.has_distribution]
    _refuse_overlap(train, test)

    trained = run(train, functools.partial(_Gatherer, [], [], seed), workers, progress)
    training_battles = _battles(trained, "--train")
    started = time.process_time()
    calibration = calibrate(names, training_battles, spread)
    analysis_s = time.process_time() - started

    # Distributions are too large to keep, so the composites that cast them vote during the replay.
    composites = [composite for composite in calibration.composites if composite.whole_distributions]
    spread = spread if composites else []
    tested = run(
        test, functools.partial(_Gatherer, composites, spread, seed), workers, progress, distributions=bool(composites)
    )
    test_battles = _battles(tested, "--test")
    started = time.process_time()
    document = analyse(calibration, test_battles, seed)
    return document | {
        "verdicts": verdicts(document),
        "rows": sum(battle.samples.results.size for battle in (*training_battles, *test_battles)),
        "analysis_cpu_s": analysis_s + time.process_time() - started,
        "notes": trained.notes + tested.notes,
    }


class _Gatherer(Keeper):
    def __init__(
        self, composites: list[Composite], spread: list[int], seed: int, path: Path, target: str, rack: Rack
    ) -> None:
        self.spread = spread
        self.batches = [Samples.empty(len(rack.names))]
        self.cast: dict[str, list[Hits]] = {composite.name: [] for composite in composites}
        self.clause_sizes: dict[str, dict[int, float]] = {}
        self._composites, self._path, self._rng, self._round = composites, path, generator(seed, "distributions"), 0

    def see(self, step: Step, rack: Rack) -> None:
        if rack.benched:
            fail_if_benched(rack.benched, f"{self._path}: a study needs every gun to work, but gun ")
        if step.tick.round_number != self._round:
            self._measure_clauses(rack)
            self._round = step.tick.round_number

    def take(self, samples: Samples, distributions: Distributions) -> None:
        samples = Samples(samples.waves.copy(), samples.results.copy())
        self.batches.append(samples)
        for composite in self._composites:
            self.cast[composite.name].append(cast(composite, samples, self._rng, distributions, self.spread))

    def finish(self, rack: Rack) -> None:
        self._measure_clauses(rack)
        self.batches = [Samples.join(self.batches)]

    def _measure_clauses(self, rack: Rack) -> None:
        for gun in rack.guns.values():
            if hasattr(gun, "clause_sizes") and (sizes := gun.clause_sizes()).any():
                self.clause_sizes.setdefault(gun.name, {})[self._round] = float(sizes[sizes > 0].mean())


def _the_one_rack(jobs: Sequence[Job]) -> list[Any]:
    classes = [[gun_class(spec) for spec in job.settings.rack.guns] for job in jobs]
    for job, its_classes in zip(jobs, classes, strict=True):
        if its_classes != classes[0]:
            raise GunrackError(f"{job.path} and {jobs[0].path} call for different guns; choose them with --guns")
    return classes[0]


def _refuse_overlap(train: Sequence[Job], test: Sequence[Job]) -> None:
    games = game_numbers([Recording(job.path, job.arena) for job in (*train, *test)])
    trained = dict(zip(games, train, strict=False))
    for game, job in zip(games[len(train) :], test, strict=True):
        if game in trained:
            raise GunrackError(
                f"{trained[game].path} (train) and {job.path} (test) hold the same battle; keep it on one side"
            )


def _battles(finished: Finished[_Gatherer], option: str) -> list[Battle]:
    battles = []
    for outcome in finished.outcomes:
        (samples,), kept = outcome.kept.batches, outcome.kept
        if not len(samples.waves):
            finished.notes.append(f"{outcome.path}: no wave passed {outcome.target}, who is left out")
            continue
        voted = {composite: np.hstack(batches) for composite, batches in kept.cast.items()}
        battles.append(
            Battle(str(outcome.path), outcome.target, outcome.game, outcome.powers, samples, voted, kept.clause_sizes)
        )
    if not battles:
        raise GunrackError(f"{option}: these recordings hold no samples")
    return battles
