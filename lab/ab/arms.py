"""The two bots that an A/B compares, and the metric that suits them."""

from collections.abc import Mapping, Sequence
from typing import Literal

from ...arena.formats import DUEL, Format
from ...bot.settings import BotSettings
from ...royale.errors import GunrackError
from ..roster import Bot, OurBot, find_bot, has_settings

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


def default_metric(bots: Sequence[Bot], game: Format) -> Literal["share", "hit-rate"]:
    """Duellists that differ in their aim alone are judged by it, since against a weak opponent both win every point.

    Otherwise a higher hit rate need not be better: weak or rare shots hit more often, and a shield fires at no tank.
    """
    settings = [bot.settings for bot in bots if isinstance(bot, OurBot) and not _may_shield(bot.settings)]
    if game is not DUEL or len(settings) < len(bots):
        return "share"
    differing = {key for key, value in settings[0] for other in settings if value != getattr(other, key)}
    return "hit-rate" if differing and differing <= AIM else "share"


def _may_shield(settings: BotSettings) -> bool:
    return settings.movement.kind == "surf" and settings.surf.shield and not settings.policy.own_aim
