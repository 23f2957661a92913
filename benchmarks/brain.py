"""The brain's CPU time a turn and the process's memory, over a game against a sparring bot.

python benchmarks/brain.py --plain --rounds 35
python benchmarks/brain.py --plain --turns 300000 --against surfer
"""

import argparse
import array
import time

import numpy as np
import psutil

from gunrack.arena.game import Game
from gunrack.bot.brain import Brain
from gunrack.bot.presets import load_settings
from gunrack.bot.warm import settle_garbage, warm_up
from gunrack.guns.catalog import BUILT_IN
from gunrack.royale.messages import GameSetup
from gunrack.sparring.catalog import SPARRING

PLAIN_GUNS = list(BUILT_IN)[:12]
PLAIN = [f"rack.guns=[{','.join(PLAIN_GUNS)}]", "rack.virtual=true", "policy.kind=selector", "movement.kind=orbit"]
REPORTS = 10


def report(label: str, nanoseconds: array.array) -> None:
    micros = np.array(nanoseconds) / 1000
    megabytes = psutil.Process().memory_info().rss / 1e6
    print(
        f"{label:>24}: mean {micros.mean():5.0f} µs, p99 {np.percentile(micros, 99):5.0f} µs, "
        f"max {micros.max():6.0f} µs, {megabytes:.0f} MB",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bot", nargs="?", default="default", help="a preset, a TOML file or only:GUN")
    parser.add_argument("--plain", action="store_true", help="the twelve plain guns, the selector and the orbit")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="such as rack.guns=[knn]")
    parser.add_argument("--against", default="orbiter", choices=SPARRING)
    parser.add_argument("--rounds", type=int, default=35)
    parser.add_argument("--turns", type=int, help="play this many turns instead, and report each tenth")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    brain = Brain(load_settings(arguments.bot, PLAIN * arguments.plain + arguments.set), arguments.seed)
    opponent = SPARRING[arguments.against](arguments.seed)
    game = Game(GameSetup(number_of_rounds=arguments.turns or arguments.rounds), 2, arguments.seed)
    for slot, player in enumerate((brain, opponent)):
        warm_up(player)
        player.start_game(game.start_for(slot))
    settle_garbage()

    spent = array.array("q")
    stretch = max(arguments.turns // REPORTS, 1) if arguments.turns else 0
    while not game.over and len(spent) != arguments.turns:
        if game.round_over:
            game.start_round()
        for slot, tick in game.step():
            if slot:
                game.order(slot, opponent.answer(tick))
                continue
            before = time.thread_time_ns()
            intent = brain.answer(tick)
            spent.append(time.thread_time_ns() - before)
            game.order(slot, intent)
            if stretch and len(spent) % stretch == 0:
                report(f"up to turn {len(spent):,}", spent[-stretch:])
    report(f"all {len(spent):,} turns", spent)
    for rack in brain.racks.values():
        print(f"{game.round_number} rounds, {rack.trace_misses} trace misses, benched: {list(rack.benched) or 'none'}")


if __name__ == "__main__":
    main()
