"""The settings of wave surfing."""

from typing import Annotated

from pydantic import AfterValidator, Field, field_validator

from ..config.settings import Settings
from ..world.plugin import built_in_or_plugin
from .danger.melee import MELEE_DANGER
from .danger.network import DANGER
from .surf.paths import LONGEST, SHORTEST


class SurfSettings(Settings):
    tries: int = Field(8, ge=1, le=5000, description="variations of the path that are tried in a quiet turn")
    tries_on_news: int = Field(
        45, ge=1, le=5000, description="variations tried in a turn that brings a new wave or shadow"
    )
    tries_up_close: int = Field(
        300, ge=1, le=5000, description="the most variations tried in a turn while a near enemy is likely to hit"
    )
    later_wave_weight: float = Field(
        0.8, gt=0, le=1, description="how much each wave counts, relative to the one before it"
    )
    nearness_cost: float = Field(
        0.1, ge=0, description="the cost, in hits, of standing 500 px from a gun that fires blindly"
    )
    corner_cost: float = Field(1.0, ge=0, description="the share by which `nearness_cost` rises in a corner")
    wall_cost: float = Field(0.05, ge=0, description="the share by which `nearness_cost` rises by a wall")
    shield: bool = Field(True, description="shoot down the bullets of a gun whose aim can be predicted exactly")
    shadows: bool = Field(True, description="count the shadows of our bullets as safe")
    shadow_worth: float = Field(
        0.8, ge=0, description="how much a shot's shadow counts against its chance to hit; 0 aims only to hit"
    )
    planned_shots: int = Field(2, ge=0, le=4, description="our next shots whose shadows a path may count on")
    later_shot_weight: float = Field(
        0.8, ge=0, le=1, description="how much each of those counts, relative to the one before"
    )
    bent_worth: float = Field(
        0.75,
        ge=0,
        le=1,
        description="the share of its chance to hit that a path expects a shot to keep, if bent a little",
    )
    aggression: float = Field(
        1.6, ge=0, le=3, description="how far the worth of our own hits makes up for `nearness_cost`"
    )
    dead_stop: bool = Field(True, description="plan to stop at once, where the server allows that")
    flattener: bool = Field(True, description="learn from where we have been, as the enemy's gun does")
    foresight: bool = Field(True, description="from close up, simulate the enemy's driving and its shots to come")
    priors: bool = Field(True, description="expect the aims that guns in general favour")
    danger: str = Field("blend", description="the danger model: `blend`, or `file.py:Class`")
    model: Annotated[str, AfterValidator(DANGER.checked)] = Field(
        "", description="a file from `gunrack fit danger`, in place of the shipped one"
    )
    melee_network: bool = Field(True, description="in melee, let a fitted network correct the danger on each wave")
    melee_model: Annotated[str, AfterValidator(MELEE_DANGER.checked)] = Field(
        "", description="a file from `gunrack fit melee-danger`, in place of the shipped one"
    )

    _known = field_validator("danger")(built_in_or_plugin("danger model", "blend"))


class MeleeSettings(Settings):
    surf: bool = Field(True, description="surf every enemy's waves; if false, drive to the point of least risk")
    tries: int = Field(10, ge=1, le=5000, description="variations of the path that are tried in a quiet turn")
    tries_on_news: int = Field(
        20, ge=1, le=5000, description="variations tried in a turn that brings a new wave or shadow"
    )
    horizon: int = Field(30, ge=SHORTEST, le=LONGEST, description="how many turns ahead a path goes")
    crowd_cost: float = Field(
        0.07, ge=0, description="the cost, in hits, of standing 400 px from an enemy that would choose us as its target"
    )
    close_pixels: float = Field(145.0, ge=0, description="the distance within which `crowd_cost` climbs steeply")
    waves: int = Field(14, ge=0, le=24, description="the most waves that a path is driven through")
    corner_cost: float = Field(3.0, ge=0, description="the share by which the cost rises in a corner")
    cramped_cost: float = Field(
        1.5, ge=0, description="how much an enemy costs more if walls leave no room to dodge it"
    )
    stride: float = Field(170.0, gt=0, description="without `surf`: the furthest that a destination may be, in pixels")
    head_on_cost: float = Field(
        1.5, ge=0, description="without `surf`: the cost of driving along an enemy's line of sight"
    )
    nearest_cost: float = Field(
        1.5, ge=0, description="without `surf`: the cost of being an enemy's nearest tank, and so its likely target"
    )
    trail_cost: float = Field(0.35, ge=0, description="without `surf`: the cost of going back to where we were")
