"""The random orbiter."""

from ..bot.orbit import Orbit, OrbitSettings
from ..royale.messages import GameStartedEventForBot, TickEventForBot
from .partner import Partner

FROZEN_ORBIT = OrbitSettings(distance=400.0, shortest_leg=8, longest_leg=45)


class Orbiter(Partner):
    """Circles its target, reverses at random, and fires a guess-factor gun."""

    name = "orbiter"
    gun = "guess-factor"

    def start_game(self, start: GameStartedEventForBot) -> None:
        super().start_game(start)
        self._orbit = Orbit(FROZEN_ORBIT, start.game_setup, self.rng)

    def drive(self, tick: TickEventForBot) -> tuple[float, float]:
        return self._orbit.drive(tick, self.tracker)
