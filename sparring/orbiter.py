"""The random orbiter."""

from ..movement.danger.dangers import Dangers
from ..movement.orbit import Orbit, OrbitSettings
from ..movement.settings import SurfSettings
from ..royale.messages import GameStartedEventForBot
from ..world.plugin import Bench
from ..world.world import World
from .partner import Partner

FROZEN_ORBIT = OrbitSettings(distance=400.0, shortest_leg=8, longest_leg=45)


class Orbiter(Partner):
    """Circles its target, reverses at random, and fires a guess-factor gun."""

    name = "orbiter"
    gun = "guess-factor"

    def start_game(self, start: GameStartedEventForBot) -> None:
        super().start_game(start)
        self._orbit = Orbit(FROZEN_ORBIT, self.world, self.rng, Dangers(SurfSettings(), self.world, Bench()))

    def drive(self, world: World) -> tuple[float, float]:
        plan = self._orbit.plan(world)
        return plan.target_speed, plan.turn_rate
