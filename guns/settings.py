"""The settings of the rack, its guns and the firing policy, checked against each other."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from ..config.names import unknown_name
from ..config.settings import Settings
from ..royale.rules import MAX_POWER, MIN_POWER
from .catalog import BUILT_IN, gun_class
from .gun import Gun
from .policies import GateSettings, PolicySettings


class RackSettings(Settings):
    guns: tuple[str, ...] = Field(
        tuple(BUILT_IN), min_length=1, description="the guns that the bot carries: names, or `file.py:Class`"
    )
    powers: tuple[Annotated[float, Field(ge=MIN_POWER, le=MAX_POWER)], ...] = Field(
        (0.5, 1.0, 2.0, 3.0),
        min_length=1,
        max_length=16,
        description="the bullet powers for which each gun aims a virtual bullet",
    )
    virtual: bool = Field(
        True, description="fire virtual bullets. If false, guns still learn from every wave, but aim only real shots"
    )
    rolling_window: int = Field(
        2000, ge=1, description="how many of the latest samples of each power the selector judges a gun by"
    )


class GunnerySettings(Settings):
    rack: RackSettings = RackSettings()
    guns: dict[str, dict[str, Any]] = Field({}, description="each gun's own settings, under its name")
    policy: PolicySettings = PolicySettings()
    gate: GateSettings = GateSettings()

    def of_gun(self, gun: type[Gun]) -> Settings:
        return gun.Settings.model_validate(self.guns.get(gun.name, {}))

    def only(self, gun: str) -> Self:
        """With `gun`, a name or file.py:Class, aiming every shot and the gate off. It joins the rack."""
        name = gun_class(gun).name
        in_rack = any(gun_class(spec) is gun_class(gun) for spec in self.rack.guns)
        return self._with(
            rack={"guns": self.rack.guns if in_rack else (*self.rack.guns, gun)},
            policy={"kind": "only", "gun": name, "own_aim": True},
            gate={"enabled": False},
        )

    def lean(self) -> Self:
        """Settings that play the same game, without the guns and virtual bullets that have no say in it."""
        if self.policy.kind != "only":
            return self
        (spec,) = (spec for spec in self.rack.guns if gun_class(spec).name == self.policy.gun)
        in_use = {*BUILT_IN, self.policy.gun}
        return self.model_copy(update={"guns": {k: v for k, v in self.guns.items() if k in in_use}})._with(
            rack={"guns": (spec,), "virtual": False},
            gate={"faithful": tuple(name for name in self.gate.faithful if name in in_use)},
        )

    def _with(self, **sections: dict[str, Any]) -> Self:
        data = self.model_dump()
        return self.model_validate(data | {name: data[name] | changes for name, changes in sections.items()})

    @model_validator(mode="after")
    def _guns_agree(self) -> Self:
        names = [gun_class(spec).name for spec in self.rack.guns]
        if twice := {name for name in names if names.count(name) > 1}:
            raise ValueError(f'two guns in rack.guns are named "{twice.pop()}"')
        for name in (*self.guns, *self.gate.faithful):
            if name not in names and name not in BUILT_IN:
                raise ValueError(unknown_name("gun", name, {*names, *BUILT_IN}))
        if self.policy.kind == "selector" and not self.rack.virtual and len(names) > 1:
            raise ValueError("the selector needs rack.virtual; turn it on, or use policy.kind=only")
        if self.policy.kind == "only" and self.policy.gun not in names:
            if self.policy.gun not in BUILT_IN:
                raise ValueError("policy.gun: " + unknown_name("gun", self.policy.gun, names))
            raise ValueError(
                f'policy.gun is "{self.policy.gun}", which is not in rack.guns; '
                f"add it, or set policy.gun={names[0]} or policy.kind=selector"
            )
        if self.policy.kind == "only" and self.gate.enabled and self.policy.gun not in self.gate.faithful:
            raise ValueError(
                f'the gate cannot act on "{self.policy.gun}", which is not in gate.faithful; '
                "turn the gate off, or list the gun once a study finds its confidence faithful"
            )
        return self
