"""Makes the parts that the settings choose. A user's part is guarded, and ours takes over if it fails."""

import functools
import math
from collections.abc import Callable
from numbers import Real
from typing import Any

from ..config.plugins import is_plugin, load_class
from ..movement.danger.dangers import Dangers
from ..movement.danger.model import Danger
from ..movement.driver import Driver, DriverSettings
from ..movement.movement import Movement
from ..movement.orbit import Orbit
from ..movement.plan import Parry, Plan
from ..royale.rules import MAX_POWER, MIN_POWER
from ..royale.seeds import generator
from ..world.plugin import Bench
from ..world.world import World
from .firepower import Firepower, FixedPower, ModelPower
from .radar import Lock, Radar
from .settings import BotSettings


def make_parts(
    settings: BotSettings, world: World, seed: int, bench: Bench
) -> tuple[Dangers, Movement, Firepower, Radar]:
    def users(base: type[Any], spec: str) -> Callable[..., Any]:
        cls = load_class(spec, base)
        own = cls.Settings.model_validate(settings.plugins.get(cls.name, {}))
        return lambda *more: cls(own, world, generator(seed, cls.name), *more)

    def part(base: type[Any], spec: str, ours: Callable[[], Any], *more: Any) -> Any:
        if not is_plugin(spec):
            return ours()
        name = load_class(spec, base).name
        return _Guarded(
            lambda: users(base, spec)(*more), ours, functools.partial(bench.add, base.__name__.lower(), name)
        )

    def our_movement() -> Movement:
        rng = generator(seed, "movement")
        if settings.movement.kind == "orbit":
            return Orbit(settings.orbit, world, rng, dangers)
        surf = settings.surf.model_copy(update={"shield": False}) if settings.policy.own_aim else settings.surf
        return Driver(DriverSettings(surf, settings.melee), world, rng, dangers)

    danger, power = settings.surf.danger, FixedPower if settings.firepower.kind == "fixed" else ModelPower
    dangers = Dangers(settings.surf, world, bench, users(Danger, danger) if is_plugin(danger) else None)
    return (
        dangers,
        part(Movement, settings.movement.kind, our_movement, dangers),
        part(
            Firepower, settings.firepower.kind, lambda: power(settings.firepower, world, generator(seed, "firepower"))
        ),
        part(Radar, settings.radar.kind, lambda: Lock(settings.radar, world, generator(seed, "radar"))),
    )


class _Guarded:
    """Stands for a user's part, and checks what that returns. After one failure it stands for ours."""

    def __init__(self, users: Callable[[], Any], ours: Callable[[], Any], bench: Callable[[Exception], None]) -> None:
        self._ours, self._bench, self._failed = ours, bench, False
        try:
            self._part = users()
        except Exception as error:
            self._fail(error)

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._part, name)
        return functools.partial(self._call, name) if callable(member) and not self._failed else member

    def _call(self, name: str, *arguments: Any) -> Any:
        try:
            return _checked(name, getattr(self._part, name)(*arguments))
        except Exception as error:
            self._fail(error)
            return getattr(self._part, name)(*arguments)

    def _fail(self, error: Exception) -> None:
        self._bench(error)
        self._part, self._failed = self._ours(), True


def _checked(method: str, result: Any) -> Any:
    if method == "plan":
        if not isinstance(result, Plan):
            raise TypeError(f"plan returned {result!r}, which is not a Plan")
        result.target_speed, result.turn_rate = _number(result.target_speed), _number(result.turn_rate)
        result.parry = result.parry and Parry(int(result.parry[0]), _number(result.parry[1]))
        result.hold = result.hold if result.hold in ("ramming", "shielding") else "movement" if result.hold else None
    elif method == "choose":
        return min(max(_number(result), MIN_POWER), MAX_POWER) if _number(result) > 0 else 0.0
    return _number(result) if method == "turn" else result


def _number(value: Any) -> float:
    """Kernels and servers take numbers on trust."""
    if not isinstance(value, Real) or not math.isfinite(value):
        raise ValueError(f"it gave {value!r} where a finite number is needed")
    return float(value)
