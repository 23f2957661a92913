"""Targets that move by script, and racks that shoot at them."""

from dataclasses import astuple, dataclass, replace

from gunrack.guns.rack import Rack
from gunrack.guns.settings import GunnerySettings
from gunrack.royale.messages import GameSetup
from gunrack.royale.rules import limit, max_body_turn, next_speed, project

PLAIN_GUNS = (
    *("head-on", "linear", "circular", "wall-bounce", "accel", "stop-shot", "displace", "avg-lead"),
    *("guess-factor", "decay-gf", "knn", "pattern"),
)


@dataclass(frozen=True)
class Tank:
    x: float
    y: float
    direction: float = 0.0
    speed: float = 0.0
    energy: float = 100.0
    gun_heat: float = 0.0


def drive(tank, orders):
    """The tank now, and after each (target speed, turn rate). Walls are not in its way."""
    track = [tank]
    for target_speed, turn_rate in orders:
        speed = next_speed(float(tank.speed), float(target_speed))
        x, y = project(float(tank.x), float(tank.y), float(tank.direction), speed)
        direction = (tank.direction + limit(float(turn_rate), max_body_turn(speed))) % 360
        tank = replace(tank, x=x, y=y, direction=direction, speed=speed)
        track.append(tank)
    return track


def new_rack(*names, guns=None, arena=(800, 600), distributions=False, only=None, **rack):
    policy = {"kind": "selector"} if rack.get("virtual", not only) else {"kind": "only", "gun": only or names[0]}
    settings = GunnerySettings.model_validate({"rack": {"guns": names, **rack}, "guns": guns or {}, "policy": policy})
    return Rack(settings, GameSetup(arena_width=arena[0], arena_height=arena[1]), 0, distributions)


def show(rack, turn, shooter, target, round_number=1, **shot):
    """One tick, for a shooter that stands still. A target of None is a missed scan."""
    x, y = float(shooter.x), float(shooter.y)
    if target:
        target = Tank(*map(float, astuple(target)))
    rack.waves.observe(round_number, turn, Tank(x, y), target)
    rack.learn()
    if target:
        rack.waves.launch(x, y)
        rack.aim(**shot)


def play_round(rack, shooter, track, round_number=1):
    for turn, target in enumerate(track, 1):
        show(rack, turn, shooter, target, round_number)


def hit_rates(rack, shooter, track, after=0):
    """Each gun's share of hits, among the waves aimed after so many turns."""
    hits, samples = dict.fromkeys(rack.names, 0), 0
    for turn, target in enumerate(track, 1):
        show(rack, turn, shooter, target)
        for wave in rack.passed[rack.passed["turn"] > after]:
            samples += 1
            for name, aim in zip(rack.names, rack.aims_at_launch[wave["slot"], :, wave["bin"]], strict=True):
                hits[name] += wave["low"] <= (aim["angle"] - wave["bearing"] + 180) % 360 - 180 <= wave["high"]
    assert not rack.benched
    return {name: count / samples for name, count in hits.items()}
