"""What the bot's replaceable parts share: how they are made, and what becomes of one that fails."""

import logging
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from ..config import settings as config
from ..config.names import unknown_name
from ..config.plugins import fault_of, is_plugin
from ..royale.errors import show_traceback
from .world import World

log = logging.getLogger(__name__)


class Plugin:
    """A movement, a danger model, a firepower or a radar. Each game gets a new one."""

    name: ClassVar[str]
    Settings: ClassVar[type[config.Settings]] = config.Settings

    def __init__(self, settings: Any, world: World, rng: np.random.Generator) -> None:
        self.settings, self.world = settings, world
        self.rng = rng
        """The only source of chance that a seed repeats."""
        self.start()

    def start(self) -> None:
        """Set up what lasts for the game."""


class Bench(dict[str, str]):
    """The guns and plug-ins that have failed in this game: each one's cause, by its name."""

    def add(self, kind: str, name: str, fault: Exception | str, when: str = "") -> None:
        self[name] = when + (fault if isinstance(fault, str) else fault_of(fault))
        if isinstance(fault, Exception):
            show_traceback(fault)
        log.warning('%s "%s" is benched: %s', kind, name, self[name])


def built_in_or_plugin(kind: str, *names: str) -> Callable[[str], str]:
    """A validator for the setting that chooses a part. It runs no file, since recordings hold settings too."""

    def check(choice: str) -> str:
        if choice.lower().endswith(".py"):
            raise ValueError(f'"{choice}" names no class; a {kind} of your own is file.py:Class')
        if not is_plugin(choice) and choice not in names:
            raise ValueError(unknown_name(kind, choice, names))
        return choice

    return check
