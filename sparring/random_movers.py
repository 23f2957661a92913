"""Sparring bots that move at random, use the dead stop, and fire a strong gun."""

from typing import Any, ClassVar

from ..bot.brain import Brain
from ..bot.settings import BotSettings
from ..movement.movement import Movement
from ..movement.plan import Plan
from ..movement.steering import course_round, drive_towards
from ..royale.geometry import length
from ..royale.messages import GameStartedEventForBot
from ..royale.rules import bullet_speed, limit
from ..royale.seeds import generator
from ..world.shots import shot_period
from ..world.world import World

STICK = 120.0
DISTANCE = 550.0
MAX_ATTACK_DEGREES = 30.0
DIVE_COSINE = 0.5
"""A wall that turns the course further towards the enemy than this turns the tank back."""
TURNS_BETWEEN_BOUNCES = 15

FROZEN_STRONG_GUNS: dict[str, dict[str, Any]] = {
    "knn": {
        "memory": 16384,
        "neighbours": 64,
        "widening": 1.5,
        "weights": {
            "lead": 15.71, "distance": 1.52, "lateral_speed": 0.5, "advancing_speed": 1.02, "acceleration": 0.43,
            "turn": 1.47, "room_ahead": 0.77, "room_behind": 0.46, "since_braking": 0.28, "steadiness": 0.41,
            "drift_10": 0.5, "drift_30": 0.93,
        },
    },
    "ace": {
        "model": "",
        "learner": {"rate": 8e-5, "real_rate": 2e-4, "settling_lessons": 10_000, "eager_ticks": 1500},
        "trim": {"stiffness": 100, "memory": 1500},
    },
}  # fmt: skip


class _Circling(Movement):
    """Circles its target from afar. A subclass says when to stop and when to turn back."""

    uses_danger = False

    def start(self) -> None:
        self.spin, self.their_power, self._bounced = 1.0, 2.0, 0

    def drives(self, world: World, shot: bool, flight_turns: float) -> bool:
        """Whether to drive in this turn. It may change `spin`. `shot` says that the enemy has just fired."""
        raise NotImplementedError

    def plan(self, world: World) -> Plan:
        me, target = world.me, world.target
        centre = (target.x, target.y) if target else world.centre
        tank, distance = (me.x, me.y, me.direction, me.speed), max(length(centre[0] - me.x, centre[1] - me.y), 1.0)
        power = world.duel.incoming.shot_power if world.duel else 0.0
        self.their_power = power or self.their_power
        drives = self.drives(world, bool(power), distance / bullet_speed(self.their_power))
        inwards = limit(90 * (distance / DISTANCE - 1), MAX_ATTACK_DEGREES)
        step_x, step_y = course_round(tank, centre, self.spin, inwards, STICK, world.arena)
        dives = step_x * (centre[0] - me.x) + step_y * (centre[1] - me.y) > DIVE_COSINE * distance
        if dives and distance < DISTANCE and abs(world.turn - self._bounced) > TURNS_BETWEEN_BOUNCES:
            self.spin, self._bounced = -self.spin, world.turn
        speed, turn = drive_towards(tank, step_x, step_y, world.arena)
        # A dead stop takes one turn, where braking into reverse takes three.
        return Plan(speed if drives and speed * me.speed >= 0 else 0.0, turn)


class FlatRandom(_Circling):
    """Turns back with the same chance in every turn, so that its past tells a gun nothing of when."""

    name = "random"
    reversals_a_flight = 2.3
    """With fewer, many runs last a whole flight and end at guess factor 1. With more, they cancel out near 0."""

    def drives(self, world: World, shot: bool, flight_turns: float) -> bool:
        if self.rng.random() * flight_turns < self.reversals_a_flight:
            self.spin = -self.spin
        return True


class StopAndGo(_Circling):
    """Sets off when the enemy fires, and stands still while it aims, so that a gun sees no speed to lead."""

    name = "stop-and-go"
    reversal_chance = 0.3
    patience_turns = 30
    """After which it drives though the enemy holds its fire."""
    _stop_turn = 0

    def drives(self, world: World, shot: bool, flight_turns: float) -> bool:
        if shot:
            period = shot_period(self.their_power, world.setup.gun_cooling_rate)
            self._stop_turn = int(world.turn + period - self.rng.integers(3, 7))
            if self.rng.random() < self.reversal_chance:
                self.spin = -self.spin
        return not 0 <= world.turn - self._stop_turn < self.patience_turns


class _RandomMover(Brain):
    mover: ClassVar[type[_Circling]]
    gun: ClassVar[str]
    power: ClassVar[float]
    reads_bullet_states = False

    def __init__(self, seed: int) -> None:
        settings = {
            "rack": {"guns": [self.gun], "powers": [self.power], "virtual": False},
            "guns": {self.gun: FROZEN_STRONG_GUNS[self.gun]},
            "policy": {"kind": "only", "gun": self.gun, "own_aim": True},
            "movement": {"kind": "orbit"},
            "firepower": {"kind": "fixed", "fixed": self.power},
        }
        super().__init__(BotSettings.model_validate(settings), seed, f"{self.mover.name}-{self.gun}")

    def start_game(self, start: GameStartedEventForBot) -> None:
        super().start_game(start)
        self.movement = self.mover(None, self.world, generator(self.seed, self.name), self.dangers)


class RandomKnn(_RandomMover):
    mover, gun, power = FlatRandom, "knn", 1.9


class RandomAce(_RandomMover):
    mover, gun, power = FlatRandom, "ace", 1.2


class StopAndGoKnn(_RandomMover):
    mover, gun, power = StopAndGo, "knn", 1.5


class StopAndGoAce(_RandomMover):
    mover, gun, power = StopAndGo, "ace", 1.9
