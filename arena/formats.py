"""The three formats in which the official Rumble ranks bots."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..royale.errors import GunrackError
from ..royale.messages import GameSetup
from .teams import One, Team, members_of


@dataclass(frozen=True)
class Format:
    name: str
    """As `--game` and the protocol spell it."""
    size: tuple[int, int]
    entrants: int
    """In one battle of the Rumble."""
    team_size: int
    rounds: int
    """In one battle of the Rumble."""

    def setup(self, size: tuple[int, int] | None = None, **fields: Any) -> GameSetup:
        """`fields` are those of `GameSetup`."""
        width, height = size or self.size
        usual = {"game_type": self.name, "arena_width": width, "arena_height": height, "number_of_rounds": self.rounds}
        return GameSetup(**usual | fields)

    def entrant(self, bot: One | Team[One]) -> One | Team[One]:
        """`bot`, which has a `name`, as this format fields it: a lone bot enters a twin duel as two of itself."""
        name, tanks = bot.name, members_of(bot)  # type: ignore[union-attr]
        if not isinstance(bot, Team):
            return Team(name, tanks * self.team_size) if self.team_size > 1 else bot
        if len(tanks) != self.team_size:
            wanted = f"teams of {self.team_size}" if self.team_size > 1 else "single bots"
            raise GunrackError(f"--game {self.name} takes {wanted}, and {name} is a team of {len(tanks)}")
        return bot

    def lineup(self, bots: Sequence[One | Team[One]]) -> list[One | Team[One]]:
        """The entrants of one battle. A melee may be smaller or larger than the Rumble's."""
        if self.entrants == 2 and len(bots) != 2:
            raise GunrackError(f"--game {self.name} takes 2 bots, not {len(bots)}")
        if self.entrants > 2 and len(bots) < 3:
            raise GunrackError(f"--game {self.name} takes at least 3 bots (the Rumble has 10), not {len(bots)}")
        return [self.entrant(bot) for bot in bots]


DUEL = Format("1v1", (800, 600), entrants=2, team_size=1, rounds=35)
MELEE = Format("melee", (1000, 1000), entrants=10, team_size=1, rounds=35)
TWIN_DUEL = Format("twinduel", (800, 800), entrants=2, team_size=2, rounds=75)
FORMATS = {format_.name: format_ for format_ in (DUEL, MELEE, TWIN_DUEL)}


def find_format(text: str) -> Format:
    if (found := FORMATS.get(re.sub(r"[\s_-]", "", text.lower()))) is None:
        raise GunrackError(f'--game: "{text}" is not a format; choose from {", ".join(FORMATS)}')
    return found


def parse_size(text: str, option: str = "--size") -> tuple[int, int]:
    """An arena's width and height, from `800x600`."""
    if not (found := re.fullmatch(r"\s*(\d{1,9})\s*[xX*,\N{MULTIPLICATION SIGN}]\s*(\d{1,9})\s*", text)):
        raise GunrackError(f'{option}: "{text}" is not a size, which looks like 800x600')
    return int(found[1]), int(found[2])
