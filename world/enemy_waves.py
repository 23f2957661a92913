"""One enemy's waves at us: the shots that it has fired, the one that it is about to, and the bullets that showed."""

from typing import NamedTuple

from ..royale.events import BulletState
from ..royale.geometry import bearing, length
from ..royale.jit import bind, jit
from ..royale.messages import GameSetup
from ..royale.rules import MAX_SPEED, MIN_POWER, bullet_speed, next_position, project
from .records import Floats, Point, Row, Rows
from .scene import look_from
from .shots import FIRST_GUESS_AT_POWER, detect_shot, new_account
from .wave_manager import Arrays, Five, WaveManager, launch_from, move_waves
from .waves import add_bullet, wave_radius

SAME_POWER = 0.1
SAME_ORIGIN_PIXELS = 25.0


class Revealed(NamedTuple):
    """An enemy's bullet that showed its angle, by hitting us or one of our bullets."""

    wave: Row
    direction: float
    hit: bool
    others: Rows
    """The shooter's other waves in flight just then."""


class EnemyWaves(WaveManager):
    """A wave is known by its slot in `shots`. A virtual wave leaves in every turn, as from a gun of ours."""

    def __init__(self, setup: GameSetup, shooter: int) -> None:
        super().__init__(setup, [FIRST_GUESS_AT_POWER])
        self.waves["shooter"] = shooter
        self.shots: Rows = self.waves[:, -1]
        self.accounts = new_account(setup)
        self.in_flight: list[int] = []
        """The shots that may yet hit us, in the order that they were noticed. The last may be the `expected` one."""
        self.expected = -1
        """In a duel, the shot that the enemy is thought to be aiming, or -1."""
        self.power = FIRST_GUESS_AT_POWER
        """Of its last shot."""
        self.fired = self.fired_this_round = 0
        self.aimed_from = [(0.0, 0.0)] * self.slots
        """Where the enemy was as it aimed each wave."""

        # The news of the last tick.
        self.changed = False
        self.revealed: list[Revealed] = []
        self.shot_power = 0.0
        """0 unless it fired."""
        self.new_shot = -1
        """The slot of that shot, unless it came just as expected."""
        self.missed: list[int] = []
        """The shots that passed without showing their bullets."""
        self.launched = -1
        """The slot of its virtual wave, or -1."""

        self._expected_turn = 0
        self._follow = bind(_follow, (self.arrays, self.accounts, self.scene.at_launch, self.powers))

    def start_round(self) -> None:
        self.accounts["turn"], self.in_flight, self.expected, self.fired_this_round = 0, [], -1, 0

    def reveal(self, bullet: BulletState, turn: int, hit: bool) -> None:
        """Before `follow`, with `revealed` emptied."""

        def error(slot: int) -> float:
            wave = self.shots[slot]
            x, y = project(wave["x"], wave["y"], bullet.direction, wave_radius(wave, turn))
            return length(x - bullet.x, y - bullet.y) - wave["doubt"] * (wave["bullet_speed"] + MAX_SPEED)

        slot = min((slot for slot in self.in_flight if slot != self.expected), key=error, default=-1)
        if slot >= 0 and error(slot) <= SAME_ORIGIN_PIXELS:
            self.in_flight.remove(slot)
            wave = self.shots[[slot]][0]
            direction = bearing(wave["x"], wave["y"], bullet.x, bullet.y) if wave["doubt"] else bullet.direction
            self.revealed.append(Revealed(wave, direction, hit, self.shots[self.in_flight]))

    def follow(
        self, when: tuple[int, int, int], me: Five, enemy: Five, seen: bool, changes: Point, melee: bool
    ) -> None:
        """Take in a tick. Tanks are x, y, direction, speed and energy, and `changes` are `detect_shot`'s.

        `when` is the round, the turn, and how many turns old the news of the enemy's energy is.
        """
        self.shot_power, slot, visits, shots, self.launched, turns_to_shot = self._follow(
            when, me, enemy, seen, changes, melee
        )
        self.passed, self.passed_shots = self._passed(visits, shots)
        self.changed, self.new_shot = bool(self.revealed), -1
        expected = self.expected
        if expected >= 0 and (self.shot_power or when[1] - self._expected_turn >= 2):
            self.in_flight.remove(expected)
            self.expected, self.changed = -1, True
        if slot >= 0:
            self.in_flight.append(slot)
            self.changed = True
            self.new_shot = -1 if slot == expected and abs(self.shot_power - self.power) < SAME_POWER else slot
        if shots:
            self.missed = [slot for slot in self.passed_shots["slot"].tolist() if slot in self.in_flight]
            self.in_flight = [slot for slot in self.in_flight if slot not in self.missed]
        if self.shot_power:
            self.power, self.fired, self.fired_this_round = self.shot_power, self.fired + 1, self.fired_this_round + 1
            live = self.shots["live"]
            self.in_flight = [slot for slot in self.in_flight if live[slot]]  # one that began beyond us never passes
        if self.launched >= 0:
            self.aimed_from[self.launched] = enemy[:2]
            aiming = turns_to_shot == 1 or (turns_to_shot == 0 and not self.in_flight)
            if aiming and not melee and self.expected < 0 and enemy[4] > MIN_POWER:
                self.expected, self._expected_turn, self.changed = self.launched, when[1], True
                self.in_flight.append(self.launched)


