"""What a gun is: a small class that aims for a list of powers and learns from passed waves."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ..config import settings as config
from ..royale.jit import bind
from ..world.records import Floats, Rows, Singles, record_type
from ..world.scene import Scene

DISTRIBUTION_BINS = 180
DISTRIBUTION_BIN_DEGREES = 0.5
"""A distribution covers 45 degrees either side of the line of sight, clockwise end first."""

AIM = record_type(
    [
        ("power", "f8"),
        ("bullet_speed", "f8"),
        ("bin", "i8"),  # the power bin; for a real shot, the nearest one
        ("angle", "f8"),  # absolute, in degrees
        ("confidence", "f8"),  # a statistic of the gun's own state for this aim, never a running hit rate
        ("weight", "f8"),  # the total that the confidence is a share of; 0 if there is none
    ]
)


class Aims:
    """One row of `AIM` for each power. A gun writes into the columns, or hands `rows` to a kernel."""

    power: Floats
    bullet_speed: Floats
    bin: NDArray[np.int64]
    angle: Floats
    confidence: Floats
    weight: Floats
    rows: Rows
    distribution: Singles
    """A row of `DISTRIBUTION_BINS` for each power, peaking at the confidence; no columns if nobody is asking."""

    def __init__(self, rows: Rows, distribution: Singles) -> None:
        vars(self).update({name: rows[name] for name in AIM.names or ()}, rows=rows, distribution=distribution)

    def __setattr__(self, name: str, value: Any) -> None:
        """`aims.angle = x` means `aims.angle[:] = x`."""
        if name not in ("angle", "confidence", "weight", "distribution"):
            raise AttributeError(f"a gun sets aims.angle, .confidence, .weight or .distribution, not .{name}")
        if (column := getattr(self, name)).size:
            column[:] = value


@dataclass(frozen=True)
class Game:
    """What holds for a gun's whole life: one game against one target."""

    width: float
    height: float
    powers: tuple[float, ...]
    slots: int
    """`Scene.slot` stays below this, and no slot is used again while its waves fly."""
    rng: np.random.Generator


class Gun:
    """Subclass it, give it a `name` and write `aim`. The other methods are called only on guns that have them."""

    name: ClassVar[str]
    Settings: ClassVar[type[config.Settings]] = config.Settings
    has_distribution: ClassVar[bool] = False
    """Whether `aim` fills `Aims.distribution`."""

    def __init__(self, settings: Any, game: Game) -> None:
        self.settings = settings
        self.game = game

    def observe(self, scene: Scene) -> None:
        """Take in a tick, before any aim at it. Inputs to learn from later go into an array under `scene.slot`."""

    def aim(self, scene: Scene, aims: Aims) -> None:
        """Set an angle for each power.

        The last row may be a real shot, which a replay does not ask for, and a rack without virtual bullets asks
        for that row alone. So no row may depend on another, and aiming must not change what the gun does later.
        """
        raise NotImplementedError

    def learn(self, scene: Scene, waves: Rows) -> None:
        """Take the virtual waves (`WAVE`) that passed the target this tick."""

    def learn_shots(self, scene: Scene, waves: Rows) -> None:
        """Take the waves of the shooter's real bullets that passed the target this tick."""

    def shot_chances(self, offsets: Floats) -> Floats | None:
        """The chance that the real shot just aimed would hit at each offset from the line of sight, if known."""
        return None


KernelCall = tuple[Any, ...]
"""A kernel, and then its arguments."""
_COMPILED: dict[Any, Callable[..., KernelCall]] = {}


def compiled(hook: Callable[..., KernelCall]) -> Any:
    """For a built-in gun's method that only calls a kernel, with the same arrays each time. It returns that call.

    If the method takes waves, the call's last argument is how many they are.
    """

    @functools.wraps(hook)
    def method(*arguments: Any, **named: Any) -> None:
        kernel, *values = hook(*arguments, **named)
        kernel(*values)

    _COMPILED[method] = hook
    return method


def prepare(method: Any, *arguments: Any) -> Callable[[], object]:
    """A gun's method with these arguments, to be called many times. A `compiled` one then runs no Python."""
    if hook := _COMPILED.get(getattr(method, "__func__", None)):
        return bind(*hook(method.__self__, *arguments))
    return functools.partial(method, *arguments)


def prepare_to_learn(method: Any, scene: Scene, passing: Rows) -> Callable[[int], object]:
    """`prepare`, where each call says how many waves at the start of `passing` to learn from."""
    if hook := _COMPILED.get(getattr(method, "__func__", None)):
        return bind(*hook(method.__self__, scene, passing)[:-1])
    return lambda count: method(scene, passing[:count])
