"""The rack: guns that fire virtual bullets at one target, and the tally of their hits."""

import math
from collections.abc import Callable

import numpy as np

from ..config.plugins import is_plugin
from ..royale.jit import bind, jit
from ..royale.messages import GameSetup
from ..royale.rules import bullet_speed
from ..royale.seeds import generator
from ..world.plugin import Bench
from ..world.records import Floats, Row, Rows
from ..world.scene import Scene
from ..world.wave_manager import WaveManager, slot_count
from ..world.waves import hits
from .catalog import gun_class
from .gun import AIM, DISTRIBUTION_BINS, Aims, Game, Gun, prepare, prepare_to_learn
from .settings import GunnerySettings

UNSET = -1e300
"""The angle of an aim until its gun sets one."""
Job = str | int
"""The name of a method of the guns; or for `aim`, the gun that aims a real shot as well, or -1."""
Calls = list[tuple[int, Callable[..., object]]]
"""Each with its gun's place."""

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
    """After each `observe` of its waves call `learn`, and after each `launch` call `aim`: live and on the range."""

    waves: WaveManager
    scene: Scene

    def __init__(
        self, settings: GunnerySettings, setup: GameSetup, seed: int, distributions: bool = False, spare: bool = False
    ) -> None:
        """A `spare` rack has no waves until it is given some by `attach`."""
        self.powers, slots = np.array(settings.rack.powers, float), slot_count(setup)
        bins, classes = len(self.powers), [gun_class(spec) for spec in settings.rack.guns]
        self.names = [cls.name for cls in classes]
        self.tally = np.zeros((len(classes), bins), TALLY)
        self.aims = np.zeros((len(classes), bins + 1), AIM)
        """This tick's aims, by gun and power bin; the last column is the real shot."""
        self.aims_at_launch = np.zeros((slots, len(classes), bins), AIM)
        self.distributions = np.zeros((len(classes), bins + 1, DISTRIBUTION_BINS * distributions), np.float32)
        """This tick's, laid out as `aims`."""
        self.benched = Bench()

        self._virtual, self._policy = settings.rack.virtual, settings.policy
        self._rolling_window = float(settings.rack.rolling_window)
        self._active = np.ones(len(classes), bool)
        self._users = [index for index, spec in enumerate(settings.rack.guns) if is_plugin(spec)]
        self._for_bins, self._for_both, self._for_shot = (
            [Aims(rows[columns], spread[columns]) for rows, spread in zip(self.aims, self.distributions, strict=True)]
            for columns in (slice(bins), slice(None), slice(bins, None))
        )
        self.guns: dict[int, Gun] = {}
        """The guns that are not benched, by their place in `names`."""
        self._calls: dict[Job, Calls] = {}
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
                self._bench(index, error)
        if not spare:
            self.attach(WaveManager(setup, settings.rack.powers))

    def attach(self, waves: WaveManager) -> None:
        self.waves, self.scene, self._calls = waves, waves.scene, {}
        kept = self.aims_at_launch, self._active
        self._count = bind(_count, self.tally, waves.passing[0], *kept, self._rolling_window)
        self._ask = bind(_ask, self.aims, self.powers, self._virtual)
        self._keep_aims = bind(_keep_aims, self.aims, *kept, self.scene.state)

    @property
    def passed(self) -> Rows:
        """The virtual waves that passed in the last tick; their aims are in `aims_at_launch`."""
        return self.waves.passed

    @property
    def trace_misses(self) -> int:
        return int(self.waves.flight["trace_misses"][0])

    def learn(self) -> None:
        if count := len(self.waves.passed):
            if self._virtual:
                self._count(count)
            self._run("learn", count)
        if count := len(self.waves.passed_shots):
            self._run("learn_shots", count)

    def choose_gun(self, power: float) -> int:
        """The gun that fires, or -1 if all are benched. The selector stands in for a benched `only` gun."""
        if self._policy.kind == "only" and (index := self.names.index(self._policy.gun)) in self.guns:
            return index
        rates = self.tally["rolling_rate"][:, np.abs(self.powers - power).argmin()].tolist()
        return max(reversed(self.guns), key=rates.__getitem__, default=-1)

    def aim(self, shot_gun: int = -1, shot_power: float = 0.0) -> None:
        """Aim this tick's virtual bullets. Gun `shot_gun` also aims a real shot."""
        self._run("observe")
        if self._virtual or shot_gun >= 0:
            self._ask(shot_gun, shot_power)
            self._run(shot_gun)
            while (index := self._keep_aims()) >= 0:
                self._bench(index, _fault_in(self.aims[index]))

    def shot_chances(self, gun: int, offsets: Floats) -> Floats | None:
        """`Gun.shot_chances`, for the gun that has just aimed a real shot."""
        try:
            chances = self.guns[gun].shot_chances(offsets)
            if chances is not None and gun in self._users and not np.isfinite(chances).all():
                raise ValueError("shot_chances gave a chance that is not a finite number")
            return None if chances is None else np.reshape(chances, offsets.shape)
        except Exception as error:
            self._bench(gun, error)
            return None

    def try_real_shots(self) -> None:
        """After `aim`: ask users' guns for the numbers of rows that only live play would, and bench any that fail."""
        for index in self.guns.keys() & self._users:
            gun = self.guns[index]
            random_state = gun.game.rng.bit_generator.state
            for rows in (self.aims[index, [*range(len(self.powers)), 0]], self.aims[index, [0]]):
                rows["angle"] = UNSET
                try:
                    gun.aim(self.scene, Aims(rows, np.zeros((len(rows), 0), np.float32)))
                    if fault := _fault_in(rows):
                        raise ValueError(fault)
                except Exception as error:
                    self._bench(index, error, f"when asked for {len(rows)} rows, as in live play: ")
                    break
            gun.game.rng.bit_generator.state = random_state

    def prepare(self, job: Job) -> Calls:
        """This compiles the built-in guns' kernels for the job, if need be."""
        calls: Calls = []
        for index, gun in list(self.guns.items()):
            try:
                if isinstance(job, int):
                    if self._virtual or index == job:
                        aims = self._for_bins if index != job else self._for_both if self._virtual else self._for_shot
                        calls.append((index, prepare(gun.aim, self.scene, aims[index])))
                elif getattr(type(gun), job) is getattr(Gun, job):
                    continue
                elif job == "observe":
                    calls.append((index, prepare(gun.observe, self.scene)))
                else:
                    passing = self.waves.passing[int(job == "learn_shots")]
                    calls.append((index, prepare_to_learn(getattr(gun, job), self.scene, passing)))
            except Exception as error:
                self._bench(index, error)
        self._calls[job] = calls
        return calls

    def _run(self, job: Job, *arguments: int) -> None:
        for index, call in self._calls[job] if job in self._calls else self.prepare(job):
            try:
                call(*arguments)
            except Exception as error:
                self._bench(index, error)

    def _bench(self, index: int, fault: Exception | str, when: str = "") -> None:
        self.benched.add("gun", self.names[index], fault, when)
        self._active[index] = False
        self.guns.pop(index, None)
        self._calls = {}


