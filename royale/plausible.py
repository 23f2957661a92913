"""Whether a server's numbers could come from a game. Kernels check no bounds, so they must never see others."""

from .events import BulletFiredEvent, BulletHitBotEvent, BulletHitBulletEvent, BulletState, ScannedBotEvent
from .messages import BotState, GameSetup, TickEventForBot
from .rules import MAX_POWER, MAX_SPEED, MIN_POWER

MIN_ARENA_SIDE, MAX_ARENA_SIDE = 100, 10_000
MIN_COOLING_RATE = 0.001
MAX_GUN_HEAT = 1_000.0
MAX_ENERGY = 1e6
MAX_COUNT = 2**31
SLACK = 100.0
"""A bullet's last position may be a step past a wall."""


def is_playable(setup: GameSetup) -> bool:
    sides = setup.arena_width, setup.arena_height
    return min(sides) >= MIN_ARENA_SIDE and max(sides) <= MAX_ARENA_SIDE and setup.gun_cooling_rate >= MIN_COOLING_RATE


def is_plausible(tick: TickEventForBot, setup: GameSetup) -> bool:
    me = tick.bot_state
    if not (0 < tick.round_number < MAX_COUNT and 0 < tick.turn_number < MAX_COUNT and _is_tank(me, setup)):
        return False
    if not (0 <= me.gun_heat <= MAX_GUN_HEAT and abs(me.gun_direction) <= 360 and abs(me.radar_direction) <= 360):
        return False
    for event in tick.events:
        if type(event) is ScannedBotEvent:
            if not _is_tank(event, setup):
                return False
        elif type(event) is BulletFiredEvent or type(event) is BulletHitBotEvent:
            if not _is_bullet(event.bullet, setup):
                return False
        elif type(event) is BulletHitBulletEvent and not (
            _is_bullet(event.bullet, setup) and _is_bullet(event.hit_bullet, setup)
        ):
            return False
    return True


def _is_tank(tank: BotState | ScannedBotEvent, setup: GameSetup) -> bool:
    in_arena = 0 <= tank.x <= setup.arena_width and 0 <= tank.y <= setup.arena_height
    return in_arena and abs(tank.speed) <= MAX_SPEED and abs(tank.direction) <= 360 and abs(tank.energy) < MAX_ENERGY


def _is_bullet(bullet: BulletState, setup: GameSetup) -> bool:
    in_arena = -SLACK <= bullet.x <= setup.arena_width + SLACK and -SLACK <= bullet.y <= setup.arena_height + SLACK
    return in_arena and MIN_POWER <= bullet.power <= MAX_POWER and abs(bullet.direction) <= 360
