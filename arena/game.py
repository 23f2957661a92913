"""A game as its bots see it: intents in, ticks out. It does no I/O; `match.py` and the server drive it."""

import math
from collections.abc import Sequence
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from ..royale import events as wire
from ..royale import rules
from ..royale.events import BulletState, Event
from ..royale.jit import bind
from ..royale.messages import BotIntent, BotState, GameSetup, GameStartedEventForBot, TeamMessage, TickEventForBot
from ..royale.observer import Participant
from . import state
from .engine import play_turn
from .scoring import Scoreboard
from .setup import Pose, check_game, starting_poses
from .teams import entrant_slots
from .trusted import WIRE, in_order

DROID_ENERGY = 120.0
EVENTS_PER_BULLET = 8  # a bullet's events end it, so even this many would take a crowd of them meeting in one spot

_orders = itemgetter(*(state.INTENT.names or ())[:-1])
_bullet = in_order(BulletState)


def _rows(records: np.ndarray) -> list[memoryview]:
    """Each record's own bytes."""
    return [row.data for row in records.view(np.uint8).reshape(len(records), -1)]


class Game:
    """Tanks are known by their slots, which are also the order of handling. Their ids are `ids`: 1, 2... by default."""

    def __init__(
        self,
        setup: GameSetup,
        tank_count: int,
        seed: int,
        ids: Sequence[int] | None = None,
        team_ids: Sequence[int | None] | None = None,
        droids: Sequence[bool] | None = None,
    ) -> None:
        check_game(setup, tank_count)
        self.setup, self.seed = setup, seed
        self.ids = list(ids or range(1, tank_count + 1))
        self.entrants = entrant_slots(team_ids or [None] * tank_count)
        """The slots of each team, and of each tank that has none."""
        self.scoreboard = Scoreboard(self.entrants)
        self.teammate_ids = [
            [self.ids[mate] for mate in self.entrants[entrant] if mate != slot]
            for slot, entrant in enumerate(self.scoreboard.entrant_of)
        ]
        self._droids = list(droids or [False] * tank_count)
        self.round_number = self.turn_number = self.turns = 0
        self.round_over = True
        self.debugging = [False] * tank_count
        self.lists_bullets = True
        """If not, ticks show no bullets in flight, which are the dearest part of a turn. Events still have theirs."""
        self.makers = [WIRE] * tank_count

        # What the last turn left, for observers: every tank that began it, the bullets in flight, and its events.
        self.states: dict[int, BotState] = {}
        self.bullets: list[BulletState] = []
        self.events: list[Event] = []
        self.alive: list[int] = []
        self.eventful = False  # whether there was a shot, a hit or a death

        longest_flight = math.hypot(setup.arena_width, setup.arena_height) / rules.bullet_speed(rules.MAX_POWER)
        bullet_room = tank_count * (int(longest_flight) // 2 + 3)  # no gun fires two turns running
        self.tanks = np.zeros(tank_count, state.TANK)
        self._field = np.zeros(1, state.FIELD)
        self._intents = np.zeros(tank_count, state.INTENT)
        self._bullets = np.zeros(bullet_room, state.BULLET)
        self._events = np.zeros(2 * tank_count * (tank_count + 2) + EVENTS_PER_BULLET * bullet_room, state.EVENT)
        self._play_turn = bind(play_turn, self._field, self.tanks, self._intents, self._bullets, self._events)
        self._nothing: list[list[Any]] = [[] for _ in self.ids]
        self._bullet_bytes, self._event_bytes = self._bullets.view(np.uint8).data, self._events.view(np.uint8).data
        self._read_tank = [partial(state.TANK_LAYOUT.unpack, row) for row in _rows(self.tanks)]
        self._write_intent = [partial(state.INTENT_LAYOUT.pack_into, row, 0) for row in _rows(self._intents)]
        self._loaded_colors: list[str | None] = [None] * tank_count
        self._ordered_colors: dict[int, str] = {}
        self._bullet_colors: dict[int, str | None] = {}
        self._outbox: dict[int, list[TeamMessage]] = {}

    @classmethod
    def of(cls, setup: GameSetup, bots: Sequence[Participant], seed: int) -> "Game":
        ids, team_ids = [bot.id for bot in bots], [bot.team_id for bot in bots]
        return cls(setup, len(bots), seed, ids, team_ids, [bot.is_droid for bot in bots])

    @property
    def over(self) -> bool:
        return self.round_over and self.round_number == self.setup.number_of_rounds

    def start_for(self, slot: int) -> GameStartedEventForBot:
        return GameStartedEventForBot(my_id=self.ids[slot], teammate_ids=self.teammate_ids[slot], game_setup=self.setup)

    def start_round(self, poses: Sequence[Pose] | None = None) -> None:
        """Forgets all intents. The tanks start where the seed says, unless `poses` does."""
        setup, tanks, field, count = self.setup, self.tanks, self._field, len(self.ids)
        self.round_number += 1
        self.turn_number, self.round_over, self.alive = 0, False, list(range(count))
        self._loaded_colors, self._ordered_colors, self._bullet_colors = [None] * count, {}, {}
        self._outbox = {}
        for array in (tanks, field, self._intents):
            array[:] = 0
        field["width"], field["height"] = setup.arena_width, setup.arena_height
        field["cooling_rate"], field["max_inactivity_turns"] = setup.gun_cooling_rate, setup.max_inactivity_turns
        tanks["x"], tanks["y"], tanks["direction"] = zip(
            *(poses or starting_poses(setup, count, self.seed, self.round_number)), strict=True
        )
        tanks["gun_direction"] = tanks["radar_direction"] = tanks["direction"]
        tanks["energy"] = np.where(self._droids, DROID_ENERGY, rules.START_ENERGY)
        tanks["gun_heat"], tanks["on_field"] = rules.START_GUN_HEAT, True
        tanks["is_droid"], tanks["entrant"] = self._droids, self.scoreboard.entrant_of
        tanks["is_debugging_enabled"] = self.debugging

    def set_debugging(self, slot: int, enabled: bool) -> None:
        self.debugging[slot] = self.tanks["is_debugging_enabled"][slot] = enabled

    def order(self, slot: int, intent: BotIntent) -> None:
        """What a tank does from the next turn on, until its next intent or the round's end."""
        fields = intent.__dict__  # several times faster than a model's attributes
        self._write_intent[slot](*_orders(fields), True)
        if fields["bullet_color"] is not None:
            self._ordered_colors[slot] = fields["bullet_color"]
        if fields["team_messages"]:
            self._outbox[slot] = fields["team_messages"]

    def step(self) -> list[tuple[int, TickEventForBot]]:
        """Play a turn. Returns each slot that began it alive, with its tick."""
        bullet_count, event_count, self.round_over = self._play_turn()
        self.turns += 1
        self.turn_number = turn = self.turn_number + 1
        playing, heard = self.alive, list(map(list, self._nothing))
        own_bullets = self._read_bullets(bullet_count) if self.lists_bullets else self._nothing
        self._read_events(event_count, heard)
        if self._outbox:
            self._deliver_messages(heard)
        if self._ordered_colors:  # a bullet has the colour that its tank had before this turn's intent
            for slot, color in self._ordered_colors.items():
                self._loaded_colors[slot] = color.strip() or None
            self._ordered_colors = {}
        if self.round_over:
            for slot in self.scoreboard.end_round():
                heard[slot].append(wire.WonRoundEvent(turn_number=turn))

        self.states = states = {}
        ticks = []
        for slot in playing:
            tick, new_state, _ = self.makers[slot]
            states[slot] = me = new_state(*self._read_tank[slot]())
            ticks.append((slot, tick("TickEventForBot", self.round_number, turn, me, own_bullets[slot], heard[slot])))
        return ticks

    def _deliver_messages(self, heard: list[list[Event]]) -> None:
        """Each goes out once. A disabled tank sends none."""
        outbox, self._outbox = self._outbox, {}
        for slot, messages in outbox.items():
            for message in messages if self.tanks["drove"][slot] else ():
                event = wire.TeamMessageEvent(
                    turn_number=self.turn_number,
                    message=message.message,
                    message_type=message.message_type,
                    sender_id=self.ids[slot],
                )
                receivers = self.teammate_ids[slot] if message.receiver_id is None else [message.receiver_id]
                for events, id_ in zip(heard, self.ids, strict=True):
                    if id_ in receivers:
                        events.append(event)

    def _read_bullet(self, slot: int) -> tuple[BulletState, int, bool]:
        """With its owner's slot, and whether it is spent."""
        layout = state.BULLET_LAYOUT
        id_, owner, power, x, y, direction, spent = layout.unpack_from(self._bullet_bytes, slot * layout.size)
        color = self._bullet_colors.setdefault(id_, self._loaded_colors[owner])
        return _bullet(id_, self.ids[owner], power, x, y, direction, color), owner, spent

    def _read_bullets(self, count: int) -> list[list[BulletState]]:
        """Returns those in flight by their owner's slot."""
        self.bullets, by_owner = [], list(map(list, self._nothing))
        for bullet, owner, spent in map(self._read_bullet, range(count)):
            if not spent:
                self.bullets.append(bullet)
                by_owner[owner].append(bullet)
        return by_owner

    def _read_events(self, count: int, heard: list[list[Event]]) -> None:
        self.events = events = []
        self.eventful = False
        ids, layout, dead = self.ids, state.EVENT_LAYOUT, []
        for record in layout.iter_unpack(self._event_bytes[: count * layout.size]):
            kind, subject, object_, energy, x, y, direction, speed, _ = record
            event: Event
            if kind == state.SCANNED:  # nearly all events, hence the quick way
                event = self.makers[subject].scan(
                    "ScannedBotEvent", self.turn_number, ids[subject], ids[object_], energy, x, y, direction, speed
                )
                heard[subject].append(event)
            elif kind == state.DIED:
                event = wire.BotDeathEvent(turn_number=self.turn_number, victim_id=ids[subject])
                dead.append(subject)
                for slot in self.alive:
                    heard[slot].append(event)
            elif kind in (state.HIT_WALL, state.BUMPED, state.RAMMED):
                event = self._tank_event(record)
                heard[subject].append(event)
            else:
                event = self._bullet_event(record, heard)
                self.eventful |= kind in (state.FIRED, state.BULLET_HIT_TANK)
            events.append(event)
        if dead:
            self.eventful = True
            self.scoreboard.deaths(dead)
            self.alive = [slot for slot in self.alive if slot not in dead]

    def _tank_event(self, record: tuple[Any, ...]) -> Event:
        kind, slot, other, energy, x, y, _, _, energy_before = record
        if kind == state.HIT_WALL:
            return wire.BotHitWallEvent(turn_number=self.turn_number, victim_id=self.ids[slot])
        if kind == state.RAMMED:
            self.scoreboard.ram(slot, other, energy_before)
        return wire.BotHitBotEvent(
            turn_number=self.turn_number,
            bot_id=self.ids[slot],
            victim_id=self.ids[other],
            energy=energy,
            x=x,
            y=y,
            rammed=kind == state.RAMMED,
        )

    def _bullet_event(self, record: tuple[Any, ...], heard: list[list[Event]]) -> Event:
        kind, subject, object_, energy, x, y, _, _, energy_before = record
        turn, (bullet, owner, _) = self.turn_number, self._read_bullet(subject)
        event: Event
        if kind == state.FIRED:
            self.scoreboard.shot(owner)
            vars(bullet).update(x=x, y=y)
            event = wire.BulletFiredEvent(turn_number=turn, bullet=bullet)
        elif kind == state.BULLET_HIT_WALL:
            event = wire.BulletHitWallEvent(turn_number=turn, bullet=bullet)
        elif kind == state.BULLET_HIT_BULLET:
            other, its_owner, _ = self._read_bullet(object_)
            event = wire.BulletHitBulletEvent(turn_number=turn, bullet=bullet, hit_bullet=other)
            mirrored = wire.BulletHitBulletEvent(turn_number=turn, bullet=other, hit_bullet=bullet)
            heard[its_owner].append(mirrored)
        else:
            damage = rules.bullet_damage(bullet.power)
            self.scoreboard.bullet_hit(owner, object_, damage, energy_before)
            event = wire.BulletHitBotEvent(
                turn_number=turn, victim_id=self.ids[object_], bullet=bullet, damage=damage, energy=energy
            )
            heard[object_].append(event)
        heard[owner].append(event)
        return event