def _fault_in(aims: Rows) -> str:
    if not np.isfinite(aims["angle"] + aims["confidence"] + aims["weight"]).all():
        return "an angle, confidence or weight that is not a finite number"
    return "it set no angle for a row of aims; write aims.angle[:] = ..." if (aims["angle"] == UNSET).any() else ""


@jit
def _ask(aims: Rows, powers: Floats, virtual: bool, shot_gun: int, shot_power: float) -> None:
    """Blank the aims that are wanted in this tick."""
    nearest = 0
    for column in range(len(powers)):
        if abs(powers[column] - shot_power) < abs(powers[nearest] - shot_power):
            nearest = column
        for gun in range(len(aims) if virtual else 0):
            _blank(aims[gun, column], powers[column], column)
    if shot_gun >= 0:
        _blank(aims[shot_gun, -1], shot_power, nearest)


@jit
def _blank(aim: Row, power: float, power_bin: int) -> None:
    aim.power, aim.bullet_speed, aim.bin = power, bullet_speed(power), power_bin
    aim.angle, aim.confidence, aim.weight = UNSET, 0.0, 0.0


@jit
def _keep_aims(aims: Rows, at_launch: Rows, active: np.ndarray, state: Rows) -> int:
    """File this tick's aims under its slot. Returns the first active gun with a `_fault_in` them, or -1."""
    for gun in range(len(aims)):
        for column in range(aims.shape[1]):
            aim = aims[gun, column]
            if active[gun] and (aim.angle == UNSET or not math.isfinite(aim.angle + aim.confidence + aim.weight)):
                return gun
            if column < at_launch.shape[2]:
                at_launch[state[0].slot, gun, column] = aim
    return -1


@jit
def _count(tally: Rows, passing: Rows, aims_at_launch: Rows, active: np.ndarray, window: float, count: int) -> None:
    for wave in passing[:count]:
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
