"""Shielding: standing still before a gun whose aim is then exactly predictable, and shooting down every bullet."""

import math
from collections import deque

from ...royale.geometry import bearing, length
from ...royale.messages import BotState
from ...royale.rules import START_GUN_HEAT, TANK_RADIUS, bullet_damage, turns_to_cool
from ...world.records import Row
from ...world.shots import shot_period
from ...world.tanks import Enemy
from ...world.world import World
from ..habits import Habits
from ..plan import Parry, Plan
from ..steering import clear_of_walls, head_for
from .parry import SIDESTEPS, Stance, plan_parry
from .sightlines import Sightlines

LEAKS = (21.0, 0.05), (35.0, 0.016)
"""Damage, and a share of that stopped. With more than any of these let through, surfing would score better."""
WIDEST_DOUBT_PIXELS = 2.5
SHOTS_TO_KNOW_HABITS = 6
WORTH_STOPPING_POWER = 0.3
"""A weaker bullet costs the enemy little more than it costs us to stop."""
TOUCHING, TOO_NEAR, CLOSE, ROOMY = 45.0, 90.0, 140.0, 200.0
SETTLING_TURNS = 10
LOW_ENERGY = 35.0
WALL_ROOM = TANK_RADIUS + 4
CEASEFIRE_TURNS = 70


