"""A lobby with no sockets and a clock that tests move, and a player that does anything."""

import json
import random

from gunrack.arena.lobby import Lobby, ServerSettings
from gunrack.royale.messages import BotIntent, GameSetup


class Wild:
    """Holds a random intent, often out of range, for a random number of turns."""

    name = "wild"

    def __init__(self, seed):
        self.random, self.ticks = random.Random(seed), []

    def start_game(self, start):
        self.intent = BotIntent()

    def answer(self, tick):
        self.ticks.append(tick)
        if self.random.random() < 0.1:
            self.intent = wild_intent(self.random)
        return self.intent


def wild_intent(random_):
    def number(bound):
        return random_.choice([0.0, random_.uniform(-bound, bound), bound, -bound, 1e300])

    flags = "adjust_gun_for_body_turn adjust_radar_for_body_turn adjust_radar_for_gun_turn rescan fire_assist"
    return BotIntent(
        target_speed=number(9),
        turn_rate=number(3),
        gun_turn_rate=number(25),
        radar_turn_rate=number(50),
        firepower=number(3.5),
        **{flag: random_.random() < 0.5 for flag in flags.split()},
    )


class Alarm:
    def __init__(self, when, callback):
        self.when, self.callback = when, callback

    def cancel(self):
        self.callback = None


class FakeClock:
    def __init__(self):
        self.now, self.alarms = 0.0, []

    def time(self):
        return self.now

    def call_at(self, when, callback):
        self.alarms.append(Alarm(when, callback))
        return self.alarms[-1]

    def advance(self, seconds):
        end = self.now + seconds
        while due := [alarm for alarm in self.alarms if alarm.when <= end]:
            alarm = min(due, key=lambda alarm: alarm.when)
            self.alarms.remove(alarm)
            self.now = max(self.now, alarm.when)
            if alarm.callback:
                alarm.callback()
        self.now = end


class FakePeer:
    host = "127.0.0.1"
    is_web_page = False

    def __init__(self, lobby, port):
        self.lobby, self.port, self.inbox, self.refusal = lobby, port, [], None
        lobby.connect(self)

    def send(self, text, urgent=True):
        assert self.refusal is None
        self.inbox.append(json.loads(text))

    def refuse(self, reason):
        self.refusal = reason

    def say(self, kind, **fields):
        self.lobby.receive(self, json.dumps({"type": kind, **fields}).encode())

    def got(self, kind):
        return [message for message in self.inbox if message["type"] == kind]

    @property
    def tick(self):
        return next(message for message in reversed(self.inbox) if message["type"].startswith("TickEvent"))

    @property
    def turn(self):
        return self.tick["roundNumber"], self.tick["turnNumber"]


class Table:
    """A lobby and its clients."""

    def __init__(self, **settings):
        self.clock, self.ports = FakeClock(), iter(range(1000, 10**9))
        self.lobby = Lobby(ServerSettings(**{"seed": 1} | settings), self.clock)

    def connect(self):
        return FakePeer(self.lobby, next(self.ports))

    def join(self, role, **fields):
        peer = self.connect()
        hello = {"sessionId": peer.inbox[0]["sessionId"], "name": role, "version": "1", "authors": ["test"]}
        peer.say(f"{role}Handshake", **hello | fields)
        return peer

    def invite(self, controller, bots, **setup):
        addresses = [{"host": bot.host, "port": bot.port} for bot in bots]
        controller.say("StartGame", gameSetup=GameSetup(**setup).model_dump(), botAddresses=addresses)

    def start(self, count=2, **setup):
        """Returns the controller and the bots, at the first tick."""
        controller, bots = self.join("Controller"), [self.join("Bot") for _ in range(count)]
        self.invite(controller, bots, **setup)
        for bot in bots:
            bot.say("BotReady")
        return controller, *bots
