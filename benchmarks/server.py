"""What a server costs a turn: `python benchmarks/server.py [--rounds N] [--server-jar JAR] [--no-record]`.

Two sparring bots fight over WebSocket. The CPU time is that of the server, the controller and the recording together.
"""

import argparse
import asyncio
import tempfile
import time
from pathlib import Path

import psutil

from gunrack.arena.battle import choose_server, run_battle
from gunrack.lab.contenders import contender
from gunrack.royale.messages import GameSetup


def server_cpu_s() -> float:
    official = [child for child in psutil.Process().children() if "--port=inherit" in child.cmdline()]
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in official)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=35)
    parser.add_argument("--server-jar", type=Path)
    parser.add_argument("--no-record", action="store_true")
    options = parser.parse_args()
    readings = []

    def on_progress(rounds_played: int) -> None:
        if rounds_played in (0, options.rounds):
            readings.append(server_cpu_s())

    bots = [contender(name, None, 0, None) for name in ("linear", "circler")]
    setup, server = GameSetup(number_of_rounds=options.rounds), choose_server(None, options.server_jar)
    with tempfile.TemporaryDirectory() as folder:
        record_dir = None if options.no_record else Path(folder)
        result = asyncio.run(run_battle(bots, setup, 0, server, record_dir, on_progress=on_progress))
    cpu_us = 1e6 * (readings[1] - readings[0]) / result.turns
    print(f"{result.turns} turns, {result.turns / result.seconds:,.0f} turns/s, {cpu_us:.0f} us of CPU a turn")


if __name__ == "__main__":
    main()
