"""The range for danger: how well each model foretold the true angle of the bullets in observers' recordings."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ...bot.parts import make_dangers
from ...bot.presets import load_settings
from ...bot.settings import BotSettings
from ...config.names import unknown_name
from ...config.plugins import is_plugin, load_class
from ...movement.danger.blend import Blend
from ...movement.danger.model import BINS, FACTORS, SPAN, Danger
from ...royale.errors import GunrackError
from ...royale.events import BulletFiredEvent, Wire
from ...royale.observer import TickEventForObserver
from ...royale.reader import Recording
from ...world.plugin import Bench
from ...world.records import Floats
from ..danger_feed import judged_shots, world_of
from ..pool import Progress, run_all
from .clusters import Estimate, mean, show, show_margin
from .games import Source, distinct_games
from .jobs import TICKS_PER_REPORT, guns_kept_quiet, joined
from .tables import Table

FORMAT_VERSION = 1
FLAT_SHARE = 0.01
"""Of the flat guess is mixed into every model, so that a bullet which it ruled out costs 6.6 bits, not infinity."""
MEANING = (
    "Bits a shot say how much more chance a model gave the true angle than a flat guess does: "
    "0 is no more, 1 is twice as much, and 2 is four times."
)

Models = dict[str, BotSettings]
"""By name, a bot that has each model."""


def find_models(specs: Sequence[str], overrides: Sequence[str] = ()) -> Models:
    """Each spec is `blend`, a file from `gunrack fit danger`, or `file.py:Class`."""
    choices: dict[str, tuple[str, str]] = {}
    for spec in specs:
        name, choice = _choice(spec)
        if choices.setdefault(name, choice) != choice:
            raise GunrackError(f'--dangers: two models are called "{name}"; give one another name')

    def is_for_another(assignment: str, name: str) -> bool:
        table, *keys = map(str.strip, assignment.partition("=")[0].split("."))
        return table == "plugins" and bool(keys) and keys[0] in choices.keys() - {name}

    return {
        name: load_settings(
            "default",
            [
                *(each for each in overrides if not is_for_another(each, name)),
                f"surf.danger={Blend.name}",
                f"surf.{key}={json.dumps(value, ensure_ascii=False)}",
            ],
        )
        for name, (key, value) in choices.items()
    }


def _choice(spec: str) -> tuple[str, tuple[str, str]]:
    """The model's name, and the key under `surf` that chooses it, with its value."""
    if is_plugin(spec) or spec.lower().endswith(".py"):
        return load_class(spec, Danger).name, ("danger", spec)
    if spec.lower().endswith(".npz"):
        return spec, ("model", spec)
    if spec.lower() != Blend.name:
        raise GunrackError("--dangers: " + unknown_name("danger model", spec, [Blend.name]))
    return Blend.name, ("danger", Blend.name)


def find_baseline(models: Models, asked: str) -> str:
    """By its name, or as --dangers gives it."""
    wanted = _choice(asked)[0] if is_plugin(asked) else asked
    for name in models:
        if name.casefold() == wanted.casefold():
            return name
    raise GunrackError("--baseline: " + unknown_name("danger model", asked, list(models)))


@dataclass
class Judged:
    """The shots at one target in one file."""

    source: Source
    target: str
    fired: int = 0
    """At it in a duel, in the rounds that count."""
    rounds: list[int] = field(default_factory=list)
    factors: list[float] = field(default_factory=list)
    ratios: list[list[float]] = field(default_factory=list)
    """By shot and model: the chance that it gave the true guess factor, over that of a flat guess."""
    expected: Any = 0.0
    """By model and bin, the sum of its chances over the shots."""
    benched: Bench = field(default_factory=Bench)
    notes: list[str] = field(default_factory=list)


@dataclass
class Job:
    source: Source
    target: int
    models: Models
    arena: tuple[int, int] | None
    seed: int
    from_round: int

    def run(self, progress: Progress) -> Judged:
        recording = Recording(self.source.path, self.arena)
        judged, world = Judged(self.source, recording.names[self.target]), world_of(recording, self.target)
        benches = {name: Bench() for name in self.models}
        with guns_kept_quiet():
            dangers = [make_dangers(bot, world, self.seed, benches[name]) for name, bot in self.models.items()]
            for shot in judged_shots(self._read(recording, judged, progress), world, dangers):
                if world.duel and self._counts(shot.round) and abs(shot.factor) < SPAN:
                    chances = np.array([each[world.duel.id].chances[shot.slot] for each in dangers], float)
                    judged.rounds.append(shot.round)
                    judged.factors.append(shot.factor)
                    # As the surfer reads them: evenly from the middle of one bin to the next.
                    judged.ratios.append([BINS * float(np.interp(shot.factor, FACTORS, each)) for each in chances])
                    judged.expected += chances
        judged.benched = joined(benches.values())
        if len(judged.factors) < judged.fired / 2:
            seen = f"{len(judged.factors)} of the {judged.fired} shots at {judged.target} are scored"
            recording.notes.append(f"only {seen}; a tank sees a shot only while its radar is locked on the shooter")
        judged.notes = [f"{recording.path}: {note}" for note in recording.notes]
        return judged

    def _counts(self, round_number: int) -> bool:
        return round_number >= self.from_round and (self.target, round_number) not in self.source.repeats

    def _read(self, recording: Recording, judged: Judged, progress: Progress) -> Iterator[Wire]:
        friends = {self.target, *recording.teammates(self.target)}
        size, reported = max(recording.path.stat().st_size, 1), 0.0
        for count, message in enumerate(recording):
            if type(message) is TickEventForObserver and self._counts(message.round_number):
                shooters = [event.bullet.owner_id for event in message.events if type(event) is BulletFiredEvent]
                if len(tanks := message.bot_states) == 2 and self.target in (tanks[0].id, tanks[1].id):
                    judged.fired += sum(shooter not in friends for shooter in shooters)
            if count % TICKS_PER_REPORT == 0:
                done = min(recording.bytes_read / size, 1)
                progress(done - reported)
                reported = done
            yield message
        progress(1 - reported)


