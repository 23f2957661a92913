"""What the sparring bots share: the bot's world and radar, and one gun of the rack at a fixed power."""

from typing import Any, ClassVar

from ..bot.brain import free_intent
from ..bot.radar import Lock
from ..guns.gun import AIM
from ..guns.racks import Racks
from ..guns.settings import GunnerySettings
from ..royale.geometry import relative_angle
from ..royale.messages import BotIntent, GameStartedEventForBot, TickEventForBot
from ..royale.rules import MAX_GUN_TURN
from ..royale.seeds import generator
from ..world.world import World

ENERGY_RESERVE = 0.1
ANGLE = (AIM.names or ()).index("angle")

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


class Partner:
    """A `Player`. A subclass names its gun and writes `drive`."""

    name: str
    gun: ClassVar[str]
    power: ClassVar[float] = 2.0
    reads_bullet_states = False

    def __init__(self, seed: int) -> None:
        self._seed = seed

    @property
    def takes_plain_ticks(self) -> bool:
        return type(self).answer is Partner.answer

    def start_game(self, start: GameStartedEventForBot) -> None:
        setup = start.game_setup
        self.world = World(start, [self.power])
        self.rng = generator(self._seed, self.name)
        self._radar = Lock(None, self.world, self.rng)
        settings = {
            "rack": {"guns": [self.gun], "powers": [self.power], "virtual": False},
            "guns": {self.gun: FROZEN_GUNS[self.gun]},
            "policy": {"kind": "only", "gun": self.gun},
            "gate": {"enabled": False},
        }
        self._racks = Racks(GunnerySettings.model_validate(settings), self.world, self._seed)
        self._learns = self.gun in LEARNING_GUNS
        self._swing_heat = (1 + 1e-6) * setup.gun_cooling_rate  # cool in the next tick
        self._on_target_turn = -1

    def drive(self, world: World) -> tuple[float, float]:
        """This turn's target speed and turn rate."""
        raise NotImplementedError

    def answer(self, tick: TickEventForBot) -> BotIntent:
        world = self.world
        world.locate_tanks(tick)
        me = world.me
        target_speed, turn_rate = self.drive(world)
        armed = me.gun_heat <= self._swing_heat and me.energy > self.power + ENERGY_RESERVE
        fires = armed and me.gun_heat == 0 and self._on_target_turn == world.turn
        aims = armed and not fires
        # A gun that learns nothing needs only the ticks that it aims in, which keeps the simple bots cheap.
        gun_turn = self._work_gun(target_speed, aims) if aims or self._learns else 0.0
        return free_intent(target_speed, turn_rate, gun_turn, self._radar.turn(world, (me.x, me.y)), self.power * fires)

    def _work_gun(self, speed: float, aims: bool) -> float:
        world, racks, target = self.world, self._racks, self.world.target
        world.move_our_waves()
        racks.learn()
        world.launch_waves(world.next_position(speed))
        if not aims or target is None or target not in world.scanned:
            racks.aim()
            return 0.0
        racks.aim(target, 0, self.power)
        turn = relative_angle(racks[target.id].aims.item(0, -1)[ANGLE] - world.me.gun_direction)
        if abs(turn) <= MAX_GUN_TURN:
            self._on_target_turn = world.turn + 1
        return turn
