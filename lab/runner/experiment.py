"""An A/B or a league as plain data: what is played, and what is kept of each battle."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ...arena.formats import FORMATS, Format
from ...royale.seeds import generator

FORMAT_VERSION = 2
MOST_VOIDS_IN_A_ROW = 3
BAD_BATTLE_POINTS = 20.0
"""The share that a rare bad duel costs, as when a shield fails. Intervals allow for one before any has been seen."""


class Scores(BaseModel):
    """Of one bot or team in one battle. All but `score` and `shots` are in percent."""

    model_config = ConfigDict(allow_inf_nan=False)

    share: float
    """Of all points scored."""
    survival: float
    """Of the rounds: those that it was alive at the end of."""
    hit_rate: float
    """Of its shots at tanks."""
    hits_taken: float
    """Of its enemies' shots at tanks."""
    score: float | None = None
    last_standing: float | None = None
    """Of the rounds: those that it survived and no enemy did. Results of format 1 have neither this nor `score`."""
    shots: float | None = None
    """At tanks. With none, `hit_rate` is 0."""


class Battle(BaseModel):
    """A line of the results. Until it has been played it has neither `scores` nor `void`."""

    type: Literal["battle"] = "battle"
    bots: tuple[str, ...] = Field(min_length=2)
    """By label."""
    number: int = Field(ge=0)
    """Among the battles of these bots."""
    seed: int
    """Of the starting positions."""
    bot_seed: int
    """Of the first tank's random choices. Each further tank gets the next number."""
    scores: list[Scores] | None = Field(None, min_length=1)
    """In the order of `bots`. Results of format 1 have the first alone."""
    void: str | None = None
    """Why there are no scores."""
    turns: int = 0
    seconds: float = 0.0
    recording: str | None = None
    line: int = Field(0, exclude=True)
    """Its number in the file that it was read from."""

    def unplayed(self) -> "Battle":
        return Battle(bots=self.bots, number=self.number, seed=self.seed, bot_seed=self.bot_seed)


class Experiment(BaseModel):
    """All that is known to decide how the battles go. A run is resumed only if none of it has changed."""

    command: Literal["ab", "league"]
    contenders: list[str] = Field(min_length=1)
    """The labels of the bots that are judged: A and B, or a league's BOTs."""
    opponents: list[str] = []
    """Those that each contender meets. With none, the contenders meet each other."""
    game: Literal["1v1", "melee", "twinduel"] = "1v1"
    size: tuple[int, int] = (800, 600)
    rounds: int = Field(ge=1)
    seed: int | str = 0
    reseed: bool = False
    """Whether B's battles share A's starting positions but not the bots' random choices."""
    server: str = "embedded"
    bots: dict[str, dict[str, Any]] = {}
    """By label: each one's name, settings and files."""
    code: str = ""

    @property
    def format(self) -> Format:
        return FORMATS[self.game]

    @property
    def bad_battle_points(self) -> float:
        """What a rare bad duel costs in a league: at least a round."""
        return max(BAD_BATTLE_POINTS, 100 / self.rounds)

    def in_shares(self, duel_points: float) -> float:
        """Shares are smaller where more bots divide the score."""
        bots = 1 + len(self.opponents) if self.opponents else len(self.contenders)
        return duel_points * 2 / max(min(bots, self.format.entrants), 2)

    def lineups(self) -> dict[str, tuple[str, ...]]:
        """The opponents of one battle, by a name. A melee takes nine at a time, and fills its last from the first."""
        places, count = min(self.format.entrants - 1, len(self.opponents)), len(self.opponents)
        if places <= 1:
            return {opponent: (opponent,) for opponent in self.opponents}
        groups = [tuple((2 * self.opponents)[first : first + places]) for first in range(0, count, places)]
        return {f"melee {at}" if count > places else "melee": group for at, group in enumerate(groups, start=1)}

    def battle(self, bots: Sequence[str], number: int, against: str) -> Battle:
        """Battles with the same `number` and `against` start from the same positions."""
        seed = int(generator(0, f"{self.seed}: battle {number} against {against}").integers(2**31))
        reseeded = self.reseed and bots[0] == self.contenders[-1]
        return Battle(bots=tuple(bots), number=number, seed=seed, bot_seed=seed + 2 * reseeded)


class Options(BaseModel):
    """How far a run goes and how it is judged. These may change when it is resumed."""

    battles: int = Field(ge=1)
    metric: Literal["share", "hit-rate", "hits-taken"] = "share"
    early_stop: bool = False
    settle: float = Field(1.0, gt=0)


class Header(BaseModel):
    type: Literal["experiment"] = "experiment"
    format: int = FORMAT_VERSION
    command_line: str = ""
    """As it was typed, but for secrets. Results of format 1 have none, and no options of their own."""
    options: Options
    experiment: Experiment
