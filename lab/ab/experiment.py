"""What an A/B compares, and the battles that follow from it."""

from dataclasses import dataclass, replace

from ...arena.battle import RemoteServer
from ...arena.official import OfficialServer
from ...royale.errors import GunrackError
from ...royale.seeds import generator
from ..roster import Bot, OurBot, find_bot
from .outcome import Arm, Outcome, Scores


@dataclass(frozen=True)
class Venue:
    """By default, battles are in process, or on an embedded server if an outside bot fights."""

    server: RemoteServer | OfficialServer | None = None
    turn_timeout_ms: float = 100.0
    """Longer than a tournament's, since a busy machine should not cost a bot its turns."""


@dataclass(frozen=True)
class Fixture:
    """One battle: all that a worker needs to play it."""

    opponent: str
    number: int
    arm: Arm
    bots: tuple[Bot, Bot]
    """The arm, then its opponent."""
    rounds: int
    seed: int
    """Of the starting positions."""
    bot_seeds: tuple[int, int]
    venue: Venue

    def outcome(self, scores: Scores | None = None, void: str | None = None) -> Outcome:
        return Outcome(
            opponent=self.opponent, number=self.number, arm=self.arm, seed=self.seed, scores=scores, void=void
        )


class Experiment:
    def __init__(
        self,
        arms: dict[Arm, Bot],
        opponents: dict[str, Bot],
        rounds: int,
        seed: int | str = 0,
        venue: Venue | None = None,
        reseed: bool = False,
    ) -> None:
        """With `reseed`, B's battles share A's starting positions but not the bots' random choices."""
        self.arms = {arm: lean(bot) for arm, bot in arms.items()}
        self.opponents = {label: lean(bot) for label, bot in opponents.items()}
        self.rounds, self.seed, self.venue, self.reseed = rounds, seed, venue or Venue(), reseed

    def fixture(self, opponent: str, number: int, arm: Arm) -> Fixture:
        seed = int(generator(0, f"{self.seed}: battle {number} against {opponent}").integers(2**31))
        first = seed + 2 * (self.reseed and arm == "B")
        bots = self.arms[arm], self.opponents[opponent]
        return Fixture(opponent, number, arm, bots, self.rounds, seed, (first, first + 1), self.venue)


def lean(bot: Bot) -> Bot:
    return replace(bot, settings=bot.settings.lean()) if isinstance(bot, OurBot) else bot


def find_arms(texts: dict[Arm, tuple[str, list[str]]], shared: list[str]) -> dict[Arm, Bot]:
    """From each arm's BOT and own `key=value` overrides, and the overrides of both."""
    arms = {arm: find_bot(text, [*shared, *own]) for arm, (text, own) in texts.items()}
    ours = [arm for arm, bot in arms.items() if isinstance(bot, OurBot)]
    for arm, (text, own) in texts.items():
        if arm not in ours and (own or (shared and not ours)):
            raise GunrackError(f"{text}: has no settings to set; only presets, TOML files and only:GUN do")
    return arms
