"""What an enemy's driving says of it."""

import math

from ...royale.events import ScannedBotEvent
from ...royale.geometry import relative_angle
from ...royale.messages import BotState
from ...royale.rules import max_body_turn

MEMORY_TURNS = 150
CHASING_SPEED = 4.0
JUDGED_TURNS = 600
SAME_DEGREES = 1e-6
STEERING_SHARE = 0.25


class Habits:
    """Only the turns in which it moves count: a rammer stands still at the start, and when it has arrived."""

    def __init__(self) -> None:
        self.chases = False
        self.steers = False
        """Whether it keeps adjusting its course, as a tank that circles us must. Others drive in lines and arcs."""
        self._advancing_speed = self._turn_rate = 0.0
        self._moving_turns = self._steering_turns = 0
        self._last: ScannedBotEvent | None = None

    def observe(self, me: BotState, enemy: ScannedBotEvent) -> None:
        last, self._last = self._last, enemy
        if not (last and enemy.turn_number == last.turn_number + 1 and enemy.speed):
            return
        self._moving_turns += 1
        towards_us = math.atan2(me.y - enemy.y, me.x - enemy.x) - math.radians(enemy.direction)
        news = enemy.speed * math.cos(towards_us) - self._advancing_speed
        self._advancing_speed += news / min(self._moving_turns, MEMORY_TURNS)
        self.chases = self._advancing_speed > CHASING_SPEED
        if self._moving_turns <= JUDGED_TURNS:
            turn_rate = abs(relative_angle(enemy.direction - last.direction))
            unsteered = 0.0, self._turn_rate, max_body_turn(enemy.speed)
            self._steering_turns += all(abs(turn_rate - rate) > SAME_DEGREES for rate in unsteered)
            self._turn_rate = turn_rate
            self.steers = self._steering_turns > STEERING_SHARE * self._moving_turns
