"""A training and its folder. Whatever is finished is a file there, so a run that is stopped goes on where it was."""

import functools
import json
import logging
import pickle
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import tomli_w

from ...arena.formats import DUEL, MELEE, Format
from ...arena.teams import Team
from ...bot.presets import load_settings
from ...bot.settings import BotSettings
from ...config.loader import read_toml, write_preset
from ...royale.errors import GunrackError
from ...royale.files import replacing
from ..fit.fitting import Split
from ..fit.models import MELEE_MODELS, MODELS, Fittable, Networks, digest
from ..pool import Progress, run_all
from ..roster import OurBot, OutsideBot
from ..runner.battle import Task
from ..runner.experiment import Battle, Experiment
from ..runner.identity import code_version
from ..runner.results import first_change
from ..runner.run import Runner
from ..runner.workers import Play, Workers, play_all
from .battles import BATTLES, IDENTITY, Kept, identity_of, is_whole, kept, recorded_in
from .checks import Exam, check
from .population import NO_SHIELD, Role, population
from .sampling import SUBJECT, SUMMARY, cpu_seconds, sample, sample_again, write_files

log = logging.getLogger(__name__)

RECIPE, PRESET = "recipe.toml", "trained.toml"
FORMAT_VERSION = 1


class Training:
    def __init__(
        self,
        folder: Path,
        bot: str,
        seed: int,
        turns: int,
        battles: int,
        opponents: Sequence[str] = (),
        robots: Path | None = None,
        earlier: Sequence[Path] = (),
    ) -> None:
        """`bot` is a preset or a TOML file. Each opponent is fought `battles` times, for at most `turns`."""
        self.folder, self._bot, self._seed, self._turns, self._battles = folder, bot, seed, turns, battles
        if Path(bot).resolve().parent == folder.resolve() and bot.lower().endswith(".toml"):
            raise GunrackError(f"--bot {bot}: is in the folder that is written; give each generation its own")
        if any(each.resolve() == folder.resolve() for each in earlier):
            raise GunrackError(f"--earlier {folder}: is the folder that is written, whose battles count anyway")
        if not (battles or earlier):
            raise GunrackError("--battles 0 leaves nothing to learn from; add --earlier FOLDER")
        self._earlier = {each: recorded_in(each, folder) for each in earlier}
        self._settings = load_settings(bot)
        subject = OurBot(SUBJECT, load_settings(bot, [NO_SHIELD]))
        self.population = population(subject, opponents, robots)
        bots = {label: each.bot for label, each in self.population.items()}
        if teams := [label for label, each in bots.items() if isinstance(each, Team)]:
            raise GunrackError(f"--opponents: {teams[0]} is a team, and training needs single bots")

        def runner(game: Format, labels: list[str]) -> Runner:
            fields: dict[str, Any] = {"game": game.name, "size": game.size, "rounds": game.rounds, "seed": seed}
            experiment = Experiment(command="league", contenders=[SUBJECT], opponents=labels, **fields)
            return Runner(experiment, {SUBJECT: subject} | bots)

        self._duels = runner(DUEL, list(bots))
        # Sorted by a hash, so that each melee has bots of several kinds.
        inside = sorted((label for label, each in bots.items() if not isinstance(each, OutsideBot)), key=_hash)
        self._melees = runner(MELEE, inside)
        self._claim_folder()

    @property
    def play(self) -> Play:
        """What the workers must do with a task."""
        return functools.partial(sample, self._turns, {label: each.role for label, each in self.population.items()})

    def planned(self, models: Sequence[Fittable]) -> list[Task]:
        runners = dict.fromkeys(self._melees if model in MELEE_MODELS else self._duels for model in models)
        return [
            runner.task(runner.experiment.battle((SUBJECT, *lineup), number, " and ".join(lineup)))
            for number in range(self._battles)
            for runner in runners
            for lineup in runner.experiment.lineups().values()
        ]

    def is_played(self, task: Task) -> bool:
        return is_whole(self._stem(task.battle))

    def fight(self, tasks: Sequence[Task], workers: Workers) -> Iterator[Battle]:
        """Each battle, once its files are written."""
        waiting = iter(tasks)
        for battle, packed in play_all(lambda: next(waiting, None), workers):
            write_files(self._stem(battle), pickle.loads(packed) if packed else {})
            yield battle

    def unsampled(self) -> list[Kept]:
        """The battles of earlier trainings that `sample` has yet to read."""
        return [each for each in self._inherited() if not is_whole(each.stem)]

    def sample(self, workers: int, progress: Progress) -> None:
        battles = self.unsampled()
        tasks = [functools.partial(sample_again, each.recording, each.summary, each.stem) for each in battles]
        run_all(tasks, [each.summary.turns for each in battles], workers, progress)

    def _inherited(self) -> list[Kept]:
        """A folder that is named twice, or copied, counts once."""
        return [*{each.stem: each for battles in self._earlier.values() for each in battles}.values()]

    def _own(self, models: Sequence[Fittable]) -> list[Kept]:
        return [kept(self._stem(task.battle)) for task in self.planned(models) if self.is_played(task)]

    def fit(self, models: Sequence[Fittable], from_scratch: bool, workers: int) -> dict[str, Any]:
        """Fit and check each model that is not yet fitted to these battles. Returns the recipe."""
        met = {label for task in self.planned(models) if self.is_played(task) for label in task.battle.bots}
        if absent := {label for task in self.planned(models) for label in task.battle.bots[1:]} - met:
            for label in sorted(absent):
                if not self.population[label].optional:
                    raise GunrackError(f"{label} played no battle; mend it or leave it out, and run this again")
            log.warning("left out, since they cannot play: %s", ", ".join(sorted(absent)))
        done = read_toml(self.folder / RECIPE).get("models", {}) if (self.folder / RECIPE).exists() else {}
        for model in models:
            inherited = (each for each in self._inherited() if (len(each.summary.roles) > 1) == (model in MELEE_MODELS))
            battles = [*self._own([model]), *inherited]
            inputs = {
                "start": "scratch" if from_scratch else digest(model.in_use(self._settings)),
                "battles": len(battles),
                "battles_digest": _hash([each.stem.name for each in battles]),
            }
            if not (inputs.items() <= done.get(model.name, {}).items() and self._model_file(model).exists()):
                done.pop(model.name, None)
                self._write_recipe(done)  # so that no stop leaves it telling of a file that was replaced
                done[model.name] = inputs | self._fit(model, battles, from_scratch, workers)
            recipe = self._write_recipe(done)
        return recipe

    def _fit(self, model: Fittable, battles: list[Kept], from_scratch: bool, workers: int) -> dict[str, Any]:
        began, exams = cpu_seconds(), []
        samples: dict[Role, list[Any]] = {Role.TRAINING: [], Role.STOPPING: []}
        names: dict[Role, set[str]] = {role: set() for role in Role}
        for battle in battles:
            for label, found in battle.samples(model.name).items():
                names[role := battle.summary.roles[label]].add(label)
                if role is Role.REPORTED:
                    exams.append(Exam(label, battle.stem.with_suffix(f".{model.name}"), battle.recording))
                else:
                    samples[role].append(found)
        if not battles:
            raise GunrackError(
                f"{model.name} has no battle to learn from; raise --battles, or leave it out of --models"
            )
        if both := names[Role.TRAINING] & (names[Role.STOPPING] | names[Role.REPORTED]):
            raise GunrackError(f"{min(both)} is trained on in one folder and held out in another; leave one out")
        if not samples[Role.TRAINING]:
            raise GunrackError(f"battles of {self._turns} turns are too short to fit {model.name}; raise --turns")
        log.info("fitting %s to %d opponents", model.name, len(names[Role.TRAINING]))
        fitting = model.fitting(self._settings, self._seed, from_scratch)
        numbers = model.fit(Split(*samples.values()), self._settings, fitting)
        model.save(numbers, self._model_file(model))
        fitted = cpu_seconds()
        held_out = check(model.name, (self._settings, self._trained([model.name])), exams, workers)
        return {
            "digest": digest(numbers),
            "steps": fitting.steps,
            "opponents": {role.value: sorted(labels) for role, labels in names.items()},
            "cpu_seconds": {"fitting": round(fitted - began), "checking": round(cpu_seconds() - fitted)},
            "held_out": held_out,
        }

    def _trained(self, names: Sequence[str]) -> BotSettings:
        """The bot, with these of the new models."""
        changes = []
        for model in (MODELS[name] for name in names):
            if isinstance(model, Networks):
                changes.append(f"{model.key}={json.dumps(str(self._model_file(model).resolve()), ensure_ascii=False)}")
            else:
                weights = model.in_use(load_settings(str(self._model_file(model))))
                changes += [f"{model.key}.{feature}={weight}" for feature, weight in weights.items()]
        return load_settings(self._bot, changes)

    def _write_recipe(self, models: dict[str, Any]) -> dict[str, Any]:
        models = {name: models[name] for name in MODELS if name in models and self._model_file(MODELS[name]).exists()}
        recipe = {
            "format": FORMAT_VERSION,
            "code": code_version(),
            "bot": self._bot,
            "seed": self._seed,
            "turns": self._turns,
            "battles": self._battles,
            **_totals(self._own([*MODELS.values()])),
            "earlier": [
                identity_of(folder).model_dump(include={"code", "seed"})
                | _totals([kept(each.stem) for each in battles])
                for folder, battles in self._earlier.items()
            ],
            "models": models,
        }
        if models:
            write_preset(self.folder / PRESET, self._trained([*models]), f"With the new {', '.join(models)}.")
        _write(self.folder / RECIPE, tomli_w.dumps(recipe).encode())
        return recipe

    def _claim_folder(self) -> None:
        """Opponents may come and go between runs, but nothing that made a kept battle may change."""
        file, now = self.folder / IDENTITY, self._duels.identity().model_copy(update={"opponents": []})
        now.bots["options"] = {"turns": self._turns}
        if any((self.folder / BATTLES).glob(f"*.{SUMMARY}")):
            before = identity_of(self.folder)
            before.bots, now.bots = now.bots | before.bots, before.bots | now.bots
            if change := first_change(before, now):
                change = change.replace("options.turns", "--turns")
                raise GunrackError(
                    f"{self.folder}: cannot be resumed, as {change}; give another folder, and this one as --earlier"
                )
        elif not file.exists() and self.folder.exists() and (self.folder.is_file() or any(self.folder.glob("[!.]*"))):
            raise GunrackError(f"{self.folder}: is neither an empty folder nor a training's; give another")
        _write(file, now.model_dump_json().encode())

    def _stem(self, battle: Battle) -> Path:
        title = "melee" if len(battle.bots) > 2 else re.sub(r"[^A-Za-z0-9]+", "-", battle.bots[1])[:60]
        return self.folder / BATTLES / f"{title}-{_hash(battle.bots)}-{battle.number}"

    def _model_file(self, model: Fittable) -> Path:
        return self.folder / f"{model.name}.{'npz' if isinstance(model, Networks) else 'toml'}"


def _hash(value: object) -> str:
    return f"{zlib.crc32(json.dumps(value).encode()):08x}"


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


def _totals(battles: Sequence[Kept]) -> dict[str, Any]:
    summaries = [each.summary for each in battles]
    seconds = {stage: round(sum(getattr(each, stage) for each in summaries)) for stage in ("playing", "sampling")}
    return {"turns_played": sum(each.turns for each in summaries), "cpu_seconds": seconds}
