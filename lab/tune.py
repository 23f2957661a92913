"""Searches a preset's settings with Optuna's TPE, live or on the range."""

import json
import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution

from ..royale.errors import GunrackError
from ..royale.reader import Recording
from .ab.experiment import Experiment, Fixture
from .ab.outcome import Metric, Outcome
from .ab.run import play_all
from .ab.workers import Workers
from .range.replay import Replay, find_targets
from .roster import OurBot, find_bot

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
        for key, span in space.items():  # a wrong key or bound should not wait for the trial that meets it
            for value in span.choices if isinstance(span, CategoricalDistribution) else (span.low, span.high):  # type: ignore[attr-defined]
                self.bot({key: value})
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
            values = [{key: _rounded(value) for key, value in trial.params.items()} for trial in asked]
            bots = [self._valid_bot(one) for one in values]
            scores = iter(judge([bot for bot in bots if bot]))
            for trial, its_values, bot in zip(asked, values, bots, strict=True):
                score = next(scores) if bot else None
                self._study.tell(trial, score, optuna.trial.TrialState.PRUNED if score is None else None)
                yield Trial(its_values, score)

    def _valid_bot(self, values: Values) -> OurBot | None:
        """Values that are each allowed may still not go together."""
        try:
            return self.bot(values)
        except GunrackError:
            return None


def _rounded(value: Any) -> Any:
    return float(f"{value:.4g}") if isinstance(value, float) else value


def live_judge(experiment_of: Callable[[OurBot], Experiment], battles: int, metric: Metric, workers: Workers) -> Judge:
    """Every bot plays the same seeds, as arm B of its experiment. One void battle leaves it unscored."""

    def judge(bots: Sequence[OurBot]) -> list[float | None]:
        experiments = [experiment_of(bot) for bot in bots]
        fixtures = [
            [one.fixture(opponent, number, "B") for opponent in one.opponents for number in range(battles)]
            for one in experiments
        ]
        waiting: deque[Fixture] = deque(fixture for its_fixtures in fixtures for fixture in its_fixtures)
        played = play_all(lambda: waiting.popleft() if waiting else None, workers)
        outcomes = {id(fixture): outcome for fixture, outcome in played}
        return [_mean_score([outcomes[id(fixture)] for fixture in its_fixtures], metric) for its_fixtures in fixtures]

    return judge


def _mean_score(outcomes: list[Outcome], metric: Metric) -> float | None:
    scores = [outcome.scores for outcome in outcomes if outcome.scores]
    return metric.better * fmean(map(metric.of, scores)) if len(scores) == len(outcomes) else None


def range_judge(files: Sequence[Path], target: str | None, seed: int) -> Judge:
    """The firing gun's virtual hit rate, averaged over the recordings' targets."""

    def hit_rate(bot: OurBot) -> float | None:
        if bot.settings.policy.kind != "only":
            raise GunrackError("--range judges one gun's aim: tune only:GUN, or a preset that fires one gun")
        lean = bot.settings.lean()
        settings = lean.model_copy(update={"rack": lean.rack.model_copy(update={"virtual": True})})
        rates = []
        for recording in map(Recording, files):
            replay = Replay(recording, settings, seed, find_targets(recording, target))
            deque(replay, maxlen=0)
            for rack in replay.racks.values():
                if rack.benched:
                    return None
                if samples := rack.tally["samples"].sum():
                    rates.append(100 * float(rack.tally["hits"].sum() / samples))
        return fmean(rates) if rates else None

    return lambda bots: [hit_rate(bot) for bot in bots]
