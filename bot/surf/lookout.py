"""Watches one enemy's gun: its waves in flight, what they teach, and the danger on each."""

from collections.abc import Callable

import numpy as np

from ...guns.pursuit import Pursuit
from ...guns.scene import Rows
from ...royale.events import (
    BulletFiredEvent,
    BulletHitBotEvent,
    BulletHitBulletEvent,
    BulletState,
    ScannedBotEvent,
)
from ...royale.geometry import length, relative_angle
from ...royale.jit import jit
from ...royale.messages import GameSetup, TickEventForBot
from ...royale.rules import MIN_POWER, bullet_speed, next_position, project
from ..shots import ShotDetector
from .bins import BINS, factor_of
from .danger import CONTEXT, FORGETTING, RECORD, Network, blend, fill_context, gun_skill, note_shot, note_test
from .estimators import (
    CURVES,
    DODGES,
    ESTIMATORS,
    SHAPES,
    SHOTS,
    VISITS,
    Memory,
    draw_curves,
    new_memories,
    remember,
)
from .plain_guns import FIRST_BELIEF, PLAIN_GUNS, foretell, weigh_miss, weigh_shot
from .shadows import BULLET, set_bullet
from .situation import FROM_SHOT, SITUATION, describe
from .threats import SLICES, sum_danger, tested_bins

OUR_BULLETS_KEPT = 16
FIRST_GUESS_AT_POWER = 1.9
SAME_POWER = 0.1
SAME_ORIGIN_PIXELS = 25.0
SHOTS_A_CLOCK_UNIT = 100


def curves_in_use(priors: bool, flattener: bool) -> np.ndarray:
    """1 or 0 for each curve."""
    learned = np.repeat([flattener or estimator.memory == SHOTS for estimator in ESTIMATORS], 2)
    return np.append(np.full(SHAPES, priors), learned).astype(np.float32)


