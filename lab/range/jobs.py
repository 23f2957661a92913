"""Replays many recordings on all cores. What is kept of each is up to a `Keeper`."""

import contextlib
import itertools
import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from ...guns.rack import Rack
from ...guns.settings import GunnerySettings
from ...royale.errors import GunrackError
from ...royale.reader import Recording
from ...world.plugin import Bench
from ..pool import Progress, run_all
from .games import distinct_games
from .replay import Replay, Step
from .samples import Distributions, Sampler, Samples
from .settings import replay_settings

WARM_UP_TICKS = 200
TICKS_PER_REPORT = 256


@dataclass(frozen=True)
class Job:
    path: Path
    arena: tuple[int, int] | None
    targets: list[int]
    settings: GunnerySettings
    seed: int
    notes: list[str]
    game: int
    repeats: set[tuple[int, int]]
    """These two are as in `Source`."""
    from_round: int
    """Guns learn from earlier rounds and from repeats, but those give no samples."""


class Keeper:
    """Takes one target's samples, in the process that replays them, and then travels back."""

    spread: Sequence[int] = ()
    """The guns whose distributions it wants."""

    def see(self, step: Step, rack: Rack) -> None:
        """After each tick."""

    def take(self, samples: Samples, distributions: Distributions) -> None:
        raise NotImplementedError

    def finish(self, rack: Rack) -> None:
        """After the last batch."""


Kept = TypeVar("Kept", bound=Keeper)
NewKeeper = Callable[[Path, str, Rack], Kept]
"""Given the file, the target's name and its rack. It must pickle."""


@dataclass
class TargetResult(Generic[Kept]):
    """Of one target in one file."""

    path: Path
    game: int
    target: str
    guns: list[str]
    powers: tuple[float, ...]
    ticks: int
    trace_misses: int
    benched: Bench
    kept: Kept


@dataclass
class Finished(Generic[Kept]):
    outcomes: list[TargetResult[Kept]]
    notes: list[str]
    started: float
    ended: float
    cpu_seconds: float
    """These three leave out the loading of kernels."""


def plan(
    paths: Sequence[Path],
    target: str | None = None,
    guns: Sequence[str] = (),
    overrides: Sequence[str] = (),
    arena: tuple[int, int] | None = None,
    seed: int | None = None,
    from_round: int = 1,
) -> list[Job]:
    """A job for each file that adds something. Every first line is checked before any work is done."""
    sources, notes = distinct_games(paths, target, arena)
    jobs = []
    for source in sources:
        recording = Recording(source.path, arena)
        if target and recording.header:
            recording.notes.append("--target is ignored: a bot's own recording does not name its opponents")
        settings, own_seed = replay_settings(recording, guns, overrides)
        notes += [f"{source.path}: {note}" for note in recording.notes]
        its_seed = own_seed if seed is None else seed
        jobs.append(
            Job(source.path, arena, source.targets, settings, its_seed, notes, source.game, source.repeats, from_round)
        )
        notes = []
    return jobs


def run(
    jobs: Sequence[Job],
    new_keeper: NewKeeper[Kept],
    workers: int = 1,
    progress: Progress = lambda _: None,
    distributions: bool = False,
) -> Finished[Kept]:
    """Outcomes come in the order of the files and their targets. A job is 1 of `progress`."""
    shares = [(job, 1.0) for job in jobs]
    if workers > 1 and len(jobs) < 2 * workers:  # too few to keep all busy, so parse once for each target
        shares = [
            (replace(job, targets=targets), 1 / max(len(job.targets), 1))
            for job in jobs
            for targets in [[target] for target in job.targets] or [[]]
        ]
    tasks = [_Task(job, share, new_keeper, distributions) for job, share in shares]
    parts = run_all([task.run for task in tasks], [task.job.path.stat().st_size for task in tasks], workers, progress)
    return Finished(
        [outcome for part in parts for outcome in part.outcomes],
        list(dict.fromkeys(note for part in parts for note in part.notes)),
        min(part.started for part in parts),
        max(part.ended for part in parts),
        sum(part.cpu_seconds for part in parts),
    )


