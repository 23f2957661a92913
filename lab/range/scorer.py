"""Sums one target's samples, round by round, into all that the range reports."""

import itertools
from pathlib import Path

import numpy as np

from ...guns.rack import Rack
from ...world.records import Floats
from .jobs import Keeper
from .rows import RowParts
from .samples import Distributions, Samples, actual_factors, wall_room, would_hit

Cell = tuple[str, str]
"""A split and one of its bands, or another quantity that is averaged over samples."""

ALL, FIRING = ("ticks", "all"), ("ticks", "firing")
BAND_EDGES = {"distance": (150, 300, 450, 600), "lateral_speed": (1, 3, 5, 7), "wall_room": (50, 100, 200, 400)}
SPLITS = ("power", *BAND_EDGES)
SLIPS = {"flipped": -1.0, "radians": 180 / np.pi}
"""The factor on a gun's lead that would mend each."""
ERRORS = ("degrees", "guess_factor", "size")

WIDEST_FACTOR, FACTOR_BINS = 1.25, 25
FACTORS = (np.arange(FACTOR_BINS) - FACTOR_BINS // 2) * 2 * WIDEST_FACTOR / FACTOR_BINS
"""The middles of the histograms' bins. The outermost take in all that lies beyond."""


class Scorer(Keeper):
    def __init__(self, rows: tuple[Path, Path] | None, path: Path, target: str, rack: Rack) -> None:
        """`rows` is the folder for parts and the file that they are meant for."""
        self.cells: list[Cell] = [ALL, FIRING, *(("power", f"{power:g}") for power in rack.powers)]
        for split, edges in BAND_EDGES.items():
            self.cells += [(split, f"{low}-{high}") for low, high in itertools.pairwise((0, *edges))]
            self.cells.append((split, f"{edges[-1]}+"))
        self.cells += [("slip", slip) for slip in SLIPS] + [("error", unit) for unit in ERRORS]
        self.by_round: dict[int, Floats] = {}
        """By gun and cell: the hits or the sum of the errors, and the samples."""
        self.aims = np.zeros((len(rack.names), FACTOR_BINS, FACTOR_BINS), np.int64)
        """Samples by gun, aimed guess factor and actual one."""
        self.rows = rows and RowParts(*rows, [(str(path), target, gun) for gun in rack.names], rack.powers)
        self._powers = len(rack.powers)

    def take(self, samples: Samples, distributions: Distributions) -> None:
        numbers, starts = np.unique(samples.waves["round"], return_index=True)
        for number, start, end in zip(numbers.tolist(), starts, [*starts[1:], None], strict=True):
            part = Samples(samples.waves[start:end], samples.results[:, start:end], samples.scenes[start:end])
            self.by_round[number] = self.by_round.get(number, 0) + self._add(part)
        if self.rows:
            self.rows.write(samples)

    def finish(self, rack: Rack) -> None:
        self.tally = rack.tally

    def _add(self, samples: Samples) -> Floats:
        waves, scenes, counted = samples.waves, samples.scenes, samples.results["counted"]
        offsets = np.where(counted, samples.results["offset"], 0)
        actual, aimed = actual_factors(waves), offsets / waves["full_factor"]
        for histogram, its_aims, its_counted in zip(self.aims, _bins(aimed), counted, strict=True):
            pairs = (its_aims * FACTOR_BINS + _bins(actual))[its_counted]
            histogram += np.bincount(pairs, minlength=histogram.size).reshape(histogram.shape)

        members = [np.ones(len(waves), bool), waves["fired"], *(waves["bin"] == at for at in range(self._powers))]
        measures = waves["distance"], np.abs(scenes["lateral_speed"]), wall_room(scenes, 1.0)
        for measure, edges in zip(measures, BAND_EDGES.values(), strict=True):
            members += list(np.digitize(measure, edges) == np.arange(len(edges) + 1)[:, None])
        sums = [
            np.einsum("gs,cs->gc", chosen.astype(np.float32), np.array(members, np.float32))
            for chosen in (samples.results["hit"] & counted, counted)
        ]
        error = aimed - actual
        others = [would_hit(waves, factor * offsets) for factor in SLIPS.values()]
        others += [error * np.abs(waves["full_factor"]), error, np.abs(error)]
        other_sums = [np.column_stack((each.sum(axis=1, where=counted), counted.sum(axis=1))) for each in others]
        return np.concatenate((np.stack(sums, axis=-1), np.stack(other_sums, axis=1)), axis=1)


def _bins(factors: Floats) -> np.ndarray:
    return np.clip((factors + WIDEST_FACTOR) * FACTOR_BINS / (2 * WIDEST_FACTOR), 0, FACTOR_BINS - 1).astype(np.int64)
