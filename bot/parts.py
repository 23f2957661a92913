"""Makes the parts that the settings choose. A user's part is guarded, and ours takes over if it fails."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..config.plugins import is_plugin, load_class
from ..movement.danger.dangers import Dangers
from ..movement.danger.model import Danger
from ..movement.driver import Driver, DriverSettings
from ..movement.movement import Movement
from ..movement.orbit import Orbit
from ..movement.plan import Parry, Plan
from ..movement.predictor import Poses
from ..royale.rules import MAX_POWER, MIN_POWER
from ..royale.seeds import generator
from ..world.plugin import Bench
from ..world.tanks import Enemy
from ..world.world import World
from .firepower import Firepower, FixedPower, ModelPower, Option
from .radar import Lock, Radar
from .settings import PARTS, BotSettings

Check = Callable[[Any, Any], Any]
"""Given a user's part and what one of its methods returned, it raises or gives what the bot can rely on."""


def make_parts(
    settings: BotSettings, world: World, seed: int, bench: Bench
) -> tuple[Dangers, Movement, Firepower, Radar]:
    def part(base: type[Any], spec: str, ours: Callable[[], Any], checks: dict[str, Check], *more: Any) -> Any:
        if not is_plugin(spec):
            return ours()
        cls = load_class(spec, base)
        failed = functools.partial(bench.add, base.__name__.lower(), cls.name)
        guarded = _GuardedFirepower if base is Firepower else _Guarded
        return guarded(lambda: _new(cls, settings, world, seed, *more), checks, ours, failed)

    def our_movement() -> Movement:
        rng = generator(seed, "movement")
        if settings.movement.kind == "orbit":
            return Orbit(settings.orbit, world, rng, dangers)
        if world.enemies.keys() - dangers.keys():  # it takes over from one that asked for no danger
            dangers.observe(learning=True)
        surf = settings.surf.model_copy(update={"shield": False}) if settings.policy.own_aim else settings.surf
        return Driver(DriverSettings(surf, settings.melee), world, rng, dangers)

    def our_firepower() -> Firepower:
        cls = FixedPower if settings.firepower.kind == "fixed" else ModelPower
        return cls(settings.firepower, world, generator(seed, "firepower"))

    def our_radar() -> Radar:
        radar = Lock(settings.radar, world, generator(seed, "radar"))
        radar.locks_in_melee = not settings.fires_melee_gun
        return radar

    dangers = make_dangers(settings, world, seed, bench)
    return (
        dangers,
        part(Movement, settings.movement.kind, our_movement, {"plan": _checked_plan}, dangers),
        part(Firepower, settings.firepower.kind, our_firepower, {"choose": _checked_power}),
        part(Radar, settings.radar.kind, our_radar, {"turn": lambda _, turn: _number(turn, "turn returned")}),
    )


def make_dangers(settings: BotSettings, world: World, seed: int, bench: Bench) -> Dangers:
    if not is_plugin(settings.surf.danger):
        return Dangers(settings.surf, world, bench)
    cls = load_class(settings.surf.danger, Danger)

    def users(enemy: Enemy) -> Any:
        return _UsersDanger(_without_exit(_new, cls, settings, world, seed, enemy))

    return Dangers(settings.surf, world, bench, users)


def stand_ins(settings: BotSettings) -> BotSettings | None:
    """The bot that is left if every plug-in fails, or None if it has none."""
    ours = BotSettings()
    changed = {
        table: getattr(settings, table).model_copy(update={key: getattr(getattr(ours, table), key)})
        for table, key in PARTS.values()
        if is_plugin(getattr(getattr(settings, table), key))
    }
    return settings.model_copy(update=changed) if changed else None


def _new(cls: type[Any], settings: BotSettings, world: World, seed: int, *more: Any) -> Any:
    own = cls.Settings.model_validate(settings.plugins.get(cls.name, {}))
    return cls(own, world, generator(seed, cls.name), *more)


