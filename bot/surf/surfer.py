"""The movement for duels."""

import numpy as np
from pydantic import Field

from ...config.settings import Settings
from ...guns.gun import Floats
from ...guns.scene import Rows
from ...royale.events import ScannedBotEvent
from ...royale.geometry import length
from ...royale.jit import jit
from ...royale.messages import GameStartedEventForBot, TickEventForBot
from ...royale.rules import BRAKING, MAX_SPEED, bullet_speed
from ..shots import LONGEST_DELAY, shot_period
from .danger import fitted_network
from .exposure import THREAT, set_threat, stake
from .foresight import time_shots
from .lookout import Lookout, curves_in_use
from .paths import DICE, FIELD, LONG_STICK, LONGEST, WAYPOINT
from .plain_guns import LEAST_BELIEF, PLAIN_GUNS
from .search import MOST_THREATS, Pose, catch_up, improve, shelter

TRIES_DRAWN = 256
CLOSE_PIXELS = 300.0
DISPROVED, LIKELY = 0.01, 0.2
"""Beliefs in a plain gun: its shots to come count for nothing below the first, and in full above the second."""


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


class Surfer:
    def __init__(
        self, settings: SurfSettings, start: GameStartedEventForBot, enemy_id: int, rng: np.random.Generator
    ) -> None:
        self.lookout = lookout = Lookout(start.game_setup, start.my_id, enemy_id, fitted_network())
        lookout.sees_shadows = settings.shadows
        lookout.curves_in_use[:, 0] = curves_in_use(settings.priors, settings.flattener)
        if not settings.priors:
            lookout.belief[:PLAIN_GUNS] = LEAST_BELIEF
        self._settings = settings
        self._rng = rng
        self._cooling_rate = start.game_setup.gun_cooling_rate
        self._fields = np.zeros(1, FIELD)
        self._field = field = self._fields[0]
        field["width"], field["height"] = start.game_setup.arena_width, start.game_setup.arena_height
        for name in ("dead_stop", "nearness_cost", "corner_cost", "wall_cost"):
            field[name] = getattr(settings, name)
        self._paths = np.zeros((2, LONGEST + 1), WAYPOINT)
        self._paths["spin"], self._paths["pace"], self._paths["stick"] = 1, MAX_SPEED, LONG_STICK
        self._threats = np.zeros(MOST_THREATS, THREAT)
        self._threat_count = 0
        self._slots = np.zeros(MOST_THREATS, np.int64)
        self._listed: list[int] = []
        self._dice = np.zeros((0, DICE))
        self._asked_dead_stop = False
        self._braked_speed = 0.0

    @property
    def path(self) -> Rows:
        """The plan, a `WAYPOINT` a turn from this one on."""
        return self._paths[0, : self._field["horizon"] + 1]

    def drive(self, tick: TickEventForBot, enemy: ScannedBotEvent, chased: bool) -> tuple[float, float]:
        """This turn's target speed and turn rate. The lookout has seen `tick`."""
        me, lookout, settings = tick.bot_state, self.lookout, self._settings
        # A server without the dead stop brakes instead; a skipped turn, which also leaves us moving, does not.
        if self._asked_dead_stop and abs(abs(me.speed) - self._braked_speed) < 1e-9:
            self._field["dead_stop"] = False
        close = settings.foresight and (chased or length(enemy.x - me.x, enemy.y - me.y) < CLOSE_PIXELS)
        if close:
            self._foresee_shots(enemy, chased)
        self._threat_count = count = min(len(lookout.threats), MOST_THREATS)
        if lookout.threats != self._listed:
            self._listed = lookout.threats.copy()
            self._slots[:count] = self._listed[:count]
        tries = settings.tries_on_news if lookout.changed else settings.tries
        target_speed, turn_rate = _plan(
            (self._fields, self._threats, self._paths),
            (lookout.waves, lookout.sums, self._slots, count),
            (tick.turn_number, lookout.power, settings.later_wave_weight, lookout.skill),
            (me.x, me.y, me.direction, me.speed),
            (enemy.x, enemy.y, enemy.direction, enemy.speed if close else 0.0),
            close,
            self._roll(max(tries, settings.tries_up_close * close)),
            tries,
        )
        self._braked_speed = abs(me.speed) - BRAKING
        self._asked_dead_stop = target_speed == 0 and self._braked_speed > 0.5
        return target_speed, turn_rate

    def _roll(self, tries: int) -> np.ndarray:
        """Dice are drawn for many turns at once, since a call to the generator costs as much as a try."""
        if len(self._dice) < tries:
            self._dice = self._rng.random((max(tries, TRIES_DRAWN), DICE))
        rolled, self._dice = self._dice[:tries], self._dice[tries:]
        return rolled

    def _foresee_shots(self, enemy: ScannedBotEvent, chased: bool) -> None:
        field, lookout, detector = self._field, self.lookout, self.lookout.detector
        field["chased"] = chased
        field["gun"] = gun = lookout.belief[:PLAIN_GUNS].argmax()
        belief = 1.0 if chased else lookout.belief[gun]  # a rammer's gun has no time to lead in any cleverer way
        firing = enemy.energy > lookout.power and detector.cool_turns <= LONGEST_DELAY
        field["foresight"] = min(belief / LIKELY, 1.0) if firing and belief > DISPROVED else 0.0
        field["bullet_speed"] = bullet_speed(lookout.power)
        period = shot_period(lookout.power, self._cooling_rate)
        time_shots(field, detector.delays, lookout.pursuit.scene.turns_to_shot - 1 - detector.cool_turns, period)

    def shelter(self, turn: int, wait: int, power: float, angles: Floats) -> Floats:
        """The hits that a shot at each of `angles` would spare us by its shadows, leaving `wait` turns after `turn`."""
        lookout = self.lookout
        threats = self._threats[: self._threat_count if self._settings.shadows else 0]
        shot = wait, turn + wait + 1, bullet_speed(power)
        return shelter(self._field, threats, (lookout.waves, lookout.sums), self._paths[0], shot, angles)


@jit
def _plan(
    own: tuple[Rows, Rows, Rows],
    watched: tuple[Rows, np.ndarray, np.ndarray, int],
    weighing: tuple[int, float, float, float],
    me: Pose,
    enemy: Pose,
    close: bool,
    dice: np.ndarray,
    tries: int,
) -> tuple[float, float]:
    fields, threats, paths = own
    waves, sums, slots, count = watched
    field = fields[0]
    turn, usual_power, later_wave_weight, field.enemy_skill = weighing
    horizon = LONGEST if close else 0
    if not close:
        field.chased, field.foresight = False, 0.0
    weight = 1 / stake(usual_power)
    for index in range(count):
        wave = waves[slots[index]]
        horizon = max(horizon, set_threat(threats[index], wave, turn, me[:2], weight * stake(wave.power)))
        weight *= later_wave_weight if wave.low > wave.high else 1.0
    catch_up(field, paths[0], me, enemy, horizon)
    improve(field, threats[:count], sums, paths, dice, tries)
    return paths[0, 0].target_speed, paths[0, 0].turn_rate
