"""One turn of Tank Royale, compiled, in the official server's order. The records are those of `state.py`."""

import numpy as np

from ..royale import rules
from ..royale.geometry import absolute_angle, bearing
from ..royale.jit import jit
from . import state
from .contact import bullets_meet, segment_touches_tank, sweep_touches_tank
from .state import Record


@jit
def play_turn(
    fields: np.ndarray, tanks: np.ndarray, intents: np.ndarray, bullets: np.ndarray, events: np.ndarray
) -> tuple[int, int, bool]:
    """Returns how many bullets and events there are to read, and whether the round is over."""
    field = fields[0]
    field.event_count = 0
    _drop_spent_bullets(field, bullets)
    for slot in range(len(tanks)):
        tank, intent = tanks[slot], intents[slot]
        tank.drove = False
        if not tank.on_field:
            continue
        tank.last_x, tank.last_y, tank.turned = tank.x, tank.y, False
        if tank.gun_heat > 0 or _is_disabled(tank):
            tank.gun_heat = rules.cooled(tank.gun_heat, field.cooling_rate)
        elif rules.MIN_POWER <= intent.firepower < tank.energy:
            _show(_event(field, events, state.FIRED, field.bullet_count, slot), tank)
            _fire(field, tank, intent, slot, bullets[field.bullet_count])
        tank.drove = intent.given and not _is_disabled(tank)
        if tank.drove:
            _drive(tank, intent)
        if _stop_at_walls(field, tank):
            _event(field, events, state.HIT_WALL, slot, slot)
    _collide_tanks(field, tanks, events)
    _scan(field, tanks, intents, events)
    _fly_bullets(field, bullets, events)
    _collide_bullets(field, bullets, events)
    _hit_tanks(field, tanks, bullets, events)
    round_over = _end_turn(field, tanks, intents, bullets, events)
    return field.bullet_count, field.event_count, round_over


@jit
def _event(field: Record, events: np.ndarray, kind: int, subject: int, object_: int) -> Record:
    if field.event_count == len(events):
        raise OverflowError("more events in one turn than the engine has room for")
    event = events[field.event_count]
    field.event_count += 1
    event.kind, event.subject, event.object = kind, subject, object_
    return event


@jit
def _show(event: Record, tank: Record) -> None:
    event.energy, event.x, event.y = tank.energy, tank.x, tank.y
    event.direction, event.speed = tank.direction, tank.speed


@jit
def _is_disabled(tank: Record) -> bool:
    return 0 <= tank.energy < rules.DISABLED_BELOW_ENERGY


@jit
def _drop_spent_bullets(field: Record, bullets: np.ndarray) -> None:
    kept = 0
    for slot in range(field.bullet_count):
        if not bullets[slot].spent:
            bullets[kept] = bullets[slot]
            kept += 1
    field.bullet_count = kept


@jit
def _fire(field: Record, tank: Record, intent: Record, slot: int, bullet: Record) -> None:
    field.bullet_count += 1
    field.last_bullet_id += 1
    bullet.id, bullet.owner, bullet.age, bullet.spent = field.last_bullet_id, slot, 0, False
    bullet.power = min(intent.firepower, rules.MAX_POWER)
    bullet.start_x, bullet.start_y, bullet.direction = tank.x, tank.y, tank.gun_direction
    if intent.fire_assist and tank.has_scan and tank.gun_direction == tank.radar_direction:
        bullet.direction = absolute_angle(bearing(tank.x, tank.y, tank.scan_x, tank.scan_y))
    bullet.unit_x, bullet.unit_y = rules.project(0.0, 0.0, bullet.direction, 1.0)
    tank.gun_heat = rules.heat_after_shot(bullet.power)
    tank.energy -= intent.firepower  # all that was asked, even above the highest power


