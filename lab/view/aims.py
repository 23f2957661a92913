"""Where each gun aimed, from replaying the rack: on every turn, and for each real shot at that shot's own power."""

import itertools
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from ...guns.gun import Aims
from ...guns.rack import Rack
from ...guns.settings import GunnerySettings
from ...royale.events import BulletFiredEvent, BulletState
from ...royale.geometry import escape_angle, length, relative_angle
from ...royale.observer import TickEventForObserver
from ...royale.reader import Recording
from ...royale.rules import bullet_speed
from ..pool import Progress
from ..range.games import skim_ticks
from ..range.jobs import guns_kept_quiet, joined
from ..range.replay import Replay, Step
from ..range.scorer import WIDEST_FACTOR
from .frames import three_digits
from .layers import AIMED_TURNS_BEFORE_SEEN, Layer

TURNS_PER_RATE = 16
"""Hit rates move slowly, so they are kept only this often."""
USUAL_POWER = 2.0
SAME_ORIGIN_PIXELS = 16
"""A collision can put a tank back by a step after its gun has aimed."""


def aims_layer(
    path: Path, arena: tuple[int, int] | None, settings: GunnerySettings, seed: int, progress: Progress
) -> Layer:
    layer, fired = Layer(), _bullets_by_aiming_turn(path)
    history: dict[int, list[Any]] = defaultdict(list)
    with guns_kept_quiet():
        replay = Replay(Recording(path, arena), settings, seed)
        for number, steps in itertools.groupby(replay, lambda step: step.tick.round_number):
            content: dict[str, dict[int, Any]] = {"aims": {}, "rates": {}, "shots": {}}
            for count, step in enumerate(steps):
                turn, racks = step.tick.turn_number, {target: replay.racks[target] for target in step.aimed}
                content["aims"][turn] = [_aims(step, target, rack) for target, rack in racks.items()]
                for bullet in fired.get((number, turn), ()):
                    if shot := _shot(step, racks, bullet):
                        content["shots"][bullet.bullet_id] = shot
                if count % TURNS_PER_RATE == 0:
                    content["rates"][turn] = {target: _rates(rack) for target, rack in replay.racks.items()}
                    for target, rates in content["rates"][turn].items():
                        history[target].append((number, turn, rates))
            layer.add(number, content)
            progress(1)
    layer.summary = {"history": history}
    layer.benched = joined(rack.benched for rack in replay.racks.values())
    return layer


def _bullets_by_aiming_turn(path: Path) -> dict[tuple[int, int], list[BulletState]]:
    bullets = defaultdict(list)
    for tick in skim_ticks(path, lambda line: b"BulletFiredEvent" in line):
        for event in tick.events:
            if type(event) is BulletFiredEvent:
                bullets[tick.round_number, tick.turn_number - AIMED_TURNS_BEFORE_SEEN].append(event.bullet)
    return bullets


def _aims(step: Step, target: int, rack: Rack) -> list[Any]:
    """In the power bin nearest to the last real shot's. Leads are in tenths of a degree."""
    scene = rack.scene.record
    x, y, bearing = float(scene["shooter_x"]), float(scene["shooter_y"]), float(scene["bearing"])
    power_bin = np.abs(rack.powers - (scene["shot_power"] or USUAL_POWER)).argmin()
    aims, shooter = rack.aims[:, power_bin], None
    if type(step.tick) is TickEventForObserver:
        shooter = min(step.tick.bot_states, key=lambda tank: length(tank.x - x, tank.y - y)).id
    leads = [
        round(10 * ((angle - bearing + 180) % 360 - 180)) if gun in rack.guns else None
        for gun, angle in enumerate(aims["angle"].tolist())
    ]
    confidences = list(map(three_digits, aims["confidence"].tolist()))
    return [shooter, target, float(rack.powers[power_bin]), round(x), round(y), round(bearing, 1), leads, confidences]


def _shot(step: Step, racks: dict[int, Rack], bullet: BulletState) -> dict[str, Any] | None:
    """Of the targets that were aimed at from where this bullet left, the one that it flies nearest to."""
    off_line = {
        target: abs(relative_angle(bullet.direction - rack.scene.bearing))
        for target, rack in racks.items()
        if length(rack.scene.shooter_x - bullet.x, rack.scene.shooter_y - bullet.y) <= SAME_ORIGIN_PIXELS
    }
    if not off_line:
        return None
    recorded = step.turn and step.turn.aimed
    target = recorded.target if recorded and recorded.target in off_line else min(off_line, key=off_line.__getitem__)
    if not recorded and len(racks) > 2 and off_line[target] > WIDEST_FACTOR * escape_angle(bullet_speed(bullet.power)):
        return None  # it was meant for a tank at which the guns aimed from somewhere else
    aims = _aims_at(racks[target], bullet.power)
    return {
        "target": target,
        "angles": [aim and round(aim[0], 4) for aim in aims],
        "confidences": [aim and three_digits(aim[1]) for aim in aims],
    }


def _aims_at(rack: Rack, power: float) -> list[tuple[float, float] | None]:
    """Aiming changes nothing in a gun, so each may be asked once more."""
    found: list[tuple[float, float] | None] = [None] * len(rack.names)
    for index, gun in rack.guns.items():
        rows = rack.aims[index, [np.abs(rack.powers - power).argmin()]]
        rows["power"], rows["bullet_speed"] = power, bullet_speed(power)
        random_state = gun.game.rng.bit_generator.state
        try:
            gun.aim(rack.scene, Aims(rows, np.zeros((1, 0), np.float32)))
            found[index] = float(rows["angle"][0]), float(rows["confidence"][0])
        except Exception as error:
            rack.benched.add("gun", rack.names[index], error)
        gun.game.rng.bit_generator.state = random_state
    return found


def _rates(rack: Rack) -> list[float]:
    rates: list[float] = (100 * rack.tally["rolling_rate"].mean(axis=1)).round(1).tolist()
    return rates
