"""Made-up battles, and workers that need no process."""

from concurrent.futures import Future

from gunrack.lab.ab.battle import fight
from gunrack.lab.ab.experiment import Experiment
from gunrack.lab.ab.ledger import Ledger
from gunrack.lab.ab.outcome import METRICS, Outcome, Scores
from gunrack.lab.roster import find_bot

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

    def submit(self, fixture):
        self.played.append(fixture)
        future = Future()
        future.set_result(fight(fixture))
        return future

    def close(self):
        pass


def experiment(a="only:head-on", b="only:linear", against=("linear",), rounds=1, **options):
    arms = {"A": find_bot(a, CHEAP), "B": find_bot(b, CHEAP)}
    return Experiment(arms, {name: find_bot(name) for name in against}, rounds, **options)


def outcome(opponent, number, arm, value):
    """Void if `value` is None."""
    scores = None if value is None else Scores(share=value, survival=50, hit_rate=value, hits_taken=value)
    return Outcome(opponent=opponent, number=number, arm=arm, seed=0, scores=scores, void=None if scores else "crash")


def played_out(value_of, opponents=("x",), metric="share", battles=30, stop_early=True):
    """A finished ledger, in which `value_of(opponent, number, arm)` gives each score."""
    ledger = Ledger(list(opponents), METRICS[metric], battles, stop_early)
    while not ledger.finished:
        battle = ledger.next_battle()
        ledger.add(outcome(*battle, value_of(*battle)))
    return ledger
