"""What a server would send to a bot, as text, and a server that plays a script."""

import contextlib
import functools
import json

from websockets.asyncio.server import serve

from gunrack.arena.game import Game
from gunrack.bot.brain import Brain
from gunrack.bot.presets import load_settings
from gunrack.royale.messages import GameEndedEventForBot, GameSetup, Results, RoundEndedEventForBot, ServerHandshake
from gunrack.sparring.catalog import SPARRING

SMALL_RACK = ["rack.guns=[head-on, linear]"]
RESULTS = Results(**dict.fromkeys(Results.model_fields, 7))


def small_brain(*overrides):
    return Brain(load_settings("selector", [*SMALL_RACK, "surf.shield=false", *overrides]), seed=0)


@functools.cache
def game_texts(rounds=1, turns=120, opponents=1, teammates=0):
    """A game's messages to tank 1, whose rounds are cut off after so many turns."""
    players = [small_brain() for _ in range(1 + teammates)] + [SPARRING["linear"](seed) for seed in range(opponents)]
    team_ids = [1] * (1 + teammates) + [2] * opponents if teammates else None
    game = Game(GameSetup(number_of_rounds=rounds), len(players), seed=1, team_ids=team_ids)
    for slot, player in enumerate(players):
        player.start_game(game.start_for(slot))
    messages = [game.start_for(0)]
    for number in range(1, rounds + 1):
        game.start_round()
        while not game.round_over and game.turn_number < turns:
            for slot, tick in game.step():
                game.order(slot, players[slot].answer(tick))
                messages += [tick] * (slot == 0)
        messages.append(RoundEndedEventForBot(round_number=number, turn_number=game.turn_number, results=RESULTS))
    messages.append(GameEndedEventForBot(number_of_rounds=rounds, results=RESULTS))
    return tuple(message.to_json() for message in messages)


def feed(session, texts):
    """Give a session one text at a time, as a server that waits would. Returns its replies."""
    replies = []
    for text in texts:
        session.receive(text)
        replies += drain(session)
    return replies


def drain(session):
    replies = []
    while session.inbox:
        session.think()
        reply = session.reply()
        session.record(sent=reply is not None)
        replies += [json.loads(reply)] if reply else []
    return replies


async def lockstep(socket, texts):
    """Send each text, waiting for the answer to any that has one. Returns the answers."""
    answers = []
    for text in texts:
        await socket.send(text)
        if json.loads(text)["type"] in ("GameStartedEventForBot", "TickEventForBot"):
            answers.append(json.loads(await socket.recv()))
    return answers


@contextlib.asynccontextmanager
async def scripted_server(script):
    """Yields a loopback URL. `script(socket, handshake)` runs for each bot that joins, and then the server hangs up."""

    async def greet(socket):
        await socket.send(ServerHandshake(session_id="session").to_json())
        async for handshake in socket:
            await script(socket, json.loads(handshake))
            return

    async with serve(greet, "127.0.0.1", 0) as server:
        yield f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
