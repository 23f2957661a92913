"""The movement for duels."""

import numpy as np
from pydantic import Field

from ...config.settings import Settings
from ...guns.gun import Floats
from ...guns.scene import Rows
from ...royale.events import ScannedBotEvent
from ...royale.jit import jit
from ...royale.messages import GameStartedEventForBot, TickEventForBot
from ...royale.rules import BRAKING, MAX_SPEED, bullet_speed
from .danger import fitted_network
from .lookout import Lookout, curves_in_use
from .paths import FIELD, LONG_STICK, LONGEST, WAYPOINT
from .search import MOST_THREATS, THREAT, catch_up, improve, set_threat, shelter, stake

CHASING_ABOVE_SPEED = 2.5


class SurfSettings(Settings):
    tries: int = Field(6, ge=1, le=5000, description="variations of the path tried in a quiet turn")
    tries_on_news: int = Field(30, ge=1, le=5000, description="and in a turn that brings a wave or a shadow")
    later_wave_weight: float = Field(0.8, gt=0, le=1, description="of each wave against the one before it")
    nearness_cost: float = Field(0.18, ge=0, description="in hits, of standing 500 px from a blind gun")
    corner_cost: float = Field(1.0, ge=0, description="added to that, as a share, in a corner")
    wall_cost: float = Field(0.05, ge=0, description="and by a wall")
    shield: bool = Field(True, description="shoot down the bullets of a gun whose aim can be foretold exactly")
    shadows: bool = True
    shadow_worth: float = Field(1.0, ge=0, description="in aiming, of shadows against hits; 0 aims only to hit")
    dead_stop: bool = Field(True, description="use it where the server has it")
    flattener: bool = Field(True, description="learn from where we have been, as the enemy's gun does")
    priors: bool = Field(True, description="expect the aims that guns in general favour")


class Surfer:
    def __init__(
        self, settings: SurfSettings, start: GameStartedEventForBot, enemy_id: int, rng: np.random.Generator
    ) -> None:
        self.lookout = lookout = Lookout(start.game_setup, start.my_id, enemy_id, fitted_network())
        lookout.sees_shadows = settings.shadows
        lookout.curves_in_use[:, 0] = curves_in_use(settings.priors, settings.flattener)
        self._settings = settings
        self._rng = rng
        self._fields = np.zeros(1, FIELD)
        self._field = field = self._fields[0]
        field["width"], field["height"] = start.game_setup.arena_width, start.game_setup.arena_height
        for name in ("dead_stop", "nearness_cost", "corner_cost", "wall_cost"):
            field[name] = getattr(settings, name)
        self._paths = np.zeros((2, LONGEST + 1), WAYPOINT)
        self._paths["spin"], self._paths["pace"], self._paths["stick"] = 1, MAX_SPEED, LONG_STICK
        self._threats = np.zeros(MOST_THREATS, THREAT)
        self._threat_count = 0
        self._asked_dead_stop = False
        self._braked_speed = 0.0

    @property
    def path(self) -> Rows:
        """The plan, a `WAYPOINT` a turn from this one on."""
        return self._paths[0, : self._field["horizon"] + 1]

    def drive(self, tick: TickEventForBot, enemy: ScannedBotEvent, advancing_speed: float) -> tuple[float, float]:
        """This turn's target speed and turn rate. The lookout has seen `tick`."""
        me, lookout, settings = tick.bot_state, self.lookout, self._settings
        # A server without the dead stop brakes instead; a skipped turn, which also leaves us moving, does not.
        if self._asked_dead_stop and abs(abs(me.speed) - self._braked_speed) < 1e-9:
            self._field["dead_stop"] = False
        chase_speed = min(max(advancing_speed - CHASING_ABOVE_SPEED, 0.0) * 2, MAX_SPEED)
        slots = np.array(lookout.threats[:MOST_THREATS], np.int64)
        self._threat_count = len(slots)
        dice = self._rng.random((settings.tries_on_news if lookout.changed else settings.tries, 8))
        target_speed, turn_rate = _plan(
            (self._fields, self._threats, self._paths),
            (lookout.waves, lookout.sums, slots),
            (tick.turn_number, lookout.power, settings.later_wave_weight),
            (me.x, me.y, me.direction, me.speed),
            (enemy.x, enemy.y, chase_speed, lookout.skill),
            dice,
        )
        self._braked_speed = abs(me.speed) - BRAKING
        self._asked_dead_stop = target_speed == 0 and self._braked_speed > 0.5
        return target_speed, turn_rate

    def shelter(self, turn: int, wait: int, power: float, angles: Floats) -> Floats:
        """The hits that a shot at each of `angles` would spare us by its shadows, leaving `wait` turns after `turn`."""
        lookout = self.lookout
        threats = self._threats[: self._threat_count if self._settings.shadows else 0]
        shot = wait, turn + wait + 1, bullet_speed(power)
        return shelter(self._field, threats, (lookout.waves, lookout.sums), self._paths[0], shot, angles)


@jit
def _plan(
    own: tuple[Rows, Rows, Rows],
    watched: tuple[Rows, np.ndarray, np.ndarray],
    weighing: tuple[int, float, float],
    me: tuple[float, float, float, float],
    enemy: tuple[float, float, float, float],
    dice: np.ndarray,
) -> tuple[float, float]:
    fields, threats, paths = own
    waves, sums, slots = watched
    turn, usual_power, later_wave_weight = weighing
    field = fields[0]
    field.enemy_x, field.enemy_y, field.chase_speed, field.enemy_skill = enemy
    horizon = int(LONGEST * field.chase_speed / MAX_SPEED)  # far enough to see that a corner is a trap
    weight = 1 / stake(usual_power)
    for index in range(len(slots)):
        wave = waves[slots[index]]
        horizon = max(horizon, set_threat(threats[index], wave, turn, me[:2], weight * stake(wave.power)))
        weight *= later_wave_weight if wave.low > wave.high else 1.0
    catch_up(field, paths[0], me, horizon)
    improve(field, threats[: len(slots)], sums, paths, dice)
    return paths[0, 0].target_speed, paths[0, 0].turn_rate
