"""The two bots that an A/B compares, and the metric that suits them."""

from collections.abc import Mapping, Sequence, Set
from typing import Literal

from ...arena.formats import DUEL, Format
from ...arena.teams import members_of
from ...royale.errors import GunrackError
from ..roster import Bot, OurBot, find_bot

AIM = {"rack", "guns", "policy"}
"""The settings that choose a gun and say how it aims."""


def find_arms(texts: Mapping[str, tuple[str, Sequence[str]]], shared: Sequence[str]) -> dict[str, Bot]:
    """From each arm's BOT and own `key=value` overrides, and the overrides of both."""
    arms = {arm: find_bot(text, [*shared, *own]) for arm, (text, own) in texts.items()}
    ours = [arm for arm, bot in arms.items() if has_settings(bot)]
    for arm, (text, own) in texts.items():
        if arm not in ours and (own or (shared and not ours)):
            raise GunrackError(f"{text}: has no settings to set; only presets, TOML files and only:GUN do")
    return arms


def has_settings(bot: Bot) -> bool:
    return any(isinstance(tank, OurBot) for tank in members_of(bot))


def differing_sections(a: Bot, b: Bot) -> set[str]:
    """The tables of the settings in which two bots of ours differ. Nothing is known of other bots."""
    if isinstance(a, OurBot) and isinstance(b, OurBot):
        return {key for key, value in a.settings if value != getattr(b.settings, key)}
    return set()


def default_metric(differing: Set[str], game: Format) -> Literal["share", "hit-rate"]:
    """Duellists that differ in their aim alone are judged by it, since against a weak opponent both win every point.

    With any other difference a higher hit rate need not be better: weak or rare shots hit more often.
    """
    return "hit-rate" if game is DUEL and differing and differing <= AIM else "share"