def plan(
    paths: Sequence[Path],
    models: Models,
    target: str | None = None,
    arena: tuple[int, int] | None = None,
    seed: int = 0,
    from_round: int = 1,
) -> tuple[list[Job], list[str]]:
    """A job for each game and target, and a note on each file that is left out."""
    sources, notes = distinct_games(paths, target, arena)
    jobs = [Job(source, tank, models, arena, seed, from_round) for source in sources for tank in source.targets]
    why = "a bot's own recording does not show the enemy's bullets"
    if not jobs:
        raise GunrackError(f"{sources[0].path}: {why}; danger models need an observer's (.battle.gz)")
    return jobs, notes + [f"{source.path}: {why}, and is left out" for source in sources if not source.targets]


def judge(jobs: Sequence[Job], workers: int = 1, progress: Progress = lambda _: None) -> list[Judged]:
    """A job is 1 of `progress`."""
    return run_all([job.run for job in jobs], [job.source.path.stat().st_size for job in jobs], workers, progress)


class Scores:
    """Of some targets together. The targets of one game share its rounds."""

    def __init__(self, names: Sequence[str], results: Sequence[Judged]) -> None:
        self.names, self.results = list(names), results
        self.benched = joined(result.benched for result in results)
        rounds = np.array([(each.source.game, number) for each in results for number in each.rounds], int)
        self.rounds, self._clusters = np.unique(rounds.reshape(-1, 2), axis=0, return_inverse=True)
        ratios = np.array([row for each in results for row in each.ratios]).reshape(-1, len(names)).T
        self.shots = ratios.shape[1]
        self.bits = dict(zip(names, np.log2(FLAT_SHARE + (1 - FLAT_SHARE) * ratios), strict=True))
        """By model and shot."""
        self._ruled_out = dict(zip(names, (ratios < FLAT_SHARE).sum(axis=1).tolist(), strict=True))

    def ranking(self) -> list[str]:
        """Best first. A benched model has no place."""
        rated = [name for name in self.names if self.shots and name not in self.benched]
        return sorted(rated, key=lambda name: -self.bits[name].sum())

    def figures(self, baseline: str | None) -> dict[str, Any]:
        none, rated = Estimate(value=None, interval=None), self.ranking()
        figures = {}
        for name in self.names:
            bits = self._mean(self.bits[name]) if name in rated else none
            paired = baseline != name and name in rated and baseline in rated
            figures[name] = {
                "shots": self.shots,
                "bits": bits["value"],
                "interval": bits["interval"],
                "difference": self._mean(self.bits[name] - self.bits[str(baseline)]) if paired else none,
                "ruled_out": self._ruled_out[name] if name in rated else None,
                "benched": self.benched.get(name),
            }
        return figures

    def _mean(self, by_shot: Floats) -> Estimate:
        clusters = self._clusters.ravel()
        return mean(np.bincount(clusters, by_shot).astype(float), np.bincount(clusters).astype(float))


def report(models: Models, results: Sequence[Judged], notes: list[str], baseline: str | None = None) -> dict[str, Any]:
    """The document that `gunrack range --dangers --json` prints. The baseline is the best, unless another is named."""
    pooled, files = Scores(list(models), results), []
    baseline = baseline or next(iter(pooled.ranking()), None)
    for result in results:
        scores = Scores(list(models), [result])
        files.append(
            {
                "file": str(result.source.path),
                "target": result.target,
                "fired": result.fired,
                "shots": scores.shots,
                "rounds": len(scores.rounds),
                "benched": result.benched,
                "dangers": scores.figures(baseline),
            }
        )
    return {
        "format": FORMAT_VERSION,
        "shots": pooled.shots,
        "baseline": baseline,
        "ranking": pooled.ranking(),
        "dangers": pooled.figures(baseline),
        "files": files,
        "notes": list(dict.fromkeys([*notes, *(note for result in results for note in result.notes)])),
    }


def bits_table(figures: dict[str, Any], baseline: str | None) -> Table:
    rated = [(name, each) for name, each in figures.items() if not each["benched"]]
    rows = [
        [
            name,
            f"{each['shots']:,}",
            show(each["bits"], each["interval"], "+.2f"),
            show_margin(each["difference"], "+.2f"),
            show(each["ruled_out"], spec=","),
        ]
        for name, each in sorted(rated, key=lambda item: -(item[1]["bits"] or 0))
    ]
    rows += [[name, "-", "benched", "-", "-"] for name, each in figures.items() if each["benched"]]
    return Table(["model", "shots", "bits a shot", f"minus {baseline or 'the best'}", "ruled out"], rows)
