"""The range's figures: every gun's hit rates, its errors, and its difference from another gun."""

import contextlib
import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...config.names import unknown_name
from ...config.plugins import is_plugin
from ...guns.catalog import BUILT_IN, gun_class
from ...royale.errors import GunrackError
from ...world.records import Floats
from ..pool import Progress
from .clusters import Estimate, hit_rate, mean, points, sign
from .jobs import Finished, Job, TargetResult, joined, run
from .rows import folder_for_parts, join_parts
from .scorer import ALL, ERRORS, FIRING, SLIPS, SPLITS, Cell, Scorer

FORMAT_VERSION = 1
SLIP_GAIN = 1.5
"""A lead is suspect if mending it would multiply the hits by this much."""


def shoot(
    jobs: Sequence[Job], workers: int = 1, progress: Progress = lambda _: None, rows: Path | None = None
) -> Finished[Scorer]:
    """`rows` names a file for every sample."""
    with folder_for_parts(rows) if rows else contextlib.nullcontext() as folder:
        finished = run(jobs, functools.partial(Scorer, (folder, rows) if folder and rows else None), workers, progress)
        if rows:
            join_parts([part for each in finished.outcomes if each.kept.rows for part in each.kept.rows.parts], rows)
    return finished


def score(
    jobs: Sequence[Job], workers: int = 1, progress: Progress = lambda _: None, rows: Path | None = None
) -> dict[str, Any]:
    return report(shoot(jobs, workers, progress, rows))


def find_baseline(jobs: Sequence[Job], asked: str) -> str:
    """The name of the gun that `asked` means: by its name, as --guns gives it, or by its class."""
    names = {spec: gun_class(spec).name for job in jobs for spec in job.settings.rack.guns}
    wanted = gun_class(asked).name if is_plugin(asked) else asked
    by_name = [name for name in names.values() if name.casefold() == wanted.casefold()]
    by_class = [name for spec, name in names.items() if spec.endswith(f":{asked}")]
    if found := by_name or by_class:
        return found[0]
    raise GunrackError("--baseline: " + unknown_name("gun", asked, list(names.values())))


def report(finished: Finished[Scorer], baseline: str | None = None) -> dict[str, Any]:
    """The document that `gunrack range --json` prints. The baseline is the best gun, unless another is named."""
    results, pooled = finished.outcomes, Scores(finished.outcomes)
    baseline = baseline or next(iter(pooled.ranking()), None)
    ticks = sum(result.ticks for result in results)
    return {
        "format": FORMAT_VERSION,
        "ticks": ticks,
        "ticks_per_s": ticks / max(finished.ended - finished.started, 1e-6),
        "ticks_per_cpu_s": ticks / max(finished.cpu_seconds, 1e-6),
        "baseline": baseline,
        "ranking": pooled.ranking(),
        "guns": pooled.figures(baseline),
        "files": [
            {
                "file": str(result.path),
                "target": result.target,
                "ticks": result.ticks,
                "rounds": len(result.kept.by_round),
                "trace_misses": result.trace_misses,
                "benched": result.benched,
                "guns": Scores([result]).figures(baseline),
            }
            for result in results
        ],
        "notes": finished.notes,
    }


class Scores:
    """Of some targets together. The targets of one game share its rounds."""

    def __init__(self, results: Sequence[TargetResult[Scorer]]) -> None:
        self.results = results
        self.guns = list(dict.fromkeys(gun for result in results for gun in result.guns))
        self.benched = joined(result.benched for result in results)
        self.rounds = sorted({(result.game, number) for result in results for number in result.kept.by_round})
        self._cells = list(dict.fromkeys(cell for result in results for cell in result.kept.cells))
        rows = {key: row for row, key in enumerate(self.rounds)}
        # A bot's own recording brings its own rack, and two guns are compared only where both were in it.
        self._sums: dict[tuple[str, ...], Floats] = {}
        for result in results:
            shape = len(rows), len(result.guns), len(self._cells), 2
            if (rack := tuple(result.guns)) not in self._sums:
                self._sums[rack] = np.zeros(shape)
            columns = [self._cells.index(cell) for cell in result.kept.cells]
            for number, sums in result.kept.by_round.items():
                self._sums[rack][rows[result.game, number]][:, columns] += sums

    def by_round(self, gun: str, cell: Cell = ALL, beside: str | None = None) -> Floats:
        """The sums, and under them the samples. With `beside`, only of targets that this other gun met too."""
        total = np.zeros((2, len(self.rounds)))
        for rack, sums in self._sums.items():
            if gun in rack and (beside is None or beside in rack):
                total += sums[:, rack.index(gun), self._cells.index(cell)].T
        return total

    def ranking(self) -> list[str]:
        """Best first. A benched gun has no place."""
        totals = {gun: self.by_round(gun).sum(axis=1) for gun in self.guns if gun not in self.benched}
        rates = {gun: hits / samples for gun, (hits, samples) in totals.items() if samples}
        return sorted(rates, key=lambda gun: -rates[gun])

    def difference(self, gun: str, baseline: str | None, cell: Cell = ALL) -> Estimate:
        if baseline in (None, gun) or {gun, baseline} & self.benched.keys():
            return {"value": None, "interval": None}
        hits, samples = self.by_round(gun, cell, baseline)
        return points(hits - self.by_round(str(baseline), cell, gun)[0], samples)

    def aims(self, gun: str) -> np.ndarray:
        """Samples by aimed guess factor and actual one."""
        return np.sum([each.kept.aims[each.guns.index(gun)] for each in self.results if gun in each.guns], axis=0)

    def figures(self, baseline: str | None) -> dict[str, Any]:
        return {gun: self._figures(gun, baseline) for gun in self.guns}

    def _figures(self, gun: str, baseline: str | None) -> dict[str, Any]:
        def rate(cell: Cell) -> dict[str, Any]:
            unrated = {"hit_rate": None, "interval": None} if gun in self.benched else {}
            return {**hit_rate(*self.by_round(gun, cell)), **unrated}

        tallies = [each.kept.tally[each.guns.index(gun)] for each in self.results if gun in each.guns]
        return {
            **rate(ALL),
            "benched": self.benched.get(gun),
            "difference": self.difference(gun, baseline),
            "firing": rate(FIRING) | {"difference": self.difference(gun, baseline, FIRING)},
            **{f"by_{split}": {band: rate((split, band)) for band in self._bands(split)} for split in SPLITS},
            "error": {unit: mean(*self.by_round(gun, ("error", unit))) for unit in ERRORS},
            "slip": self._slip(gun),
            "interpolated": {
                key: sum(int(tally[f"interpolated_{key}"].sum()) for tally in tallies) for key in ("samples", "hits")
            },
        }

    def _bands(self, split: str) -> list[str]:
        bands = [band for its_split, band in self._cells if its_split == split]
        return sorted(bands, key=float) if split == "power" else bands

    def _slip(self, gun: str) -> dict[str, Any] | None:
        """The slip in a user's gun whose mending would clearly gain the most."""
        if gun in BUILT_IN or gun in self.benched:
            return None
        hits, samples = self.by_round(gun)
        mended = {slip: self.by_round(gun, ("slip", slip))[0] for slip in SLIPS}
        slip = max(mended, key=lambda slip: mended[slip].sum())
        if mended[slip].sum() > SLIP_GAIN * hits.sum() and sign(points(mended[slip] - hits, samples)) > 0:
            return {"kind": slip, **hit_rate(mended[slip], samples)}
        return None
