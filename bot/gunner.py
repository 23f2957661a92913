"""From the rack's aims to a turning gun and a pulled trigger."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from ..guns.armoury import Armoury
from ..guns.policies import Gate, choose_gun
from ..guns.rack import Rack
from ..royale.geometry import bearing, length, relative_angle
from ..royale.messages import GameStartedEventForBot, TickEventForBot
from ..royale.rules import MIN_POWER, TANK_RADIUS, project
from .firepower import Firepower
from .settings import BotSettings
from .tracker import Tracker

SHIELD = "shield"
"""Stands for the gun in a shot at a bullet."""
ALIGNED_DEGREES = 1e-6
SWING_TURNS = 2
"""Aiming starts this many turns before the gun is cool, which gives it time to swing."""

Hold = Literal[
    "hot", "no-target", "unseen", "low-energy", "no-gun", "turning", "gate", "teammate", "ramming", "shielding"
]


@dataclass(slots=True)
class Shot:
    """A real shot, aimed in one tick to be fired in the next."""

    target: int
    gun: str
    power: float
    angle: float
    confidence: float


class Parry(NamedTuple):
    """A shot at a bullet."""

    turn: int
    angle: float


class Tactics(Protocol):
    """What the movement wants of the gun."""

    rest: Literal["ramming", "shielding"] | None
    """Why the gun should not fire at the target."""
    parry: Parry | None

    def refine(self, rack: Rack, gun: int, shot: Shot, hit_worth: float) -> float:
        """The angle to fire a shot at, which the rack's gun of that index has aimed."""


class Gunner:
    """Each tick, call `observe`, decide how to move, then call `work`."""

    def __init__(self, settings: BotSettings, start: GameStartedEventForBot, seed: int) -> None:
        self.armoury = Armoury(settings, start, seed)
        self.firepower = Firepower(settings.firepower, start)
        self.fired: Shot | None = None
        """What the last `work` fired; if nothing, `hold` says why."""
        self.hold: Hold | None = None
        self.aimed: Shot | None = None
        """What the next `work` may fire."""
        self._policy = settings.policy
        self._gate = Gate(settings.gate)
        self._unaimed: Hold = "no-target"
        self._shielding = False
        self._swing_heat = (SWING_TURNS + 1e-6) * start.game_setup.gun_cooling_rate

    def observe(self, tick: TickEventForBot, tracker: Tracker) -> None:
        self.armoury.observe(tick)
        self.firepower.observe(tick, tracker.target, self._shielding)
        if tracker.new_round:
            self.aimed, self._unaimed = None, "no-target"

    def work(
        self, tick: TickEventForBot, tracker: Tracker, origin: tuple[float, float], tactics: Tactics | None = None
    ) -> tuple[float, float]:
        """This turn's firepower and turn rate, for a gun that turns free of a body which will be at `origin`."""
        me, target = tick.bot_state, tracker.target
        self.hold = "hot" if me.gun_heat > 0 else self._reason_to_hold(tick, tracker)
        self.fired = None if self.hold else self.aimed
        self._shielding = tactics is not None and tactics.rest == "shielding"
        self.aimed = self._aim(tick, tracker, origin, tactics)
        if self.aimed:
            wanted = self.aimed.angle
        elif tactics and tactics.parry:
            wanted = tactics.parry.angle
        else:
            wanted = bearing(*origin, target.x, target.y) if target else me.gun_direction
        return self.fired.power if self.fired else 0.0, relative_angle(wanted - me.gun_direction)

    def _reason_to_hold(self, tick: TickEventForBot, tracker: Tracker) -> Hold | None:
        me, shot = tick.bot_state, self.aimed
        if shot is None:
            return self._unaimed
        if shot.target not in tracker.opponents:
            return "no-target"
        if me.energy <= shot.power:
            return "low-energy"
        if abs(relative_angle(shot.angle - me.gun_direction)) > ALIGNED_DEGREES:
            return "turning"
        target = tracker.opponents[shot.target]
        for mate in tracker.teammates.values():
            distance = length(mate.x - me.x, mate.y - me.y)
            x, y = project(me.x, me.y, shot.angle, distance)
            if distance < length(target.x - me.x, target.y - me.y) and length(mate.x - x, mate.y - y) < 3 * TANK_RADIUS:
                return "teammate"
        return "gate" if self._gate.holds(shot.gun, shot.confidence) else None

    def _aim(
        self, tick: TickEventForBot, tracker: Tracker, origin: tuple[float, float], tactics: Tactics | None
    ) -> Shot | None:
        target, armoury = tracker.target, self.armoury
        if self.fired or tick.bot_state.gun_heat > self._swing_heat:
            self._unaimed = "turning"
        elif target is None:
            self._unaimed = "no-target"
        elif target.scanned_bot_id not in armoury.scans:
            self._unaimed = "unseen"
        elif tactics and tactics.parry and tactics.parry.turn == tick.turn_number + 2:
            armoury.aim(origin)
            return Shot(target.scanned_bot_id, SHIELD, MIN_POWER, tactics.parry.angle, 1.0)
        elif tactics and tactics.rest:
            self._unaimed = tactics.rest
        elif not (power := self.firepower.choose(tick, target)):
            self._unaimed = "low-energy"
        else:
            rack = armoury.racks[target.scanned_bot_id]
            gun = choose_gun(self._policy, rack, power)
            armoury.aim(origin, target.scanned_bot_id, gun, power)
            if gun not in rack.guns:
                self._unaimed = "no-gun"
                return None
            aim = rack.aims[gun, -1]
            shot = Shot(target.scanned_bot_id, rack.names[gun], power, float(aim["angle"]), float(aim["confidence"]))
            if tactics:
                shot.angle = tactics.refine(rack, gun, shot, self.firepower.hit_worth)
            return shot
        armoury.aim(origin)
        return None
