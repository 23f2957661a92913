"""The danger on every enemy wave: what its model says, less what our bullets shade."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...config.plugins import load_class
from ...learn.factors import factor_of
from ...royale.geometry import escape_angle, relative_angle
from ...royale.jit import bind
from ...world.plugin import Bench
from ...world.records import Row, Singles, reserve
from ...world.tanks import Enemy
from ...world.waves import touched_offsets
from ...world.world import World
from ..settings import SurfSettings
from .attention import mix_melee
from .blend import Blend
from .melee import MeleeDanger
from .model import BINS, FACTORS, Danger, bin_of
from .slices import SLICES, danger_between, slices_a_degree, sum_danger, tested_bins

FIRST_INTEREST, MOST_INTEREST, PRIOR_CHANCES = 0.15, 0.7, 4.0
MEETING_TURNS = 16
"""Until then, guns are hot and only one enemy a turn gets its model, since a game's first turns are its slowest."""
BLIND_HIT_PIXELS = 30.0
"""A blind shot hits about as often as this is a share of the distance."""

NewModel = Callable[[Enemy], Danger]


class EnemyDanger:
    """Tells one enemy's model what happens, and keeps what it says of each wave."""

    def __init__(self, world: World, enemy: Enemy, model: Danger, shadows: bool, melee: MeleeDanger | None) -> None:
        self.enemy, self.model, self._melee = enemy, model, melee
        self.chances = np.full((enemy.incoming.slots, BINS), 1 / BINS, np.float32)
        """By slot."""
        self.sums = reserve((enemy.incoming.slots, SLICES + 1), float)
        """By slot, as `sum_danger` leaves them."""
        self.changed = False
        """Whether the last tick changed the waves or their danger."""
        self.threat = [1.0] * enemy.incoming.slots
        """In melee, by slot: about the chance of a hit on a tank that does not dodge."""
        self.interest = FIRST_INTEREST
        """In melee: how often it shoots at us when other tanks are much nearer to it."""
        self._at_us = np.ones((enemy.incoming.slots, BINS), np.float32)
        """By slot and bin, the chance that a bullet there was meant for us."""
        self._attention = [1.0] * enemy.incoming.slots
        self._far_hits, self._far_chances = FIRST_INTEREST * PRIOR_CHANCES, PRIOR_CHANCES
        self._world = world
        shades = world.bullets.rows if shadows else world.bullets.rows[:0]
        self._sum_danger = bind(sum_danger, enemy.incoming.shots, shades, self.chances, self.sums)
        self._next_tick, self._since = (0, 0), 0

    def observe(self, learning: bool = True) -> None:
        world, waves, model = self._world, self.enemy.incoming, self.model
        self.changed = waves.changed or world.bullets_changed
        # After a gap, the model has not seen what the waves in flight were aimed at.
        if self._next_tick != (world.round, world.turn):
            self._since, self.changed, self.chances[waves.in_flight] = world.turn, True, 1 / BINS
        self._next_tick = world.round, world.turn + 1
        for wave, direction, _, others in waves.revealed if learning else ():
            if wave["turn"] >= self._since:
                self._learn_bullet(wave, factor_of(wave, relative_angle(direction - wave["bearing"])))
                for other in others:
                    self.judge(other)
        if waves.new_shot >= 0:
            self.judge(waves.shots[waves.new_shot])
        if len(waves.passed):
            model.learn(waves.passed)
        if len(waves.passed_shots):
            for wave in waves.passed_shots:
                if wave["turn"] >= self._since:
                    self._learn_shot(wave, tested_bins(wave, world.bullets.rows) if learning else None)
        if waves.launched >= 0:
            model.observe(waves.scene)
            if waves.launched == waves.expected:
                self.judge(waves.shots[waves.expected])
        if self.changed:
            for slot in waves.in_flight:
                self._sum_danger(slot)

    def _is_far(self, slot: int) -> bool:
        """Where we are the likely target, hits say how it aims and not at whom."""
        return self._attention[slot] < (1 + self.interest) / 2

    def _learn_bullet(self, wave: Row, factor: float) -> None:
        slot = wave["slot"]
        if self._at_us[slot, bin_of(factor)] > 0.5:
            self.model.learn_bullet(wave, factor)
        if self._is_far(slot):
            self._far_hits += float(self._at_us[slot, bin_of(factor)]) * self.interest / self._attention[slot]

    def _learn_shot(self, wave: Row, tested: Singles | None) -> None:
        slot = wave["slot"]
        if tested is not None and self._attention[slot] < 1:
            if self._is_far(slot):
                self._far_chances += float(tested @ (self.chances[slot] * self._at_us[slot])) / self._attention[slot]
                self.interest = min(self._far_hits / self._far_chances, MOST_INTEREST)
            tested *= self._attention[slot] * wave["certainty"]
        self.model.learn_shot(wave, tested, slot in self.enemy.incoming.missed)

    def judge(self, wave: Row) -> None:
        if wave["turn"] < self._since:
            return
        chances = self.model.chances(wave)
        if not isinstance(self.model, Blend):
            chances = np.asarray(chances, float)
            if chances.shape != FACTORS.shape or not np.isfinite(chances.sum()) or chances.min() < 0:
                raise ValueError(f"chances must give {BINS} finite numbers, none below 0")
            chances = chances / chances.sum() if chances.any() else 1 / BINS
        slot, world = wave["slot"], self._world
        self.chances[slot] = chances
        if world.duel:
            self._attention[slot] = self._at_us[slot] = 1.0
        else:
            outputs = self.chances[slot], self._at_us[slot]
            self._attention[slot] = mix_melee(wave, world.crowd, world.two_sides, self.interest, *outputs)
            if (melee := self._melee) and not world.two_sides:
                plain_gun = 0.0 if self.model.belief is None else 1 - self.model.belief[-1]
                melee.aimed[:], melee.chances[:] = chances, self.chances[slot]
                melee.judge(wave, (self.interest, self._attention[slot], self.model.skill, plain_gun))
                self.chances[slot] = melee.chances
            self.threat[slot] = (
                float(self.chances[slot].sum()) * BLIND_HIT_PIXELS / max(wave["distance"], BLIND_HIT_PIXELS)
            )


