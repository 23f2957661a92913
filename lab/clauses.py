"""A look inside the Tsetlin guns as they learn from recordings."""

import functools
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from ..guns.catalog import gun_class
from ..guns.rack import Rack
from ..guns.tsetlin.gun import MachineGun
from ..guns.tsetlin.rules import firing_counts, rules
from ..royale.errors import GunrackError
from .pool import Progress
from .range.jobs import Job, Keeper, run
from .range.replay import Step
from .range.samples import Distributions, Samples

TSETLIN_GUNS = ("tsetlin", "tm-pattern", "tm-horizon")
TICKS_BETWEEN_LOOKS = 10


def machine_guns(asked: Sequence[str]) -> Sequence[str]:
    """The guns asked for, or all three."""
    for spec in asked:
        if not issubclass(gun_class(spec), MachineGun):
            raise GunrackError(f'"{spec}" has no clauses; the guns that do are {", ".join(TSETLIN_GUNS)}')
    return asked or TSETLIN_GUNS


def look_inside(jobs: Sequence[Job], periods: int, most_rules: int, workers: int, progress: Progress) -> dict[str, Any]:
    """The document that `gunrack clauses --json` prints."""
    finished = run(jobs, functools.partial(_Watcher, periods, most_rules), workers, progress)
    files = [
        {"file": str(outcome.path), "target": outcome.target, "ticks": outcome.ticks, "guns": outcome.kept.reports}
        for outcome in finished.outcomes
    ]
    return {"files": files, "notes": finished.notes}


class _Watcher(Keeper):
    def __init__(self, periods: int, most_rules: int, path: Path, target: str, rack: Rack) -> None:
        self.reports: dict[str, Any] = {}
        self._periods, self._most_rules = periods, most_rules
        self._looks: dict[str, list[tuple[Any, ...]]] = {name: [] for name in rack.names}
        self._last_step = -1

    def see(self, step: Step, rack: Rack) -> None:
        scene = rack.scene
        # The rack has aimed in this tick only if it has filed the scene.
        if scene.step < self._last_step + TICKS_BETWEEN_LOOKS or scene.at_launch["step"][scene.slot] != scene.step:
            return
        self._last_step = scene.step
        for gun in _machine_guns_of(rack):
            sizes, literals = gun.clause_sizes(), gun.senses.literals[scene.slot, :-1]
            fired = firing_counts(gun, literals).sum() / len(literals)
            look = (scene.step + 1, sizes.size, np.count_nonzero(sizes), sizes.sum(), sizes.max(), fired)
            self._looks[gun.name].append(look)

    def take(self, samples: Samples, distributions: Distributions) -> None:
        pass

    def finish(self, rack: Rack) -> None:
        for gun in _machine_guns_of(rack):
            looks = np.array(self._looks.pop(gun.name))
            self.reports[gun.name] = {
                "clauses": gun.clause_sizes().size,
                "history": [_period(part) for part in np.array_split(looks, self._periods) if len(part)],
                "rules": [asdict(rule) for rule in rules(gun)[: self._most_rules]],
            }


def _machine_guns_of(rack: Rack) -> list[MachineGun]:
    return [gun for gun in rack.guns.values() if isinstance(gun, MachineGun)]


def _period(looks: np.ndarray) -> dict[str, float]:
    ticks, clauses, non_empty, literals, largest, fired = looks.T
    return {
        "until_tick": int(ticks[-1]),
        "non_empty": float(100 * non_empty.sum() / clauses.sum()),
        "mean_literals": float(literals.sum() / max(non_empty.sum(), 1)),
        "most_literals": int(largest.max()),
        "firing": float(100 * fired.sum() / max(non_empty.sum(), 1)),
    }
