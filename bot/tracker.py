"""Who is on the field, where each was last seen, and whom to shoot at."""

import math

from ..royale.events import BotDeathEvent, BulletHitBotEvent, ScannedBotEvent
from ..royale.messages import GameStartedEventForBot, TickEventForBot

KEEP_TARGET_DISCOUNT = 0.8
"""A new target must be this much nearer, or the gun would swing between two for ever."""


class Tracker:
    def __init__(self, start: GameStartedEventForBot) -> None:
        self.opponents: dict[int, ScannedBotEvent] = {}
        """The last scan this round of each opponent thought to be alive."""
        self.teammates: dict[int, ScannedBotEvent] = {}
        self.target: ScannedBotEvent | None = None
        self.new_round = False
        """Whether the last tick was the first of its round."""
        self.cooling_rate = start.game_setup.gun_cooling_rate
        self._teammate_ids = start.teammate_ids
        self._round = 0

    def observe(self, tick: TickEventForBot) -> None:
        self.new_round, self._round = tick.round_number != self._round, tick.round_number
        opponents = self.opponents
        if self.new_round:
            opponents.clear()
            self.teammates.clear()
        dead = []
        for event in tick.events:
            if type(event) is ScannedBotEvent:
                (self.teammates if event.scanned_bot_id in self._teammate_ids else opponents)[event.scanned_bot_id] = (
                    event
                )
            elif type(event) is BotDeathEvent or (type(event) is BulletHitBotEvent and event.energy < 0):
                dead.append(event.victim_id)
        for victim in dead:
            opponents.pop(victim, None)
            self.teammates.pop(victim, None)
        # Servers before 1.2 tell a bot of no deaths: the count falls, and the dead are those not seen again.
        while len(opponents) > max(tick.bot_state.enemy_count, 0):
            del opponents[min(opponents, key=lambda opponent: opponents[opponent].turn_number)]
        self.target = self._choose_target(tick) if len(opponents) > 1 else next(iter(opponents.values()), None)

    def _choose_target(self, tick: TickEventForBot) -> ScannedBotEvent:
        me, current = tick.bot_state, self.target.scanned_bot_id if self.target else None

        def cost(scan: ScannedBotEvent) -> float:
            nearness = math.hypot(scan.x - me.x, scan.y - me.y) + scan.energy
            return nearness * (KEEP_TARGET_DISCOUNT if scan.scanned_bot_id == current else 1)

        return min(self.opponents.values(), key=cost)
