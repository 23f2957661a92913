"""Turns a second of the engine in process, by CPU time: `python benchmarks/engine.py [--rounds N] [--repeats N]`."""

import argparse
import gc
import statistics
import time
from collections.abc import Callable

from gunrack.arena.match import play_match
from gunrack.royale.messages import BotIntent, GameSetup, GameStartedEventForBot, TickEventForBot
from gunrack.royale.player import Player
from gunrack.sparring.catalog import SPARRING


class Mindless:
    """Circles, scans and fires without a thought, so that only the engine and its messages are timed."""

    name = "mindless"
    intent = BotIntent(target_speed=5, turn_rate=4, gun_turn_rate=7, radar_turn_rate=45, firepower=1)

    def start_game(self, start: GameStartedEventForBot) -> None:
        pass

    def answer(self, tick: TickEventForBot) -> BotIntent:
        return self.intent


def sparring(*names: str) -> Callable[[], list[Player]]:
    return lambda: [SPARRING[name](seed) for seed, name in enumerate(names)]


CASES: dict[str, Callable[[], list[Player]]] = {
    "engine and messages alone": lambda: [Mindless(), Mindless()],
    "linear and circler": sparring("linear", "circler"),
    "linear and sitting-duck": sparring("linear", "sitting-duck"),
    "melee of ten": sparring(*["linear", "circler", "wall-hugger", "oscillator", "rammer"] * 2),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=35)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    for name, players in CASES.items():
        play_match(players(), GameSetup(number_of_rounds=1), seed=0)
        gc.freeze()
        rates = []
        for seed in range(options.repeats):
            began = time.process_time()
            result = play_match(players(), GameSetup(number_of_rounds=options.rounds), seed)
            rates.append(result.turns / (time.process_time() - began))
        print(f"{name:28}{statistics.median(rates):8,.0f} turns/s  ({min(rates):,.0f} to {max(rates):,.0f})")


if __name__ == "__main__":
    main()