class Dangers(dict[int, EnemyDanger]):
    """By enemy's id. A model that fails is benched for ours."""

    def __init__(self, settings: SurfSettings, world: World, bench: Bench, users: NewModel | None = None) -> None:
        self._settings, self._world, self._bench, self._users = settings, world, bench, users
        self.in_melee = True
        self.melee: MeleeDanger | None = None
        if settings.melee_network and world.setup.max_number_of_participants != 2:
            self.melee = MeleeDanger(world, settings.melee_model)

    def observe(self, learning: bool) -> None:
        if self.melee and self.in_melee and not self._world.duel:
            self.melee.observe()
        known = len(self)
        for enemy in self._world.enemies.values() if self.in_melee or self._world.duel else ():
            if enemy.id not in self and len(self) > known and self._world.turn < MEETING_TURNS:
                continue
            try:
                if enemy.id not in self:
                    model = self._users(enemy) if self._users else Blend(self._settings, self._world, enemy)
                    self[enemy.id] = EnemyDanger(self._world, enemy, model, self._settings.shadows, self.melee)
                self[enemy.id].observe(learning)
            except Exception as error:
                if not self._users:
                    raise
                self._bench.add("danger model", load_class(self._settings.danger, Danger).name, error)
                self._users = None
                self.clear()
                self.observe(learning)
                return

    def between(self, wave: Row, low: float, high: float) -> float:
        """The chance that the wave's bullet is between two offsets from its bearing, and meets none of ours."""
        if danger := self.get(wave.shooter):
            return danger_between(danger.sums, wave.slot, slices_a_degree(wave), float(low), float(high))
        escape = escape_angle(wave.bullet_speed)
        return max(min(high, escape) - max(low, -escape), 0.0) / (2 * escape) * wave.certainty

    def along(self, wave: Row, path: Sequence[Any]) -> float:
        """The chance that the wave's bullet hits a tank that is at these poses or (x, y), from this turn on."""
        return self.between(wave, *touched_offsets(wave, self._world.turn, np.ascontiguousarray(path, float)))
