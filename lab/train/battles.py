"""The battles that a training learns from: its own, and those that earlier trainings kept."""

import pickle
import zlib
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from ...royale.errors import GunrackError
from ..runner.experiment import Experiment
from .sampling import RECORDING, SUMMARY, Summary

BATTLES, IDENTITY = "battles", "identity.json"

Document = TypeVar("Document", bound=BaseModel)


class Kept(NamedTuple):
    stem: Path
    """With a model's name as its suffix, the file of that model's samples."""
    recording: Path
    summary: Summary

    def samples(self, model: str) -> dict[str, Any]:
        """By opponent."""
        file = self.stem.with_suffix(f".{model}")
        try:
            return dict(pickle.loads(file.read_bytes()))
        except Exception:  # a garbled pickle raises anything
            raise GunrackError(
                f"{file}: is missing or damaged; delete {self.stem}.{SUMMARY} to make it again"
            ) from None


def is_whole(stem: Path) -> bool:
    return stem.with_suffix(f".{SUMMARY}").exists()


def kept(stem: Path, recording: Path | None = None) -> Kept:
    summary = _read(Summary, stem.with_suffix(f".{SUMMARY}"), "delete it, or give another folder")
    return Kept(stem, recording or stem.with_suffix(f".{RECORDING}"), summary)


def identity_of(folder: Path) -> Experiment:
    return _read(Experiment, folder / IDENTITY, "give another folder")


def recorded_in(earlier: Path, folder: Path) -> list[Kept]:
    """The battles that an earlier training played, each with the place in `folder` for its new samples."""
    stems = sorted(file.with_name(file.name.partition(".")[0]) for file in (earlier / BATTLES).glob(f"*.{RECORDING}"))
    if not (battles := [kept(stem) for stem in stems if is_whole(stem)]):
        raise GunrackError(f"--earlier {earlier}: is not the folder of a training that has played battles")
    mark = f"{zlib.crc32(identity_of(earlier).model_dump_json().encode()):08x}"
    return [each._replace(stem=folder / BATTLES / f"{each.stem.name}-{mark}") for each in battles]


def _read(document: type[Document], file: Path, advice: str) -> Document:
    try:
        return document.model_validate_json(file.read_bytes())
    except (OSError, ValidationError):
        raise GunrackError(f"{file}: is missing or damaged; {advice}") from None
