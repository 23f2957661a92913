"""What a worker does: it plays a battle for so many turns, and turns the ticks into each model's samples."""

import contextlib
import gzip
import itertools
import math
import os
import pickle
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ...arena.match import play_match
from ...royale.errors import GunrackError
from ...royale.events import Wire
from ...royale.files import replacing
from ...royale.lines import Lines
from ...royale.messages import GameSetup
from ...royale.observer import TickEventForObserver
from ...royale.reader import MESSAGE, Recording
from ...royale.recorder import GZIP_LEVEL
from ..fit.models import ACE_NETWORKS, DANGER_NETWORK, KNN_WEIGHTS, MELEE_MODELS
from ..pool import Progress
from ..roster import OutsideBot
from ..runner.battle import Played, Task, fight, start_bots
from .population import Role

SUBJECT = "gunrack subject"
"""The name of the bot that is trained, which is the first of each battle."""
RECORDING, SUMMARY = "battle.gz", "json"
"""Suffixes of a battle's files. Each model's samples have its name."""
TURNS_A_ROUND = 1500
"""A battle over sockets cannot be cut short, so it gets as many rounds of this usual length as are needed."""
MELEE_TURNS_SHARE = 0.3
"""Each turn of a melee costs as much as several of a duel, and shows nine opponents."""


class Summary(BaseModel):
    """Of one battle. It is written last, and so says that the other files are whole."""

    roles: dict[str, Role]
    """By opponent, in the order of their tanks."""
    turns: int
    playing: float
    sampling: float
    """These two are CPU seconds."""


class _Ticks(Recording):
    """An observer's recording in memory, so that it is not parsed once for each model."""

    def __init__(self, path: Path, setup: GameSetup, names: dict[int, str], ticks: list[Wire]) -> None:
        self.path, self.setup, self.names, self.ticks = path, setup, names, ticks
        self.header, self.teams = None, {}

    def __iter__(self) -> Iterator[Wire]:
        return iter(self.ticks)


class _EnoughError(Exception):
    pass


def cpu_seconds() -> float:
    """Of this process, and of those that it started and that have ended."""
    return sum(os.times()[:4])


def sample(turns: int, roles: dict[str, Role], task: Task) -> Played:
    """Its `recording` is a pickle of files' contents, by suffix."""
    began, (_, *labels) = cpu_seconds(), task.battle.bots
    try:
        if isinstance(task.bots[1], OutsideBot):
            game, recording = _play_over_sockets(task, turns)
        else:
            game, recording = _play_in_process(
                task, turns if len(labels) == 1 else math.ceil(turns * MELEE_TURNS_SHARE)
            )
    except GunrackError as error:
        return task.void(str(error))
    except Exception as error:
        return task.void(f"a bot crashed: {error!r:.200}")
    files = {RECORDING: gzip.compress("".join(each.to_json() + "\n" for each in recording).encode(), GZIP_LEVEL)}
    played = cpu_seconds()
    files |= _samples(game, labels)
    costs = {"playing": played - began, "sampling": cpu_seconds() - played}
    summary = Summary(roles={label: roles[label] for label in labels}, turns=len(game.ticks), **costs)
    return Played(task.battle, pickle.dumps(files | {SUMMARY: summary.model_dump_json().encode()}))


def sample_again(path: Path, summary: Summary, stem: Path, progress: Progress) -> None:
    """Write the samples of a battle that an earlier training recorded."""
    began, recording = cpu_seconds(), Recording(path)
    ticks: list[Wire] = [one for one in recording if type(one) is TickEventForObserver]
    write_files(stem, _samples(_Ticks(path, recording.setup, recording.names, ticks), list(summary.roles)))
    summary = summary.model_copy(update={"sampling": cpu_seconds() - began})
    write_files(stem, {SUMMARY: summary.model_dump_json().encode()})
    progress(1)


def write_files(stem: Path, files: dict[str, bytes]) -> None:
    for suffix, content in files.items():
        with replacing(stem.with_suffix(f".{suffix}")) as draft:
            draft.write_bytes(content)


def _samples(game: _Ticks, labels: Sequence[str]) -> dict[str, bytes]:
    subject = next(tank for tank, name in game.names.items() if name == SUBJECT)
    label_of = dict(zip((tank for tank in game.names if tank != subject), labels, strict=True))
    opponents = list(label_of)
    targets = {DANGER_NETWORK: [subject], ACE_NETWORKS: opponents, KNN_WEIGHTS: opponents}
    return {
        model.name: pickle.dumps({label_of[tank]: found for tank, found in model.read(game, tanks).items()})
        for model, tanks in (targets if len(labels) == 1 else dict.fromkeys(MELEE_MODELS, opponents)).items()
    }


def _play_in_process(task: Task, turns: int) -> tuple[_Ticks, list[Wire]]:
    """The ticks, and the lines of a recording."""
    players: Any = start_bots(task)
    messages: list[Wire] = []
    ticks: list[Wire] = []

    def watch(message: Wire) -> None:
        messages.append(message)
        if type(message) is TickEventForObserver:
            ticks.append(message)
            if len(ticks) == turns:
                raise _EnoughError

    with contextlib.suppress(_EnoughError):
        play_match(players, task.setup, task.battle.seed, watch)
    for player in players:
        for name, cause in getattr(player, "benched", {}).items():
            raise GunrackError(f'"{name}" was benched: {cause}')
    names = {tank: player.name for tank, player in enumerate(players, 1)}
    return _Ticks(Path(task.battle.bots[1]), task.setup, names, ticks), messages


def _play_over_sockets(task: Task, turns: int) -> tuple[_Ticks, list[Wire]]:
    rounds = min(math.ceil(turns / TURNS_A_ROUND), task.setup.number_of_rounds)
    setup = task.setup.model_copy(update={"number_of_rounds": rounds})
    battle, packed = fight(replace(task, setup=setup, record=True))
    if not (battle.scores and packed):
        raise GunrackError(battle.void)
    if not battle.scores[1].shots:
        raise GunrackError("it fired no shot")
    with tempfile.TemporaryDirectory(prefix="gunrack-") as folder:
        (path := Path(folder, f"played.{RECORDING}")).write_bytes(packed)
        recording = Recording(path)
        ticks: list[Wire] = [*itertools.islice((one for one in recording if type(one) is TickEventForObserver), turns)]
        start = next(Lines(path).messages(MESSAGE))
    return _Ticks(Path(task.battle.bots[1]), task.setup, recording.names, ticks), [start, *ticks]
