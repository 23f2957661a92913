"""Waves: every virtual bullet of one tick and power, and the angles at which one of them would have hit."""

import numpy as np

from ..royale.geometry import bearing, hit_half_width, length, relative_angle
from ..royale.jit import jit
from ..royale.rules import MAX_SPEED, MIN_POWER, TANK_RADIUS, bullet_speed
from .records import Floats, Point, Row, Rows, record_type
from .scene import LONGEST_BRIDGED_GAP, add_step

FLYING, HIT_TARGET, MET_BULLET = 0, 1, 2
"""What has become of a real bullet. Either end shows its angle to the target."""

WAVE = record_type(
    [
        ("slot", "i8"),
        ("bin", "i8"),  # one past the last power bin for a real bullet
        ("round", "i8"),
        ("turn", "i8"),  # the tick that it was aimed in
        ("power", "f8"),
        ("bullet_speed", "f8"),
        ("x", "f8"),  # the origin: where the shooter really was one tick later
        ("y", "f8"),
        ("bearing", "f8"),  # these three are the scene's
        ("distance", "f8"),
        ("orbit", "f8"),
        ("low", "f8"),  # offsets from `bearing`, in degrees, between which a bullet would have hit
        ("high", "f8"),
        ("arrival_x", "f8"),  # where the target was when the wave reached its centre
        ("arrival_y", "f8"),
        ("flight", "i8"),  # ticks from `turn` to then
        ("bullet_id", "i8"),  # of the real bullet that left with this wave; 0 if none did
        ("bullet_offset", "f8"),  # its angle from `bearing`
        ("bullet_fate", "i8"),
        ("shooter", "i8"),  # the enemy's id, on an enemy's wave
        ("doubt", "f8"),  # turns by which an enemy's wave may really be earlier or later
        ("certainty", "f8"),  # the chance that an enemy's wave has a bullet at all
        ("interpolated", "?"),  # the target went unseen during the crossing: fit to learn from, but no sample
        ("live", "?"),
    ]
)

FLIGHT = np.dtype(
    [
        ("launched", "i8"),  # ticks aimed in so far; tick n uses slot n modulo the number of slots
        ("oldest", "i8"),  # the first of them that may still have a live wave
        ("seen_turn", "i8"),  # when the target was last seen
        ("passed", "i8"),  # virtual waves that passed in the last tick
        ("passed_shots", "i8"),
        ("trace_misses", "i8"),  # waves whose slot was taken before they passed
    ],
    align=True,
)


@jit
def wave_radius(wave: Row, turn: int) -> float:
    """Pixels from its origin to the near end of the step that its bullets take in `turn`."""
    return (turn - wave.turn - 1) * wave.bullet_speed


@jit
def start_waves(flight: Row, waves: Rows, scene: Row, powers: np.ndarray) -> None:
    """Start this tick's wave in each power bin, from the planned position until the real one is known."""
    scene.slot = flight.launched % len(waves)
    flight.launched += 1
    flight.oldest = max(flight.oldest, flight.launched - len(waves))
    for lane in range(waves.shape[1]):
        wave = waves[scene.slot, lane]
        flight.trace_misses += wave.live
        wave.live = lane < len(powers)  # the last lane waits for a real bullet
        if wave.live:
            wave.power, wave.bullet_speed = powers[lane], bullet_speed(powers[lane])
        wave.slot, wave.bin, wave.round, wave.turn = scene.slot, lane, scene.round, scene.turn
        wave.x, wave.y = scene.shooter_x, scene.shooter_y
        wave.bearing, wave.distance, wave.orbit = scene.bearing, scene.distance, scene.orbit
        wave.low, wave.high, wave.flight, wave.interpolated = np.inf, -np.inf, 0, False
        wave.bullet_id, wave.bullet_offset, wave.bullet_fate = 0, 0.0, FLYING
        wave.doubt, wave.certainty = 0.0, 1.0


@jit
def _slot_aimed_in(flight: Row, waves: Rows, turn: int) -> int:
    for launch_number in range(flight.launched - 1, flight.oldest - 1, -1):
        slot = launch_number % len(waves)
        if waves[slot, 0].turn == turn:
            return slot
        if waves[slot, 0].turn < turn:
            break
    return -1


@jit
def fix_origin(flight: Row, waves: Rows, turn: int, x: float, y: float) -> None:
    """The shooter is at (x, y) in `turn`, so that is where the previous tick's waves leave from."""
    slot = _slot_aimed_in(flight, waves, turn - 1)
    if slot >= 0:
        for wave in waves[slot]:
            wave.x, wave.y = x, y


@jit
def add_bullet(flight: Row, waves: Rows, turn: int, bullet_id: int, power: float, direction: float) -> int:
    """A real bullet first seen in `turn` flies with the waves aimed two ticks before, whose slot is returned."""
    slot = _slot_aimed_in(flight, waves, turn - 2)
    if slot >= 0:
        for wave in waves[slot]:
            wave.bullet_id, wave.bullet_offset = bullet_id, relative_angle(direction - wave.bearing)
        shot = waves[slot, -1]
        shot.live, shot.power, shot.bullet_speed = True, power, bullet_speed(power)
    return slot


