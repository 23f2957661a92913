"""What the wave surfers of the duel and the melee share: one path, and the search that keeps improving it."""

import numpy as np

from ...royale.jit import jit
from ...royale.rules import BRAKING, MAX_SPEED
from ...world.records import Floats, Row, Rows
from ...world.world import World
from ..settings import MeleeSettings, SurfSettings
from ..steering import State
from .exposure import THREAT
from .paths import FIELD, LONGEST, WAYPOINT
from .search import MOST_THREATS, catch_up, improve
from .variations import DRAWS, LONG_STICK

TRIES_DRAWN = 512
"""Random numbers are drawn for many turns at once, since a call to the generator costs as much as a try."""

Own = tuple[Rows, Rows, Rows, Floats]
"""A surfer's field, threats, paths and random draws."""
Effort = tuple[int, int, int]
"""The first row of draws, and the fewest and the most variations to try."""
Step = tuple[float, float, int]
"""The target speed, the turn rate, and the turns that are planned."""


class Surfer:
    def __init__(self, settings: SurfSettings, melee: MeleeSettings, world: World, rng: np.random.Generator) -> None:
        self.fields = fields = np.zeros(1, FIELD)
        for name in set(FIELD.names or ()) & SurfSettings.model_fields.keys() - {"foresight"}:
            fields[name] = getattr(settings, name)
        fields["width"], fields["height"] = world.arena
        fields[["crowd_cost", "close_pixels"]] = melee.crowd_cost, melee.close_pixels
        fields[["crowd_corner_cost", "cramped_cost"]] = melee.corner_cost, melee.cramped_cost
        self.threats, paths = np.zeros(MOST_THREATS, THREAT), np.zeros((2, LONGEST + 1), WAYPOINT)
        paths["spin"], paths["pace"], paths["stick"] = 1, MAX_SPEED, LONG_STICK
        self.paths = [paths[0, : horizon + 1] for horizon in range(LONGEST + 1)]
        """The best path, as far as each horizon."""
        most = settings.tries, settings.tries_on_news, settings.tries_up_close, melee.tries, melee.tries_on_news
        self._draws, self._rng = np.zeros((max(TRIES_DRAWN, *most), DRAWS)), rng
        self._drawn = len(self._draws)
        self.own: Own = fields, self.threats, paths, self._draws

    def effort(self, tries: int, most: int) -> Effort:
        if self._drawn + most > len(self._draws):
            self._rng.random(out=self._draws)
            self._drawn = 0
        self._drawn += most
        return self._drawn - most, tries, most


@jit
def search(own: Own, sums: Floats, me: State, enemy: State, horizon: int, effort: Effort) -> Step:
    """Call it once the field and the threats are set."""
    (fields, threats, paths, draws), (first, tries, most) = own, effort
    field = fields[0]
    _check_dead_stop(field, me[3])
    catch_up(field, paths[0], me, enemy, horizon)
    improve(field, threats[: field.threats], sums, paths, draws[first : first + most], tries)
    field.braked_speed = abs(me[3]) - BRAKING if paths[0, 0].target_speed == 0 else 0.0
    return paths[0, 0].target_speed, paths[0, 0].turn_rate, field.horizon


@jit
def _check_dead_stop(field: Row, speed: float) -> None:
    """A server without the dead stop brakes instead; a skipped turn, which also leaves us moving, does not."""
    if field.braked_speed > 0.5 and abs(abs(speed) - field.braked_speed) < 1e-9:
        field.dead_stop = False
