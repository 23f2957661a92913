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
from .parry import Interception, Stance, arrival, plan_parry, sidestep_speeds
from .sightlines import Sightlines

LEAKS = (21.0, 0.05), (35.0, 0.016)
"""Damage, and a share of that stopped. With more than any of these let through, surfing would score better."""
LEAST_SECOND_CHANCE = 0.15
"""A second try that is less likely only delays the shot at the next bullet."""
DODGING_TURNS = 20
"""So long before a bullet arrives, there is time for a second try and then for a dodge."""
JUDGING_SHOTS = range(7, 20)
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
        self._sightlines = Sightlines(enemy)
        self._settling_turn = turns_to_cool(START_GUN_HEAT, world.setup.gun_cooling_rate) - SETTLING_TURNS
        self._surfed_round = self._surfed_rounds = self._parries = self._last_parry_turn = 0
        self._stopped = self._leaked = 0.0
        self._way = 1.0
        self._speeds: deque[float] = deque()
        self._handled: dict[int, Interception] = {}
        """By slot, the waves dealt with."""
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
            self._sightlines.untried.clear()
            self._last_parry_turn = 0
        for wave, direction, hit, _ in self._waves.revealed:
            self._learn(wave, direction, hit)
        self._check_parries()
        self._given_up |= self._game_is_better_surfed()
        distance = length(enemy.x - me.x, enemy.y - me.y)
        if world.turn < self._settling_turn and not after_melee:  # while guns are hot, there is time to back off
            self._cramped |= distance < (ROOMY if self._habits.chases else CLOSE)
            return not (self._cramped or self._given_up)
        if after_melee or self._round_is_better_surfed(me, enemy, distance):
            self._surfed_round = world.round
            self._surfed_rounds += 1
            return False
        return not self._given_up

    def _game_is_better_surfed(self) -> bool:
        """A shielded round scores only for survival, so a tank that is easy to hit is worth more shot."""
        return (
            self._is_too_much(self._leaked)
            or self._surfed_rounds > 2 + self._world.round / 4
            or (self._habits.has_driven and not self._habits.steers and self._waves.fired in JUDGING_SHOTS)
        )

    def _is_too_much(self, leaked: float) -> bool:
        return any(leaked > damage + share * self._stopped for damage, share in LEAKS)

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
        if not self._sightlines.learn(wave.slot, direction) and hit and self._leaked > self._stopped:
            self._given_up |= self._is_not_worth_a_hit(wave)  # another is on its way, and there is time to dodge it

    def _check_parries(self) -> None:
        """A bullet that is still coming after ours has passed it was not in the shadow, and gets a second try."""
        waves, sightlines = self._waves, self._sightlines
        self._handled = {slot: plan for slot, plan in self._handled.items() if slot in waves.in_flight}
        sightlines.untried = {slot: left for slot, left in sightlines.untried.items() if slot in waves.in_flight}
        for slot in [slot for slot, plan in self._handled.items() if plan.meeting == self._world.turn]:
            wave, me = waves.shots[slot], self._world.me
            last_chance = slot in sightlines.untried or arrival(wave, me.x, me.y) < self._world.turn + DODGING_TURNS
            if last_chance or self._leaked > self._stopped / 3:
                self._given_up |= self._is_not_worth_a_hit(wave)
            if slot not in sightlines.untried:
                sightlines.note_miss(slot, self._handled.pop(slot).shadow)

    def _is_not_worth_a_hit(self, wave: Row) -> bool:
        """A hit shows the gun's rule. That is no use against easy prey, nor if the hit itself ends the trial."""
        easy_prey = not (self._parries or self._habits.steers)
        return easy_prey or self._is_too_much(self._leaked + bullet_damage(wave["power"]))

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
            haste=0.01 if self._parries else 0.04,
        )
        plan = plan_parry(wave, *self._sightlines.guesses(slot), stance)
        if plan.chance < (LEAST_SECOND_CHANCE if slot in self._sightlines.untried else 1e-6):
            self._given_up |= self._is_not_worth_a_hit(wave)
            self._handled[slot] = plan._replace(meeting=0)
            return
        self._parry, self._committed = Parry(plan.turn, plan.angle), plan.start == now
        if self._committed:
            self._handled[slot], self._last_parry_turn = plan, plan.turn
            self._way = -math.copysign(1.0, plan.sidestep or -self._way)
            self._sightlines.note_step(plan.sidestep)
            self._speeds.extend(sidestep_speeds(plan.sidestep))