@jit
def end_bullet(flights: Rows, waves: Rows, bullet_id: int, fate: int) -> None:
    for launch_number in range(flights[0].oldest, flights[0].launched):
        for wave in waves[launch_number % len(waves)]:
            if wave.bullet_id == bullet_id:
                wave.bullet_fate = fate


@jit
def drop_all(flight: Row, waves: Rows) -> None:
    for launch_number in range(flight.oldest, flight.launched):
        for wave in waves[launch_number % len(waves)]:
            wave.live = False
    flight.oldest = flight.launched


@jit
def _cross(wave: Row, turn: int, x: float, y: float, distance: float) -> bool:
    """Widen the wave's hit interval by this tick's segment, and say whether the wave has passed."""
    near = wave_radius(wave, turn)
    far = near + wave.bullet_speed
    if near <= 0 or far < distance - TANK_RADIUS:
        return False
    if wave.flight == 0 and far >= distance:
        wave.flight, wave.arrival_x, wave.arrival_y = turn - wave.turn, x, y
    if near > distance + TANK_RADIUS:
        return True
    wave.low, wave.high = _widened(wave, (wave.low, wave.high), x, y, hit_half_width(distance, near, far))
    return False


@jit
def _widened(wave: Row, offsets: Point, x: float, y: float, half_width: float) -> Point:
    """A tank is slower than any bullet, so one tick's offsets always overlap the next: their hull is their union."""
    offset = relative_angle(bearing(wave.x, wave.y, x, y) - wave.bearing)
    return min(offsets[0], offset - half_width), max(offsets[1], offset + half_width)


@jit
def touched_offsets(wave: Row, turn: int, path: Floats) -> Point:
    """The offsets at which a wave in flight will have touched a tank that is at `path` (x, y) from `turn` on."""
    offsets = wave.low, wave.high
    for index in range(len(path)):
        x, y, near = path[index, 0], path[index, 1], wave_radius(wave, turn + index)
        half_width = hit_half_width(length(x - wave.x, y - wave.y), near, near + wave.bullet_speed)
        if near > 0 and half_width >= 0:
            offsets = _widened(wave, offsets, x, y, half_width)
    return offsets


@jit
def advance(flight: Row, waves: Rows, passed: Rows, turn: int, x: float, y: float) -> None:
    """Move every wave on to `turn`, with the target at (x, y). Virtual waves pass into row 0, real ones into row 1."""
    still_live = flight.launched
    for launch_number in range(flight.oldest, flight.launched):
        slot = launch_number % len(waves)
        distance = length(x - waves[slot, 0].x, y - waves[slot, 0].y)
        if (turn - waves[slot, 0].turn) * bullet_speed(
            MIN_POWER
        ) < distance - TANK_RADIUS:  # most are not worth reading
            still_live = min(still_live, launch_number)
            continue
        for lane in range(waves.shape[1]):
            wave = waves[slot, lane]
            if not wave.live:
                continue
            if not _cross(wave, turn, x, y, distance):
                still_live = min(still_live, launch_number)
                continue
            wave.live = False
            if wave.low > wave.high:  # it began beyond the target
                continue
            if lane < waves.shape[1] - 1:
                passed[0, flight.passed] = wave
                flight.passed += 1
            else:
                passed[1, flight.passed_shots] = wave
                flight.passed_shots += 1
    flight.oldest = still_live


@jit
def _mark_unseen_crossings(flight: Row, waves: Rows, turn: int, x: float, y: float, bridged: bool) -> None:
    """Any wave that might have touched the target before it was seen again is interpolated, or dropped."""
    for launch_number in range(flight.oldest, flight.launched):
        for wave in waves[launch_number % len(waves)]:
            if wave_radius(wave, turn) >= length(x - wave.x, y - wave.y) - MAX_SPEED - TANK_RADIUS:
                wave.interpolated = True
                wave.live = wave.live and bridged


@jit
def follow(
    flight: Row, waves: Rows, passed: Rows, scene: Row, track: Rows, seen: tuple[float, float, float, float]
) -> None:
    """The target is seen (x, y, direction, speed) in `scene.turn`: bridge any short gap, and resolve waves."""
    x, y, direction, speed = seen
    unseen = scene.turn - flight.seen_turn - 1
    if scene.run > 0 and unseen > 0:
        _mark_unseen_crossings(flight, waves, scene.turn, x, y, unseen <= LONGEST_BRIDGED_GAP)
    if unseen > LONGEST_BRIDGED_GAP:
        scene.run = 0
    for steps_left in range(unseen + 1 if scene.run > 0 else 1, 0, -1):
        rest = 1 - 1 / steps_left  # 0 on the last step, which is therefore exactly what was seen
        add_step(
            scene,
            track,
            x + (scene.target_x - x) * rest,
            y + (scene.target_y - y) * rest,
            direction + relative_angle(scene.target_direction - direction) * rest,
            speed + (scene.target_speed - speed) * rest,
        )
        advance(flight, waves, passed, scene.turn - steps_left + 1, scene.target_x, scene.target_y)
    flight.seen_turn = scene.turn


@jit
def hits(wave: Row, angle: float) -> bool:
    """Whether a bullet fired with this passed wave at the absolute `angle` would have hit."""
    return wave.low <= relative_angle(angle - wave.bearing) <= wave.high
