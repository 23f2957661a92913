"""The movement of weaver_bot.py, as a plug-in."""

from gunrack.movement import Movement, Plan


class Weaver(Movement):
    def plan(self, world):
        return Plan(8 if world.turn // 40 % 2 else -8, 3)
