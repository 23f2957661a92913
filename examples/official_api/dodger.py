"""A bot on the official API that dodges by gunrack's enemy waves, and leaves the shooting to it too.

gunrack battle "cmd:python dodger.py" orbiter
"""

from robocode_tank_royale.bot_api import Bot, BotInfo
from robocode_tank_royale.bot_api.events import GameStartedEvent, TickEvent

from gunrack.bot.adapter import Turret
from gunrack.movement import Circle, next_waves, predict


class Dodger(Bot):
    def __init__(self) -> None:
        super().__init__(BotInfo(name="Dodger", version="1.0", authors=["gunrack"]))
        self.turret = Turret(self, "champion")

    def run(self) -> None:
        while self.running:
            self.go()

    def on_game_started(self, event: GameStartedEvent) -> None:
        self.turret.start_game(event)

    def on_tick(self, event: TickEvent) -> None:
        world = self.turret.observe(event)
        if waves := next_waves(world):
            plans = [predict(world, Circle(waves[0], spin, outward=15), until=waves[0]) for spin in (1, -1)]
            plan = min(plans, key=lambda plan: self.turret.dangers.along(waves[0], plan.path))
            self.target_speed, self.turn_rate = plan.target_speed, plan.turn_rate
        else:
            self.target_speed = self.turn_rate = 0
        self.turret.work(event)


if __name__ == "__main__":
    Dodger().start()
