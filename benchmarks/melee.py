"""The brain's CPU time a turn in a melee of ten, and the process's peak memory, which counts the other nine too."""

import argparse
import resource
import time

import numpy as np

from gunrack.arena.formats import MELEE
from gunrack.arena.match import play_match
from gunrack.bot.warm import settle_garbage, warm_up
from gunrack.lab.roster import find_in_process_bot
from gunrack.royale.messages import BotIntent, TickEventForBot


class Timed:
    def __init__(self, bot: str) -> None:
        self.player = find_in_process_bot(bot).player(0)
        self.name, self.start_game = bot, self.player.start_game
        self.turns: list[tuple[int, float]] = []

    def answer(self, tick: TickEventForBot) -> BotIntent:
        began = time.thread_time()
        intent = self.player.answer(tick)
        self.turns.append((tick.bot_state.enemy_count, 1e6 * (time.thread_time() - began)))
        return intent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bot")
    parser.add_argument("--rounds", type=int, default=10)
    args = parser.parse_args()
    timed, others = Timed(args.bot), [find_in_process_bot("skirmisher").player(seed) for seed in range(9)]
    warm_up(timed.player)
    settle_garbage()
    play_match([timed, *others], MELEE.setup(number_of_rounds=args.rounds), 0)
    enemies, us = np.array(timed.turns).T
    print(f"{len(us):,} turns: mean {us.mean():.0f} us, {us[enemies == 9].mean():.0f} with all ten alive")
    print(f"longest {us.max() / 1000:.1f} ms; {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
