"""A battle over WebSocket: a server, its bots and a controller."""

import asyncio
import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..royale.connection import CONNECT_TIMEOUT_S
from ..royale.control import UNLIMITED_TPS
from ..royale.errors import GunrackError
from ..royale.messages import GameSetup
from ..royale.recorder import Recorder, recording_path
from .controller import TimedResult, controlling
from .entrants import Contender, Entrant, Guest, joined, let_finish
from .lobby import ServerSettings
from .official import START_PATIENCE_S, OfficialServer
from .processes import Program, stopped_afterwards
from .server import LOOPBACK, listen, serving, url_of, warm_up_engine
from .setup import check_game


@dataclass(frozen=True)
class RemoteServer:
    """One that is running already."""

    url: str
    controller_secret: str | None = field(default=None, repr=False)
    bot_secret: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class BattleResult(TimedResult):
    outputs: list[Any]
    """The last lines of each program's standard output, or what a guest returned."""
    skipped: list[int | None]
    """Turns. Only the embedded server tells."""
    recording: Path | None


def choose_server(
    url: str | None, jar: Path | None, controller_secret: str | None = None, bot_secret: str | None = None
) -> RemoteServer | OfficialServer | None:
    """What `--server` and `--server-jar` ask for. None is the embedded server."""
    if url is not None and jar:
        raise GunrackError("give --server or --server-jar, not both")
    if url is not None:
        return RemoteServer(url, controller_secret, bot_secret)
    return OfficialServer.from_jar(jar) if jar else None


async def run_battle(
    bots: Sequence[Contender | Guest],
    setup: GameSetup,
    seed: int = 0,
    server: RemoteServer | OfficialServer | None = None,
    record_dir: Path | None = None,
    *,
    tps: int = UNLIMITED_TPS,
    on_progress: Callable[[int], object] | None = None,
    on_output: Callable[[str], object] | None = None,
) -> BattleResult:
    """One game, on the embedded server unless `server` is given; only the embedded one takes the seed.

    `on_progress` gets the number of rounds played, and `on_output` the bots' lines, on other threads.
    No process outlives the call, however it ends.
    """
    check_game(setup, len(bots))
    async with contextlib.AsyncExitStack() as stack:
        programs = stack.enter_context(stopped_afterwards())
        remote, skipped_turns = await _open(server, seed, stack, programs)
        patience_s = START_PATIENCE_S if isinstance(server, OfficialServer) else CONNECT_TIMEOUT_S
        controller = await stack.enter_async_context(controlling(remote.url, remote.controller_secret, patience_s))

        entrants, entries = {}, {}
        for place, bot in enumerate(bots):
            if isinstance(bot, Guest):  # one at a time: they share a process, so their ports do not tell them apart
                task = asyncio.create_task(bot.join(remote.url, remote.bot_secret))
                stack.callback(task.cancel)
                entrants[place] = Entrant(bot, task)
                [entries[place]] = await joined(controller, [entrants[place]])
        booted = {}
        for place, bot in enumerate(bots):
            if isinstance(bot, Contender):
                programs.append(_boot(bot, remote, on_output))
                booted[place] = entrants[place] = Entrant(bot, programs[-1])
        if server is None:
            await asyncio.to_thread(warm_up_engine)
        entries.update(zip(booted, await joined(controller, list(booted.values())), strict=True))

        places = range(len(bots))
        title = "-vs-".join(entries[place].name for place in places)
        recorder = Recorder(recording_path(record_dir, title, ".battle.gz")) if record_dir else None
        with contextlib.closing(recorder) if recorder else contextlib.nullcontext():
            result = await controller.play([entries[place] for place in places], setup, tps, recorder, on_progress)
        await let_finish(list(entrants.values()))
        return BattleResult(
            **vars(result),
            outputs=[entrants[place].output() for place in places],
            skipped=[skipped_turns().get(entries[place].session_id) for place in places],
            recording=recorder.path if recorder and not recorder.failed else None,
        )


async def _open(
    server: RemoteServer | OfficialServer | None, seed: int, stack: contextlib.AsyncExitStack, programs: list[Program]
) -> tuple[RemoteServer, Callable[[], dict[str, int]]]:
    """Returns where the server is, and a way to ask it for skipped turns."""
    if isinstance(server, RemoteServer):
        return server, dict
    settings = ServerSettings(seed=seed)
    listener = listen(LOOPBACK, 0, settings)
    remote = RemoteServer(url_of(listener))
    if server is None:
        lobby = await stack.enter_async_context(serving(listener, settings))
        return remote, lobby.skipped_turns
    with listener:  # closed here, so that connecting fails at once if the server has died
        programs.append(server.start(listener))
    return remote, dict


def _boot(bot: Contender, server: RemoteServer, on_output: Callable[[str], object] | None) -> Program:
    environment = dict(bot.environment)
    environment["SERVER_URL"] = server.url
    if server.bot_secret:
        environment["SERVER_SECRET"] = server.bot_secret
    return Program(bot.command, bot.folder, environment, None if bot.reports else on_output)
