"""The bot's CPU time for a turn with each example plug-in in place of our own part, against `orbiter`."""

import argparse
import time
from pathlib import Path

from gunrack.arena.match import play_match
from gunrack.bot.brain import Brain
from gunrack.bot.presets import load_settings
from gunrack.bot.warm import warm_up
from gunrack.royale.messages import BotIntent, GameSetup, TickEventForBot
from gunrack.sparring.catalog import SPARRING

EXAMPLES = Path(__file__).parents[1] / "examples" / "plugins"
PARTS = {
    "ours": "movement.kind=surf",
    "orbit": "movement.kind=orbit",
    "movement": f"movement.kind={EXAMPLES / 'surfer.py'}:BasicSurfer",
    "danger": f"surf.danger={EXAMPLES / 'danger.py'}:PastHits",
    "firepower": f"firepower.kind={EXAMPLES / 'firepower.py'}:ByDistance",
    "radar": f"radar.kind={EXAMPLES / 'radar.py'}:WideLock",
}


class Timed(Brain):
    nanoseconds = turns = 0

    def answer(self, tick: TickEventForBot) -> BotIntent:
        began = time.thread_time_ns()
        intent = super().answer(tick)
        self.nanoseconds += time.thread_time_ns() - began
        self.turns += 1
        return intent


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10)
    rounds = parser.parse_args().rounds
    for part, choice in PARTS.items():
        settings = load_settings("champion", ["surf.shield=false", choice])
        warm_up(Brain(settings, 0))
        play_match([brain := Timed(settings, 1), SPARRING["orbiter"](1)], GameSetup(number_of_rounds=rounds), 1)
        assert not brain.benched
        print(f"{part:10} {brain.nanoseconds / brain.turns / 1000:6.0f} us a turn, over {brain.turns:,} turns")
