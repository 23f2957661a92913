"""What the sparring bots share: the bot's tracker and radar, and one gun of the rack at a fixed power."""

from typing import Any, ClassVar

from ..arena.trusted import maker
from ..bot.radar import radar_turn
from ..bot.tracker import Tracker
from ..guns.armoury import Armoury
from ..guns.settings import GunnerySettings
from ..royale.events import ScannedBotEvent
from ..royale.geometry import relative_angle
from ..royale.messages import BotIntent, GameStartedEventForBot, TickEventForBot
from ..royale.rules import MAX_GUN_TURN
from ..royale.seeds import generator

ENERGY_RESERVE = 0.1

FROZEN_GUNS: dict[str, dict[str, Any]] = {
    "head-on": {},
    "linear": {},
    "guess-factor": {
        "layers": [
            {"lead": 31},
            {"lead": 31, "acceleration": 3, "turn": 7, "drift_10": 9},
            {"lead": 15, "distance": 8, "turn": 5, "drift_30": 5},
            {"lead": 9, "room_ahead": 4, "since_braking": 4, "drift_10": 5, "drift_30": 5},
            {"distance": 7, "lateral_speed": 7, "acceleration": 3, "room_ahead": 3, "steadiness": 7},
            {"distance": 8, "lateral_speed": 5, "advancing_speed": 9, "turn": 5},
        ],
        "widening": 1.4,
        "doubt": 3.0,
    },
}
"""Every setting of the guns that sparring bots fire, so that tuning ours does not move theirs."""
LEARNING_GUNS = {"guess-factor"}

FREE_GUN_AND_RADAR = dict(
    BotIntent(
        adjust_gun_for_body_turn=True,
        adjust_radar_for_body_turn=True,
        adjust_radar_for_gun_turn=True,
        fire_assist=False,
    )
)
_make_intent = maker(BotIntent)


class Partner:
    """A `Player`. A subclass names its gun and writes `drive`."""

    name: str
    gun: ClassVar[str]
    power: ClassVar[float] = 2.0

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def start_game(self, start: GameStartedEventForBot) -> None:
        setup = start.game_setup
        self.arena = float(setup.arena_width), float(setup.arena_height)
        self.centre = self.arena[0] / 2, self.arena[1] / 2
        self.rng = generator(self._seed, self.name)
        self.tracker = Tracker(start)
        settings = {
            "rack": {"guns": [self.gun], "powers": [self.power], "virtual": False},
            "guns": {self.gun: FROZEN_GUNS[self.gun]},
            "policy": {"kind": "only", "gun": self.gun},
            "gate": {"enabled": False},
        }
        self._armoury = Armoury(GunnerySettings.model_validate(settings), start, self._seed)
        self._learns = self.gun in LEARNING_GUNS
        self._swing_heat = (1 + 1e-6) * setup.gun_cooling_rate  # cool in the next tick
        self._on_target_turn = -1

    def drive(self, tick: TickEventForBot) -> tuple[float, float]:
        """This turn's target speed and turn rate."""
        raise NotImplementedError

    def answer(self, tick: TickEventForBot) -> BotIntent:
        me, tracker = tick.bot_state, self.tracker
        tracker.observe(tick)
        target_speed, turn_rate = self.drive(tick)
        armed = me.gun_heat <= self._swing_heat and me.energy > self.power + ENERGY_RESERVE
        fires = armed and me.gun_heat == 0 and self._on_target_turn == tick.turn_number
        aims = armed and not fires
        # A gun that learns nothing needs only the ticks that it aims in, which keeps the simple bots cheap.
        gun_turn_rate = self._work_gun(tick, target_speed, tracker.target, aims) if aims or self._learns else 0.0
        intent = FREE_GUN_AND_RADAR.copy()
        intent["target_speed"], intent["turn_rate"], intent["gun_turn_rate"] = target_speed, turn_rate, gun_turn_rate
        intent["radar_turn_rate"] = radar_turn(tick, tracker, (me.x, me.y), self.centre)
        intent["firepower"] = self.power if fires else 0.0
        return _make_intent(intent)

    def _work_gun(self, tick: TickEventForBot, speed: float, target: ScannedBotEvent | None, aims: bool) -> float:
        armoury = self._armoury
        armoury.observe(tick)
        origin = armoury.next_position(tick, speed)
        if not aims or target is None or target.scanned_bot_id not in armoury.scans:
            armoury.aim(origin)
            return 0.0
        armoury.aim(origin, target.scanned_bot_id, 0, self.power)
        angle = float(armoury.racks[target.scanned_bot_id].aims[0, -1]["angle"])
        turn = relative_angle(angle - tick.bot_state.gun_direction)
        if abs(turn) <= MAX_GUN_TURN:
            self._on_target_turn = tick.turn_number + 1
        return turn
