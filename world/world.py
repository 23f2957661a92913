"""The battle as one bot knows it. It alone reads a tick's events; every other part reads it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arena.setup import MAX_TANKS
from ..arena.trusted import PlainScan, PlainTick
from ..royale.events import (
    BotDeathEvent,
    BotHitBotEvent,
    BulletFiredEvent,
    BulletHitBotEvent,
    BulletHitBulletEvent,
    BulletState,
    Event,
    ScannedBotEvent,
    TeamMessageEvent,
)
from ..royale.jit import bind, jit
from ..royale.messages import BotState, GameStartedEventForBot, TickEventForBot
from ..royale.rules import (
    COLLISION_DAMAGE,
    DISABLED_BELOW_ENERGY,
    INACTIVITY_DAMAGE,
    bullet_damage,
    bullet_reward,
    next_position,
)
from .records import Point, Row, Rows, plain
from .reports import Report, read_report
from .shadows import OurBullets, all_shadows
from .tanks import CROWD, ENEMY, MATE, US, Enemy, Tank, Teammate

KEEP_TARGET_DISCOUNT = 0.8
"""A new target must be this much nearer, or the gun would swing between two for ever."""
FORGOTTEN_MATE_TURNS = 60
"""Servers before 1.2 do not say that a teammate has died."""


@dataclass(slots=True)
class NextShot:
    """What our gunner meant to fire next, when it last thought about it."""

    power: float = 0.0
    worth: float = 0.0
    """Of a usual shot that is aimed to hit, in hits on us. It is 0 if the gun's shots cannot be bent for shadows."""
    luck: float = 1.0
    """The gun's chance for this one, over its usual chance."""
    aimed: bool = False
    """Whether it leaves as soon as the gun is cool."""