@jit
def _drive(tank: Record, intent: Record) -> None:
    tank.speed = rules.next_speed(tank.speed, intent.target_speed)
    tank.x, tank.y = rules.project(tank.x, tank.y, tank.direction, tank.speed)
    tank.turn_rate = rules.limit(intent.turn_rate, rules.max_body_turn(tank.speed))
    tank.gun_turn_rate = rules.limit(intent.gun_turn_rate, rules.MAX_GUN_TURN)
    tank.radar_turn_rate = rules.limit(intent.radar_turn_rate, rules.MAX_RADAR_TURN)
    # Added and taken away in the server's order: fire assist and scans test these angles for exact equality.
    gun_turn = tank.turn_rate + tank.gun_turn_rate
    if intent.adjust_gun_for_body_turn:
        gun_turn -= tank.turn_rate
    tank.radar_sweep = gun_turn + tank.radar_turn_rate
    if intent.adjust_radar_for_gun_turn:
        tank.radar_sweep -= tank.gun_turn_rate
        if intent.adjust_gun_for_body_turn:
            tank.radar_sweep += tank.turn_rate
    if intent.adjust_radar_for_body_turn:
        tank.radar_sweep -= tank.turn_rate
    body = absolute_angle(tank.direction + tank.turn_rate)
    gun = absolute_angle(tank.gun_direction + gun_turn)
    radar = absolute_angle(tank.radar_direction + tank.radar_sweep)
    tank.turned = body != tank.direction or gun != tank.gun_direction or radar != tank.radar_direction
    tank.direction, tank.gun_direction, tank.radar_direction = body, gun, radar


@jit
def _clamp(field: Record, tank: Record) -> bool:
    """Take back what a tank drove past a wall. Returns whether it had."""
    x, y = tank.x, tank.y
    tank.x, tank.y = rules.stop_at_walls(tank.last_x, tank.last_y, x, y, field.width, field.height)
    return tank.x != x or tank.y != y


@jit
def _stop_at_walls(field: Record, tank: Record) -> bool:
    """Returns whether the tank gets a wall event, which never comes twice running."""
    touched = _clamp(field, tank)
    tank.had_wall_event = touched and not tank.had_wall_event
    if tank.had_wall_event:
        tank.energy -= rules.wall_damage(tank.speed)
    if touched:
        tank.speed = 0.0
    return tank.had_wall_event


@jit
def _collide_tanks(field: Record, tanks: np.ndarray, events: np.ndarray) -> None:
    first_event = field.event_count
    for one in range(len(tanks)):
        for other in range(one + 1, len(tanks)):
            a, b = tanks[one], tanks[other]
            if a.on_field and b.on_field and rules.tanks_touch(b.x - a.x, b.y - a.y):
                for subject, object_ in ((one, other), (other, one)):
                    tank, victim = tanks[subject], tanks[object_]
                    heading = rules.project(0.0, 0.0, tank.direction, 1.0)
                    rams = rules.drives_towards(heading, tank.speed, victim.x - tank.x, victim.y - tank.y)
                    _event(field, events, state.RAMMED if rams else state.BUMPED, subject, object_)
    for index in range(first_event, field.event_count):
        event = events[index]
        victim = tanks[event.object]
        event.energy_before = victim.energy
        victim.energy -= rules.COLLISION_DAMAGE
        victim.x, victim.y = victim.last_x, victim.last_y
        if event.kind == state.RAMMED:
            tanks[event.subject].speed = 0.0
        _show(event, victim)
    for tank in tanks:
        _clamp(field, tank)  # in a corner, stopping at one wall can leave a tank past the other


@jit
def _scan(field: Record, tanks: np.ndarray, intents: np.ndarray, events: np.ndarray) -> None:
    for slot in range(len(tanks)):
        tank = tanks[slot]
        tank.has_scan = False
        moved = tank.turned or tank.x != tank.last_x or tank.y != tank.last_y
        if tank.is_droid or not (tank.on_field and (moved or intents[slot].rescan)):
            continue
        for other in range(len(tanks)):
            seen = tanks[other]
            if other == slot or not seen.on_field:
                continue
            if sweep_touches_tank(tank.radar_direction, tank.radar_sweep, seen.x - tank.x, seen.y - tank.y):
                _show(_event(field, events, state.SCANNED, slot, other), seen)
                if not tank.has_scan:
                    tank.has_scan, tank.scan_x, tank.scan_y = True, seen.x, seen.y


