"""The battle as one bot knows it. It alone reads a tick's events; every other part reads it."""

import math
from collections.abc import Sequence

from ..royale.events import (
    BotDeathEvent,
    BotHitBotEvent,
    BulletFiredEvent,
    BulletHitBotEvent,
    BulletHitBulletEvent,
    BulletState,
    Event,
    ScannedBotEvent,
)
from ..royale.messages import BotState, GameSetup, GameStartedEventForBot, TickEventForBot
from ..royale.rules import COLLISION_DAMAGE, DISABLED_BELOW_ENERGY, INACTIVITY_DAMAGE, bullet_reward, next_position
from .enemy_waves import EnemyWaves
from .records import Point, Row, plain
from .shadows import OurBullets, shadow
from .wave_manager import WaveManager

KEEP_TARGET_DISCOUNT = 0.8
"""A new target must be this much nearer, or the gun would swing between two for ever."""


class Tank:
    """Another tank, as it was last scanned."""

    def __init__(self, id_: int) -> None:
        self.id, self.turn = id_, 0
        self.x = self.y = self.direction = self.speed = self.energy = 0.0


class Enemy(Tank):
    def __init__(self, id_: int, setup: GameSetup, powers: Sequence[float]) -> None:
        super().__init__(id_)
        self.outgoing = WaveManager(setup, powers)
        """Our waves at it."""
        self.incoming = EnemyWaves(setup, id_)

    @property
    def waves(self) -> list[Row]:
        """Its shots that may yet hit us, oldest first. The last may be one that it is only about to fire."""
        return [self.incoming.shots[slot] for slot in self.incoming.in_flight]

    @property
    def gun_heat(self) -> float:
        return float(self.incoming.accounts["gun_heat"][0])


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
        self.teammates: dict[int, Tank] = {}
        self.target: Enemy | None = None
        """The nearest and weakest enemy."""
        self.duel: Enemy | None = None
        """The enemy, if only one is left and it has been scanned."""
        self.duel_began = False
        """Whether this is the round's first turn with a `duel`."""
        self.bullets = OurBullets()
        self.bullets_changed = False
        self.fired: BulletState | None = None
        """Our bullet that left in this turn."""
        self.hits: list[BulletHitBotEvent] = []
        """This turn's, given and taken."""
        self._powers = powers
        self._events: list[Event] = []
        self._idle_turns = 0

    def observe(self, tick: TickEventForBot) -> None:
        self.locate_tanks(tick)
        self.move_our_waves()
        self._move_enemy_waves()

    def locate_tanks(self, tick: TickEventForBot) -> None:
        """The first step of `observe`, which is all that a simple bot needs in most turns."""
        fields, enemies = tick.__dict__, self.enemies
        self.me = plain(fields["bot_state"])
        self.new_round = fields["round_number"] != self.round
        self.round, self.turn = fields["round_number"], fields["turn_number"]
        if self.new_round:
            self._start_round()
        self.scanned, self.fired, self.bullets_changed = [], None, False
        if self._events:
            self._events, self.hits = [], []
        for event in fields["events"]:
            if type(event) is ScannedBotEvent:
                self._note_scan(plain(event))
            else:
                self._events.append(event)
        for event in self._events:
            self._note_event(event)
        # Servers before 1.2 tell a bot of no deaths: the count falls, and the dead are those not seen again.
        count = self.me.enemy_count
        while enemies and len(enemies) > count:
            del enemies[min(enemies.values(), key=lambda enemy: enemy.turn).id]
        if len(enemies) != 1 or self.target is None or self.target.id not in enemies:
            self.target = min(enemies.values(), key=self._cost, default=None)
        duel = self.target if count == 1 else None
        self.duel_began, self.duel = duel is not self.duel and duel is not None, duel

    def move_our_waves(self) -> None:
        for enemy in self.known.values():
            if self._events:
                enemy.outgoing.note_bullets(self._events, self.my_id, enemy.id)
            enemy.outgoing.observe(self.round, self.turn, self.me, enemy if enemy in self.scanned else None)

    def next_position(self, target_speed: float) -> Point:
        """Where this turn's intent will take us."""
        me = self.me
        if me.energy < DISABLED_BELOW_ENERGY:
            return me.x, me.y
        return next_position(me.x, me.y, me.direction, me.speed, target_speed, *self.arena)

    def launch_waves(self, origin: Point) -> None:
        """From our `next_position`, at every enemy scanned in this turn."""
        for enemy in self.scanned:
            enemy.outgoing.launch(*origin)

    def shadows(self, wave: Row) -> list[Point]:
        """The offsets from an enemy wave's bearing, low and high, at which its bullet would meet one of ours."""
        return [(low, high) for low, high in (shadow(bullet, wave) for bullet in self.bullets.rows) if low < high]

    def _start_round(self) -> None:
        self.enemies.clear()
        self.teammates.clear()
        self.bullets.clear()
        self.duel, self._idle_turns = None, 0
        for enemy in self.known.values():
            enemy.incoming.start_round()

    def _note_scan(self, scan: ScannedBotEvent) -> None:
        tank: Tank
        if (id_ := scan.scanned_bot_id) in self.teammate_ids:
            tank = self.teammates.setdefault(id_, Tank(id_))
        else:
            if id_ not in self.known:
                self.known[id_] = Enemy(id_, self.setup, self._powers)
            tank = self.enemies[id_] = enemy = self.known[id_]
            if enemy not in self.scanned:
                self.scanned.append(enemy)
        tank.x, tank.y, tank.direction, tank.speed = scan.x, scan.y, scan.direction, scan.speed
        tank.energy, tank.turn = scan.energy, scan.turn_number

    def _note_event(self, event: Event) -> None:
        if type(event) is BulletFiredEvent and event.bullet.owner_id == self.my_id:
            self.fired, self.bullets_changed = event.bullet, True
            self.bullets.add(event.bullet, self.turn)
        elif isinstance(event, BulletHitBotEvent | BulletHitBulletEvent) and event.bullet.owner_id == self.my_id:
            self.bullets_changed = True
            self.bullets.end(event.bullet, self.turn)
        if type(event) is BulletHitBotEvent:
            self.hits.append(event)
        if type(event) is BotDeathEvent or (type(event) is BulletHitBotEvent and event.energy < 0):
            self.enemies.pop(event.victim_id, None)
            self.teammates.pop(event.victim_id, None)

    def _cost(self, enemy: Enemy) -> float:
        nearness = math.hypot(enemy.x - self.me.x, enemy.y - self.me.y) + enemy.energy
        return nearness * (KEEP_TARGET_DISCOUNT if enemy is self.target else 1)

    def _move_enemy_waves(self) -> None:
        me, melee = self.me, self.me.enemy_count > 1
        if self.hits or melee:  # in melee, most hits are between others
            self._idle_turns = 0
        drain = INACTIVITY_DAMAGE if self._idle_turns > self.setup.max_inactivity_turns else 0.0
        self._idle_turns += 1
        when, us = (self.round, self.turn), (me.x, me.y, me.direction, me.speed, me.energy)
        for enemy in self.enemies.values():
            if enemy.incoming.revealed:
                enemy.incoming.revealed = []
            before_scan, after_scan = self._settle_events(enemy) if self._events else (0.0, 0.0)
            tank = enemy.x, enemy.y, enemy.direction, enemy.speed, enemy.energy
            enemy.incoming.follow(when, us, tank, enemy.turn == self.turn, (before_scan, after_scan - drain), melee)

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
