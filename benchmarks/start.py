"""Seconds from starting `gunrack play` to its handshake, by the wall clock and in CPU time. The first run may compile.

python benchmarks/start.py champion --runs 5
"""

import argparse
import asyncio
import sys
import time

import psutil
from websockets.asyncio.server import ServerConnection, serve

from gunrack.royale.messages import ServerHandshake


async def time_start(bot: str) -> None:
    async def greet(socket: ServerConnection) -> None:
        await socket.send(ServerHandshake(session_id="1").to_json())
        async for _ in socket:
            cpu = psutil.Process(process.pid).cpu_times()
            print(f"{time.perf_counter() - began:.2f} s, {cpu.user + cpu.system:.2f} s of CPU time")
            return

    async with serve(greet, "127.0.0.1", 0) as server:
        url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        began = time.perf_counter()
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", "gunrack", "play", bot, "--server", url
        )
        await process.wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bot", nargs="?", default="default")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    for _ in range(arguments.runs):
        asyncio.run(time_start(arguments.bot))
