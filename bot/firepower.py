"""How hard to fire."""

import math

from pydantic import Field

from ..config.settings import Settings
from ..guns.rack import Rack
from ..royale.events import ScannedBotEvent
from ..royale.messages import GameStartedEventForBot, TickEventForBot
from ..royale.rules import MAX_POWER, MIN_POWER


class FirepowerSettings(Settings):
    usual: float = Field(1.9, ge=MIN_POWER, le=MAX_POWER)


class Firepower:
    def __init__(self, settings: FirepowerSettings, start: GameStartedEventForBot) -> None:
        self._settings = settings

    def observe(self, tick: TickEventForBot, rack: Rack | None) -> None:
        pass

    def choose(self, tick: TickEventForBot, target: ScannedBotEvent) -> float:
        """0 to hold fire."""
        me = tick.bot_state
        power = MAX_POWER if math.hypot(target.x - me.x, target.y - me.y) < 150 else self._settings.usual
        power = max(MIN_POWER, min(power, me.energy / 12, target.energy / 4 + 0.01))
        return power if me.energy > power + 0.1 else 0.0
