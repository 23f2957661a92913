"""Feeds from an observer's ticks, which show everything."""

from collections.abc import Container

from ..royale.events import (
    BotDeathEvent,
    BotHitBotEvent,
    BulletFiredEvent,
    BulletHitBotEvent,
    BulletHitBulletEvent,
    Event,
    ScannedBotEvent,
)
from ..royale.geometry import length
from ..royale.messages import TickEventForBot
from ..royale.observer import BotStateWithId, TickEventForObserver
from .wave_manager import WaveManager


def as_seen_by(tick: TickEventForObserver, bot_id: int) -> TickEventForBot | None:
    """The tick that one bot got, so that a `World` learns no more than a live one would. None once it is dead."""
    if (state := next((tank for tank in tick.bot_states if tank.id == bot_id), None)) is None:
        return None
    events: list[Event] = []
    for event in tick.events:
        match event:
            case BulletHitBulletEvent() if event.hit_bullet.owner_id == bot_id:
                events.append(event.model_copy(update={"bullet": event.hit_bullet, "hit_bullet": event.bullet}))
            case BulletFiredEvent() | BulletHitBulletEvent() if event.bullet.owner_id == bot_id:
                events.append(event)
            case BulletHitBotEvent() if bot_id in (event.bullet.owner_id, event.victim_id):
                events.append(event)
            case ScannedBotEvent() if event.scanned_by_bot_id == bot_id:
                events.append(event)
            case BotHitBotEvent() if event.bot_id == bot_id:
                events.append(event)
            case BotDeathEvent():
                events.append(event)
    return TickEventForBot.model_construct(
        round_number=tick.round_number, turn_number=tick.turn_number, bot_state=state, bullet_states=[], events=events
    )


class TargetFeed:
    """The waves at one target, from whichever of its enemies is nearest."""

    def __init__(self, target: int, waves: WaveManager, teammates: Container[int] = ()) -> None:
        self._target, self._waves, self._teammates = target, waves, teammates
        self._origin: BotStateWithId | None = None  # where the last tick's waves leave from
        self._shooters = (-1, -1)  # of the last two ticks

    def observe(self, tick: TickEventForObserver, tanks: dict[int, BotStateWithId], then: Container[int]) -> bool:
        """`then` has the tanks of the next turn. Returns whether the target and an enemy of it are there."""
        origin, target, self._origin = self._origin, tanks.get(self._target), None
        others = [tank for tank in tanks.values() if tank is not target and tank.id not in self._teammates]
        if target is None or not others:
            return False
        shooter = others[0]
        if len(others) > 1:
            shooter = min(others, key=lambda tank: (tank.id not in then, length(tank.x - target.x, tank.y - target.y)))
        if origin and origin is not shooter:
            shooter = shooter.model_copy(update={"x": origin.x, "y": origin.y})
        # A real bullet that is first seen now belongs to the waves of two ticks ago.
        self._waves.note_bullets(tick.events, self._shooters[0], self._target)
        self._shooters = self._shooters[1], shooter.id
        self._waves.observe(tick.round_number, tick.turn_number, shooter, target)
        return True

    def launch(self, then: dict[int, BotStateWithId]) -> bool:
        """From where the shooter is in the next turn. Returns whether it is there."""
        if origin := then.get(self._shooters[1]):
            self._origin = origin
            self._waves.launch(origin.x, origin.y)
        return origin is not None
