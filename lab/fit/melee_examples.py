"""Examples for the melee's two networks. Every tank of a recording is played back as if it were ours."""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...bot.firepower import MELEE_POWERS
from ...guns.melee.forecast import Forecast
from ...guns.melee.gun import MeleeGun, MeleeGunSettings
from ...learn.factors import factor_of, hit_factors
from ...movement.danger.dangers import Dangers
from ...movement.settings import SurfSettings
from ...royale.errors import GunrackError
from ...royale.events import BulletFiredEvent, BulletHitBotEvent, BulletState
from ...royale.geometry import bearing, escape_angle, relative_angle
from ...royale.observer import TickEventForObserver
from ...royale.reader import Recording
from ...royale.rules import bullet_speed, project, turns_to_cool
from ...world.observer import as_seen_by
from ...world.plugin import Bench
from ...world.records import Point, Row
from ...world.waves import WAVE, touched_offsets
from ...world.world import World
from ..danger_feed import world_of

FULL_WEIGHT_PIXELS = 450.0
"""Further shots seldom hit, so fewer of them are kept: in inverse proportion to the distance squared."""
LONGEST_FLIGHT = 140
BLUR_PIXELS, BLUR_PIXELS_A_TURN = 6.0, 4.0
"""A bullet that leaves a turn sooner or later than we think meets a moving tank that much to the side."""
NOWHERE = 9.0, 9.1

Example = tuple[np.ndarray, np.ndarray, Point]


class Examples(NamedTuple):
    inputs: np.ndarray
    curves: np.ndarray  # in 255ths
    factors: np.ndarray
    """The lowest and highest guess factor that would have hit, or that the bullet may have had. Or `NOWHERE`."""


@dataclass
class _Round:
    """What really happened."""

    places: defaultdict[int, list[Point]] = field(default_factory=lambda: defaultdict(list))
    """By tank, from the first turn."""
    shots: defaultdict[int, list[tuple[int, BulletState]]] = field(default_factory=lambda: defaultdict(list))
    hits: dict[int, BulletHitBotEvent] = field(default_factory=dict)

    def note(self, tick: TickEventForObserver) -> None:
        for tank in tick.bot_states:
            places = self.places[tank.id]
            places += [(tank.x, tank.y)] * (tick.turn_number - len(places))
        for event in tick.events:
            if type(event) is BulletFiredEvent:
                self.shots[event.bullet.owner_id].append((tick.turn_number, event.bullet))
            elif type(event) is BulletHitBotEvent:
                self.hits[event.bullet.bullet_id] = event


Label = Callable[[_Round], Point]
Sampler = Callable[[], Iterator[tuple[int, Forecast, Label]]]
"""Called in each turn. It yields the tank whose ways an example shows, and what will give its factors."""


def check_melee(recording: Recording) -> None:
    if recording.header or len(recording.names) < 3:
        raise GunrackError(f"{recording.path}: a model for melee needs an observer's recording of a melee")


def _examples(
    recording: Recording, tanks: Sequence[int], new_sampler: Callable[[World, np.random.Generator], Sampler]
) -> dict[int, Examples]:
    check_melee(recording)
    worlds, rng = {tank: world_of(recording, tank) for tank in recording.names}, np.random.default_rng(0)
    samplers = {tank: new_sampler(world, rng) for tank, world in worlds.items()}
    found: defaultdict[int, list[Example]] = defaultdict(list)
    ticks = (tick for tick in recording if type(tick) is TickEventForObserver)
    for _, of_round in itertools.groupby(ticks, lambda tick: tick.round_number):
        truth, waiting = _Round(), []
        for tick in of_round:
            truth.note(tick)
            for state in tick.bot_states if len(tick.bot_states) > 2 else ():
                if state.id in worlds and (seen := as_seen_by(tick, state.id)):
                    worlds[state.id].observe(seen)
                    for tank, forecast, label in samplers[state.id]():
                        curves = (forecast.curves * 255 + 0.5).astype(np.uint8)
                        waiting.append((tank, forecast.inputs.astype(np.float16), curves, label))
        for tank, inputs, curves, label in waiting:
            found[tank].append((inputs, curves, label(truth)))
    return {tank: Examples(*map(np.array, zip(*found[tank], strict=True))) for tank in tanks if found[tank]}


