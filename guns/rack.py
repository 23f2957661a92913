"""The rack: guns that fire virtual bullets at one target, and the tally of their hits."""

import logging
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from ..config.plugins import fault_of
from ..royale.events import BulletFiredEvent, BulletHitBotEvent, BulletHitBulletEvent, Event
from ..royale.jit import jit
from ..royale.messages import BotState, GameSetup
from ..royale.rules import bullet_speed
from ..royale.seeds import generator
from .catalog import gun_class
from .gun import AIM, DISTRIBUTION_BINS, Aims, Game, Gun
from .pursuit import Pursuit, Sighting
from .scene import Row, Rows
from .settings import GunnerySettings
from .waves import HIT_TARGET, MET_BULLET, hits

log = logging.getLogger(__name__)

TALLY = np.dtype(
    [
        ("samples", "i8"),
        ("hits", "i8"),
        ("interpolated_samples", "i8"),
        ("interpolated_hits", "i8"),
        ("rolling_rate", "f8"),  # over both kinds
    ],
    align=True,
)


class Rack:
    """Each tick, call `observe`; then, if the target was seen, `aim`. Live play and the range do just that."""

    def __init__(self, settings: GunnerySettings, setup: GameSetup, seed: int, distributions: bool = False) -> None:
        self.powers = np.array(settings.rack.powers)
        bins = len(self.powers)
        self.pursuit = Pursuit(setup, bins)
        self.scene, slots = self.pursuit.scene, self.pursuit.slots
        classes = [gun_class(spec) for spec in settings.rack.guns]
        self.names = [cls.name for cls in classes]
        self.tally = np.zeros((len(classes), bins), TALLY)
        self.aims = np.zeros((len(classes), bins + 1), AIM)
        """This tick's aims, by gun and power bin; the last column is the real shot."""
        self.aims_at_launch = np.zeros((slots, len(classes), bins), AIM)
        self.distributions = np.zeros((len(classes), bins + 1, DISTRIBUTION_BINS * distributions), np.float32)
        """This tick's, laid out as `aims`."""
        self.benched: dict[str, str] = {}
        """The cause, by name, for each gun that raised or returned a number that is not finite."""
        self.passed: Rows = self.pursuit.passing[0, :0]
        """The virtual waves that passed in the last `observe`; their aims are in `aims_at_launch`."""

        self._virtual = settings.rack.virtual
        self._rolling_window = float(settings.rack.rolling_window)
        self._active = np.ones(len(classes), bool)
        for column, power in enumerate(self.powers):
            _set_power(self.aims, column, self.powers, power)
        self._for_bins, self._for_both, self._for_shot = (
            [Aims(rows[columns], spread[columns]) for rows, spread in zip(self.aims, self.distributions, strict=True)]
            for columns in (slice(bins), slice(None), slice(bins, None))
        )
        self.guns: dict[int, Gun] = {}
        """The guns that are not benched, by their place in `names`."""
        for index, cls in enumerate(classes):
            game = Game(
                float(setup.arena_width),
                float(setup.arena_height),
                settings.rack.powers,
                slots,
                generator(seed, cls.name),
            )
            try:
                self.guns[index] = cls(settings.of_gun(cls), game)
            except Exception as error:
                self._bench(index, fault_of(error))
        self._find_hooks()

    @property
    def trace_misses(self) -> int:
        return int(self.pursuit.flight["trace_misses"][0])

    def observe(self, round_number: int, turn: int, shooter: BotState, target: Sighting | None) -> None:
        """Take in a tick, resolve waves and let the guns learn. The tick's `note_bullets` comes first."""
        scene, pursuit = self.scene, self.pursuit
        passed, passed_shots = pursuit.observe(round_number, turn, shooter, shooter.gun_heat, target)
        self.passed = pursuit.passing[0, :passed]
        if passed:
            if self._virtual:
                _count(self.tally, self.passed, self.aims_at_launch, self._active, self._rolling_window)
            self._call(self._learners, scene, self.passed)
        if passed_shots:
            self._call(self._shot_learners, scene, pursuit.passing[1, :passed_shots])

    def note_bullets(self, events: Iterable[Event], shooter_id: int, target_id: int) -> None:
        """Follow the shooter's real bullets. The events may be a bot's or an observer's."""
        for event in events:
            if type(event) is BulletFiredEvent:
                if (bullet := event.bullet).owner_id == shooter_id:
                    self.pursuit.add_bullet(event.turn_number, bullet.bullet_id, bullet.power, bullet.direction)
            elif type(event) is BulletHitBotEvent:
                if event.bullet.owner_id == shooter_id and event.victim_id == target_id:
                    self.pursuit.end_bullet(event.bullet.bullet_id, HIT_TARGET)
            elif type(event) is BulletHitBulletEvent:
                for bullet in (event.bullet, event.hit_bullet):
                    if bullet.owner_id == shooter_id:
                        self.pursuit.end_bullet(bullet.bullet_id, MET_BULLET)

    def aim(self, next_x: float, next_y: float, shot_gun: int = -1, shot_power: float = 0.0) -> None:
        """Launch this tick's waves from the shooter's next position. Gun `shot_gun` also aims a real shot."""
        scene = self.scene
        self.pursuit.launch(self.powers, next_x, next_y)
        self._call(self._observers, scene)
        if shot_gun >= 0:
            _set_power(self.aims, -1, self.powers, shot_power)
        elif not self._virtual:
            return
        for index, aim in self._aimers:
            try:
                if index == shot_gun:
                    aim(scene, (self._for_both if self._virtual else self._for_shot)[index])
                elif self._virtual:
                    aim(scene, self._for_bins[index])
            except Exception as error:
                self._bench(index, fault_of(error))
        while (index := _keep_aims(self.aims, self.aims_at_launch, scene.state, self._active)) >= 0:
            self._bench(index, "an angle, confidence or weight that is not a finite number")

    def _call(self, hooks: Sequence[tuple[int, Callable[..., None]]], *arguments: Any) -> None:
        for index, hook in hooks:
            try:
                hook(*arguments)
            except Exception as error:
                self._bench(index, fault_of(error))

    def _bench(self, index: int, cause: str) -> None:
        log.warning('gun "%s" is benched: %s', self.names[index], cause)
        self.benched[self.names[index]] = cause
        self._active[index] = False
        self.guns.pop(index, None)
        self._find_hooks()

    def _find_hooks(self) -> None:
        self._observers, self._learners, self._shot_learners = (
            [
                (index, getattr(gun, hook))
                for index, gun in self.guns.items()
                if getattr(type(gun), hook) is not getattr(Gun, hook)
            ]
            for hook in ("observe", "learn", "learn_shots")
        )
        self._aimers = [(index, gun.aim) for index, gun in self.guns.items()]


