"""Circling the target and reversing at random: cheap movement for gun experiments."""

from pydantic import Field

from ..config.settings import Settings
from ..royale.geometry import length
from ..royale.jit import jit
from ..royale.rules import limit
from ..world.records import Point
from ..world.world import World
from .movement import Movement
from .plan import Plan
from .steering import State, course_round, drive_towards

STICK = 130.0
MAX_ATTACK_DEGREES = 40.0
CORNERED_COSINE = 0.6


class OrbitSettings(Settings):
    distance: float = Field(400.0, gt=0, description="the distance to keep from the target, in pixels")
    shortest_leg: int = Field(8, ge=1, description="the fewest turns between two reversals")
    longest_leg: int = Field(45, ge=1, description="the most turns between two reversals")


class Orbit(Movement):
    name = "orbit"
    uses_danger = False

    def start(self) -> None:
        self._spin = 1.0
        self._turns_left = 0

    def plan(self, world: World) -> Plan:
        me, target, settings = world.me, world.target, self.settings
        self._turns_left -= 1
        if self._turns_left <= 0:
            self._spin = -self._spin
            self._turns_left = round(
                settings.shortest_leg + self.rng.random() * (settings.longest_leg - settings.shortest_leg)
            )
        tank, centre = (me.x, me.y, me.direction, me.speed), (target.x, target.y) if target else world.centre
        speed, turn, self._spin = _orbit(tank, centre, settings.distance, self._spin, world.arena)
        return Plan(speed, turn)


@jit
def _orbit(me: State, centre: Point, wanted_distance: float, spin: float, arena: Point) -> tuple[float, float, float]:
    x, y = me[:2]
    distance = max(length(x - centre[0], y - centre[1]), 1.0)
    inwards = limit(90 * (distance - wanted_distance) / wanted_distance, MAX_ATTACK_DEGREES)
    step_x = step_y = 0.0
    for way in (spin, -spin, spin):  # turn back from a wall that would send us at the target, unless both would
        spin = way
        step_x, step_y = course_round(me, centre, spin, inwards, STICK, arena)
        if (
            distance > wanted_distance / 2
            or step_x * (centre[0] - x) + step_y * (centre[1] - y) < CORNERED_COSINE * distance
        ):
            break
    target_speed, turn = drive_towards(me, step_x, step_y, arena)
    return target_speed, turn, spin
