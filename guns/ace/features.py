"""What `ace` knows of a tick, as numbers of about unit size, mirrored so that the target orbits forwards."""

import math

import numpy as np

from ...royale.geometry import bearing, escape_angle, length, relative_angle, room_ahead
from ...royale.jit import jit
from ...royale.rules import DISABLED_BELOW_ENERGY, MAX_SPEED, TANK_RADIUS, bullet_speed, limit
from ..accel import accel_meeting
from ..circular import circular_meeting
from ..lead import angle_to
from ..linear import linear_meeting
from ..neighbours import Singles
from ..scene import Row, Rows, past
from ..waves import HIT_TARGET
from .bins import BINS

MOTION, HISTORY, WALLS, SHOOTER, BULLETS, HABITS = 0, 13, 32, 42, 52, 60
"""Where each group of a situation's numbers begins."""
PLAIN = 66
"""So many owe nothing to a fitted model. The dangers along the next two bullets' waves follow."""
SOUNDINGS = 7
SITUATION = PLAIN + 4 * SOUNDINGS
LINEAR, CIRCULAR, ACCELERATING, BULLET_SPEED, FLIGHT, REACH_AHEAD, REACH_BEHIND = range(SITUATION, SITUATION + 7)
INPUTS = SITUATION + 7
"""A situation, and then what depends on the bullet's speed."""

HABIT_TICKS = 1500
FOLLOWED_BULLETS = 8
PASSING_TICKS = 2
"""A wave this near no longer steers the target."""

BULLET = np.dtype(
    [
        ("slot", "i8"),
        ("round", "i8"),
        ("turn", "i8"),
        ("speed", "f8"),
        ("dangers", "f4", (2, BINS)),  # how likely each bin is by the target's visits, and by our hits
    ],
    align=True,
)

DIARY = np.dtype(
    [
        ("ticks", "i8"),
        ("speed_changed", "i8"),  # these five are steps of the track
        ("turn_changed", "i8"),
        ("stood", "i8"),
        ("reversed", "i8"),
        ("was_hit", "i8"),
        ("last_leg", "i8"),  # ticks between the last two reversals
        ("leg_before", "i8"),
        ("shots", "i8"),
        ("hit_rate", "f8"),
        ("shots_passed", "i8"),
        ("habits", "f8", (5,)),
    ],
    align=True,
)


@jit
def _fading(amount: float, half: float) -> float:
    """From -1 at nothing, through 0 at `half`, towards 1."""
    return (amount - half) / (amount + half)


@jit
def _motion(scene: Row, track: Rows, out: Singles) -> None:
    speed, before, earlier = scene.target_speed, past(scene, track, 1).speed, past(scene, track, 2).speed
    heading = math.radians(scene.target_direction - scene.bearing)
    forwards = scene.orbit if math.sin(heading) >= 0 else -scene.orbit  # the sign of a speed along the orbit
    out[0] = 3 * _fading(scene.distance, 400.0)
    out[1] = abs(scene.lateral_speed) / 3 - 1.5
    out[2] = scene.advancing_speed / 3
    out[3] = abs(speed) / 3 - 1.5
    out[4] = limit((speed - before) * forwards, 2.5)
    out[5] = limit((before - earlier) * forwards, 2.5)
    out[6] = scene.turn_rate * scene.orbit / 3
    out[7] = -2 * math.cos(heading) * forwards
    out[8] = abs(speed) > MAX_SPEED - 0.01
    out[9] = speed / 6
    out[10] = limit(scene.acceleration, 2.5)
    out[11] = scene.turn_rate / 3
    out[12] = scene.orbit / 2


@jit
def _history(scene: Row, track: Rows, diary: Row, out: Singles) -> None:
    if scene.run == 1 or abs(scene.acceleration) > 0.01:
        diary.speed_changed = scene.step
    if scene.run == 1 or abs(scene.turn_rate - past(scene, track, 1).turn_rate) > 0.3:
        diary.turn_changed = scene.step
    if scene.run == 1 or abs(scene.target_speed) < 1.01:
        diary.stood = scene.step
    if scene.since_reversal == 0:
        diary.leg_before, diary.last_leg, diary.reversed = diary.last_leg, scene.step - diary.reversed, scene.step
    out[0] = 2 * _fading(scene.since_reversal, 15.0)
    out[1] = 2 * _fading(scene.since_braking, 10.0)
    out[2] = _fading(scene.step - diary.speed_changed, 8.0)
    out[3] = _fading(scene.step - diary.turn_changed, 10.0)
    out[4] = 2 * _fading(scene.step - diary.stood, 25.0)
    out[5] = _fading(diary.last_leg, 20.0)
    out[6] = _fading(diary.leg_before, 20.0)
    out[7] = _fading(scene.run, 60.0)
    sight_x, sight_y = math.cos(math.radians(scene.bearing)), math.sin(math.radians(scene.bearing))
    for place, ticks in enumerate((4, 8, 14, 22, 36, 64)):
        then = past(scene, track, ticks)
        x, y = (scene.target_x - then.x) / ticks, (scene.target_y - then.y) / ticks
        out[8 + place] = (y * sight_x - x * sight_y) * scene.orbit / 4
        if ticks == 22:
            out[14] = (x * sight_x + y * sight_y) / 3
    turned = driven = 0.0
    for ticks in range(24):
        turned += past(scene, track, ticks).turn_rate
        driven += past(scene, track, ticks).speed
        if ticks == 7:
            out[15], out[16] = turned / 24, driven / 48
    out[17], out[18] = turned / 60, driven / 120