@jit
def _fly_bullets(field: Record, bullets: np.ndarray, events: np.ndarray) -> None:
    for slot in range(field.bullet_count):
        bullet = bullets[slot]
        bullet.age += 1
        speed = rules.bullet_speed(bullet.power)
        near, far = speed * bullet.age, speed * (bullet.age + 1)
        bullet.x, bullet.y = bullet.start_x + bullet.unit_x * near, bullet.start_y + bullet.unit_y * near
        bullet.next_x, bullet.next_y = bullet.start_x + bullet.unit_x * far, bullet.start_y + bullet.unit_y * far
        bullet.left_arena = not (0 < bullet.x < field.width and 0 < bullet.y < field.height)
        if bullet.left_arena:
            bullet.spent = True
            _event(field, events, state.BULLET_HIT_WALL, slot, slot)


@jit
def _collide_bullets(field: Record, bullets: np.ndarray, events: np.ndarray) -> None:
    for one in range(field.bullet_count):
        for other in range(one + 1, field.bullet_count):
            a, b = bullets[one], bullets[other]
            if not (a.left_arena or b.left_arena) and bullets_meet(a, b):
                a.spent = b.spent = True
                _event(field, events, state.BULLET_HIT_BULLET, one, other)


@jit
def _hit_tanks(field: Record, tanks: np.ndarray, bullets: np.ndarray, events: np.ndarray) -> None:
    for slot in range(field.bullet_count):
        bullet = bullets[slot]
        step_x, step_y = bullet.next_x - bullet.x, bullet.next_y - bullet.y
        for target in range(len(tanks)):
            victim = tanks[target]
            if bullet.left_arena or target == bullet.owner or not victim.on_field:
                continue
            if segment_touches_tank(bullet.x - victim.x, bullet.y - victim.y, step_x, step_y):
                event = _event(field, events, state.BULLET_HIT_TANK, slot, target)
                event.energy_before = victim.energy
                victim.energy -= rules.bullet_damage(bullet.power)
                _show(event, victim)
                if tanks[bullet.owner].on_field:
                    tanks[bullet.owner].energy += rules.bullet_reward(bullet.power)
                bullet.spent = True
                field.inactive_turns = 0


@jit
def _end_turn(field: Record, tanks: np.ndarray, intents: np.ndarray, bullets: np.ndarray, events: np.ndarray) -> bool:
    """Inactivity and deaths. Returns whether the round is over."""
    flying = 0
    for slot in range(len(tanks)):
        tank, intent = tanks[slot], intents[slot]
        if not tank.on_field:
            continue
        if field.inactive_turns > field.max_inactivity_turns:
            tank.energy -= rules.INACTIVITY_DAMAGE
        if tank.energy < 0:
            tank.on_field = False
            _event(field, events, state.DIED, slot, slot)
            continue
        if _is_disabled(tank):
            intent.target_speed = intent.turn_rate = intent.gun_turn_rate = intent.radar_turn_rate = 0.0
            intent.firepower = 0.0
    field.inactive_turns += 1
    for tank in tanks:
        tank.enemy_count = 0
        for other in tanks:  # a tank that has just died counts its teammates too
            tank.enemy_count += other.on_field and not (tank.on_field and other.entrant == tank.entrant)
    for slot in range(field.bullet_count):
        flying += not bullets[slot].spent
    alive = _entrants_left(tanks, False)
    return alive <= 1 or (flying == 0 and _entrants_left(tanks, True) == alive)


@jit
def _entrants_left(tanks: np.ndarray, disabled_only: bool) -> int:
    """As on the official server, one disabled tank makes its whole team count as disabled."""
    count = 0
    for entrant in range(len(tanks)):
        for tank in tanks:
            if tank.entrant == entrant and tank.on_field and (_is_disabled(tank) or not disabled_only):
                count += 1
                break
    return count
