"""The outcome of a game, wherever it was played."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ..royale.messages import Results


@dataclass
class Tally:
    """What an entrant did in a game, beside scoring. A team survives a round if any of its tanks does."""

    shots: int = 0
    hits: int = 0
    """On enemies."""
    hits_taken: int = 0
    rounds_survived: int = 0
    rounds_last_standing: int = 0
    """Those that it survived and no enemy did."""


def count_hit(shooter: Tally, victim: Tally) -> None:
    shooter.hits += shooter is not victim
    victim.hits_taken += 1


def count_survivors(survivors: Sequence[Tally]) -> None:
    """At a round's end."""
    for tally in survivors:
        tally.rounds_survived += 1
        tally.rounds_last_standing += len(survivors) == 1


@dataclass(frozen=True)
class PlayerResult:
    name: str
    results: Results
    share: float  # percent of all points
    shots: int
    hits: int
    hits_taken: int
    rounds_won: int  # by the round's score, as the server counts first places
    rounds_survived: int
    rounds_last_standing: int = 0
    shield_shots: int = 0  # at bullets; they are not among `shots`

    def shield_apart(self, tanks: Iterable[object]) -> "PlayerResult":
        """Only a bot knows what it shot at. `tanks` are the entrant's players, or their reports."""
        counts = [(getattr(tank, "shield_shots", 0), getattr(tank, "shield_hits", 0)) for tank in tanks]
        shots, hits = map(sum, zip(*counts, strict=True))
        return replace(self, shots=self.shots - shots, hits=self.hits - hits, shield_shots=shots)

    @property
    def score(self) -> int:
        return self.results.total_score

    @property
    def hit_rate(self) -> float:
        """In percent."""
        return 100 * self.hits / max(self.shots, 1)


@dataclass(frozen=True)
class MatchResult:
    players: list[PlayerResult]  # one for each entrant, in the order given
    rounds: int
    turns: int


def shares(scores: Sequence[float]) -> list[float]:
    """In percent. Where nobody scored, all get the same."""
    total = sum(scores)
    return [100 * score / total if total else 100 / len(scores) for score in scores]


def player_results(names: Sequence[str], results: Sequence[Results], tallies: Sequence[Tally]) -> list[PlayerResult]:
    return [
        PlayerResult(name, result, share, rounds_won=result.first_places, **vars(tally))
        for name, result, share, tally in zip(
            names, results, shares([result.total_score for result in results]), tallies, strict=True
        )
    ]
