"""From the samples of the training and the held-out battles to the study's document."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...royale.seeds import generator
from .composite import Composite, Member, cast, judge_composite, oracles, signal
from .faithfulness import faithfulness
from .pairs import count_pair, judge_pair
from .scope import Battle, Rounds

FORMAT_VERSION = 1
SIGNALS = {"confidence": False, "share": True}


@dataclass(frozen=True)
class Calibration:
    """All that the training battles decide."""

    names: list[str]
    members: tuple[Member, ...]
    """The guns whose confidence varied."""
    composites: list[Composite]
    report: dict[str, Any]


def calibrate(names: list[str], train: Sequence[Battle], spread: Sequence[int] = ()) -> Calibration:
    """`spread` lists the guns that have distributions."""
    rounds, guns = Rounds.of_each(train), {}
    members, sharing, faithful = [], [], []
    for gun, name in enumerate(names):
        results = np.concatenate([battle.samples.results[gun] for battle in train])
        alpha, share_alpha = (float(np.ptp(signal(results, by_share))) for by_share in (False, True))
        pooled, _ = _faithfulness(gun, train, rounds, by_share=False)
        guns[name] = {
            "alpha": alpha,
            "share_alpha": share_alpha,
            "verdict": pooled["verdict"],
            "rho": pooled.get("rho"),
        }
        if alpha > 0:
            members.append(Member(gun, alpha))
            sharing.append(Member(gun, share_alpha, by_share=True) if share_alpha > 0 else members[-1])
            faithful += members[-1:] * (pooled["verdict"] == "faithful")
    composites = [Composite("all", tuple(members)), Composite("faithful", tuple(faithful))]
    composites += [
        Composite(f"{composite.name}, distributions", composite.members, whole_distributions=True)
        for composite in composites
        if any(member.gun in spread for member in composite.members)
    ]
    if sharing != members:
        composites.append(Composite("all, shares", tuple(sharing)))
    report = {"battles": [_about(battle) for battle in train], "guns": guns}
    return Calibration(
        names, tuple(members), [composite for composite in composites if len(composite.members) > 1], report
    )


def analyse(calibration: Calibration, test: Sequence[Battle], seed: int = 0) -> dict[str, Any]:
    names, rounds = calibration.names, Rounds.of_each(test)
    pooled: dict[str, Any] = {"samples": sum(len(battle.samples.waves) for battle in test), "rounds": rounds[0].count}
    each = [_about(battle) | _by_round(names, battle) for battle in test]
    parts: dict[str, list[Any]] = {
        "guns": _guns(names, test, rounds),
        "pairs": _pairs(calibration, test, rounds),
        "composites": _composites(calibration, test, rounds, generator(seed, "study")),
    }
    for key, reports in parts.items():
        for scope, report in zip((pooled, *each), reports, strict=True):
            scope[key] = report
    trained = calibration.report["guns"]
    faithful = [
        name
        for name in names
        if trained[name]["verdict"] == pooled["guns"][name]["confidence"]["verdict"] == "faithful"
    ]
    return {"format": FORMAT_VERSION, "faithful": faithful, "train": calibration.report, "pooled": pooled, "test": each}


def _about(battle: Battle) -> dict[str, Any]:
    waves = battle.samples.waves
    return {
        "file": battle.file,
        "target": battle.target,
        "samples": len(waves),
        "rounds": len(np.unique(waves["round"])),
    }


def _by_round(names: Sequence[str], battle: Battle) -> dict[str, Any]:
    numbers, which, sizes = np.unique(battle.samples.waves["round"], return_inverse=True, return_counts=True)
    rates = {
        name: (100 * np.bincount(which, hits) / sizes).tolist()
        for name, hits in zip(names, battle.samples.results["hit"], strict=True)
    }
    clause_sizes = {name: [sizes.get(at) for at in numbers.tolist()] for name, sizes in battle.clause_sizes.items()}
    return {"by_round": {"round": numbers.tolist(), "hit_rate": rates, "clause_size": clause_sizes}}


def _faithfulness(
    gun: int, battles: Sequence[Battle], rounds: Sequence[Rounds], by_share: bool
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    results = [battle.samples.results[gun] for battle in battles]
    hits = [np.ascontiguousarray(rows["hit"]) for rows in results]
    return faithfulness(battles, rounds, [signal(rows, by_share) for rows in results], hits)


# Each of the next three returns the pooled report, and then one for each battle.


def _guns(names: Sequence[str], test: Sequence[Battle], rounds: Sequence[Rounds]) -> list[dict[str, Any]]:
    scopes: list[dict[str, Any]] = [{name: {} for name in names} for _ in range(len(test) + 1)]
    for gun, name in enumerate(names):
        for key, by_share in SIGNALS.items():
            if by_share and not any(battle.samples.results[gun]["weight"].any() for battle in test):
                continue
            pooled, each = _faithfulness(gun, test, rounds, by_share)
            for scope, report in zip(scopes, (pooled, *each), strict=True):
                rate = {field: report.pop(field) for field in ("samples", "hits", "hit_rate", "interval")}
                scope[name] |= rate | {key: report}
    return scopes


def _pairs(calibration: Calibration, test: Sequence[Battle], rounds: Sequence[Rounds]) -> list[list[dict[str, Any]]]:
    pairs = list(itertools.combinations(calibration.members, 2))
    counts = []
    for battle, its_rounds in zip(test, rounds, strict=True):
        votes = {member: member.votes(battle.samples) for member in calibration.members}
        hits = np.ascontiguousarray(battle.samples.results["hit"])
        counts.append([count_pair(its_rounds, (votes[a], votes[b]), (hits[a.gun], hits[b.gun])) for a, b in pairs])
    names = calibration.names
    return [
        [judge_pair(names[a.gun], names[b.gun], count) for (a, b), count in zip(pairs, scope, strict=True)]
        for scope in (np.sum(counts, axis=0), *counts)
    ]


def _composites(
    calibration: Calibration, test: Sequence[Battle], rounds: Sequence[Rounds], rng: np.random.Generator
) -> list[dict[str, Any]]:
    hits = [np.ascontiguousarray(battle.samples.results["hit"]) for battle in test]
    scopes = [(Rounds.join(rounds), np.hstack(hits)), *zip(rounds, hits, strict=True)]
    reports: list[dict[str, Any]] = [{} for _ in scopes]
    for composite in calibration.composites:
        outcomes = [
            np.vstack(
                (
                    battle.cast[composite.name]
                    if composite.whole_distributions
                    else cast(composite, battle.samples, rng),
                    oracles(composite, battle.samples, rng),
                )
            )
            for battle in test
        ]
        for report, scope, outcome in zip(reports, scopes, (np.hstack(outcomes), *outcomes), strict=True):
            report[composite.name] = judge_composite(composite, calibration.names, *scope, outcome)
    return reports
