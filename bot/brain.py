"""The brain: a tick in, an intent out."""

from ..royale.messages import BotIntent, GameStartedEventForBot, TickEventForBot
from ..royale.seeds import generator
from .driver import Driver
from .gunner import Gunner
from .orbit import Orbit
from .radar import radar_turn
from .settings import BotSettings
from .tracker import Tracker


class Brain:
    """A `Player`. What it learns lasts across rounds and ends with the game."""

    def __init__(self, settings: BotSettings, seed: int, name: str = "gunrack") -> None:
        self.name = name
        self.settings = settings
        self.seed = seed

    def start_game(self, start: GameStartedEventForBot) -> None:
        setup = start.game_setup
        for part in ("gunner", "driver", "movement"):  # first, or two games' memories would be held at once
            vars(self).pop(part, None)
        self.tracker = Tracker(start)
        self.gunner = Gunner(self.settings, start, self.seed)
        rng = generator(self.seed, "movement")
        self.driver = Driver(self.settings, start, rng) if self.settings.movement.kind == "surf" else None
        self.movement = self.driver or Orbit(self.settings.orbit, setup, rng)
        self._centre = setup.arena_width / 2, setup.arena_height / 2

    def answer(self, tick: TickEventForBot) -> BotIntent:
        tracker, gunner = self.tracker, self.gunner
        tracker.observe(tick)
        gunner.observe(tick, tracker)
        target_speed, turn_rate = self.movement.drive(tick, tracker)
        origin = gunner.armoury.next_position(tick, target_speed)
        firepower, gun_turn_rate = gunner.work(tick, tracker, origin, self.driver)
        return BotIntent(
            target_speed=target_speed,
            turn_rate=turn_rate,
            gun_turn_rate=gun_turn_rate,
            radar_turn_rate=radar_turn(tick, tracker, origin, self._centre),
            firepower=firepower,
            adjust_gun_for_body_turn=True,
            adjust_radar_for_body_turn=True,
            adjust_radar_for_gun_turn=True,
            fire_assist=False,
        )
