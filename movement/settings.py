"""The settings of wave surfing."""

from pydantic import Field, field_validator

from ..config.settings import Settings
from ..world.plugin import built_in_or_plugin
from .danger.network import DANGER
from .surf.paths import LONGEST, SHORTEST


class SurfSettings(Settings):
    tries: int = Field(5, ge=1, le=5000, description="variations of the path tried in a quiet turn")
    tries_on_news: int = Field(30, ge=1, le=5000, description="and in a turn that brings a wave or a shadow")
    tries_up_close: int = Field(300, ge=1, le=5000, description="and at most, while a near enemy is likely to hit")
    later_wave_weight: float = Field(0.8, gt=0, le=1, description="of each wave against the one before it")
    nearness_cost: float = Field(0.18, ge=0, description="in hits, of standing 500 px from a blind gun")
    corner_cost: float = Field(1.0, ge=0, description="added to that, as a share, in a corner")
    wall_cost: float = Field(0.05, ge=0, description="and by a wall")
    shield: bool = Field(True, description="shoot down the bullets of a gun whose aim can be foretold exactly")
    shadows: bool = True
    shadow_worth: float = Field(1.0, ge=0, description="in aiming, of shadows against hits; 0 aims only to hit")
    dead_stop: bool = Field(True, description="use it where the server has it")
    flattener: bool = Field(True, description="learn from where we have been, as the enemy's gun does")
    foresight: bool = Field(True, description="from close up, simulate the enemy's driving and its shots to come")
    priors: bool = Field(True, description="expect the aims that guns in general favour")
    danger: str = Field("blend", description="the danger model: ours, or file.py:Class")
    model: str = Field("", description="a file from `gunrack fit danger`, in place of the shipped one")

    _known = field_validator("danger")(built_in_or_plugin("danger model", "blend"))

    @field_validator("model")
    @classmethod
    def _loads(cls, model: str) -> str:
        return DANGER.checked(model)


class MeleeSettings(Settings):
    surf: bool = Field(True, description="surf every enemy's waves; off, drive to the point of least risk")
    tries: int = Field(8, ge=1, le=5000, description="variations of the path tried in a quiet turn")
    tries_on_news: int = Field(16, ge=1, le=5000, description="and in a turn that brings a wave or a shadow")
    horizon: int = Field(44, ge=SHORTEST, le=LONGEST, description="turns planned")
    crowd_cost: float = Field(0.1, ge=0, description="in hits, of standing 400 px from an enemy that would choose us")
    close_pixels: float = Field(145.0, ge=0, description="within which that cost climbs steeply")
    waves: int = Field(14, ge=0, le=24, description="the most that a path is driven through")
    corner_cost: float = Field(1.5, ge=0, description="added to the cost, as a share, in a corner")
    open_cost: float = Field(0.3, ge=0, description="as a share of crowd_cost, of standing 400 px from any wall")
    stride: float = Field(170.0, gt=0, description="without surf: the furthest that a destination may be")
    head_on_cost: float = Field(1.5, ge=0, description="without surf: of driving along an enemy's line of sight")
    nearest_cost: float = Field(
        1.5, ge=0, description="without surf: of being an enemy's nearest tank, and so its likely target"
    )
    trail_cost: float = Field(0.35, ge=0, description="without surf: of going back to where we were")
