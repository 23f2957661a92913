"""A rack for each opponent, fed from a bot's own ticks. Live play and replays of it both go through here."""

from ..royale.events import ScannedBotEvent
from ..royale.messages import GameStartedEventForBot, TickEventForBot
from ..royale.rules import DISABLED_BELOW_ENERGY, next_position
from .rack import Rack
from .settings import GunnerySettings


class Armoury:
    """Each tick, call `observe`, decide how to move, then call `aim`."""

    def __init__(
        self, settings: GunnerySettings, start: GameStartedEventForBot, seed: int, distributions: bool = False
    ) -> None:
        self.racks: dict[int, Rack] = {}
        """By opponent's id. Teammates have none."""
        self.scans: dict[int, ScannedBotEvent] = {}
        """The opponents seen in the last tick."""
        self._start = start
        self._arena = float(start.game_setup.arena_width), float(start.game_setup.arena_height)
        self._new_rack = lambda: Rack(settings, start.game_setup, seed, distributions)
        self._spare: Rack | None = self._new_rack()  # so that the first scan of a duel costs no more than the rest

    def observe(self, tick: TickEventForBot) -> None:
        self.scans = scans = {}
        for event in tick.events:
            if type(event) is ScannedBotEvent and (seen := event.scanned_bot_id) not in self._start.teammate_ids:
                scans[seen] = event
                if seen not in self.racks:
                    self.racks[seen], self._spare = self._spare or self._new_rack(), None
        has_other_events = len(tick.events) > len(scans)
        for opponent, rack in self.racks.items():
            if has_other_events:
                rack.note_bullets(tick.events, self._start.my_id, opponent)
            rack.observe(tick.round_number, tick.turn_number, tick.bot_state, scans.get(opponent))

    def next_position(self, tick: TickEventForBot, target_speed: float) -> tuple[float, float]:
        """Where the intent that answers `tick` will take the bot."""
        me = tick.bot_state
        if me.energy < DISABLED_BELOW_ENERGY:
            return me.x, me.y
        return next_position(me.x, me.y, me.direction, me.speed, target_speed, *self._arena)

    def aim(self, origin: tuple[float, float], target: int = -1, shot_gun: int = -1, shot_power: float = 0.0) -> None:
        """Aim from the `next_position` at every opponent seen. One gun of `target`'s rack also aims a real shot."""
        for opponent in self.scans:
            self.racks[opponent].aim(*origin, shot_gun if opponent == target else -1, shot_power)
