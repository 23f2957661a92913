"""Made-up battles, and workers that need no process."""

from concurrent.futures import Future

from gunrack.lab.ab.paired import PairedResults
from gunrack.lab.roster import find_bot
from gunrack.lab.runner.battle import fight
from gunrack.lab.runner.experiment import Experiment, Options, Scores
from gunrack.lab.runner.run import Runner

CHEAP = ["movement.kind=orbit", "rack.guns=[head-on,linear]"]

USER_GUN = """
from gunrack.guns import Gun, Settings

class Offset(Settings):
    degrees: float = 0.0

class Askew(Gun):
    name = "askew"
    Settings = Offset

    def aim(self, scene, aims):
        aims.angle[:] = scene.bearing + self.settings.degrees
"""


class InlineWorkers:
    count = 1

    def __init__(self, *_):
        self.played = []

    def submit(self, task):
        self.played.append(task)
        future = Future()
        future.set_result(fight(task))
        return future

    def close(self):
        pass


def experiment(against=("linear",), rounds=1, **fields):
    return Experiment(command="ab", contenders=["A", "B"], opponents=list(against), rounds=rounds, **fields)


def runner(a="only:head-on", b="only:linear", against=("linear",), server=None, **fields):
    bots = {"A": find_bot(a, CHEAP), "B": find_bot(b, CHEAP)} | {name: find_bot(name) for name in against}
    return Runner(experiment(against, **fields), bots, server)


def task(arm="B", **fields):
    """The first battle of that arm."""
    plan = runner(**fields)
    name, opponents = next(iter(plan.experiment.lineups().items()))
    return plan.task(plan.experiment.battle((arm, *opponents), 0, name))


def scores(value, last_standing=50):
    return Scores(
        share=value, survival=50, hit_rate=value, hits_taken=value, score=10 * value, last_standing=last_standing
    )


def ended(battle, value):
    """A duel in which the first bot's scores are `value`. It is void if that is None."""
    found = {"void": "crash"} if value is None else {"scores": [scores(value), scores(100 - value)]}
    return battle.model_copy(update=found)


def played_out(value_of, opponents=("x",), battles=30, **options):
    """A finished A/B, in which `value_of(opponent, number, arm)` gives each score."""
    paired = PairedResults(experiment(opponents), Options(battles=battles, **{"early_stop": True} | options))
    while battle := paired.next_battle():
        paired.add(ended(battle, value_of(battle.bots[1], battle.number, battle.bots[0])))
    return paired
