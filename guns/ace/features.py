"""What `ace` knows of a tick, as numbers of about unit size, mirrored so that the target orbits forwards."""

import math
from typing import Any

import numpy as np

from ...learn.features import as_record, feature_names, feature_type, orbit_room, wall_gap
from ...royale.geometry import bearing, escape_angle, length, relative_angle, room_ahead
from ...royale.jit import jit
from ...royale.rules import DISABLED_BELOW_ENERGY, MAX_SPEED, bullet_speed, limit
from ...world.records import Row, Rows, Singles
from ...world.scene import past
from ...world.waves import HIT_TARGET
from ..accel import accel_meeting
from ..circular import circular_meeting
from ..lead import Meeting, angle_to
from ..linear import linear_meeting
from .bins import BINS

PROBES = 7
DRIFT_TICKS = (4, 8, 14, 22, 36, 64)
PLAIN_FEATURES: tuple[Any, ...] = (
    *("distance", "lateral_speed", "advancing_speed", "speed", "acceleration", "last_acceleration", "outward_turn"),
    *("heading", "full_speed", "signed_speed", "signed_acceleration", "turn_rate", "orbit"),
    *("since_reversal", "since_braking", "since_speed_change", "since_turn_change", "since_standing"),
    *("last_leg", "leg_before", "seen_for", ("drift", len(DRIFT_TICKS)), "outward_drift"),
    *("turned_8", "driven_8", "turned_24", "driven_24"),
    *("orbit_room_ahead", "orbit_room_behind", ("room_by_sight", 3), ("room_by_travel", 4), "nearest_wall"),
    *("our_lateral_speed", "our_advancing_speed", "firing", "turns_to_shot", "since_shot", "from_shot", "shot_power"),
    *("energy", "our_energy", "disabled"),
    *(("next_waves", 6), "waves_flying", "since_hit"),
    *("usual_speed", "usual_reversals", "usual_speed_changes", "usual_turn_changes", "usual_advance", "our_hit_rate"),
)
"""Those that owe nothing to a fitted model."""
SITUATION_FEATURES = feature_type(*PLAIN_FEATURES, ("wave_dangers", 4 * PROBES))
SHOT_FEATURES = feature_type("linear", "circular", "accel", "bullet_speed", "flight", "escape_ahead", "escape_behind")
INPUT_NAMES = feature_names(SITUATION_FEATURES) + feature_names(SHOT_FEATURES)
"""A network's inputs: a situation, and then what depends on the bullet's speed."""
PLAIN, SITUATION, LINEAR, CIRCULAR = map(INPUT_NAMES.index, ("wave_dangers_0", "linear", "linear", "circular"))
INPUTS = len(INPUT_NAMES)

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

