"""Turns a second in process, beside another installed gunrack. The two take turns at the same seeded games.

python benchmarks/beside_release.py OTHER/.venv/bin/python [--bots champion default] [--games 6]
"""

import argparse
import statistics
import subprocess
import sys
import tempfile

OPPONENTS = "champion", "surfer", "oscillator"
PLAYER = """
import gc, sys, time
from gunrack.arena.match import play_match
from gunrack.lab.roster import find_in_process_bot
from gunrack.royale.messages import GameSetup

for line in sys.stdin:
    bot, opponent, rounds, seed = line.split()
    players = [find_in_process_bot(text).player(int(seed) + place) for place, text in enumerate((bot, opponent))]
    gc.freeze()
    began = time.process_time()
    turns = play_match(players, GameSetup(number_of_rounds=int(rounds)), int(seed)).turns
    print(turns / (time.process_time() - began), flush=True)
"""


def play(process: subprocess.Popen[str], *game: object) -> float:
    assert process.stdin and process.stdout
    print(*game, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="the other gunrack's interpreter")
    parser.add_argument("--bots", nargs="+", default=["champion", "default"])
    parser.add_argument("--games", type=int, default=6)
    parser.add_argument("--rounds", type=int, default=10)
    args = parser.parse_args()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": tempfile.gettempdir()}
    with (
        subprocess.Popen([sys.executable, "-c", PLAYER], **pipes) as ours,
        subprocess.Popen([args.python, "-c", PLAYER], **pipes) as other,
    ):
        for bot in args.bots:
            for opponent in OPPONENTS:  # to load the kernels
                play(ours, bot, opponent, 2, 0), play(other, bot, opponent, 2, 0)
            games = [(bot, OPPONENTS[seed % len(OPPONENTS)], args.rounds, seed) for seed in range(args.games)]
            speeds = [(play(ours, *game), play(other, *game)) for game in games]
            ratios = [new / old for new, old in speeds]
            new, old = map(statistics.geometric_mean, zip(*speeds, strict=True))
            print(f"{bot}: {new:,.0f} and {old:,.0f} turns a CPU second, {new / old:.2f} times. By game:", end=" ")
            print(*(f"{ratio:.2f}" for ratio in ratios), flush=True)


if __name__ == "__main__":
    main()
