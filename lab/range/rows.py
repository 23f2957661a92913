"""Saves a row for each sample and gun, as CSV or Parquet, without holding them all."""

import contextlib
import csv
import importlib.util
import io
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...royale.errors import GunrackError
from ...royale.files import check_output, replacing
from .samples import Samples, actual_factors, shares, wall_room

SCENE_COLUMNS = (
    *("bearing", "lateral_speed", "advancing_speed", "orbit", "acceleration", "turn_rate"),
    *("since_reversal", "since_braking", "since_shot", "turns_to_shot", "shot_power"),
    *("target_x", "target_y", "target_direction", "target_speed", "target_energy"),
    *("shooter_x", "shooter_y", "shooter_energy", "width", "height"),
)
COLUMNS = ["file", "target", "gun", "round", "tick", "power", "confidence", "share", "hit", "aim"]
WAVE_COLUMNS = ["hit_from", "hit_to", "range", "guess_factor", "fired", "room_ahead", "room_behind", *SCENE_COLUMNS]
COLUMNS += WAVE_COLUMNS
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@contextlib.contextmanager
def folder_for_parts(out: Path) -> Iterator[Path]:
    """Refuses an output that cannot be written before any work is done."""
    check_output(out, "--rows", ".csv", ".parquet")
    if out.suffix.lower() == ".parquet" and not importlib.util.find_spec("pyarrow"):
        raise GunrackError(f'{out}: use .csv, or for Parquet run pip install ".[parquet]" in a clone of gunrack')
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=out.parent, prefix=".gunrack-rows-") as folder:
            yield Path(folder)
    except OSError as error:
        raise GunrackError(f"{out}: cannot be written: {error.strerror or error}") from error


class RowParts:
    """One target's rows, a file for each batch, written by whichever process replays it."""

    def __init__(self, folder: Path, out: Path, labels: Sequence[tuple[str, str, str]], powers: np.ndarray) -> None:
        """`labels` has the file, target and name of each gun."""
        self.parts: list[Path] = []
        self._folder, self._is_csv = folder, out.suffix.lower() == ".csv"
        self._labels = [[text.encode(errors="replace").decode() for text in label] for label in labels]
        self._powers = powers

    def write(self, samples: Samples) -> None:
        with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
            self.parts.append(Path(file.name))
            (self._write_csv if self._is_csv else self._write_parquet)(samples, file)

    def _write_csv(self, samples: Samples, file: Any) -> None:
        # Every gun shares the wave's numbers, and formatting is most of the cost, so they are formatted once.
        waves, shared = samples.waves, _wave_columns(samples)
        times = zip(waves["round"].tolist(), waves["turn"].tolist(), self._powers[waves["bin"]].tolist(), strict=True)
        template = ",".join(["%.9g"] * len(shared))
        around = [
            (f"{round_number},{turn},{power}", template % tuple(numbers))
            for (round_number, turn, power), numbers in zip(times, np.column_stack(shared).tolist(), strict=True)
        ]
        for label, results in zip(self._labels, samples.results, strict=True):
            names = _csv_text(label)
            share_texts = [f"{share:.7g}" if share == share else "" for share in shares(results).tolist()]
            rows = [
                f"{names},{when},{confidence:.7g},{share},{hit:d},{offset:.9g},{where}\n"
                for (when, where), (offset, confidence, _, hit, counted), share in zip(
                    around, results.tolist(), share_texts, strict=True
                )
                if counted
            ]
            file.write("".join(rows).encode())

    def _write_parquet(self, samples: Samples, file: Any) -> None:
        import pyarrow as pa
        from pyarrow import parquet

        tables, shared = [], _wave_columns(samples)
        for label, results in zip(self._labels, samples.results, strict=True):
            counted = results["counted"]
            waves, results = samples.waves[counted], results[counted]
            numbers = [waves["round"], waves["turn"], self._powers[waves["bin"]], results["confidence"]]
            numbers += [shares(results), results["hit"], results["offset"], *(column[counted] for column in shared)]
            columns = [pa.repeat(text, len(waves)) for text in label]
            columns += [pa.array(np.ascontiguousarray(column), from_pandas=True) for column in numbers]
            tables.append(pa.table(columns, names=COLUMNS))
        parquet.write_table(pa.concat_tables(tables), file)


def _wave_columns(samples: Samples) -> list[np.ndarray]:
    waves, scenes = samples.waves, samples.scenes
    outcome = [waves["low"], waves["high"], waves["distance"], actual_factors(waves), waves["fired"]]
    return [*outcome, wall_room(scenes, 1.0), wall_room(scenes, -1.0), *(scenes[name] for name in SCENE_COLUMNS)]


def join_parts(parts: Sequence[Path], out: Path) -> None:
    with replacing(out) as draft:
        if out.suffix.lower() == ".csv":
            with draft.open("wb") as file:
                file.write(",".join(COLUMNS).encode() + b"\n")
                for part in parts:
                    with part.open("rb") as source:
                        shutil.copyfileobj(source, file)
                    part.unlink()
        else:
            from pyarrow import parquet

            if not parts:
                raise GunrackError(f"{out}: there are no samples to save")
            with parquet.ParquetWriter(draft, parquet.read_schema(parts[0])) as writer:
                for part in parts:
                    writer.write_table(parquet.read_table(part))


def _csv_text(texts: Sequence[str]) -> str:
    """Fields that a spreadsheet will not take for formulas."""
    line = io.StringIO()
    csv.writer(line).writerow("'" * text.lstrip(" ").startswith(FORMULA_STARTS) + text for text in texts)
    return line.getvalue().removesuffix("\r\n")