class Shield:
    """It starts every game on, and gives up for good once the enemy proves unpredictable, or easy to hit.

    A bullet that gets past is not dodged, since a learning gun would remember the dodge and stop aiming straight.
    """

    def __init__(self, world: World, enemy: Enemy, habits: Habits) -> None:
        self._parry: Parry | None = None
        """The shot that will meet the next bullet."""
        self._world, self._enemy, self._waves, self._habits = world, enemy, enemy.incoming, habits
        self._sightlines = Sightlines(enemy.incoming)
        self._settling_turn = turns_to_cool(START_GUN_HEAT, world.setup.gun_cooling_rate) - SETTLING_TURNS
        self._surfed_round = self._surfed_rounds = self._parries = self._last_parry_turn = 0
        self._stopped = self._leaked = 0.0
        self._way = 1.0
        self._strayed: set[int] = set()
        """The slots of bullets that a first parry has missed."""
        self._speeds: deque[float] = deque()
        self._handled: dict[int, int] = {}
        """By slot, the waves dealt with, and the turn in which our bullet should meet each."""
        self._committed = self._cramped = self._given_up = False

    def holds(self) -> bool:
        """Whether to shield in this turn. A round that is left to the surfer stays with it."""
        world, enemy = self._world, self._enemy
        if self._given_up or self._surfed_round == world.round:
            return False
        me = world.me
        after_melee = world.duel_began and (me.speed != 0 or len(world.known) > 1)
        if world.duel_began:
            self._committed, self._cramped, self._handled = False, False, {}
            self._speeds.clear()
            self._strayed.clear()
            self._last_parry_turn = 0
        for wave, direction, hit, _ in self._waves.revealed:
            self._learn(wave, direction, hit)
        self._check_parries()
        self._given_up |= self._game_is_better_surfed()
        distance = length(enemy.x - me.x, enemy.y - me.y)
        if world.turn < self._settling_turn and not after_melee:  # while guns are hot, there is time to back off
            self._cramped |= distance < ROOMY
            return not (self._cramped or self._given_up)
        if after_melee or self._round_is_better_surfed(me, enemy, distance):
            self._surfed_round = world.round
            self._surfed_rounds += 1
            return False
        return not self._given_up

    def _game_is_better_surfed(self) -> bool:
        """A shielded round scores only for survival, so a tank that is easy to hit is worth more shot."""
        return (
            any(self._leaked > damage + share * self._stopped for damage, share in LEAKS)
            or self._surfed_rounds > 2 + self._world.round / 4
            or (not self._habits.steers and self._waves.fired > SHOTS_TO_KNOW_HABITS)
        )

    def _round_is_better_surfed(self, me: BotState, enemy: Enemy, distance: float) -> bool:
        waves = self._waves
        cheap_bullets = waves.power < WORTH_STOPPING_POWER and waves.fired_this_round > 0
        return (
            distance < (TOO_NEAR if waves.expected >= 0 else TOUCHING)
            or (distance < ROOMY and self._habits.chases)
            or (distance < CLOSE and not (self._habits.steers or self._parries))
            or me.energy < min(enemy.energy, LOW_ENERGY)
            or (cheap_bullets and enemy.energy > me.energy / 2)
        )

    def plan(self) -> Plan:
        target_speed, turn_rate = self._drive()
        needs_gun = self._waves.scene.since_shot < CEASEFIRE_TURNS  # or the enemy has long held its fire: shoot at it
        return Plan(target_speed, turn_rate, hold="shielding" if needs_gun else None, parry=self._parry, shielding=True)

    def _drive(self) -> tuple[float, float]:
        me, enemy, (width, height) = self._world.me, self._enemy, self._world.arena
        if not (self._committed and self._parry and self._parry.turn >= self._world.turn + 2):
            self._parry, self._committed = None, False
        if not self._committed and not self._speeds:
            if min(me.x, me.y, width - me.x, height - me.y) < WALL_ROOM and not self._waves.fired_this_round:
                speed, turn = head_for(me.direction, bearing(me.x, me.y, width / 2, height / 2))
                return (math.copysign(1.0, speed) if abs(turn) < 40 else 0.0), turn
            self._plan_parry()
        if self._speeds:
            return clear_of_walls(me.x, me.y, me.direction, me.speed, self._speeds.popleft(), self._world.arena), 0.0
        return 0.0, head_for(me.direction, bearing(enemy.x, enemy.y, me.x, me.y) + 90)[1]

    def _learn(self, wave: Row, direction: float, hit: bool) -> None:
        if hit:
            self._leaked += bullet_damage(wave["power"])
        else:
            self._stopped += bullet_damage(wave["power"])
            self._parries += 1
        if not self._sightlines.learn(wave.slot, direction) and not self._parries:
            self._given_up = True

    def _check_parries(self) -> None:
        """A bullet that is still coming after ours has passed it was not on its line."""
        in_flight = self._waves.in_flight
        self._handled = {slot: meeting for slot, meeting in self._handled.items() if slot in in_flight}
        self._strayed.intersection_update(in_flight)
        for slot in [slot for slot, meeting in self._handled.items() if meeting == self._world.turn]:
            if self._sightlines.has_second_guess and slot not in self._strayed:
                self._strayed.add(slot)
                del self._handled[slot]
            # The hit will show the gun's rule, but is not worth taking from easy prey.
            self._given_up |= not (self._parries or self._habits.steers)

    def _plan_parry(self) -> None:
        """Choose when and how to meet the next bullet, and commit to that if it is time to start."""
        waves, me, now, cooling = self._waves, self._world.me, self._world.turn, self._world.setup.gun_cooling_rate
        slot = next((slot for slot in waves.in_flight if slot not in self._handled), waves.expected)
        if slot == waves.expected or me.speed or now < self._last_parry_turn:
            return
        wave = waves.shots[slot]
        stance = Stance(
            turn=now,
            x=me.x,
            y=me.y,
            direction=me.direction,
            gun_direction=me.gun_direction,
            first_shot=now + max(turns_to_cool(me.gun_heat, cooling), 1) + 1,
            their_aim=now + int(waves.scene.turns_to_shot) - 1,
            their_period=shot_period(wave["power"], cooling),
            way=self._way,
            haste=0.01 if self._parries or slot in self._strayed else 0.06,
        )
        line, doubt = self._sightlines.line(slot, slot in self._strayed)
        self._given_up |= doubt > WIDEST_DOUBT_PIXELS and self._parries < 3
        plan = plan_parry(wave, line, min(doubt, WIDEST_DOUBT_PIXELS), stance)
        if plan.sidestep < 0:
            self._handled[slot] = 0
            return
        self._parry, self._committed = Parry(plan.turn, plan.angle), plan.start == now
        if self._committed:
            self._handled[slot], self._last_parry_turn = plan.meeting, plan.turn
            self._way = -plan.way
            self._speeds.extend(plan.way * speed for speed in SIDESTEPS[plan.sidestep])
