"""The models that can be fitted, as `gunrack fit` and `gunrack train` both see them."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...bot.settings import BotSettings
from ...config.names import unknown_name
from ...guns import knn
from ...guns.ace.gun import AceSettings
from ...guns.ace.model import ACE
from ...guns.melee import forecast, past
from ...guns.melee.gun import MELEE_GUN
from ...learn.models import Model, ModelKind
from ...movement.danger.melee import MELEE_DANGER
from ...movement.danger.network import DANGER
from ...royale.errors import GunrackError
from ...royale.files import replacing
from ...royale.reader import Recording
from ...royale.seeds import generator
from .ace_trace import FEWEST_SHOTS, Trace, read_long_traces
from .danger import fit_danger, read_shots
from .fitting import Fitting, Split
from .knn import Search, fit_weights, read_waves
from .melee import fit_melee_danger, fit_melee_gun
from .melee_examples import read_aims, read_bullets
from .melee_knn import FEWEST_SITUATIONS, read_moves
from .sources import distinct_recordings

log = logging.getLogger(__name__)

Numbers = dict[str, Any]
STOPPING_GAP = 4
"""Of the tanks in some recordings, one name in so many chooses the step that is kept."""


@dataclass(frozen=True)
class Fittable:
    name: str
    key: str
    """The setting that takes it."""
    read: Callable[[Recording, list[int]], dict[int, Any]]
    """The samples with these tanks as targets, by the tank whose ways they show."""
    if_none: str
    """The error for recordings with no samples."""

    def in_use(self, bot: BotSettings) -> Numbers:
        raise NotImplementedError

    def fit(self, samples: Split[Any], bot: BotSettings, fitting: Fitting) -> Numbers:
        raise NotImplementedError

    def save(self, numbers: Numbers, path: Path) -> None:
        raise NotImplementedError

    def fitting(self, bot: BotSettings, seed: int, from_scratch: bool) -> Fitting:
        return Fitting(generator(seed, self.name), None if from_scratch else self.in_use(bot))


@dataclass(frozen=True)
class Networks(Fittable):
    kind: ModelKind
    file_of: Callable[[BotSettings], str]
    fitter: Callable[[Split[Any], Fitting], Model]

    def in_use(self, bot: BotSettings) -> Numbers:
        return self.kind.load(self.file_of(bot))

    def fit(self, samples: Split[Any], bot: BotSettings, fitting: Fitting) -> Numbers:
        return self.fitter(samples, fitting)

    def save(self, numbers: Numbers, path: Path) -> None:
        self.kind.save(numbers, path)


@dataclass(frozen=True)
class Weights(Fittable):
    """Of the features of a nearest-neighbour gun. Their file is a preset."""

    features: Sequence[str]
    nearest_distance: float
    gun_of: Callable[[BotSettings], Any]

    def search(self, bot: BotSettings) -> Search:
        return self.gun_of(bot).neighbours, self.nearest_distance

    def in_use(self, bot: BotSettings) -> Numbers:
        return {name: getattr(self.gun_of(bot).weights, name) for name in self.features}

    def fit(self, samples: Split[Any], bot: BotSettings, fitting: Fitting) -> Numbers:
        return fit_weights(samples, self.features, self.search(bot), fitting)

    def as_table(self, numbers: Numbers) -> str:
        return f"[{self.key}]\n" + "".join(f"{feature} = {weight}\n" for feature, weight in numbers.items())

    def save(self, numbers: Numbers, path: Path) -> None:
        with replacing(path) as draft:
            draft.write_text(self.as_table(numbers), encoding="utf-8")


def _fit_ace(traces: Split[Trace], fitting: Fitting) -> Model:
    from .ace import fit_ace  # which needs jax

    return fit_ace(traces, fitting)


def ace_settings(bot: BotSettings) -> AceSettings:
    return AceSettings.model_validate(bot.guns.get("ace", {}))


DANGER_NETWORK = Networks(
    "danger", "surf.model", read_shots, "no tank in these recordings sees a shot at it",
    DANGER, lambda bot: bot.surf.model, fit_danger,
)  # fmt: skip
ACE_NETWORKS = Networks(
    "ace", "guns.ace.model", read_long_traces,
    f"no tank in these recordings was passed by {FEWEST_SHOTS} shots; record longer battles",
    ACE, lambda bot: ace_settings(bot).model, _fit_ace,
)  # fmt: skip
KNN_WEIGHTS = Weights(
    "knn", "guns.knn.weights", read_waves, "no wave reaches a target in these recordings",
    knn.FEATURES, knn.NEAREST_DISTANCE, lambda bot: bot.of_gun(knn.Knn),
)  # fmt: skip
MELEE_WEIGHTS = Weights(
    "melee-knn", "melee_gun.weights", read_moves,
    f"no tank in these recordings was scanned {FEWEST_SITUATIONS} times; record longer melees",
    past.FEATURES, forecast.NEAREST_DISTANCE, lambda bot: bot.melee_gun,
)  # fmt: skip
MELEE_GUN_NETWORK = Networks(
    MELEE_GUN.name, "melee_gun.model", read_aims, "no tank in these recordings aims at another in a melee",
    MELEE_GUN, lambda bot: bot.melee_gun.model, fit_melee_gun,
)  # fmt: skip
MELEE_DANGER_NETWORK = Networks(
    MELEE_DANGER.name, "surf.melee_model", read_bullets, "no tank in these recordings sees a shot in a melee",
    MELEE_DANGER, lambda bot: bot.surf.melee_model, fit_melee_danger,
)  # fmt: skip
MELEE_MODELS = MELEE_DANGER_NETWORK, MELEE_GUN_NETWORK, MELEE_WEIGHTS
MODELS: dict[str, Fittable] = {each.name: each for each in (DANGER_NETWORK, ACE_NETWORKS, KNN_WEIGHTS, *MELEE_MODELS)}


def digest(numbers: Numbers) -> str:
    """For a network, it is the start of the digest in its file."""
    return hashlib.sha256(b"".join(np.asarray(each, "f4").tobytes() for each in numbers.values())).hexdigest()[:16]


def _is_named(name: str, wanted: str) -> bool:
    """`gunrack` also stands for `gunrack champion` and `Gunrack (2)`."""
    return f"{name.casefold()} ".startswith(f"{wanted.casefold().strip()} ")


def read_samples(model: Fittable, files: Sequence[Path], leave_out: Collection[str] = ()) -> Split[Any]:
    """Every tank of every recording is learned from, but those named in `leave_out`."""
    by_name: dict[str, list[Any]] = defaultdict(list)
    recordings = distinct_recordings(files)
    names = sorted({name for recording, _ in recordings for name in recording.names.values()})
    for wanted in leave_out:
        if not any(_is_named(name, wanted) for name in names):
            raise GunrackError("--leave-out: " + unknown_name("tank", wanted, names))
    for recording, targets in recordings:
        log.info("reading %s", recording.path)
        for tank, samples in model.read(recording, targets).items():
            name = recording.names.get(tank, f"bot {tank}")
            if not any(_is_named(name, wanted) for wanted in leave_out):
                by_name[name].append(samples)
    if not by_name:
        raise GunrackError(model.if_none)
    # Counted from the tank with the most battles, so that the one that fought them all is not the one held out.
    names = sorted(by_name, key=lambda name: (-len(by_name[name]), name))
    if not (stopping := names[STOPPING_GAP - 1 :: STOPPING_GAP]):
        log.warning("with fewer than %d different tanks, none is held out to say when to stop", STOPPING_GAP)
    training = [each for name in names if name not in stopping for each in by_name[name]]
    return Split(training, [each for name in stopping for each in by_name[name]])


def fit_recordings(
    model: Fittable,
    files: Sequence[Path],
    bot: BotSettings,
    leave_out: Collection[str] = (),
    from_scratch: bool = False,
) -> Numbers:
    return model.fit(read_samples(model, files, leave_out), bot, model.fitting(bot, 0, from_scratch))