class Lookout:
    """A wave is known by its slot in `pursuit`, where the enemy is the shooter and we are the target."""

    def __init__(self, setup: GameSetup, my_id: int, enemy_id: int, network: Network | None) -> None:
        """Without a `network` it only draws the curves that one is fitted to."""
        self.detector = ShotDetector(setup, enemy_id)
        self.pursuit = Pursuit(setup, 1)
        slots = self.pursuit.slots
        self.waves: Rows = self.pursuit.waves[:, -1]
        self.threats: list[int] = []
        """The waves that may yet hit us, oldest first. The last may be a shot that we only expect."""
        self.expected = -1
        """The shot that the enemy is thought to be aiming, or -1."""
        self.sums = np.zeros((slots, SLICES + 1))
        """Each threat's danger, as `sum_danger` leaves it."""
        self.changed = False
        """Whether the last tick changed the threats or their danger."""
        self.power = FIRST_GUESS_AT_POWER
        """Of the enemy's last shot."""
        self.shots = self.shots_this_round = 0
        self.revealed: list[tuple[int, float, bool]] = []
        """The bullets that showed in the last tick: slot, direction, and whether it was by hitting us."""
        self.aimed_from = [(0.0, 0.0)] * slots
        self.curves = np.zeros((slots, CURVES, BINS), np.float32)
        self.contexts = np.zeros((slots, CONTEXT), np.float32)
        self.curves_in_use = np.ones((CURVES, 1), np.float32)
        self.sees_shadows = True
        self.learning = True
        """Off while we stand still on purpose: every gun hits then, which says nothing of how it leads."""
        self.skill = 1.0
        self.belief = np.array(FIRST_BELIEF)
        """That the enemy has each of the plain guns, and last that it has another."""
        self.on_passed: Callable[[int], None] | None = None
        """Called with the slot of each real wave that passes."""

        self._ids = my_id, enemy_id
        self._arena = float(setup.arena_width), float(setup.arena_height)
        self._network = network
        self._memories = new_memories()
        self._records = np.zeros((len(FORGETTING), CURVES + 1), RECORD)
        self._situations = np.zeros((slots, len(SITUATION)), np.float32)
        self._chances = np.zeros((slots, BINS), np.float32)
        self._chances_by_gun = np.zeros((slots, PLAIN_GUNS + 1, BINS), np.float32)
        self._powers = np.array([self.power])
        self._bullets = np.zeros(OUR_BULLETS_KEPT, BULLET)
        self._bullets_fired = 0
        self._round = 0

    def observe(self, tick: TickEventForBot, enemy: ScannedBotEvent) -> None:
        """`enemy` is its latest scan in this round."""
        turn, pursuit = tick.turn_number, self.pursuit
        self.changed = tick.round_number != self._round
        if self.changed:
            self._round, self.expected, self.threats = tick.round_number, -1, []
            self._bullets["last_turn"], self.shots_this_round = -1, 0
        self.revealed.clear()
        scan = enemy if enemy.turn_number == turn else None
        if len(tick.events) > (scan is not None):
            self._follow_bullets(tick)
        if power := self.detector.observe(tick.round_number, turn, tick.events, scan):
            self._add_shot(turn, power)
        elif self.expected >= 0 and turn - self.waves[self.expected]["turn"] >= 2:
            self._forget_expected()

        visits, dodges = pursuit.observe(tick.round_number, turn, enemy, self.detector.gun_heat, tick.bot_state)
        if visits and turn % 2:  # one wave is much like the next
            _remember_passed(self._memories[VISITS], self._situations, pursuit.passing[0, :visits])
        if dodges:
            self._learn_from_passed(pursuit.passing[1, :dodges])
        if scan:
            self._launch(scan)
        if self.changed and self._network:
            bullets = self._bullets if self.sees_shadows else self._bullets[:0]
            for slot in self.threats:
                sum_danger(self.waves[slot], bullets, self._chances[slot], self.sums[slot])

    def _launch(self, scan: ScannedBotEvent) -> None:
        scene = self.pursuit.scene
        origin = next_position(scan.x, scan.y, scan.direction, scan.speed, scan.speed, *self._arena)
        self.pursuit.launch(self._powers, *origin)
        slot, turns_to_shot = _describe(scene.state, scene.track, self._situations, self.power, self.shots)
        self.aimed_from[slot] = scan.x, scan.y
        if self.expected < 0 and scan.energy > MIN_POWER and turns_to_shot <= 1 and (turns_to_shot or not self.threats):
            self.expected = slot
            self.waves[slot]["power"], self.waves[slot]["bullet_speed"] = self.power, bullet_speed(self.power)
            self.threats.append(slot)
            self._judge(slot)

    def _forget_expected(self) -> None:
        if self.expected >= 0:
            self.threats.remove(self.expected)
            self.expected, self.changed = -1, True

    def _add_shot(self, turn: int, power: float) -> None:
        self.shots += 1
        self.shots_this_round += 1
        slot = self.pursuit.add_bullet(turn, self.shots, power, 0.0)
        foreseen = slot == self.expected >= 0 and abs(power - self.power) < SAME_POWER
        self._forget_expected()
        self.threats = [other for other in self.threats if self.waves[other]["live"]]  # a long blindness drops waves
        self.power = self._powers[0] = power
        if slot >= 0:
            self.threats.append(slot)
            self.changed = True
            if not foreseen:
                self._judge(slot)

    def _judge(self, slot: int) -> None:
        wave, situation = self.waves[slot], self._situations[slot]
        curves, context = self.curves[slot], self.contexts[slot]
        situation[FROM_SHOT] = 0
        scene = self.pursuit.scene.at_launch[slot]
        draw_curves(self._memories, scene, wave, self.aimed_from[slot], situation, curves)
        curves *= self.curves_in_use
        fill_context(context, self._records, self._memories, situation, wave)
        if self._network:
            by_gun = self._chances_by_gun[slot]
            blend(self._network, context, curves, by_gun[PLAIN_GUNS])
            foretell(self.belief, scene, wave, self.aimed_from[slot], by_gun, self._chances[slot])
        self.changed = True

    def _learn_from_passed(self, passed: Rows) -> None:
        _remember_passed(self._memories[DODGES], self._situations, passed)
        for wave in passed:
            slot = int(wave["slot"])
            if self.learning:
                tested = tested_bins(wave, self._bullets)
                note_test(self._records, self.curves[slot], tested)
                self.skill = gun_skill(self._records, 0)
                if slot in self.threats:
                    weigh_miss(self.belief, self._chances_by_gun[slot], tested)
            if slot in self.threats:
                self.threats.remove(slot)
            if self.on_passed:
                self.on_passed(slot)

    def _follow_bullets(self, tick: TickEventForBot) -> None:
        my_id, enemy_id = self._ids
        for event in tick.events:
            if type(event) is BulletFiredEvent and event.bullet.owner_id == my_id:
                self._add_our_bullet(event.bullet, tick.turn_number)
            elif type(event) is BulletHitBotEvent:
                if event.bullet.owner_id == my_id:
                    self._end_our_bullet(event.bullet, tick.turn_number)
                elif (event.victim_id, event.bullet.owner_id) == self._ids:
                    self._learn_angle(event.bullet, tick.turn_number, True)
            elif type(event) is BulletHitBulletEvent and event.bullet.owner_id == my_id:
                self._end_our_bullet(event.bullet, tick.turn_number)
                if event.hit_bullet.owner_id == enemy_id:
                    self._learn_angle(event.hit_bullet, tick.turn_number, False)

    def _add_our_bullet(self, bullet: BulletState, turn: int) -> None:
        row = self._bullets[self._bullets_fired % OUR_BULLETS_KEPT]
        self._bullets_fired += 1
        set_bullet(row, bullet.x, bullet.y, bullet.direction, bullet_speed(bullet.power), turn)
        row["id"], self.changed = bullet.bullet_id, True

    def _end_our_bullet(self, bullet: BulletState, turn: int) -> None:
        bullets = self._bullets
        bullets["last_turn"][(bullets["id"] == bullet.bullet_id) & (bullets["last_turn"] > turn)] = turn
        self.changed = True

    def _learn_angle(self, bullet: BulletState, turn: int, hit: bool) -> None:
        def error(slot: int) -> float:
            wave = self.waves[slot]
            x, y = project(wave["x"], wave["y"], bullet.direction, (turn - wave["turn"] - 1) * wave["bullet_speed"])
            return length(x - bullet.x, y - bullet.y)

        slot = min((slot for slot in self.threats if slot != self.expected), key=error, default=-1)
        if slot < 0 or error(slot) > SAME_ORIGIN_PIXELS:
            return
        wave = self.waves[slot]
        factor = factor_of(wave, relative_angle(bullet.direction - wave["bearing"]))
        self.threats.remove(slot)
        self.revealed.append((slot, bullet.direction, hit))
        self.changed = True
        if self.learning:
            remember(self._memories[SHOTS], self._situations[slot], factor)
            note_shot(self._records, self.curves[slot], factor)
            weigh_shot(self.belief, self._chances_by_gun[slot], factor)
            for other in self.threats:
                self._judge(other)


@jit
def _describe(state: Rows, track: Rows, situations: np.ndarray, power: float, shots: int) -> tuple[int, int]:
    scene = state[0]
    describe(scene, track, bullet_speed(power), shots / SHOTS_A_CLOCK_UNIT, situations[scene.slot])
    return scene.slot, scene.turns_to_shot


@jit
def _remember_passed(memory: Memory, situations: np.ndarray, passed: Rows) -> None:
    for wave in passed:
        remember(memory, situations[wave.slot], factor_of(wave, (wave.low + wave.high) / 2))
