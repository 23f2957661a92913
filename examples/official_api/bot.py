"""A bot on the official API that drives by itself and leaves the shooting to gunrack.

gunrack battle "cmd:python bot.py" linear
"""

from robocode_tank_royale.bot_api import Bot, BotInfo
from robocode_tank_royale.bot_api.events import GameEndedEvent, GameStartedEvent, TickEvent

import config
from gunrack.bot.adapter import Turret


class Weaver(Bot):
    def __init__(self) -> None:
        super().__init__(BotInfo(name="Weaver", version="1.0", authors=["gunrack"]))
        self.turret = Turret(self, config.PRESET, config.OVERRIDES)

    def run(self) -> None:
        while self.running:
            self.go()

    def on_game_started(self, event: GameStartedEvent) -> None:
        self.turret.start_game(event)

    def on_tick(self, event: TickEvent) -> None:
        self.target_speed = 8 if event.turn_number // config.LEG_TURNS % 2 else -8
        self.turn_rate = 3
        self.turret.work(event)  # after the speed is set, since the guns aim from where it takes the tank

    def on_game_ended(self, event: GameEndedEvent) -> None:
        for name, gun in self.turret.guns.items():
            print(f"{name}: {gun.hits} virtual hits in {gun.samples}", flush=True)


if __name__ == "__main__":
    Weaver().start()
