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
from .samples import Samples, shares

COLUMNS = ["file", "target", "gun", "round", "tick", "power", "confidence", "share", "hit"]
COLUMNS += ["aim", "hit_from", "hit_to", "range"]
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@contextlib.contextmanager
def folder_for_parts(out: Path) -> Iterator[Path]:
    """Refuses an output that cannot be written before any work is done."""
    if out.suffix.lower() not in (".csv", ".parquet"):
        raise GunrackError(f"{out}: rows are saved as .csv or .parquet")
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
        powers = self._powers.tolist()
        around = [
            (f"{round_number},{turn},{powers[bin_]}", f"{low:.9g},{high:.9g},{distance:.7g}")
            for round_number, turn, bin_, distance, low, high in samples.waves.tolist()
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

        tables = []
        for label, results in zip(self._labels, samples.results, strict=True):
            waves, results = samples.waves[results["counted"]], results[results["counted"]]
            numbers = [waves["round"], waves["turn"], self._powers[waves["bin"]], results["confidence"]]
            numbers += [shares(results), results["hit"], results["offset"], waves["low"], waves["high"]]
            numbers += [waves["distance"]]
            columns = [pa.repeat(text, len(waves)) for text in label]
            columns += [pa.array(np.ascontiguousarray(column), from_pandas=True) for column in numbers]
            tables.append(pa.table(columns, names=COLUMNS))
        parquet.write_table(pa.concat_tables(tables), file)


def join_parts(parts: Sequence[Path], folder: Path, out: Path) -> None:
    """`out` changes only once it is whole."""
    whole = folder / "whole"
    if out.suffix.lower() == ".csv":
        with whole.open("wb") as file:
            file.write(",".join(COLUMNS).encode() + b"\n")
            for part in parts:
                with part.open("rb") as source:
                    shutil.copyfileobj(source, file)
                part.unlink()
    else:
        from pyarrow import parquet

        if not parts:
            raise GunrackError(f"{out}: there are no samples to save")
        with parquet.ParquetWriter(whole, parquet.read_schema(parts[0])) as writer:
            for part in parts:
                writer.write_table(parquet.read_table(part))
    whole.replace(out)


def _csv_text(texts: Sequence[str]) -> str:
    """Fields that a spreadsheet will not take for formulas."""
    line = io.StringIO()
    csv.writer(line).writerow("'" * text.lstrip(" ").startswith(FORMULA_STARTS) + text for text in texts)
    return line.getvalue().removesuffix("\r\n")
