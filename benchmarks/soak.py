"""Duels, melees and twin duels in turn, on one connection: do memory and time a turn stay flat?

python benchmarks/soak.py --games 3 --rounds 2
python benchmarks/soak.py --games 100 --rounds 10 --server-jar server.jar
"""

import argparse
import asyncio
import contextlib
import itertools
import json
import sys
import tempfile
from pathlib import Path

import psutil

from gunrack.arena.controller import controlling
from gunrack.arena.joining import JOIN_PATIENCE_S
from gunrack.arena.lobby import ServerSettings
from gunrack.arena.official import START_PATIENCE_S, OfficialServer
from gunrack.arena.processes import Program, long_running, stopped_afterwards
from gunrack.arena.server import LOOPBACK, listen, serving, url_of, warm_up_engine
from gunrack.royale.control import UNLIMITED_TPS
from gunrack.royale.messages import GameSetup
from gunrack.royale.reader import Recording
from gunrack.royale.recording import Turn

TEAMS = {"soaked": "1", "mate": "1", "foe": "2", "second foe": "2", "third": None, "fourth": None}
"""The team of each bot, by its name. A member that plays without its mate is a team of one."""
LINEUPS = {
    "duel": ["soaked", "foe"],
    "melee": ["soaked", "foe", "third", "fourth"],
    "twin duel": ["soaked", "mate", "foe", "second foe"],
}


def start(name: str, url: str, *options: str) -> Program:
    team = {"TEAM_ID": TEAMS[name], "TEAM_NAME": TEAMS[name], "TEAM_VERSION": TEAMS[name]}
    play = [sys.executable, "-P", "-m", "gunrack", "play", f"--server={url}", "--json", *options]
    return Program(play, None, {"BOT_NAME": name, **team})


async def soak(arguments: argparse.Namespace, folder: Path) -> None:
    async with contextlib.AsyncExitStack() as stack:
        programs = stack.enter_context(stopped_afterwards())
        settings = ServerSettings(seed=1)
        listener = stack.enter_context(listen(LOOPBACK, 0, settings))
        url = url_of(listener)
        if arguments.server_jar:
            programs.append(OfficialServer.from_jar(arguments.server_jar).start(listener))
        else:
            warm_up_engine()
            await stack.enter_async_context(serving(listener, settings))
        controller = await stack.enter_async_context(controlling(url, patience_s=START_PATIENCE_S))

        changes = [f"--set={change}" for change in arguments.set]
        bot = start("soaked", url, arguments.bot, f"--games={arguments.games}", f"--record={folder}", *changes)
        programs += [bot, start("mate", url, "champion", "--no-record")]
        programs += [start(name, url, arguments.against, "--no-record") for name in list(TEAMS)[2:]]
        (process,) = (child for child in psutil.Process().children() if f"--record={folder}" in child.cmdline())
        async with asyncio.timeout(JOIN_PATIENCE_S):
            while len(controller.bots) < len(TEAMS):
                await controller.next_bot_list()

        memory, joined = [], {each.name: each for each in controller.bots}
        kinds = list(itertools.islice(itertools.cycle(LINEUPS), arguments.games))
        setup = GameSetup(number_of_rounds=arguments.rounds, gun_cooling_rate=arguments.cooling)
        setup.arena_width = setup.arena_height = arguments.side
        for kind in kinds:
            memory.append([process.memory_info().rss])

            def sample(rounds_played: int) -> None:
                if rounds_played < arguments.rounds:  # after the last round of all, the bot is gone
                    memory[-1].append(process.memory_info().rss)

            await controller.play([joined[name] for name in LINEUPS[kind]], setup, UNLIMITED_TPS, None, sample)
        while bot.status is None:  # noqa: ASYNC110
            await asyncio.sleep(0.1)

    print("game            turns  mean µs  p99 µs  max µs  skipped  faults  MB")
    games = json.loads(bot.last_lines[-1])["games"]
    for number, (kind, game, samples) in enumerate(zip(kinds, games, memory, strict=True), 1):
        recorded = sum(isinstance(line, Turn) for line in Recording(Path(game["recording"])))
        if recorded != game["turns"]:
            sys.exit(f"game {number}: {game['turns']} turns were played, and {recorded} recorded")
        mean, p99, longest = game["think_us"].values()
        counts = f"{game['skipped']:8} {game['faults']:7} {max(samples) / 1e6:4.0f}"
        print(f"{number:4} {kind:9} {game['turns']:6} {mean:8.0f} {p99:7.0f} {longest:7.0f} {counts}")
    print(f"all {len(games)} recordings are readable and whole")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bot", nargs="?", default="default", help="a preset, a TOML file or only:GUN")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--against", default="linear")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=10, help="of each game")
    parser.add_argument("--side", type=int, default=500, help="of the arena; a small one makes rounds short")
    parser.add_argument("--cooling", type=float, default=0.4, help="of the guns; the rules' 0.1 makes rounds long")
    parser.add_argument("--server-jar", type=Path, help="the official server; else the embedded one")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        long_running(soak(arguments, Path(folder)))


if __name__ == "__main__":
    main()