@jit
def _room(scene: Row, direction: float) -> float:
    x, y = math.cos(math.radians(direction)), math.sin(math.radians(direction))
    return 2 * _fading(room_ahead(scene.target_x, scene.target_y, x, y, scene.width, scene.height), 150.0)


@jit
def _walls(scene: Row, out: Singles) -> None:
    x, y = scene.shooter_x, scene.shooter_y
    ahead = behind = 90.0  # degrees of orbit round the shooter until a wall
    for side, wall in enumerate((scene.width - x, scene.height - y, x, y)):
        if wall - TANK_RADIUS < scene.distance:
            blocked = math.degrees(math.acos(limit((wall - TANK_RADIUS) / scene.distance, 1.0)))
            middle = (90 * side - scene.bearing) * scene.orbit % 360
            ahead, behind = min(ahead, middle - blocked), min(behind, 360 - middle - blocked)
    out[0], out[1] = 2 * _fading(max(ahead, 0.0), 20.0), 2 * _fading(max(behind, 0.0), 20.0)
    for place in range(3):
        out[2 + place] = _room(scene, scene.bearing + 90 * (place - 1) * scene.orbit)
    travel = scene.target_direction + (180 if scene.target_speed < 0 else 0)
    for place in range(4):
        out[5 + place] = _room(scene, travel + 90 * place)
    nearest = min(min(scene.target_x, scene.width - scene.target_x), min(scene.target_y, scene.height - scene.target_y))
    out[9] = 2 * _fading(max(nearest - TANK_RADIUS, 0.0), 50.0)


@jit
def _shooter(scene: Row, before: Row, out: Singles) -> None:
    ticks = scene.turn - before.turn if scene.round == before.round and scene.turn > before.turn else np.inf
    x, y = (scene.shooter_x - before.shooter_x) / ticks, (scene.shooter_y - before.shooter_y) / ticks
    sight_x, sight_y = math.cos(math.radians(scene.bearing)), math.sin(math.radians(scene.bearing))
    out[0] = limit((y * sight_x - x * sight_y) * scene.orbit / 8, 1.0)
    out[1] = limit((x * sight_x + y * sight_y) / 6, 1.5)
    out[2] = scene.turns_to_shot <= 1
    out[3] = min(scene.turns_to_shot, 16) / 6 - 1
    out[4] = min(scene.since_shot, 24) / 6 - 1
    out[5] = min(min(abs(scene.turns_to_shot - 1), scene.since_shot + 2), 8) / 3 - 1
    out[6] = scene.shot_power - 1.2
    out[7] = _fading(max(scene.target_energy, 0.0), 20.0)
    out[8] = _fading(max(scene.shooter_energy, 0.0), 20.0)
    out[9] = 2 * (scene.target_energy < DISABLED_BELOW_ENERGY)


@jit
def _sound(bullet: Row, factor: float, reach: float, out: Singles) -> None:
    """A wave's dangers at even steps from `reach` behind the target's `factor` to as far ahead, about their mean."""
    for kind in range(2):
        mean = 0.0
        for place in range(SOUNDINGS):
            index = int((factor + reach * (2 * place / (SOUNDINGS - 1) - 1) + 1) * BINS / 2)
            out[kind * SOUNDINGS + place] = 3 * bullet.dangers[kind, max(0, min(BINS - 1, index))]
            mean += out[kind * SOUNDINGS + place] / SOUNDINGS
        for place in range(SOUNDINGS):
            out[kind * SOUNDINGS + place] -= mean


@jit
def _bullets(scene: Row, at_launch: Rows, diary: Row, bullets: Rows, out: Singles, soundings: Singles) -> None:
    """The next two real bullets to arrive, which are the waves that a surfer is dodging now."""
    for place in range(6):
        out[place] = 0
    for place in range(4 * SOUNDINGS):
        soundings[place] = 0
    flying = 0
    for shot in range(max(diary.shots - FOLLOWED_BULLETS, 0), diary.shots):
        bullet = bullets[shot % FOLLOWED_BULLETS]
        then = at_launch[bullet.slot]
        distance = length(scene.target_x - then.shooter_x, scene.target_y - then.shooter_y)
        ticks_left = distance / bullet.speed - (scene.turn - bullet.turn)
        if bullet.round != scene.round or then.turn != bullet.turn or ticks_left <= PASSING_TICKS:
            continue
        if flying < 2:
            offset = relative_angle(
                bearing(then.shooter_x, then.shooter_y, scene.target_x, scene.target_y) - then.bearing
            )
            reach = scene.orbit * math.degrees(ticks_left * MAX_SPEED / distance)
            escape = escape_angle(bullet.speed)
            out[3 * flying] = 1
            out[3 * flying + 1] = min(ticks_left, 40.0) / 8 - flying - 1
            out[3 * flying + 2] = 2 * limit(offset * scene.orbit / escape, 1.2)
            _sound(
                bullet, offset * then.orbit / escape, reach * then.orbit / escape, soundings[2 * SOUNDINGS * flying :]
            )
        flying += 1
    out[6] = flying / 2 - 1
    out[7] = _fading(scene.step - diary.was_hit, 40.0)


