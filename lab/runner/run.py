"""The one battle runner, under `ab`, `league` and `tune`."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from ...arena.battle import READY_TIMEOUT_US
from ...arena.formats import MELEE
from ...arena.setup import check_game
from ...arena.teams import Team, each_member, members_of
from ...royale.errors import GunrackError
from ...royale.files import replacing
from ...royale.recorder import recording_path
from ..roster import Bot, OurBot, OutsideBot, SingleBot
from .battle import Task
from .experiment import Battle, Experiment
from .identity import code_version, describe
from .results import End, Results, first_change
from .sockets import Server
from .workers import Workers, play_all

TURN_TIMEOUT_MS = 100.0
"""Longer than a tournament's, since a busy machine should not cost a bot its turns."""


class Schedule(Protocol):
    """Says which battles are needed, given those that have ended."""

    total: int
    """The most that it will ask for, void ones aside."""

    @property
    def finished(self) -> bool:
        """Whether even the battles under way are no longer needed."""

    @property
    def status(self) -> str: ...

    def next_battle(self) -> Battle | None:
        """One that is needed, and has been neither added nor handed out."""

    def add(self, battle: Battle) -> None: ...


class Runner:
    def __init__(
        self,
        experiment: Experiment,
        bots: Mapping[str, Bot],
        server: Server = None,
        turn_timeout_ms: float = TURN_TIMEOUT_MS,
        record: Path | None = None,
    ) -> None:
        """`bots` has one for each label of `experiment`. With `record`, each battle is kept in that folder."""
        self.experiment, self._server, self._record = experiment, server, record
        fielded = {
            label: bot if isinstance(bot, Team) else experiment.format.entrant(bot) for label, bot in bots.items()
        }
        self.bots = {label: each_member(bot, _lean) for label, bot in fielded.items()}
        self.setup = experiment.format.setup(
            experiment.size,
            number_of_rounds=experiment.rounds,
            turn_timeout=round(1000 * turn_timeout_ms),
            ready_timeout=READY_TIMEOUT_US,
        )
        lineups = [(experiment.contenders[0], *opponents) for opponents in experiment.lineups().values()]
        first = next(iter(lineups), experiment.contenders[: experiment.format.entrants])
        if experiment.format is MELEE:
            MELEE.lineup([self.bots[label] for label in first])
        check_game(self.setup, sum(len(members_of(self.bots[label])) for label in first))

    def identity(self) -> Experiment:
        """The experiment, with the code, settings and files as they are now."""
        server = repr(self._server) if self._server else "embedded"  # which leaves out the secrets
        bots = {label: describe(bot) for label, bot in self.bots.items()}
        return self.experiment.model_copy(update={"code": code_version(), "server": server, "bots": bots})

    def task(self, battle: Battle) -> Task:
        bots = tuple(self.bots[label] for label in battle.bots)
        return Task(battle.unplayed(), bots, self.setup, self._server, self._record is not None)

    def is_seeded(self, battle: Battle) -> bool:
        """Whether it goes the same way whenever it is played."""
        tanks = (tank for label in battle.bots for tank in members_of(self.bots[label]))
        return not self._server and not any(isinstance(tank, OutsideBot) for tank in tanks)

    def run(self, schedule: Schedule, workers: Workers) -> Iterator[Battle]:
        """Each battle as it ends, once `schedule` has it."""
        for battle in self._play(schedule.next_battle, workers):
            schedule.add(battle)
            yield battle
            if schedule.finished:
                return

    def check_resuming(self, stored: Results, identity: Experiment, workers: Workers) -> None:
        """No digest sees all that a bot reads, so each seeded bot also plays one of its stored battles again."""
        advice = "leave out --resume to start afresh"
        if change := first_change(stored.header.experiment, identity):
            raise GunrackError(f"{stored.path}: cannot be resumed, as {change}; {advice}")
        chosen = {(battle.bots, battle.number): battle for battle in self._one_for_each_bot(stored.battles)}
        tasks = (replace(self.task(battle), record=False) for battle in chosen.values())
        for again, _ in play_all(lambda: next(tasks, None), workers):
            if again.scores != (before := chosen[again.bots, again.number]).scores:
                cause = again.void or "something that a bot reads has changed, or a bot does not follow its seed"
                raise GunrackError(
                    f"{stored.path}: cannot be resumed, as the battle on line {before.line} now goes otherwise "
                    f"({cause}); {advice}"
                )

    def _one_for_each_bot(self, battles: Iterable[Battle]) -> Iterator[Battle]:
        seen: set[str] = set()
        for battle in battles:
            if battle.scores and not seen.issuperset(battle.bots) and self.is_seeded(battle):
                seen.update(battle.bots)
                yield battle

    def _play(self, next_battle: Callable[[], Battle | None], workers: Workers) -> Iterator[Battle]:
        for battle, recording in play_all(lambda: self.task(one) if (one := next_battle()) else None, workers):
            if recording and self._record:
                title = f"{battle.number}-{'-vs-'.join(battle.bots)}"
                with replacing(path := recording_path(self._record, title, ".battle.gz")) as draft:
                    draft.write_bytes(recording)
                battle.recording = str(path)
            yield battle


def _lean(bot: SingleBot) -> SingleBot:
    return replace(bot, settings=bot.settings.lean()) if isinstance(bot, OurBot) else bot


@dataclass
class Pace:
    turns: int = 0
    began: float = float("inf")
    ended: float = 0.0

    def add(self, battle: Battle) -> None:
        self.turns += battle.turns
        self.ended = time.monotonic()
        self.began = min(self.began, self.ended - battle.seconds)

    def end(self, interrupted: bool) -> End:
        turns_per_s = self.turns / (self.ended - self.began) if self.ended > self.began else 0.0
        return End(turns=self.turns, turns_per_s=round(turns_per_s, 1), interrupted=interrupted)
