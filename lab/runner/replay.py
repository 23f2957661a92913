"""Plays a stored battle again, to be watched."""

from pathlib import Path

from pydantic import BaseModel

from ...arena.teams import each_member
from ...bot.report import GameReport
from ...royale.errors import GunrackError
from .battle import scores_of, start_bots
from .experiment import Battle, Scores
from .identity import rebuilt
from .results import Results, first_change
from .run import Runner
from .sockets import entrant, run_battle_now

PATIENT_TURN_TIMEOUT_MS = 60_000
"""A skipped turn would make it another battle."""


class Replayed(BaseModel):
    bots: tuple[str, ...]
    scores: list[Scores]
    turns: int
    same: bool
    """Whether it went as the stored one did."""
    change: str | None
    """The first difference in the code or files since then."""
    recordings: list[Path]


def play_again(stored: Results, battle: Battle, folder: Path) -> Replayed:
    """Over WebSocket, which plays the same game as in process, so that each bot makes its own recording too."""
    old = stored.header.experiment
    if old.server != "embedded":
        raise GunrackError(f"{stored.path}: was played on another server, whose battles take no seed")
    described = {label: old.bots.get(label, {}) for label in battle.bots}
    first, *others = battle.bots
    experiment = old.model_copy(update={"contenders": [first], "opponents": others, "bots": described})
    bots = {label: rebuilt(description) for label, description in described.items()}
    runner = Runner(experiment, bots, turn_timeout_ms=PATIENT_TURN_TIMEOUT_MS)
    guests = [each_member(each, lambda tank: entrant(tank, folder)) for each in start_bots(runner.task(battle))]
    result = run_battle_now(guests, runner.setup, battle.seed, None, folder)
    scores = scores_of(result)
    own = [output.recording for outputs in result.outputs for output in outputs if isinstance(output, GameReport)]
    shares = zip(scores, battle.scores or (), strict=False)
    return Replayed(
        bots=battle.bots,
        scores=scores,
        turns=result.turns,
        same=result.turns == battle.turns and all(now.share == then.share for now, then in shares),
        change=first_change(experiment, runner.identity()),
        recordings=[path for path in (*own, result.recording) if path],
    )