def _is_kept(distance: float, rng: np.random.Generator) -> bool:
    return rng.random() * distance**2 < FULL_WEIGHT_PIXELS**2


def read_aims(recording: Recording, targets: Sequence[int]) -> dict[int, Examples]:
    """By target. They are taken as a gun cools, since a surfer moves otherwise when it is shot at."""

    def new_sampler(world: World, rng: np.random.Generator) -> Sampler:
        gun = MeleeGun(MeleeGunSettings(), world)

        def sample() -> Iterator[tuple[int, Forecast, Label]]:
            me, origin = world.me, world.next_position(world.me.speed)
            world.launch_waves(origin)
            gun.observe()
            if turns_to_cool(me.gun_heat, world.setup.gun_cooling_rate) == 1:
                for enemy in gun.in_sight():
                    if _is_kept(math.dist(origin, (enemy.x, enemy.y)), rng):
                        gun.vote([enemy], origin, 0, [power := rng.choice(MELEE_POWERS)])
                        yield enemy.id, gun.forecast, _would_hit(gun.forecast.scenes[0], enemy.id, world.turn, power)

        return sample

    return _examples(recording, targets, new_sampler)


def _would_hit(scene: Row, target: int, turn: int, power: float) -> Label:
    wave = np.zeros(1, WAVE)[0]
    wave["x"], wave["y"], wave["bearing"], wave["orbit"] = scene.shooter_x, scene.shooter_y, scene.bearing, scene.orbit
    wave["turn"], wave["bullet_speed"], wave["low"], wave["high"] = turn, bullet_speed(power), np.inf, -np.inf

    def label(truth: _Round) -> Point:
        path = np.array(truth.places[target][turn - 1 : turn + LONGEST_FLIGHT], float).reshape(-1, 2)
        wave["low"], wave["high"] = touched_offsets(wave, turn, path)
        return hit_factors(wave) if wave.low < wave.high else NOWHERE

    return label


def read_bullets(recording: Recording, shooters: Sequence[int]) -> dict[int, Examples]:
    """By shooter. There is one for each wave that a tank saw, whether or not it had a bullet."""

    def new_sampler(world: World, rng: np.random.Generator) -> Sampler:
        dangers = Dangers(SurfSettings(), world, Bench())

        def sample() -> Iterator[tuple[int, Forecast, Label]]:
            dangers.observe(learning=True)
            if dangers.melee is None or world.two_sides:
                return
            for enemy in (each for each in world.scanned if each.id in dangers):
                if (slot := enemy.incoming.new_shot) >= 0 and _is_kept(enemy.incoming.shots[slot].distance, rng):
                    wave = enemy.incoming.shots[[slot]][0]
                    dangers[enemy.id].judge(wave)  # again, since another enemy's may have been the last
                    yield enemy.id, dangers.melee.forecast, _bullet_of(wave, world.my_id, world.turn)

        return sample

    return _examples(recording, shooters, new_sampler)


def _bullet_of(wave: Row, target: int, turn: int) -> Label:
    def label(truth: _Round) -> Point:
        for fired, bullet in truth.shots[wave.shooter]:
            if wave.turn + 1 - wave.doubt <= fired <= turn:
                hit, arrival = truth.hits.get(bullet.bullet_id), fired + wave.distance / bullet_speed(bullet.power)
                if hit and hit.victim_id != target and hit.turn_number < arrival - 3:
                    break
                passing = project(bullet.x, bullet.y, bullet.direction, wave.distance - bullet_speed(bullet.power))
                factor = factor_of(wave, relative_angle(bearing(wave.x, wave.y, *passing) - wave.bearing))
                blur = math.degrees((BLUR_PIXELS + BLUR_PIXELS_A_TURN * wave.doubt) / max(wave.distance, 1.0))
                blur /= escape_angle(wave.bullet_speed)
                return factor - blur, factor + blur
        return NOWHERE

    return label