HISTORY = np.dtype(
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
def _motion(scene: Row, track: Rows, out: Row) -> None:
    speed, before, earlier = scene.target_speed, past(scene, track, 1).speed, past(scene, track, 2).speed
    heading = math.radians(scene.target_direction - scene.bearing)
    forwards = scene.orbit if math.sin(heading) >= 0 else -scene.orbit  # the sign of a speed along the orbit
    out.distance = 3 * _fading(scene.distance, 400.0)
    out.lateral_speed = abs(scene.lateral_speed) / 3 - 1.5
    out.advancing_speed = scene.advancing_speed / 3
    out.speed = abs(speed) / 3 - 1.5
    out.acceleration = limit((speed - before) * forwards, 2.5)
    out.last_acceleration = limit((before - earlier) * forwards, 2.5)
    out.outward_turn = scene.turn_rate * scene.orbit / 3
    out.heading = -2 * math.cos(heading) * forwards
    out.full_speed = abs(speed) > MAX_SPEED - 0.01
    out.signed_speed = speed / 6
    out.signed_acceleration = limit(scene.acceleration, 2.5)
    out.turn_rate = scene.turn_rate / 3
    out.orbit = scene.orbit / 2


@jit
def _history(scene: Row, track: Rows, history: Row, out: Row) -> None:
    if scene.run == 1 or abs(scene.acceleration) > 0.01:
        history.speed_changed = scene.step
    if scene.run == 1 or abs(scene.turn_rate - past(scene, track, 1).turn_rate) > 0.3:
        history.turn_changed = scene.step
    if scene.run == 1 or abs(scene.target_speed) < 1.01:
        history.stood = scene.step
    if scene.since_reversal == 0:
        history.leg_before, history.last_leg, history.reversed = (
            history.last_leg,
            scene.step - history.reversed,
            scene.step,
        )
    out.since_reversal = 2 * _fading(scene.since_reversal, 15.0)
    out.since_braking = 2 * _fading(scene.since_braking, 10.0)
    out.since_speed_change = _fading(scene.step - history.speed_changed, 8.0)
    out.since_turn_change = _fading(scene.step - history.turn_changed, 10.0)
    out.since_standing = 2 * _fading(scene.step - history.stood, 25.0)
    out.last_leg = _fading(history.last_leg, 20.0)
    out.leg_before = _fading(history.leg_before, 20.0)
    out.seen_for = _fading(scene.run, 60.0)
    sight_x, sight_y = math.cos(math.radians(scene.bearing)), math.sin(math.radians(scene.bearing))
    for place, ticks in enumerate(DRIFT_TICKS):
        then = past(scene, track, ticks)
        x, y = (scene.target_x - then.x) / ticks, (scene.target_y - then.y) / ticks
        out.drift[place] = (y * sight_x - x * sight_y) * scene.orbit / 4
        if ticks == 22:
            out.outward_drift = (x * sight_x + y * sight_y) / 3
    turned = driven = 0.0
    for ticks in range(24):
        turned += past(scene, track, ticks).turn_rate
        driven += past(scene, track, ticks).speed
        if ticks == 7:
            out.turned_8, out.driven_8 = turned / 24, driven / 48
    out.turned_24, out.driven_24 = turned / 60, driven / 120


@jit
def _room(scene: Row, direction: float) -> float:
    x, y = math.cos(math.radians(direction)), math.sin(math.radians(direction))
    return 2 * _fading(room_ahead(scene.target_x, scene.target_y, x, y, scene.width, scene.height), 150.0)


@jit
def _walls(scene: Row, out: Row) -> None:
    ahead, behind = orbit_room(scene)
    out.orbit_room_ahead, out.orbit_room_behind = 2 * _fading(ahead, 20.0), 2 * _fading(behind, 20.0)
    for place in range(3):
        out.room_by_sight[place] = _room(scene, scene.bearing + 90 * (place - 1) * scene.orbit)
    travel = scene.target_direction + (180 if scene.target_speed < 0 else 0)
    for place in range(4):
        out.room_by_travel[place] = _room(scene, travel + 90 * place)
    out.nearest_wall = 2 * _fading(wall_gap(scene), 50.0)


@jit
def _shooter(scene: Row, before: Row, out: Row) -> None:
    ticks = scene.turn - before.turn if scene.round == before.round and scene.turn > before.turn else np.inf
    x, y = (scene.shooter_x - before.shooter_x) / ticks, (scene.shooter_y - before.shooter_y) / ticks
    sight_x, sight_y = math.cos(math.radians(scene.bearing)), math.sin(math.radians(scene.bearing))
    out.our_lateral_speed = limit((y * sight_x - x * sight_y) * scene.orbit / 8, 1.0)
    out.our_advancing_speed = limit((x * sight_x + y * sight_y) / 6, 1.5)
    out.firing = scene.turns_to_shot <= 1
    out.turns_to_shot = min(scene.turns_to_shot, 16) / 6 - 1
    out.since_shot = min(scene.since_shot, 24) / 6 - 1
    out.from_shot = min(min(abs(scene.turns_to_shot - 1), scene.since_shot + 2), 8) / 3 - 1
    out.shot_power = scene.shot_power - 1.2
    out.energy = _fading(max(scene.target_energy, 0.0), 20.0)
    out.our_energy = _fading(max(scene.shooter_energy, 0.0), 20.0)
    out.disabled = 2 * (scene.target_energy < DISABLED_BELOW_ENERGY)


@jit
def _probe(bullet: Row, factor: float, reach: float, out: Singles) -> None:
    """A wave's dangers at even steps from `reach` behind the target's `factor` to as far ahead, about their mean."""
    for kind in range(2):
        mean = 0.0
        for place in range(PROBES):
            index = int((factor + reach * (2 * place / (PROBES - 1) - 1) + 1) * BINS / 2)
            out[kind * PROBES + place] = 3 * bullet.dangers[kind, max(0, min(BINS - 1, index))]
            mean += out[kind * PROBES + place] / PROBES
        for place in range(PROBES):
            out[kind * PROBES + place] -= mean


@jit
def _bullets(scene: Row, at_launch: Rows, history: Row, bullets: Rows, out: Row) -> None:
    """The next two real bullets to arrive, which are the waves that a surfer is dodging now."""
    for place in range(6):
        out.next_waves[place] = 0
    for place in range(4 * PROBES):
        out.wave_dangers[place] = 0
    flying = 0
    for shot in range(max(history.shots - FOLLOWED_BULLETS, 0), history.shots):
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
            out.next_waves[3 * flying] = 1
            out.next_waves[3 * flying + 1] = min(ticks_left, 40.0) / 8 - flying - 1
            out.next_waves[3 * flying + 2] = 2 * limit(offset * scene.orbit / escape, 1.2)
            _probe(
                bullet,
                offset * then.orbit / escape,
                reach * then.orbit / escape,
                out.wave_dangers[2 * PROBES * flying :],
            )
        flying += 1
    out.waves_flying = flying / 2 - 1
    out.since_hit = _fading(scene.step - history.was_hit, 40.0)


@jit
def _habits(scene: Row, history: Row, out: Row) -> None:
    history.ticks += 1
    now = (
        abs(scene.target_speed) / 2 - 2.5,
        20.0 * (scene.since_reversal == 0) - 1,
        4.0 * (history.speed_changed == scene.step) - 2,
        4.0 * (history.turn_changed == scene.step) - 1,
        abs(scene.advancing_speed) - 2,
    )
    for place in range(5):
        history.habits[place] += (now[place] - history.habits[place]) / min(history.ticks + 30, HABIT_TICKS)
    out.usual_speed, out.usual_reversals, out.usual_speed_changes, out.usual_turn_changes, out.usual_advance = (
        history.habits
    )
    out.our_hit_rate = 2 * _fading(history.hit_rate + 0.15 * 5 / (history.shots_passed + 5), 0.15)


@jit
def describe(histories: Rows, bullets: Rows, state: Rows, track: Rows, at_launch: Rows, situations: Singles) -> None:
    """File this tick's situation under its slot."""
    history, scene = histories[0], state[0]
    out = as_record(situations[scene.slot], SITUATION_FEATURES)
    _motion(scene, track, out)
    _history(scene, track, history, out)
    _walls(scene, out)
    _shooter(scene, at_launch[scene.slot - 1], out)
    _bullets(scene, at_launch, history, bullets, out)
    _habits(scene, history, out)


@jit
def note_bullet(histories: Rows, bullets: Rows, state: Rows, at_launch: Rows) -> int:
    """Follow a real bullet first seen now, if it was aimed at this target. Returns its place in `bullets`, or -1."""
    history, scene = histories[0], state[0]
    for back in range(1, 3):
        then = at_launch[scene.slot - back]
        if then.round == scene.round and then.turn == scene.turn - 2:
            bullet = bullets[history.shots % FOLLOWED_BULLETS]
            bullet.slot, bullet.round, bullet.turn = then.slot, then.round, then.turn
            bullet.speed = bullet_speed(scene.shot_power)
            history.shots += 1
            return (history.shots - 1) % FOLLOWED_BULLETS
    return -1


@jit
def note_fates(histories: Rows, state: Rows, shots: Rows) -> None:
    history = histories[0]
    for wave in shots:
        hit = wave.bullet_fate == HIT_TARGET
        history.shots_passed += 1
        history.hit_rate += (hit - history.hit_rate) / min(history.shots_passed + 5, 100)
        if hit:
            history.was_hit = state[0].step


@jit
def _max_escape_factor(scene: Row, speed: float, side: float) -> float:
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
def _lead(scene: Row, meeting: Meeting, speed: float) -> float:
    return limit(relative_angle(angle_to(scene, meeting) - scene.bearing) * scene.orbit / escape_angle(speed), 1.0)


@jit
def describe_shot(scene: Row, situation: Singles, speed: float, inputs: Singles) -> None:
    """A network's inputs for a bullet of this speed."""
    for place in range(SITUATION):
        inputs[place] = situation[place]
    out = as_record(inputs[SITUATION:INPUTS], SHOT_FEATURES)
    out.linear = _lead(scene, linear_meeting(scene, speed), speed)
    out.circular = _lead(scene, circular_meeting(scene, speed), speed)
    out.accel = _lead(scene, accel_meeting(scene, speed), speed)
    out.bullet_speed = (speed - 16) / 3
    out.flight = 4 * _fading(scene.distance / speed, 28.0)
    out.escape_ahead = 4 * _max_escape_factor(scene, speed, scene.orbit) - 3
    out.escape_behind = 4 * _max_escape_factor(scene, speed, -scene.orbit) - 3