class World:
    """Each tick, call `observe`, decide how to move, then call `launch_waves`."""

    me: BotState

    def __init__(self, start: GameStartedEventForBot, powers: Sequence[float] = (1.0,)) -> None:
        """`powers` are those of our virtual waves."""
        self.setup = setup = start.game_setup
        self.my_id, self.teammate_ids = start.my_id, start.teammate_ids
        self.arena = float(setup.arena_width), float(setup.arena_height)
        self.centre = self.arena[0] / 2, self.arena[1] / 2
        self.round = self.turn = 0
        self.new_round = False
        self.known: dict[int, Enemy] = {}
        """Every enemy scanned in this game."""
        self.enemies: dict[int, Enemy] = {}
        """Those scanned in this round, and thought to be alive."""
        self.scanned: list[Enemy] = []
        """Those scanned in this turn."""
        self.teammates: dict[int, Teammate] = {}
        self.target: Enemy | None = None
        """The nearest and weakest enemy."""
        self.duel: Enemy | None = None
        """The enemy, if only it and we are left, and it has been scanned."""
        self.duel_began = False
        """Whether this is the round's first turn with a `duel`."""
        self.bullets = OurBullets()
        self.bullets_changed = False
        self.fired: BulletState | None = None
        """Our bullet that left in this turn."""
        self.hits: list[BulletHitBotEvent] = []
        """This turn's, given and taken."""
        self.ended_bullets: list[int] = []
        """Ours that hit something in this turn."""
        self.next_shot = NextShot()
        self.heard_from_team = False
        self.crowd_rows: Rows = np.zeros(MAX_TANKS, CROWD)
        """For a kernel to be bound to. Reading `crowd` fills the first of them."""
        self._crowd: Rows | None = None
        self._powers = powers
        self._next_position = bind(_next_position, self.arena)
        self._events: list[Event] = []
        self._dead: set[int] = set()
        self._idle_turns = self._last_turn = 0

    def observe(self, tick: TickEventForBot) -> None:
        self.locate_tanks(tick)
        self.move_our_waves()
        self._move_enemy_waves()

    def locate_tanks(self, tick: TickEventForBot) -> None:
        """The first step of `observe`, which is all that a simple bot needs in most turns."""
        enemies = self.enemies
        self.me = tick.bot_state if type(tick) is PlainTick else plain(tick.bot_state)
        self.new_round = tick.round_number != self.round
        self.round, self.turn = tick.round_number, tick.turn_number
        if self.new_round:
            self._start_round()
        self.scanned, self.fired, self.bullets_changed, self._crowd = [], None, False, None
        if self._events:
            self._events, self.hits, self.ended_bullets = [], [], []
        for event in tick.events:
            if type(event) is PlainScan or type(event) is ScannedBotEvent:
                scan: Any = event
                tank = self._seen(scan.scanned_bot_id, 0)
                tank.x, tank.y, tank.direction, tank.speed = scan.x, scan.y, scan.direction, scan.speed
                tank.energy, tank.turn = scan.energy, scan.turn_number
            else:
                self._events.append(event)
        if self.teammate_ids:
            self._hear_teammates()
        for event in self._events:
            self._note_event(event)
        # Servers before 1.2 tell a bot of no deaths: the count falls, and the dead are those not seen again.
        count = self.me.enemy_count
        while enemies and len(enemies) > count:
            del enemies[min(enemies.values(), key=lambda enemy: enemy.turn).id]
        if len(enemies) != 1 or self.target is None or self.target.id not in enemies:
            self.target = self._best_target()
        duel = self.target if count == 1 and not self.teammates else None
        self.duel_began, self.duel = duel is not self.duel and duel is not None, duel

    def move_our_waves(self) -> None:
        for enemy in self.known.values():
            if self._events:
                enemy.outgoing.note_bullets(self._events, self.my_id, enemy.id)
            if enemy.turn >= self._last_turn or self.new_round:  # at other times the waves wait for the next scan
                enemy.outgoing.observe(self.round, self.turn, self.me, enemy if enemy in self.scanned else None)
        self._last_turn = self.turn

    def next_position(self, target_speed: float) -> Point:
        """Where this turn's intent will take us."""
        me = self.me
        if me.energy < DISABLED_BELOW_ENERGY:
            return me.x, me.y
        return self._next_position(me.x, me.y, me.direction, me.speed, target_speed)

    def launch_waves(self, origin: Point) -> None:
        """From our `next_position`, at every enemy scanned in this turn."""
        for enemy in self.scanned:
            enemy.outgoing.launch(*origin)

    def shadows(self, wave: Row) -> list[Point]:
        """The offsets from an enemy wave's bearing, low and high, at which its bullet would meet one of ours."""
        return [(low, high) for low, high in all_shadows(self.bullets.rows, wave).tolist()]

    @property
    def two_sides(self) -> bool:
        """Whether the enemies are one team. No server says, so they are taken to be if they are no more than we."""
        return 1 < len(self.known) <= len(self.teammate_ids) + 1

    @property
    def crowd(self) -> Rows:
        """A `CROWD` record for us, and then for each other tank."""
        if self._crowd is None:
            me, sides = self.me, ((MATE, self.teammates), (ENEMY, self.enemies))
            others = [(t.id, t.x, t.y, t.energy, side) for side, tanks in sides for t in tanks.values()]
            self._crowd = self.crowd_rows[: 1 + len(others)]
            self._crowd[:] = [(self.my_id, me.x, me.y, me.energy, US), *others[: MAX_TANKS - 1]]
        return self._crowd

    def _start_round(self) -> None:
        self.enemies.clear()
        self.teammates.clear()
        self._dead.clear()
        self.bullets.clear()
        self.duel, self._idle_turns = None, 0
        for enemy in self.known.values():
            enemy.incoming.start_round()
            enemy.turn, enemy.unseen_changes = 0, []

    def _seen(self, id_: int, lag: int) -> Tank:
        if id_ in self.teammate_ids:
            return self.teammates.setdefault(id_, Teammate(id_))
        if id_ not in self.known:
            self.known[id_] = Enemy(id_, self.setup, self._powers)
        self.enemies[id_] = enemy = self.known[id_]
        enemy.lag = lag
        if enemy not in self.scanned:
            self.scanned.append(enemy)
        return enemy

    def _hear_teammates(self) -> None:
        for event in self._events:
            if type(event) is TeamMessageEvent and event.sender_id in self.teammate_ids:
                self._note_report(read_report(event, self.round, self.turn))
        self.teammates = {
            id_: mate for id_, mate in self.teammates.items() if self.turn - mate.turn < FORGOTTEN_MATE_TURNS
        }

    def _note_report(self, report: Report | None) -> None:
        if report is None:
            return
        self.heard_from_team = True
        for id_, x, y, direction, speed, energy in (report.me, *report.scans):
            known = self.teammates.get(id_) or self.known.get(id_)
            newer = known is None or known.turn - getattr(known, "lag", 0) < report.turn
            dead = id_ in self._dead or (known is None and len(self.known) >= MAX_TANKS)
            if id_ != self.my_id and not dead and (newer or (known and known.turn < self.turn and id_ == report.me.id)):
                tank = self._seen(id_, lag=1)
                tank.x, tank.y = self._next_position(x, y, direction, speed, speed)
                tank.direction, tank.speed, tank.energy, tank.turn = direction, speed, energy, self.turn
        if mate := self.teammates.get(report.me.id):
            mate.report = report
        if report.fired:
            id_, x, y, direction, power = report.fired
            self.bullets.add(
                BulletState(bullet_id=id_, owner_id=0, power=power, x=x, y=y, direction=direction), report.turn
            )
        for id_ in report.ended:
            self.bullets.end(id_, report.turn)
        self.bullets_changed |= bool(report.fired or report.ended)
        for shooter, victim, power in report.hits:
            for id_, change in ((shooter, bullet_reward(power)), (victim, -bullet_damage(power))):
                if id_ in self.known:
                    self.known[id_].unseen_changes.append((report.turn, change))

    def _note_event(self, event: Event) -> None:
        if type(event) is BulletFiredEvent and event.bullet.owner_id == self.my_id:
            self.fired, self.bullets_changed = event.bullet, True
            self.bullets.add(event.bullet, self.turn)
        elif isinstance(event, BulletHitBotEvent | BulletHitBulletEvent) and event.bullet.owner_id == self.my_id:
            self.bullets_changed = True
            self.bullets.end(event.bullet.bullet_id, self.turn)
            self.ended_bullets.append(event.bullet.bullet_id)
        if type(event) is BulletHitBotEvent:
            self.hits.append(event)
        if type(event) is BotDeathEvent or (type(event) is BulletHitBotEvent and event.energy < 0):
            self._dead.add(event.victim_id)
            self.enemies.pop(event.victim_id, None)
            self.teammates.pop(event.victim_id, None)

    def _best_target(self) -> Enemy | None:
        best, least, x, y = None, math.inf, self.me.x, self.me.y
        for enemy in self.enemies.values():
            cost = math.hypot(enemy.x - x, enemy.y - y) + enemy.energy
            if (cost := cost * KEEP_TARGET_DISCOUNT if enemy is self.target else cost) < least:
                best, least = enemy, cost
        return best

    def _move_enemy_waves(self) -> None:
        me, melee = self.me, self.me.enemy_count > 1 or bool(self.teammates)
        if self.hits or melee:  # in melee, most hits are between others
            self._idle_turns = 0
        drain = INACTIVITY_DAMAGE if self._idle_turns > self.setup.max_inactivity_turns else 0.0
        self._idle_turns += 1
        us = (me.x, me.y, me.direction, me.speed, me.energy)
        for enemy in self.enemies.values():
            if enemy.incoming.revealed:
                enemy.incoming.revealed = []
            before_scan, after_scan = self._settle_events(enemy) if self._events else (0.0, 0.0)
            if self.teammate_ids:
                before_scan, after_scan = before_scan + self._changes_shown(enemy, after_scan), 0.0
            when = self.round, self.turn, enemy.lag
            tank = enemy.x, enemy.y, enemy.direction, enemy.speed, enemy.energy
            enemy.incoming.follow(when, us, tank, enemy.turn == self.turn, (before_scan, after_scan - drain), melee)

    def _changes_shown(self, enemy: Enemy, change: float) -> float:
        """Of the hits that we or a teammate saw, those that this turn's news of the enemy is the first to show."""
        changes = enemy.unseen_changes + [(self.turn, change)] * bool(change)
        scanned_in = enemy.turn - enemy.lag if enemy.turn == self.turn else 0
        enemy.unseen_changes = [(turn, change) for turn, change in changes if turn >= scanned_in]
        return sum((change for turn, change in changes if turn < scanned_in), 0.0)

    def _settle_events(self, enemy: Enemy) -> Point:
        """Shows the enemy's waves their bullets. Returns its energy's changes: a scan comes between the two."""
        collisions = hits = 0.0
        for event in self._events:
            if type(event) is BulletHitBotEvent:
                if event.victim_id == enemy.id:
                    hits -= event.damage
                elif event.bullet.owner_id == enemy.id:
                    hits += bullet_reward(event.bullet.power)
                    enemy.incoming.reveal(event.bullet, self.turn, hit=True)
            elif type(event) is BulletHitBulletEvent and event.hit_bullet.owner_id == enemy.id:
                enemy.incoming.reveal(event.hit_bullet, self.turn, hit=False)
            elif type(event) is BotHitBotEvent and event.victim_id == enemy.id:
                collisions -= COLLISION_DAMAGE
        return collisions, hits


@jit
def _next_position(arena: Point, x: float, y: float, direction: float, speed: float, target_speed: float) -> Point:
    return next_position(x, y, direction, speed, target_speed, arena[0], arena[1])
