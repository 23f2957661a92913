"""Sparring bots that each move in one plain way."""

from ..movement.steering import clear_of_walls, head_for
from ..royale.geometry import bearing, relative_angle, room_ahead
from ..royale.jit import jit
from ..royale.messages import BotIntent, GameStartedEventForBot, TickEventForBot
from ..royale.rules import MAX_SPEED, project
from ..world.world import World
from .partner import Partner

STRAIGHT_DEGREES = 1e-6


@jit
def _room(x: float, y: float, direction: float, arena: tuple[float, float]) -> float:
    step_x, step_y = project(0.0, 0.0, direction, 1.0)
    return room_ahead(x, y, step_x, step_y, arena[0], arena[1])


class SittingDuck:
    """Neither moves nor fires."""

    name = "sitting-duck"

    def __init__(self, seed: int) -> None:
        self._nothing = BotIntent()

    def start_game(self, start: GameStartedEventForBot) -> None:
        pass

    def answer(self, tick: TickEventForBot) -> BotIntent:
        return self._nothing


class Linear(Partner):
    """Drives straight until a wall is near, turns on the spot towards open field, and drives on."""

    name = "linear"
    gun = "linear"
    wall_gap = 20.0
    spread_degrees = 40.0

    def drive(self, world: World) -> tuple[float, float]:
        me = world.me
        if world.new_round:
            self._course, self._clear_until = self.first_course(me.direction), 0.0
        if world.turn < self._clear_until:
            return MAX_SPEED, 0.0
        if (spare_room := _room(me.x, me.y, self._course, world.arena) - self.wall_gap) < 0:
            self._course = self.next_course(world)
        if abs(turn := relative_angle(self._course - me.direction)) > STRAIGHT_DEGREES:
            return 0.0, turn
        self._clear_until = world.turn + spare_room // MAX_SPEED
        return MAX_SPEED, 0.0

    def first_course(self, direction: float) -> float:
        return direction

    def next_course(self, world: World) -> float:
        inwards = bearing(world.me.x, world.me.y, *world.centre)
        return inwards + self.rng.uniform(-self.spread_degrees, self.spread_degrees)


class WallHugger(Linear):
    """Drives round the arena along its walls."""

    name = "wall-hugger"
    gun = "head-on"

    def first_course(self, direction: float) -> float:
        return 90.0 * round(direction / 90)

    def next_course(self, world: World) -> float:
        return self._course + 90


class Circler(Partner):
    """Drives in circles, once it is clear of the walls."""

    name = "circler"
    gun = "head-on"
    speed = 6.0
    turn_rate = 5.0
    clearance = 170.0

    def drive(self, world: World) -> tuple[float, float]:
        me, (width, height) = world.me, world.arena
        if world.new_round:
            self._circling = False
        if not self._circling:
            self._circling = min(me.x, me.y, width - me.x, height - me.y) > min(self.clearance, width / 3, height / 3)
            return head_for(me.direction, bearing(me.x, me.y, *world.centre))
        return self.speed, self.turn_rate


class Oscillator(Partner):
    """Stands side on to its target and shuttles to and fro, to a fixed beat."""

    name = "oscillator"
    gun = "linear"
    leg_turns = 24

    def drive(self, world: World) -> tuple[float, float]:
        me, target = world.me, world.target
        speed = MAX_SPEED if world.turn // self.leg_turns % 2 else -MAX_SPEED
        turn = head_for(me.direction, bearing(me.x, me.y, target.x, target.y) + 90)[1] if target else 0.0
        return clear_of_walls(me.x, me.y, me.direction, me.speed, speed, world.arena), turn


class Rammer(Partner):
    """Drives at its target, firing as hard as it can."""

    name = "rammer"
    gun = "linear"
    power = 3.0

    def drive(self, world: World) -> tuple[float, float]:
        me, target = world.me, world.target
        return head_for(me.direction, bearing(me.x, me.y, *((target.x, target.y) if target else world.centre)))