@jit
def _follow(
    own: tuple[Arrays, Rows, Rows, Floats],
    when: tuple[int, int, int],
    me: Five,
    enemy: Five,
    seen: bool,
    changes: Point,
    melee: bool,
) -> tuple[float, int, int, int, int, int]:
    arrays, accounts, at_launch, powers = own
    flights, waves, _, state, _ = arrays
    account, scene, turn = accounts[0], state[0], when[1]
    x, y, direction, speed, energy = enemy
    before_x, before_y, before_turn = account.seen_x, account.seen_y, account.seen_turn
    shot, slot, launched = detect_shot(account, turn, enemy, seen, changes, melee), -1, -1
    if shot.power:
        scene.shot_power, scene.since_shot, powers[0] = shot.power, -1, shot.power
        if not melee:
            slot = add_bullet(flights[0], waves, turn, account.shots, shot.power, 0.0)
    visits, shots = move_waves(arrays, account.cooling_rate, when[0], turn, (x, y, energy, account.gun_heat), me)
    if shot.power and melee:
        fired = (shot.earliest + turn) // 2 - when[2]
        share = max(fired - 1 - before_turn, 0) / max(turn - before_turn, 1)  # a bullet leaves before its tank moves
        origin = before_x + (x - before_x) * share, before_y + (y - before_y) * share
        slot = add_bullet(flights[0], waves, fired, account.shots, shot.power, 0.0)
        if slot >= 0:
            _move_origin(waves[slot], at_launch[slot], origin)
            waves[slot, -1].doubt, waves[slot, -1].certainty = (turn - shot.earliest + when[2]) / 2, shot.certainty
    if seen or melee:
        x, y = next_position(x, y, direction, speed, speed, scene.width, scene.height)
        launch_from(arrays, at_launch, powers, x, y)
        launched = scene.slot
        waves[launched, -1].power, waves[launched, -1].bullet_speed = powers[0], bullet_speed(powers[0])
    return shot.power, slot, visits, shots, launched, scene.turns_to_shot


@jit
def _move_origin(waves: Rows, scene: Row, origin: Point) -> None:
    """They were launched from where the enemy had last been seen."""
    orbit = scene.orbit
    look_from(scene, origin[0], origin[1])
    scene.orbit = orbit
    for wave in waves:
        wave.x, wave.y, wave.bearing, wave.distance = origin[0], origin[1], scene.bearing, scene.distance
