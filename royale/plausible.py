"""Whether a server's numbers could come from a game. Kernels check no bounds, so they must never see others."""

from .events import BulletFiredEvent, BulletHitBotEvent, BulletHitBulletEvent, BulletState, ScannedBotEvent
from .messages import BotState, GameSetup, TickEventForBot
from .observer import TickEventForObserver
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


def is_plausible(tick: TickEventForBot | TickEventForObserver, setup: GameSetup) -> bool:
    if not (0 < tick.round_number < MAX_COUNT and 0 < tick.turn_number < MAX_COUNT):
        return False
    for tank in (tick.bot_state,) if isinstance(tick, TickEventForBot) else tick.bot_states:
        turret_angles = abs(tank.gun_direction) <= 360 and abs(tank.radar_direction) <= 360
        if not (_is_tank(tank, setup) and turret_angles and 0 <= tank.gun_heat <= MAX_GUN_HEAT):
            return False
    for event in tick.events:
        if type(event) is ScannedBotEvent:
            plausible = _is_tank(event, setup)
        elif type(event) is BulletFiredEvent or type(event) is BulletHitBotEvent:
            plausible = _is_bullet(event.bullet, setup)
        elif type(event) is BulletHitBulletEvent:
            plausible = _is_bullet(event.bullet, setup) and _is_bullet(event.hit_bullet, setup)
        else:
            continue
        if not (plausible and 0 <= event.turn_number <= tick.turn_number):
            return False
    return True


def _is_tank(tank: BotState | ScannedBotEvent, setup: GameSetup) -> bool:
    in_arena = 0 <= tank.x <= setup.arena_width and 0 <= tank.y <= setup.arena_height
    return in_arena and abs(tank.speed) <= MAX_SPEED and abs(tank.direction) <= 360 and abs(tank.energy) < MAX_ENERGY


def _is_bullet(bullet: BulletState, setup: GameSetup) -> bool:
    in_arena = -SLACK <= bullet.x <= setup.arena_width + SLACK and -SLACK <= bullet.y <= setup.arena_height + SLACK
    legal = MIN_POWER <= bullet.power <= MAX_POWER and abs(bullet.direction) <= 360
    return in_arena and legal and abs(bullet.bullet_id) < MAX_COUNT
