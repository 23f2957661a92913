"""Every gun's hit rate on recordings: overall, by power and by distance."""

import contextlib
import functools
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...guns.rack import Rack
from ..pool import Progress
from .clusters import hit_rate
from .jobs import Job, Keeper, TargetResult, run
from .rows import RowParts, folder_for_parts, join_parts
from .samples import Distributions, Samples

FORMAT_VERSION = 1
DISTANCE_EDGES = (150, 300, 450, 600)
DISTANCE_BANDS = ("0-150", "150-300", "300-450", "450-600", "600+")


class Scorer(Keeper):
    def __init__(self, rows: tuple[Path, Path] | None, path: Path, target: str, rack: Rack) -> None:
        """`rows` is the folder for parts and the file that they are meant for."""
        self.by_round: dict[int, np.ndarray] = {}
        """By gun, power bin and distance band: the hits and the samples."""
        self.rows = rows and RowParts(*rows, [(str(path), target, gun) for gun in rack.names], rack.powers)
        self.shape = len(rack.names), len(rack.powers), len(DISTANCE_BANDS), 2

    def take(self, samples: Samples, distributions: Distributions) -> None:
        waves = samples.waves
        cells = waves["bin"] * len(DISTANCE_BANDS) + np.digitize(waves["distance"], DISTANCE_EDGES)
        rounds, starts = np.unique(waves["round"], return_index=True)
        for number, start, end in zip(rounds.tolist(), starts, [*starts[1:], len(waves)], strict=True):
            counts = self.by_round.setdefault(number, np.zeros(self.shape, np.int64)).reshape(self.shape[0], -1, 2)
            for count, results in zip(counts, samples.results[:, start:end], strict=True):
                for column, chosen in enumerate((results["hit"] & results["counted"], results["counted"])):
                    count[:, column] += np.bincount(cells[start:end][chosen], minlength=len(count))
        if self.rows:
            self.rows.write(samples)

    def finish(self, rack: Rack) -> None:
        self.tally = rack.tally


def score(
    jobs: Sequence[Job], workers: int = 1, progress: Progress = lambda _: None, rows: Path | None = None
) -> dict[str, Any]:
    """The document that `gunrack range --json` prints. `rows` names a file for every sample."""
    with folder_for_parts(rows) if rows else contextlib.nullcontext() as folder:
        finished = run(jobs, functools.partial(Scorer, (folder, rows) if folder and rows else None), workers, progress)
        outcomes = finished.outcomes
        if folder and rows:
            join_parts([part for each in outcomes if each.kept.rows for part in each.kept.rows.parts], folder, rows)
    ticks = sum(outcome.ticks for outcome in outcomes)
    return {
        "format": FORMAT_VERSION,
        "ticks": ticks,
        "ticks_per_s": ticks / max(finished.ended - finished.started, 1e-6),
        "ticks_per_cpu_s": ticks / max(finished.cpu_seconds, 1e-6),
        "guns": _rates(outcomes),
        "files": [
            {
                "file": str(outcome.path),
                "target": outcome.target,
                "ticks": outcome.ticks,
                "rounds": len(outcome.kept.by_round),
                "trace_misses": outcome.trace_misses,
                "benched": outcome.benched,
                "guns": _rates([outcome]),
            }
            for outcome in outcomes
        ],
        "notes": finished.notes,
    }


def _rates(outcomes: Sequence[TargetResult[Scorer]]) -> dict[str, Any]:
    return {gun: _rates_of(gun, outcomes) for gun in dict.fromkeys(gun for each in outcomes for gun in each.guns)}


def _rates_of(gun: str, outcomes: Sequence[TargetResult[Scorer]]) -> dict[str, Any]:
    outcomes = [outcome for outcome in outcomes if gun in outcome.guns]
    powers = sorted({power for outcome in outcomes for power in outcome.powers})
    shape = len(powers), len(DISTANCE_BANDS), 2
    by_round: dict[tuple[int, int], np.ndarray] = defaultdict(lambda: np.zeros(shape))  # two targets share a round
    interpolated = {"samples": 0, "hits": 0}
    for outcome in outcomes:
        index, columns = outcome.guns.index(gun), [powers.index(power) for power in outcome.powers]
        for number, round_counts in outcome.kept.by_round.items():
            np.add.at(by_round[outcome.game, number], columns, round_counts[index])
        for key in interpolated:
            interpolated[key] += int(outcome.kept.tally[index][f"interpolated_{key}"].sum())
    counts = np.array(list(by_round.values())).reshape(-1, *shape)
    return {
        **hit_rate(*counts.sum((1, 2)).T),
        "by_power": {f"{power:g}": hit_rate(*counts[:, at].sum(1).T) for at, power in enumerate(powers)},
        "by_distance": {band: hit_rate(*counts[:, :, at].sum(1).T) for at, band in enumerate(DISTANCE_BANDS)},
        "interpolated": interpolated,
    }
