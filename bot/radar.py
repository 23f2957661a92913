"""The radar: its interface, and ours, which locks on in a duel and sweeps in melee."""

import math

from pydantic import Field, field_validator

from ..config.settings import Settings
from ..royale.geometry import bearing, length, relative_angle
from ..royale.jit import bind, jit
from ..royale.rules import MAX_RADAR_TURN, MAX_SPEED, limit
from ..world.plugin import Plugin, built_in_or_plugin
from ..world.records import Point
from ..world.tanks import Enemy
from ..world.world import World

LOST_AFTER_TURNS = 3
LONGEST_NEGLECT_TURNS = 16
"""In melee, an opponent unseen for longer is searched for, even if a shot must wait."""
NEAR_PIXELS, NEAR_WEIGHT = 300.0, 2.0
"""A turn without a scan of so near an enemy counts that much more, since its shots leave little time."""
AIMING_TURNS = 3.5
"""The gun can only aim at a tank that is scanned, and needs a few scans to swing before it is cool."""


class RadarSettings(Settings):
    kind: str = Field("lock", description="`lock`, or `file.py:Class`")

    _known = field_validator("kind")(built_in_or_plugin("radar", "lock"))


class Radar(Plugin):
    """Subclass it and write `turn`. The gun can aim only at a tank in the turn that it is scanned."""

    def turn(self, world: World, origin: Point) -> float:
        """Degrees to turn, free of gun and body, on a tank that this turn's move takes to `origin`."""
        raise NotImplementedError


@jit
def sweep_across(
    radar_direction: float, x: float, y: float, target_x: float, target_y: float, unseen_turns: int
) -> float:
    """The radar turn that ends just past wherever the target can be next turn, so that the sweep back finds it."""
    offset = relative_angle(bearing(x, y, target_x, target_y) - radar_direction)
    margin = math.degrees(math.atan2((unseen_turns + 2) * MAX_SPEED, length(target_x - x, target_y - y)))
    return offset + math.copysign(margin, offset)


class Lock(Radar):
    name = "lock"
    locks_in_melee = True
    """For a gun that can aim only at a tank in the turn that it is scanned."""

    def start(self) -> None:
        self._sweep = bind(sweep_across)

    def turn(self, world: World, origin: Point) -> float:
        me, target = world.me, world.target
        if world.heard_from_team and (share := _our_share(world)):
            return limit(
                self._sweep(me.radar_direction, *origin, share.x, share.y, world.turn - share.turn), MAX_RADAR_TURN
            )
        if target is None or len(world.enemies) < me.enemy_count:
            return math.copysign(
                MAX_RADAR_TURN, me.radar_sweep or relative_angle(bearing(*origin, *world.centre) - me.radar_direction)
            )
        unseen_turns = world.turn - target.turn
        turn = self._sweep(me.radar_direction, *origin, target.x, target.y, unseen_turns)
        if me.enemy_count <= 1:
            if unseen_turns > LOST_AFTER_TURNS:
                return math.copysign(MAX_RADAR_TURN, me.radar_sweep)
            return turn if abs(turn) <= MAX_RADAR_TURN else math.copysign(MAX_RADAR_TURN, turn)
        stalest = min(world.enemies.values(), key=lambda enemy: enemy.turn)
        if world.turn - stalest.turn > LONGEST_NEGLECT_TURNS:
            return math.copysign(MAX_RADAR_TURN, me.radar_sweep)
        if (
            self.locks_in_melee
            and me.gun_heat <= (abs(turn) / MAX_RADAR_TURN + AIMING_TURNS) * world.setup.gun_cooling_rate
        ):
            return limit(turn, MAX_RADAR_TURN)
        wanted, most = stalest, 0.0
        for enemy in world.enemies.values():
            nearness = min(NEAR_PIXELS / (math.hypot(enemy.x - me.x, enemy.y - me.y) + 1e-9), 1.0)
            if (need := (world.turn - enemy.turn) * (1 + NEAR_WEIGHT * nearness**3)) > most:
                wanted, most = enemy, need
        return math.copysign(MAX_RADAR_TURN, relative_angle(bearing(*origin, wanted.x, wanted.y) - me.radar_direction))


def _our_share(world: World) -> Enemy | None:
    """Where a team has a radar for each enemy, each locks on to one, and all see every shot."""
    mates = [
        id_
        for id_, mate in world.teammates.items()
        if mate.report and mate.report.has_radar and mate.report.turn >= world.turn - LOST_AFTER_TURNS
    ]
    if not 1 < len(world.enemies) == world.me.enemy_count <= len(mates) + 1:
        return None
    enemy = world.enemies[sorted(world.enemies)[sum(mate < world.my_id for mate in mates) % len(world.enemies)]]
    return enemy if world.turn - enemy.turn <= LONGEST_NEGLECT_TURNS else None
