"""A battle over WebSocket: a server, its bots and a controller."""

import asyncio
import contextlib
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..royale.connection import CONNECT_TIMEOUT_S
from ..royale.control import UNLIMITED_TPS, BotInfo
from ..royale.errors import GunrackError
from ..royale.messages import GameSetup
from ..royale.recorder import Recorder, recording_path
from .controller import TimedResult, controlling
from .entrants import Contender, Guest, RunningBot, let_finish
from .joining import joined
from .lobby import Lobby, ServerSettings
from .official import START_PATIENCE_S, OfficialServer
from .processes import Program, stopped_afterwards
from .server import LOOPBACK, listen, serving, url_of, warm_up_engine
from .setup import check_game
from .teams import Team, entrant_slots, members_of

READY_TIMEOUT_US = 60_000_000


@dataclass(frozen=True)
class RemoteServer:
    """One that is running already."""

    url: str
    controller_secret: str | None = field(default=None, repr=False)
    bot_secret: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class BattleResult(TimedResult):
    """Every list has one item for each entrant. Lone bots that join as one team are one entrant."""

    places: list[list[int]]
    """Where its tanks are among all those given, counting a team's members one by one."""
    outputs: list[list[Any]]
    """For each of its tanks: the last lines of a program's standard output, or what a guest returned."""
    skipped: list[int | None]
    """The turns that its tanks skipped. Only the embedded server tells."""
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
    bots: Sequence[Contender | Guest | Team[Contender | Guest]],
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
    tanks = [(tank, _team_variables(bot, number)) for number, bot in enumerate(bots, 1) for tank in members_of(bot)]
    check_game(setup, len(tanks))
    async with contextlib.AsyncExitStack() as stack:
        programs = stack.enter_context(stopped_afterwards())
        remote, lobby = await _open(server, seed, stack, programs)
        patience_s = START_PATIENCE_S if isinstance(server, OfficialServer) else CONNECT_TIMEOUT_S
        controller = await stack.enter_async_context(
            controlling(
                remote.url, remote.controller_secret, patience_s, eventful_ticks_only=bool(lobby or not record_dir)
            )
        )

        shared = isinstance(server, RemoteServer)
        running, entries = {}, {}
        for place, (tank, variables) in enumerate(tanks):
            if isinstance(tank, Guest):  # one at a time: they share a process, so their ports do not tell them apart
                task = asyncio.create_task(tank.join(remote.url, remote.bot_secret, variables=variables))
                stack.callback(task.cancel)
                running[place] = RunningBot(tank, task)
                [entries[place]] = await joined(controller, [running[place]], remote.bot_secret, shared)
        booted = {}
        for place, (tank, variables) in enumerate(tanks):
            if isinstance(tank, Contender):
                programs.append(tank.start(_server_variables(remote) | variables, on_output))
                booted[place] = running[place] = RunningBot(tank, programs[-1])
        if server is None:
            await asyncio.to_thread(warm_up_engine)
        found = await joined(controller, list(booted.values()), remote.bot_secret, shared)
        entries.update(zip(booted, found, strict=True))

        lineup = [entries[place] for place in range(len(tanks))]
        places = _entrant_places(bots, lineup)
        title = "-vs-".join(lineup[first].team_name or lineup[first].name for first, *_ in places)
        recorder = Recorder(recording_path(record_dir, title, ".battle.gz")) if record_dir else None
        with contextlib.closing(recorder) if recorder else contextlib.nullcontext():
            if lobby:
                lobby.record(recorder)
            result = await controller.play(lineup, setup, tps, None if lobby else recorder, on_progress)
        await let_finish(list(running.values()))
        for program in programs:  # what follows is only their complaint that the server has gone
            program.on_line = None
        skipped = lobby.skipped_turns() if lobby else {}
        return BattleResult(
            **vars(result),
            places=places,
            outputs=[[running[place].output() for place in own] for own in places],
            skipped=[sum(skipped[lineup[place].session_id] for place in own) if skipped else None for own in places],
            recording=recorder.path if recorder and not recorder.failed else None,
        )


def _team_variables(bot: object, team_id: int) -> dict[str, str]:
    if not isinstance(bot, Team):
        return {}
    # A team may be named after a line for the shell, which is not for a server or a recording to see.
    lines = [tank.command for tank in bot.members if isinstance(getattr(tank, "command", None), str)]
    name = f"team {team_id}" if any(line in bot.name for line in lines) else bot.name
    return {"TEAM_ID": str(team_id), "TEAM_NAME": name, "TEAM_VERSION": bot.version}


def _server_variables(server: RemoteServer) -> dict[str, str | None]:
    """A bot gets the secret for bots, and the controller's under no name at all."""
    holders = [name for name, value in os.environ.items() if value == server.controller_secret]
    return {**dict.fromkeys(holders), "SERVER_URL": server.url, "SERVER_SECRET": server.bot_secret}


def _entrant_places(
    bots: Sequence[Contender | Guest | Team[Contender | Guest]], lineup: Sequence[BotInfo]
) -> list[list[int]]:
    """The server goes by what each bot says of its team, so a team whose members say nothing would fight itself."""
    places, first = entrant_slots([entry.team_id for entry in lineup]), 0
    for bot in bots:
        own = list(range(first, first := first + len(members_of(bot))))
        if isinstance(bot, Team) and own not in places:
            raise GunrackError(f"{bot.name} did not join as one team: each member's handshake must pass on TEAM_ID")
    return places


async def _open(
    server: RemoteServer | OfficialServer | None, seed: int, stack: contextlib.AsyncExitStack, programs: list[Program]
) -> tuple[RemoteServer, Lobby | None]:
    """Returns where the server is, and its lobby if it is the embedded one."""
    if isinstance(server, RemoteServer):
        return server, None
    settings = ServerSettings(seed=seed)
    listener = listen(LOOPBACK, 0, settings)
    remote = RemoteServer(url_of(listener))
    if server is None:
        return remote, await stack.enter_async_context(serving(listener, settings))
    with listener:  # closed here, so that connecting fails at once if the server has died
        programs.append(server.start(listener))
    return remote, None
