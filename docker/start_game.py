"""Wait for two bots on the server in SERVER_URL, play one game among all that are there, and print its result."""

import argparse
import asyncio
import contextlib
import os
import sys

from gunrack.arena.controller import controlling
from gunrack.arena.joining import JOIN_PATIENCE_S
from gunrack.cli.common import RECORDINGS, print_table
from gunrack.royale.control import UNLIMITED_TPS
from gunrack.royale.errors import GunrackError
from gunrack.royale.messages import GameSetup
from gunrack.royale.recorder import Recorder, recording_path


async def start_game(rounds: int) -> None:
    async with controlling(os.environ["SERVER_URL"], os.environ.get("CONTROLLER_SECRET")) as controller:
        async with asyncio.timeout(JOIN_PATIENCE_S):
            while len(controller.bots) < 2:
                await controller.next_bot_list()
        with contextlib.closing(Recorder(recording_path(RECORDINGS, "game", ".battle.gz"))) as recorder:
            result = await controller.play(controller.bots, GameSetup(number_of_rounds=rounds), UNLIMITED_TPS, recorder)
    print_table(("bot", "score", "share %"), [(bot.name, bot.score, f"{bot.share:.1f}") for bot in result.players])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", type=int)
    try:
        asyncio.run(start_game(parser.parse_args().rounds))
    except GunrackError as error:
        sys.exit(str(error))
    except TimeoutError:
        sys.exit("two bots did not join in time; see `docker compose logs`")
