"""The rack and a firing policy, for a bot written on the official `robocode-tank-royale` package."""

from collections.abc import Sequence
from typing import Any

from robocode_tank_royale.bot_api.base_bot import BaseBot
from robocode_tank_royale.bot_api.events.game_started_event import GameStartedEvent
from robocode_tank_royale.bot_api.events.tick_event import TickEvent

from ..royale import events as wire
from ..royale.messages import BotIntent, BotState, GameSetup, GameStartedEventForBot, TickEventForBot
from .gunner import Gunner
from .presets import load_settings
from .radar import radar_turn
from .report import GunTally, gun_tallies
from .settings import BotSettings
from .tracker import Tracker
from .warm import settle_garbage, warm_up

SAME_EVENTS: dict[str, type[Any]] = {
    "ScannedBotEvent": wire.ScannedBotEvent,
    "BulletFiredEvent": wire.BulletFiredEvent,
    "BulletHitBotEvent": wire.BulletHitBotEvent,
    "HitByBulletEvent": wire.BulletHitBotEvent,
    "BulletHitBulletEvent": wire.BulletHitBulletEvent,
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
        self._crew = _Crew(load_settings(preset, overrides), seed)
        warm_up(self._crew)
        settle_garbage()

    @property
    def guns(self) -> dict[str, GunTally]:
        """Each gun's virtual samples and hits in this game."""
        return gun_tallies(self._crew.gunner.armoury.racks.values())

    def start_game(self, event: GameStartedEvent) -> None:
        setup = GameSetup.model_validate(vars(event.game_setup))
        teammates = sorted(self._bot.teammate_ids)
        self._crew.start_game(GameStartedEventForBot(my_id=event.my_id, teammate_ids=teammates, game_setup=setup))

    def work(self, event: TickEvent) -> None:
        bot = self._bot
        self._crew.target_speed = bot.target_speed or 0.0
        intent = self._crew.answer(_wire_tick(event, bot.my_id))
        bot.adjust_gun_for_body_turn = True
        bot.gun_turn_rate = intent.gun_turn_rate
        bot.set_fire(intent.firepower)
        if self._turns_radar:
            bot.adjust_radar_for_body_turn = bot.adjust_radar_for_gun_turn = True
            bot.radar_turn_rate = intent.radar_turn_rate
        bot.set_fire_assist(False)  # last, as adjusting the radar sets it too


class _Crew:
    """A `Player` that somebody else drives."""

    name = "gunrack turret"

    def __init__(self, settings: BotSettings, seed: int) -> None:
        self.target_speed = 0.0
        self._settings = settings
        self._seed = seed

    def start_game(self, start: GameStartedEventForBot) -> None:
        self.gunner = Gunner(self._settings, start, self._seed)
        self._tracker = Tracker(start)
        self._centre = start.game_setup.arena_width / 2, start.game_setup.arena_height / 2

    def answer(self, tick: TickEventForBot) -> BotIntent:
        self._tracker.observe(tick)
        self.gunner.observe(tick, self._tracker)
        origin = self.gunner.armoury.next_position(tick, float(self.target_speed))
        firepower, gun_turn = self.gunner.work(tick, self._tracker, origin)
        return BotIntent(
            firepower=firepower,
            gun_turn_rate=gun_turn,
            radar_turn_rate=radar_turn(tick, self._tracker, origin, self._centre),
            adjust_gun_for_body_turn=True,
        )


def _wire_tick(tick: TickEvent, my_id: int) -> TickEventForBot:
    events = [
        SAME_EVENTS[type(event).__name__].model_validate({"victim_id": my_id} | _fields(event))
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
