"""A bot on the `robocode-tank-royale` package: a client that we did not write. Its identity comes from the booter."""

from robocode_tank_royale.bot_api import Bot, Color


class Turret(Bot):
    def run(self):
        self.bullet_color = Color.from_rgb(255, 0, 0)
        while self.running:
            self.turn_gun_left(20)

    def on_scanned_bot(self, event):
        self.set_turn_gun_left(self.gun_bearing_to(event.x, event.y))
        self.set_fire(3)

    def on_game_ended(self, event):
        print(f"turret scored {event.results.total_score}", flush=True)


if __name__ == "__main__":
    Turret().start()
