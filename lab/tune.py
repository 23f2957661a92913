"""Searches a preset's settings with Optuna's TPE, live or on the range."""

import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution

from ..bot.settings import BotSettings
from ..royale.errors import GunrackError
from .ab.metrics import Metric
from .league.schedule import LeagueSchedule
from .pool import WORKER_DIED, Pool
from .range.jobs import Job
from .range.scores import score
from .roster import Bot, OurBot, find_bot
from .runner.experiment import Experiment, Options
from .runner.run import Runner
from .runner.workers import Workers

Values = dict[str, Any]
Judge = Callable[[Sequence[OurBot]], list[float | None]]
"""Scores some bots. More is better, and None is a bot that could not be scored."""

BATCH = 4
"""Trials asked for at once. It is not tied to the workers, so that a seed gives one search on any machine."""


def parse_space(ranges: Sequence[str]) -> dict[str, BaseDistribution]:
    """Each is `key=low:high`, `key=low:high:log` or `key=a,b,c`. Whole bounds give whole numbers."""
    return dict(map(_parse_range, ranges))


def _parse_range(text: str) -> tuple[str, BaseDistribution]:
    key, _, span = (part.strip() for part in text.partition("="))
    if key and "," in span:
        return key, CategoricalDistribution(tuple(dict.fromkeys(choice.strip() for choice in span.split(","))))
    try:
        low, high = span.removesuffix(":log").split(":")
        if not key or not -math.inf < float(low) < float(high) < math.inf:
            raise ValueError
        if low.lstrip("-").isdigit() and high.lstrip("-").isdigit():
            return key, IntDistribution(int(low), int(high), log=span.endswith(":log"))
        return key, FloatDistribution(float(low), float(high), log=span.endswith(":log"))
    except ValueError:
        raise GunrackError(
            f'--vary "{text}": expected key=low:high, key=low:high:log (both above 0) or key=a,b,c'
        ) from None


def assignments(values: Values) -> list[str]:
    return [f"{key}={value if isinstance(value, str) else json.dumps(value)}" for key, value in values.items()]


@dataclass(frozen=True)
class Trial:
    values: Values
    score: float | None


class Search:
    def __init__(self, source: str, overrides: Sequence[str], space: dict[str, BaseDistribution], seed: int) -> None:
        self._source, self._overrides, self._space = source, overrides, space
        self.base = self.bot({})
        self.extremes = [self.bot({key: value}) for key, span in space.items() for value in _ends(span)]
        """Made now, since a wrong key or bound should not wait for the trial that meets it."""
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        sampler = optuna.samplers.TPESampler(seed=seed % 2**32, n_startup_trials=2 * BATCH, constant_liar=True)
        self._study = optuna.create_study(direction="maximize", sampler=sampler)

    def bot(self, values: Values) -> OurBot:
        bot = find_bot(self._source, [*self._overrides, *assignments(values)])
        if not isinstance(bot, OurBot):
            raise GunrackError(f"{self._source}: has no settings to tune; give a preset, a TOML file or only:GUN")
        return bot

    def run(self, trials: int, judge: Judge) -> Iterator[Trial]:
        for done in range(0, trials, BATCH):
            asked = [self._study.ask(self._space) for _ in range(min(BATCH, trials - done))]
            values = [
                {key: _rounded(value, self._space[key]) for key, value in trial.params.items()} for trial in asked
            ]
            bots = [self._valid_bot(one) for one in values]
            scores = iter(judge([bot for bot in bots if bot]))
            for trial, its_values, bot in zip(asked, values, bots, strict=True):
                its_score = next(scores) if bot else None
                self._study.tell(trial, its_score, optuna.trial.TrialState.PRUNED if its_score is None else None)
                yield Trial(its_values, its_score)

    def _valid_bot(self, values: Values) -> OurBot | None:
        """Values that are each allowed may still not go together."""
        try:
            return self.bot(values)
        except GunrackError:
            return None


def _ends(span: Any) -> Sequence[Any]:
    return span.choices if isinstance(span, CategoricalDistribution) else (span.low, span.high)


def _rounded(value: Any, span: BaseDistribution) -> Any:
    """To four digits, and more in a range whose ends share their first ones."""
    if not isinstance(span, FloatDistribution):
        return value
    shared = max(int(math.log10(max(-span.low, span.high) / (span.high - span.low))), 0)
    return min(max(float(f"{value:.{4 + shared}g}"), span.low), span.high)


def live_judge(
    experiment: Experiment, opponents: Mapping[str, Bot], battles: int, metric: Metric, workers: Workers
) -> Judge:
    """A league of the bots against `opponents`, all with the same seeds. A void battle leaves a bot unscored."""

    def judge(bots: Sequence[OurBot]) -> list[float | None]:
        trials: dict[str, Bot] = {f"trial:{number}": bot for number, bot in enumerate(bots)}
        if not trials:
            return []
        league = experiment.model_copy(update={"contenders": list(trials)})
        schedule = LeagueSchedule(league, Options(battles=battles))
        values: dict[str, list[float]] = {label: [] for label in trials}
        for battle in Runner(league, {**opponents, **trials}).run(schedule, workers):
            if battle.scores:
                values[battle.bots[0]].append(metric.better * metric.of(battle.scores[0]))
        return [fmean(its) if len(its) * len(trials) == schedule.total else None for its in values.values()]

    return judge


def range_judge(jobs: Sequence[Job], seed: int, pool: Pool) -> Judge:
    """The firing gun's virtual hit rate, averaged over the recordings' targets."""

    def judge(bots: Sequence[OurBot]) -> list[float | None]:
        if any(bot.settings.policy.kind != "only" for bot in bots):
            raise GunrackError("--range judges one gun's aim: tune only:GUN, or a preset that fires one gun")
        futures = [pool.submit(_hit_rate, jobs, bot.settings, seed) for bot in bots]
        return [None if isinstance(future.exception(), WORKER_DIED) else future.result() for future in futures]

    return judge


def _hit_rate(jobs: Sequence[Job], settings: BotSettings, seed: int) -> float | None:
    lean = settings.lean()
    settings = lean.model_copy(update={"rack": lean.rack.model_copy(update={"virtual": True})})
    targets = score([replace(job, settings=settings, seed=seed) for job in jobs])["files"]
    rates = [rate for target in targets if (rate := target["guns"][settings.policy.gun]["hit_rate"]) is not None]
    return fmean(rates) if rates and not any(target["benched"] for target in targets) else None
