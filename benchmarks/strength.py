"""A bot's share against each opponent, on the official server or the embedded one: 800 x 600, 30 ms a turn."""

import argparse
import contextlib
import json
import random
import socket
import statistics
from pathlib import Path
from typing import Any

from gunrack.arena.battle import RemoteServer, run_battle
from gunrack.arena.controller import controlling
from gunrack.arena.official import START_PATIENCE_S, OfficialServer
from gunrack.arena.processes import long_running, stopped_afterwards
from gunrack.arena.server import LOOPBACK, url_of
from gunrack.bot.warm import settle_garbage, warm_up
from gunrack.lab.ab.panels import find_opponents
from gunrack.lab.ab.sockets import entrant
from gunrack.lab.roster import Bot, OutsideBot, find_in_process_bot
from gunrack.royale.messages import GameSetup


async def fight(bots: list[Bot], rounds: int, server: RemoteServer | None) -> dict[str, Any]:
    seed = random.randrange(2**31)
    sides = [bot if isinstance(bot, OutsideBot) else bot.player(seed) for bot in bots]
    setup = GameSetup(number_of_rounds=rounds, ready_timeout=60_000_000)
    result = await run_battle(list(map(entrant, sides)), setup, seed, server)
    (ours, theirs, *_), (report, output, *_) = result.players, result.outputs
    host = [json.loads(line) for line in output if line.startswith('{"robot"')] if isinstance(output, list) else []
    return {
        "share": ours.share,
        "rounds_won": 100 * ours.rounds_won / rounds,
        "hit_rate": ours.hit_rate,
        "hits_taken": theirs.hit_rate,
        "turns": result.turns,
        "seconds": result.seconds,
        "skipped": report.skipped,
        "faults": report.faults,
        "think_us": report.think_us.model_dump(),
        "left": any(result.left),
        "host": host[0] if host else None,
    }


def row(label: str, battles: list[dict[str, Any]]) -> str:
    shares = [battle["share"] for battle in battles]
    means = [statistics.mean(battle[key] for battle in battles) for key in ("rounds_won", "hit_rate", "hits_taken")]
    cells = [label, f"{statistics.mean(shares):.1f}", ", ".join(f"{share:.1f}" for share in shares)]
    return "| " + " | ".join([*cells, *(f"{mean:.1f}" for mean in means)]) + " |"


async def measure(args: argparse.Namespace, server: RemoteServer | None) -> None:
    bot, opponents = find_in_process_bot(args.bot, args.set), find_opponents(args.against)
    for warmed in (bot, *opponents.values()):
        if not isinstance(warmed, OutsideBot):
            warm_up(warmed.player(0))
    settle_garbage()
    if server:
        async with controlling(server.url, None, START_PATIENCE_S):
            pass
    pairings = {"melee": list(opponents.values())} if args.melee else {name: [one] for name, one in opponents.items()}
    print("| against | share | by battle | rounds won | hits | is hit |\n| --- | ---: | --- | ---: | ---: | ---: |")
    for label, others in pairings.items():
        battles = []
        for _ in range(args.battles):
            battles.append(await fight([bot, *others], args.rounds, server))
            if args.log:
                with args.log.open("a", encoding="utf-8") as log:
                    print(json.dumps({"bot": args.bot, "against": label, **battles[-1]}), file=log)
        print(row(label, battles), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("against", nargs="+", help="as for gunrack ab --against")
    parser.add_argument("--bot", default="default")
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--battles", type=int, default=3)
    parser.add_argument("--rounds", type=int, default=35)
    parser.add_argument("--melee", action="store_true", help="fight them all at once")
    parser.add_argument("--server-jar", type=Path, help="started once, so that only the first battle meets a cold JVM")
    parser.add_argument("--log", type=Path, help="gets a JSON line a battle, with CPU times and skipped turns")
    args = parser.parse_args()
    with contextlib.ExitStack() as stack:
        server = None
        if args.server_jar:
            listener = stack.enter_context(socket.create_server((LOOPBACK, 0)))
            stack.enter_context(stopped_afterwards()).append(OfficialServer.from_jar(args.server_jar).start(listener))
            server = RemoteServer(url_of(listener))
        long_running(measure(args, server))


if __name__ == "__main__":
    main()