@jit
def _habits(scene: Row, diary: Row, out: Singles) -> None:
    diary.ticks += 1
    now = (
        abs(scene.target_speed) / 2 - 2.5,
        20.0 * (scene.since_reversal == 0) - 1,
        4.0 * (diary.speed_changed == scene.step) - 2,
        4.0 * (diary.turn_changed == scene.step) - 1,
        abs(scene.advancing_speed) - 2,
    )
    for place in range(5):
        diary.habits[place] += (now[place] - diary.habits[place]) / min(diary.ticks + 30, HABIT_TICKS)
        out[place] = diary.habits[place]
    out[5] = 2 * _fading(diary.hit_rate + 0.15 * 5 / (diary.shots_passed + 5), 0.15)


@jit
def describe(diaries: Rows, bullets: Rows, state: Rows, track: Rows, at_launch: Rows, situations: Singles) -> None:
    """File this tick's situation under its slot."""
    diary, scene = diaries[0], state[0]
    out = situations[scene.slot]
    _motion(scene, track, out[MOTION:])
    _history(scene, track, diary, out[HISTORY:])
    _walls(scene, out[WALLS:])
    _shooter(scene, at_launch[scene.slot - 1], out[SHOOTER:])
    _bullets(scene, at_launch, diary, bullets, out[BULLETS:], out[PLAIN:])
    _habits(scene, diary, out[HABITS:])


@jit
def note_bullet(diaries: Rows, bullets: Rows, state: Rows, at_launch: Rows) -> int:
    """Follow a real bullet first seen now, if it was aimed at this target. Returns its place in `bullets`, or -1."""
    diary, scene = diaries[0], state[0]
    for back in range(1, 3):
        then = at_launch[scene.slot - back]
        if then.round == scene.round and then.turn == scene.turn - 2:
            bullet = bullets[diary.shots % FOLLOWED_BULLETS]
            bullet.slot, bullet.round, bullet.turn = then.slot, then.round, then.turn
            bullet.speed = bullet_speed(scene.shot_power)
            diary.shots += 1
            return (diary.shots - 1) % FOLLOWED_BULLETS
    return -1


@jit
def note_fates(diaries: Rows, state: Rows, shots: Rows) -> None:
    diary = diaries[0]
    for wave in shots:
        hit = wave.bullet_fate == HIT_TARGET
        diary.shots_passed += 1
        diary.hit_rate += (hit - diary.hit_rate) / min(diary.shots_passed + 5, 100)
        if hit:
            diary.was_hit = state[0].step


@jit
def _reach(scene: Row, speed: float, side: float) -> float:
    """The furthest guess factor to one side that the walls leave to a tank at full speed."""
    ratio = MAX_SPEED / speed
    centre = scene.distance / (1 - ratio * ratio)  # of the circle of points that tank and bullet reach together
    escape, factor, step = math.asin(ratio), 0.5, 0.25
    for _ in range(6):
        sine = math.sin(factor * escape)
        entry = centre * (math.sqrt(1 - sine * sine) - math.sqrt(ratio * ratio - sine * sine))
        direction = math.radians(scene.bearing) + side * factor * escape
        x, y = math.cos(direction), math.sin(direction)
        factor += (
            step if entry < room_ahead(scene.shooter_x, scene.shooter_y, x, y, scene.width, scene.height) else -step
        )
        step /= 2
    return factor


@jit
def describe_shot(scene: Row, situation: Singles, speed: float, inputs: Singles) -> None:
    """A network's inputs for a bullet of this speed."""
    for place in range(SITUATION):
        inputs[place] = situation[place]
    meetings = linear_meeting(scene, speed), circular_meeting(scene, speed), accel_meeting(scene, speed)
    for place, meeting in enumerate(meetings):
        offset = relative_angle(angle_to(scene, meeting) - scene.bearing)
        inputs[LINEAR + place] = limit(offset * scene.orbit / escape_angle(speed), 1.0)
    inputs[BULLET_SPEED] = (speed - 16) / 3
    inputs[FLIGHT] = 4 * _fading(scene.distance / speed, 28.0)
    inputs[REACH_AHEAD] = 4 * _reach(scene, speed, scene.orbit) - 3
    inputs[REACH_BEHIND] = 4 * _reach(scene, speed, -scene.orbit) - 3
