"""How long a league of five classic samples takes on the embedded server, and the same battles on the official one."""

import argparse
import json
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from gunrack.arena.official import OfficialServer
from gunrack.arena.processes import stopped_afterwards
from gunrack.arena.server import LOOPBACK, url_of

SAMPLES = "SpinBot", "Walls", "Crazy", "Tracker", "RamFire"


def seconds_of(name: str, league: list[str], *options: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        found = json.loads(subprocess.check_output([*league, *options, "--json"], cwd=folder))
        seconds = time.perf_counter() - began
    print(
        f"{name}: {seconds:.1f} s for {found['battles']} battles ({len(found['void'])} void), {found['turns']:,} turns"
    )
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server_jar", type=Path)
    parser.add_argument("--samples", type=Path, default=Path("/usr/share/games/robocode/robots/sample"))
    parser.add_argument("--battles", type=int, default=1, help="of each of the ten pairings")
    parser.add_argument("--rounds", type=int, default=35)
    args = parser.parse_args()
    robots = [str(args.samples.resolve() / f"{name}.class") for name in SAMPLES]
    league = [
        sys.executable,
        "-m",
        "gunrack",
        "league",
        *robots,
        f"--battles={args.battles}",
        f"--rounds={args.rounds}",
    ]

    ours = seconds_of("embedded", league)
    each = seconds_of(
        "official, one for each battle, on all cores", league, f"--server-jar={args.server_jar.resolve()}"
    )
    with socket.create_server((LOOPBACK, 0)) as listener, stopped_afterwards() as programs:
        programs.append(OfficialServer.from_jar(args.server_jar).start(listener))
        subprocess.run(
            [*league[:3], "battle", *robots[:2], "--no-record", f"--server={url_of(listener)}"],
            check=True,
            capture_output=True,
        )
        warm = seconds_of("official, one warm server for all", league, f"--server={url_of(listener)}")
    print(f"the embedded server takes {ours / each:.2f} of the first's time and {ours / warm:.2f} of the second's")


if __name__ == "__main__":
    main()
