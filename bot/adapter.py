"""The rack and a firing policy, for a bot written on the official `robocode-tank-royale` package."""

from collections.abc import Sequence
from typing import Any

from robocode_tank_royale.bot_api.base_bot import BaseBot
from robocode_tank_royale.bot_api.events.game_started_event import GameStartedEvent
from robocode_tank_royale.bot_api.events.tick_event import TickEvent

from ..movement.danger.dangers import Dangers
from ..movement.plan import Plan
from ..royale import events as wire
from ..royale.messages import BotState, GameSetup, GameStartedEventForBot, TickEventForBot
from ..world.world import World
from .brain import Brain
from .presets import load_settings
from .report import GunTally, gun_tallies
from .settings import MovementSettings
from .warm import Rehearsal, settle_garbage, warm_up

SAME_EVENTS: dict[str, type[Any]] = {
    "ScannedBotEvent": wire.ScannedBotEvent,
    "BulletFiredEvent": wire.BulletFiredEvent,
    "BulletHitBotEvent": wire.BulletHitBotEvent,
    "HitByBulletEvent": wire.BulletHitBotEvent,
    "BulletHitBulletEvent": wire.BulletHitBulletEvent,
    "HitBotEvent": wire.BotHitBotEvent,
    "BotDeathEvent": wire.BotDeathEvent,
}
"""By the name of the official class."""


class Turret:
    """Takes over a bot's gun and radar, and leaves the driving to it.

    Make it before `bot.start()`, since it compiles. Call `start_game` from `on_game_started`, and `work` from
    `on_tick`, after any change of speed. `preset` and `overrides` are a command's BOT and `--set`. With
    `radar=False` the bot keeps its radar, which must then scan the target on every turn.
    """

    def __init__(
        self, bot: BaseBot, preset: str = "default", overrides: Sequence[str] = (), *, radar: bool = True, seed: int = 0
    ) -> None:
        self._bot = bot
        self._turns_radar = radar
        # The bot drives, so the preset's movement has no say, and `dangers` must work whatever that is.
        settings = load_settings(preset, overrides).model_copy(update={"movement": MovementSettings()})
        self._brain = Brain(settings, seed)
        self._observed: TickEvent | None = None
        warm_up(Rehearsal(settings, seed))
        settle_garbage()

    @property
    def world(self) -> World:
        return self._brain.world

    @property
    def dangers(self) -> Dangers:
        return self._brain.dangers

    @property
    def guns(self) -> dict[str, GunTally]:
        """Each gun's virtual samples and hits in this game."""
        return gun_tallies(self._brain.racks.values())

    def start_game(self, event: GameStartedEvent) -> None:
        setup = GameSetup.model_validate(vars(event.game_setup))
        teammates = sorted(self._bot.teammate_ids)
        self._brain.start_game(GameStartedEventForBot(my_id=event.my_id, teammate_ids=teammates, game_setup=setup))

    def observe(self, event: TickEvent) -> World:
        """Bring `world` and `dangers` up to this tick, for a bot that steers by them. Otherwise `work` does it."""
        if event is not self._observed:
            self._observed = event
            self._brain.observe(_wire_tick(event, self._bot.my_id))
        return self.world

    def work(self, event: TickEvent) -> None:
        """Turn the gun and the radar, and fire. The guns aim from where `target_speed` will take the tank."""
        bot = self._bot
        self.observe(event)
        intent = self._brain.act(Plan(float(bot.target_speed or 0)))
        bot.adjust_gun_for_body_turn = True
        bot.gun_turn_rate = intent.gun_turn_rate
        bot.set_fire(intent.firepower)
        if self._turns_radar:
            bot.adjust_radar_for_body_turn = bot.adjust_radar_for_gun_turn = True
            bot.radar_turn_rate = intent.radar_turn_rate
        bot.set_fire_assist(False)  # last, as adjusting the radar sets it too


def _wire_tick(tick: TickEvent, my_id: int) -> TickEventForBot:
    events = [
        SAME_EVENTS[type(event).__name__].model_validate(
            {"victim_id": my_id, "bot_id": my_id, "rammed": False} | _fields(event)
        )
        for event in tick.events
        if type(event).__name__ in SAME_EVENTS
    ]
    return TickEventForBot(
        round_number=tick.round_number,
        turn_number=tick.turn_number,
        bot_state=BotState.model_validate(vars(tick.bot_state)),
        bullet_states=[_wire_bullet(bullet) for bullet in tick.bullet_states or ()],
        events=events,
    )


def _fields(event: object) -> dict[str, Any]:
    return {name: _wire_bullet(value) if name.endswith("bullet") else value for name, value in vars(event).items()}


def _wire_bullet(bullet: object) -> wire.BulletState:
    return wire.BulletState.model_validate(vars(bullet) | {"color": None})
