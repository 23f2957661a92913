"""The movement of weaver.py, on the official API."""

from robocode_tank_royale.bot_api import Bot, BotInfo

from gunrack.bot.adapter import Turret


class Weaver(Bot):
    def __init__(self):
        super().__init__(BotInfo(name="Weaver", version="1.0", authors=["gunrack"]))
        self.turret = Turret(self, "champion")

    def run(self):
        while self.running:
            self.target_speed, self.turn_rate = 8 if self.turn_number // 40 % 2 else -8, 3
            self.go()

    def on_game_started(self, event):
        self.turret.start_game(event)

    def on_tick(self, event):
        self.turret.work(event)


Weaver().start()