@jit
def _set_power(aims: Rows, column: int, powers: np.ndarray, power: float) -> None:
    nearest = 0
    for index in range(len(powers)):
        if abs(powers[index] - power) < abs(powers[nearest] - power):
            nearest = index
    for gun in range(len(aims)):
        aim = aims[gun, column]
        aim.power, aim.bullet_speed, aim.bin = power, bullet_speed(power), nearest


@jit
def _keep_aims(aims: Rows, at_launch: Rows, state: Rows, active: np.ndarray) -> int:
    """File this tick's aims under its slot. Returns the first active gun with a number that is not finite, or -1."""
    for gun in range(len(aims)):
        for column in range(aims.shape[1]):
            aim = aims[gun, column]
            if active[gun] and not math.isfinite(aim.angle + aim.confidence + aim.weight):
                return gun
            if column < at_launch.shape[2]:
                at_launch[state[0].slot, gun, column] = aim
    return -1


@jit
def _count(tally: Rows, passed: Rows, aims_at_launch: Rows, active: np.ndarray, window: float) -> None:
    for wave in passed:
        for gun in range(len(tally)):
            if active[gun]:
                _count_one(tally[gun, wave.bin], wave, aims_at_launch[wave.slot, gun, wave.bin].angle, window)


@jit
def _count_one(count: Row, wave: Row, angle: float, window: float) -> None:
    hit = hits(wave, angle)
    if wave.interpolated:
        count.interpolated_samples += 1
        count.interpolated_hits += hit
    else:
        count.samples += 1
        count.hits += hit
    count.rolling_rate += (hit - count.rolling_rate) / min(count.samples + count.interpolated_samples, window)
