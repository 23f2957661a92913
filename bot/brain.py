"""The brain: a tick in, an intent out."""

import math

from ..arena.trusted import maker
from ..guns.racks import Racks
from ..movement.plan import Plan
from ..royale.messages import BotIntent, GameStartedEventForBot, TickEventForBot
from ..world.plugin import Bench
from ..world.world import World
from .gunner import Gunner
from .parts import make_parts
from .settings import BotSettings
from .team import team_messages

FREE_GUN_AND_RADAR = dict(
    BotIntent(
        adjust_gun_for_body_turn=True,
        adjust_radar_for_body_turn=True,
        adjust_radar_for_gun_turn=True,
        fire_assist=False,
    )
)
_make_intent = maker(BotIntent)


def free_intent(
    target_speed: float, turn_rate: float, gun_turn: float, radar_turn: float, firepower: float
) -> BotIntent:
    """For a gun and a radar that each turn free of what carries them."""
    if not math.isfinite(target_speed + turn_rate + gun_turn + radar_turn + firepower):
        raise ValueError("an intent with a number that is not finite")
    intent = FREE_GUN_AND_RADAR.copy()
    intent["target_speed"], intent["turn_rate"], intent["firepower"] = target_speed, turn_rate, firepower
    intent["gun_turn_rate"], intent["radar_turn_rate"] = gun_turn, radar_turn
    return _make_intent(intent)


class Brain:
    """A `Player`. What it learns lasts across rounds and ends with the game."""

    def __init__(self, settings: BotSettings, seed: int, name: str = "gunrack") -> None:
        self.name = name
        self.settings = settings
        self.seed = seed

    def start_game(self, start: GameStartedEventForBot) -> None:
        self.world = world = World(start, self.settings.rack.powers)
        self.racks = Racks(self.settings, world, self.seed)
        self._bench = Bench()
        self.dangers, self.movement, firepower, self._radar = make_parts(self.settings, world, self.seed, self._bench)
        self.gunner = Gunner(self.settings, world, self.racks, firepower, self.seed)
        self.plan = Plan()
        """The last turn's."""

    @property
    def reads_bullet_states(self) -> bool:
        """The `World` follows bullets by their events. A subclass may want more."""
        return type(self) is not Brain

    @property
    def takes_plain_ticks(self) -> bool:
        return type(self) is Brain

    @property
    def benched(self) -> Bench:
        """The guns and plug-ins that have failed in this game."""
        bench = Bench()
        for each in (self._bench, *(rack.benched for rack in self.racks.values())):
            bench |= each
        return bench

    @property
    def shield_shots(self) -> int:
        return self.gunner.shield_shots

    @property
    def shield_hits(self) -> int:
        return self.gunner.shield_hits

    def answer(self, tick: TickEventForBot) -> BotIntent:
        self.observe(tick)
        return self.act(self.movement.plan(self.world))

    def observe(self, tick: TickEventForBot) -> None:
        self.world.observe(tick)
        self.racks.learn()
        self.gunner.firepower.observe(self.world, self.plan)
        if self.movement.uses_danger:
            self.dangers.observe(learning=not self.plan.shielding)

    def act(self, plan: Plan) -> BotIntent:
        """Work the gun and the radar of a tank that follows `plan`."""
        self.plan, world = plan, self.world
        origin = world.next_position(plan.target_speed)
        world.launch_waves(origin)
        firepower, gun_turn = self.gunner.work(plan, origin)
        intent = free_intent(plan.target_speed, plan.turn_rate, gun_turn, self._radar.turn(world, origin), firepower)
        if world.teammate_ids:
            intent.team_messages = team_messages(world, plan, self.gunner.target)
        return intent
