"""Sparring bots for melee and teams. Two of one kind make a team."""

from ..bot.brain import Brain
from ..bot.settings import BotSettings
from ..movement.melee import MinimumRisk
from ..movement.settings import MeleeSettings
from ..royale.messages import GameStartedEventForBot
from ..world.world import World
from .partner import Partner

FROZEN_MINIMUM_RISK = MeleeSettings(stride=170.0, head_on_cost=1.5, nearest_cost=1.5, trail_cost=0.35)


class Skirmisher(Partner):
    """Drives to the point of least risk, and fires a guess-factor gun at its nearest enemy."""

    name = "skirmisher"
    gun = "guess-factor"

    def start_game(self, start: GameStartedEventForBot) -> None:
        super().start_game(start)
        self._movement = MinimumRisk(FROZEN_MINIMUM_RISK, self.rng)

    def drive(self, world: World) -> tuple[float, float]:
        plan = self._movement.plan(world)
        return plan.target_speed, plan.turn_rate


class Veteran(Brain):
    """The same movement under the melee gun, with team reports, and a wave surfer once one enemy is left."""

    reads_bullet_states = False

    def __init__(self, seed: int) -> None:
        settings = {
            "rack": {"guns": ["ace"], "powers": [2.0], "virtual": False},
            "policy": {"kind": "only", "gun": "ace"},
            "surf": {"shield": False},
            "melee": FROZEN_MINIMUM_RISK.model_dump() | {"surf": False},
            "firepower": {"kind": "fixed", "fixed": 1.9},
        }
        super().__init__(BotSettings.model_validate(settings), seed, "veteran")
