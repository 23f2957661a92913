"""Whom a training fights, and what each opponent is used for."""

import logging
import zlib
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from ...royale.errors import GunrackError
from ...sparring.catalog import SPARRING
from ..roster import Bot, OurBot, OutsideBot, find_bot
from ..runner.panels import EXPLOITERS, find_opponents

log = logging.getLogger(__name__)

NO_SHIELD = "surf.shield=false"
"""A tank that shields stands still, and teaches nothing of movement."""


class Role(StrEnum):
    TRAINING = "training"
    STOPPING = "stopping"
    """It chooses the step at which a fit is kept."""
    REPORTED = "reported"
    """It has no say in any fit, and judges the result."""


class Opponent(NamedTuple):
    bot: Bot
    role: Role
    optional: bool = False
    """Whether the training goes on without it, if it cannot play."""


def _gun(name: str) -> tuple[str, ...]:
    return f"rack.guns=[{name}]", f"policy.gun={name}"


def _power(power: float) -> tuple[str, ...]:
    return "firepower.kind=fixed", f"firepower.fixed={power}"


NEAR, FAR = ("surf.nearness_cost=0.03",), ("surf.nearness_cost=0.6",)
VARIANTS = {
    "ace-light": _power(0.5),
    "ace-heavy-near": (*_power(2.5), *NEAR),
    "ace-far": (*_power(1.5), *FAR),
    "ace-unflattened": (*_power(1.9), "surf.flattener=false"),
    "knn": _gun("knn"),
    "knn-heavy-far": (*_gun("knn"), *_power(2.5), *FAR),
    "guess-factor-near": (*_gun("guess-factor"), *_power(1.9), *NEAR),
    "guess-factor-light": (*_gun("guess-factor"), *_power(0.7)),
    "pattern": (*_gun("pattern"), *_power(1.5)),
    "selector": ("rack.guns=[circular,decay-gf,pattern,knn]", "rack.virtual=true", "policy.kind=selector"),
}
"""Changes to the champion."""
ROLES = dict.fromkeys(("ace-far", "guess-factor-light", "stop-and-go-knn", "surfer"), Role.STOPPING) | dict.fromkeys(
    ("ace-unflattened", "knn-heavy-far", "selector", "random-ace", "orbiter"), Role.REPORTED
)
"""The rest are trained on. No role depends on the seed, so that no generation learns from those that judge the next."""
ROBOT_ROLES = Role.REPORTED, Role.STOPPING, Role.TRAINING, Role.TRAINING, Role.TRAINING, Role.TRAINING


def built_in(subject: OurBot) -> dict[str, Opponent]:
    bots: dict[str, Bot] = {"itself": replace(subject, name="gunrack itself")}
    bots |= {name: find_bot("champion", [NO_SHIELD, *changes]) for name, changes in VARIANTS.items()}
    bots |= {name: find_bot(name, [NO_SHIELD]) for name in (*EXPLOITERS, *SPARRING) if name != "sitting-duck"}
    return {name: Opponent(bot, ROLES.get(name, Role.TRAINING)) for name, bot in bots.items()}


def population(subject: OurBot, opponents: Sequence[str] = (), robots: Path | None = None) -> dict[str, Opponent]:
    """By label. `opponents` are always trained on."""
    found = built_in(subject) | (classic_robots(robots) if robots else {})
    added = find_opponents(opponents, by_name=True) if opponents else {}
    return found | {label: Opponent(bot, Role.TRAINING) for label, bot in added.items() if label not in found}


def classic_robots(folder: Path) -> dict[str, Opponent]:
    """One author's robots are often alike, so they share a role. The author is the first word of a jar's name."""
    if not (jars := sorted(folder.glob("[!.]*.[jJ][aA][rR]"))):
        raise GunrackError(f"--robots {folder}: is not a folder with jars of classic robots")
    found, faults = {}, []
    for jar in jars:
        try:
            if not isinstance(bot := find_bot(str(jar)), OutsideBot):
                raise GunrackError(f"{jar}: is a team")
        except GunrackError as error:
            faults.append(error)
            continue
        role = ROBOT_ROLES[zlib.crc32(jar.name.lower().partition(".")[0].encode()) % len(ROBOT_ROLES)]
        found[jar.stem] = Opponent(bot, role, optional=True)
    if not found:
        raise faults[0]
    for fault in faults:
        log.warning("%s; it is left out", fault)
    return found