@dataclass
class _Task(Generic[Kept]):
    job: Job
    share: float
    new_keeper: NewKeeper[Kept]
    distributions: bool

    def run(self, progress: Progress) -> Finished[Kept]:
        with guns_kept_quiet():
            self._feed(self._replay(), lambda *_: _Discard(), lambda _: None, WARM_UP_TICKS)
            started, cpu = time.time(), time.process_time()
            replay = self._replay()
            outcomes = self._feed(replay, self.new_keeper, progress)
        notes = list(replay.recording.notes)
        for outcome in outcomes:
            notes += [
                f'gun "{gun}" was benched against {outcome.target}: {why}' for gun, why in outcome.benched.items()
            ]
        if not outcomes:
            notes.append("there is no target to shoot at")
        notes = self.job.notes + [f"{self.job.path}: {note}" for note in notes]
        return Finished(outcomes, notes, started, time.time(), time.process_time() - cpu)

    def _replay(self) -> Replay:
        job = self.job
        return Replay(Recording(job.path, job.arena), job.settings, job.seed, job.targets, self.distributions)

    def _feed(
        self, replay: Replay, new_keeper: NewKeeper[Any], progress: Progress, most_ticks: int | None = None
    ) -> list[TargetResult[Any]]:
        recording, job, path = replay.recording, self.job, self.job.path
        lanes: dict[int, tuple[Rack, Sampler, TargetResult[Any]]] = {}

        def open_new_lanes() -> None:
            for target in replay.racks.keys() - lanes.keys():
                rack, name = replay.racks[target], recording.names.get(target, f"opponent {target}")
                keeper = new_keeper(path, name, rack)
                outcome = TargetResult(
                    path, job.game, name, rack.names, job.settings.rack.powers, 0, 0, rack.benched, keeper
                )
                lanes[target] = rack, Sampler(rack, keeper.take, keeper.spread), outcome

        open_new_lanes()
        size, reported = max(path.stat().st_size, 1), 0.0
        for count, step in enumerate(itertools.islice(replay, most_ticks)):
            if len(lanes) < len(replay.racks):
                open_new_lanes()
            for target, (rack, sampler, outcome) in lanes.items():
                observed, number = target in step.observed, step.tick.round_number
                outcome.ticks += observed
                counts = number >= job.from_round and (target, number) not in job.repeats
                sampler.collect(observed and counts, target in step.aimed)
                outcome.kept.see(step, rack)
            if count % TICKS_PER_REPORT == 0:
                done = self.share * min(recording.bytes_read / size, 1)
                progress(done - reported)
                reported = done
        progress(self.share - reported)
        for rack, sampler, outcome in lanes.values():
            sampler.flush()
            outcome.kept.finish(rack)
            outcome.trace_misses = rack.trace_misses
        repeated = {target for target, _ in job.repeats}
        return [
            outcome
            for target, (_, sampler, outcome) in sorted(lanes.items())
            if sampler.count or target not in repeated
        ]


def joined(benches: Iterable[Bench]) -> Bench:
    bench = Bench()
    for each in benches:
        bench |= each
    return bench


def fail_if_benched(bench: Bench, where: str = "") -> None:
    if bench:
        causes = "; ".join(f'"{name}" failed: {cause}' for name, cause in bench.items())
        raise GunrackError(f"{where}{causes} (--traceback shows all that it raised)")


class _Discard(Keeper):
    def take(self, samples: Samples, distributions: Distributions) -> None:
        pass


@contextlib.contextmanager
def guns_kept_quiet() -> Iterator[None]:
    """A gun's prints stay out of the JSON, and its benching is a note that names the file."""
    rack_log = logging.getLogger(Bench.__module__)
    rack_log.disabled = True
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        rack_log.disabled = False
