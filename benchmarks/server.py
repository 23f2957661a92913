"""Outside bots on the embedded server and on the official one, in one run.

Each server plays the same duel several times, in turn. CPU time is that of the server, the controller and the bots.
"""

import argparse
import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from gunrack.arena.battle import run_battle
from gunrack.arena.formats import DUEL
from gunrack.arena.official import OfficialServer
from gunrack.lab.contenders import contender

SAMPLES = [f"/usr/share/games/robocode/robots/sample/{name}.class" for name in ("SpinBot", "Walls")]


def duel(bots: list[str], rounds: int, server: OfficialServer | None, record: bool) -> tuple[float, float]:
    """Turns a second, and microseconds of CPU a turn."""
    entrants = [contender(text, None, 0, None) for text in bots]
    with tempfile.TemporaryDirectory() as folder:
        before = sum(os.times()[:4])
        battle = run_battle(entrants, DUEL.setup(number_of_rounds=rounds), 0, server, Path(folder) if record else None)
        result = asyncio.run(battle)
    return result.turns / result.seconds, 1e6 * (sum(os.times()[:4]) - before) / result.turns


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server_jar", type=Path)
    parser.add_argument("--bots", nargs=2, default=SAMPLES, metavar="BOT")
    parser.add_argument("--rounds", type=int, default=35)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--record", action="store_true", help="as `battle` does, and `ab` and `league` do not")
    parser.add_argument("--league", action="store_true", help="then time a league of five classic samples too")
    options = parser.parse_args()
    servers = {"embedded": None, "official": OfficialServer.from_jar(options.server_jar)}
    duel(options.bots, 1, None, record=False)  # loads the engine
    runs = [
        [duel(options.bots, options.rounds, server, options.record) for server in servers.values()]
        for _ in range(options.repeats)
    ]
    medians = []
    for name, own in zip(servers, zip(*runs, strict=True), strict=True):
        rates, cpu_us = zip(*own, strict=True)
        medians.append(statistics.median(rates))
        spread = f"{min(rates):,.0f} to {max(rates):,.0f}"
        print(f"{name}: {medians[-1]:,.0f} turns/s ({spread}), {statistics.median(cpu_us):.0f} us of CPU a turn")
    print(f"the embedded server plays {medians[0] / medians[1]:.2f} times as many turns a second", flush=True)
    if options.league:
        subprocess.run([sys.executable, Path(__file__).with_name("league_speed.py"), options.server_jar], check=True)


if __name__ == "__main__":
    main()
