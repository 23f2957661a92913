"""The other tanks, as far as they are known."""

from collections.abc import Sequence

from ..royale.messages import GameSetup
from .enemy_waves import EnemyWaves
from .records import Row, record_type
from .reports import Report
from .wave_manager import WaveManager

CROWD = record_type([("id", "i8"), *[(name, "f8") for name in ("x", "y", "energy")], ("side", "i8")])
"""A tank on the field, for kernels."""
US, MATE, ENEMY = range(3)


class Tank:
    """As it was last scanned, or as a teammate last reported it."""

    def __init__(self, id_: int) -> None:
        self.id, self.turn = id_, 0
        self.x = self.y = self.direction = self.speed = self.energy = 0.0


class Teammate(Tank):
    report: Report | None = None
    """Its latest, in this round."""


class Enemy(Tank):
    def __init__(self, id_: int, setup: GameSetup, powers: Sequence[float]) -> None:
        super().__init__(id_)
        self.outgoing = WaveManager(setup, powers)
        """Our waves at it."""
        self.incoming = EnemyWaves(setup, id_)
        self.lag = 0
        """1 if it is known from a teammate's scan of the turn before `turn`, and has been moved on by a step."""
        self.unseen_changes: list[tuple[int, float]] = []
        """In a team: what hits did to its energy, and in which turn, until a scan shows it."""

    @property
    def waves(self) -> list[Row]:
        """Its shots that may yet hit us, oldest first. The last may be one that it is only about to fire."""
        return [self.incoming.shots[slot] for slot in self.incoming.in_flight]

    @property
    def gun_heat(self) -> float:
        return float(self.incoming.accounts["gun_heat"][0])