def _without_exit(call: Callable[..., Any], *arguments: Any) -> Any:
    """`sys.exit()` in a plug-in is a fault of that plug-in, not the end of the bot."""
    try:
        return call(*arguments)
    except SystemExit as error:
        raise RuntimeError(f"it called exit({error.code!r})").with_traceback(error.__traceback__) from None


class _Guarded:
    """Stands for a user's part, and checks what that returns. After one failure it stands for ours."""

    def __init__(
        self,
        users: Callable[[], Any],
        checks: dict[str, Check],
        ours: Callable[[], Any],
        failed: Callable[[Exception], None],
    ) -> None:
        self._checks, self._ours, self._failed, self._is_users = checks, ours, failed, True
        try:
            self._part = _without_exit(users)
        except Exception as error:
            self._hand_over(error)

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._part, name)
        return functools.partial(self._call, name) if self._is_users and callable(member) else member

    def _call(self, name: str, *arguments: Any) -> Any:
        try:
            result = _without_exit(getattr(self._part, name), *arguments)
            return self._checks[name](self._part, result) if name in self._checks else result
        except Exception as error:
            self._hand_over(error)
            return getattr(self._part, name)(*arguments)

    def _hand_over(self, error: Exception) -> None:
        self._failed(error)
        self._part, self._is_users = self._ours(), False


class _GuardedFirepower(_Guarded):
    def melee_options(self: Any, world: World, target: Enemy) -> list[Option]:
        """A user's are what its `choose` says, and so are checked with that."""
        options: list[Option] = (
            Firepower.melee_options(self, world, target) if self._is_users else self._part.melee_options(world, target)
        )
        return options


class _UsersDanger:
    """Stands for a user's danger model. The surfer's kernels read `skill` and `belief`, out of any guard's reach."""

    skill, belief = Danger.skill, None

    def __init__(self, model: Danger) -> None:
        self._model = model

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._model, name)
        return functools.partial(_without_exit, member) if callable(member) else member

    def chances(self, wave: Any) -> Any:
        chances = _without_exit(self._model.chances, wave)
        self.skill = max(_number(self._model.skill, "skill is"), 0.0)
        return chances


def _checked_plan(_: Movement, plan: Any) -> Plan:
    if not isinstance(plan, Plan):
        raise TypeError(f"plan returned {plan!r:.60}, which is not a Plan")
    if plan.exposure is not None or plan.mirror_lag is not None:
        raise ValueError("a plan's exposure and mirror_lag are for gunrack's own surfer")
    return Plan(
        _number(plan.target_speed, "the plan's target_speed is"),
        _number(plan.turn_rate, "the plan's turn_rate is"),
        plan.path if isinstance(plan.path, Poses) else _checked_path(plan.path),
        plan.hold if plan.hold in ("ramming", "shielding") else "movement" if plan.hold else None,
        None if plan.parry is None else Parry(int(plan.parry[0]), _number(plan.parry[1], "the parry's angle is")),
        bool(plan.shielding),
    )


def _checked_path(path: Any) -> Poses | tuple[()]:
    try:
        places = [(at.x, at.y, 0, 0) if hasattr(at, "x") else (at[0], at[1], 0, 0) for at in path]
        if not places:
            return ()
        if np.isfinite(rows := np.array(places, float)).all():
            return Poses(rows)
    except (TypeError, ValueError, LookupError):
        pass
    raise ValueError(f"the plan's path is {path!r:.60}, where poses or pairs of x and y are needed")


def _checked_power(firepower: Firepower, power: Any) -> float:
    _number(firepower.hit_worth, "hit_worth is")
    return min(max(power, MIN_POWER), MAX_POWER) if (power := _number(power, "choose returned")) > 0 else 0.0


def _number(value: Any, what: str) -> float:
    """Kernels and servers take numbers on trust."""
    if isinstance(value, float | int | np.floating | np.integer) and math.isfinite(value):
        return float(value)
    raise ValueError(f"{what} {value!r:.60}, where a finite number is needed")
