"""Duels between the champion and made-up enemies, with the engine's truth at hand."""

import itertools
import random

from gunrack.arena.game import Game
from gunrack.bot.brain import Brain
from gunrack.bot.presets import load_settings
from gunrack.royale.events import ScannedBotEvent
from gunrack.royale.geometry import bearing, relative_angle
from gunrack.royale.messages import BotIntent, GameSetup
from gunrack.sparring.catalog import SPARRING

CHEAP_GUN = ["rack.guns=[linear]", "policy.gun=linear"]


def champion(*overrides, seed=1):
    return Brain(load_settings("champion", overrides), seed)


def turns_of(players, rounds=1, seed=1, poses=None, **setup):
    """Yields the game and the first player's tick after every turn that it has answered."""
    game = Game(GameSetup(number_of_rounds=rounds, **setup), len(players), seed)
    for slot, player in enumerate(players):
        player.start_game(game.start_for(slot))
    while not game.over:
        game.start_round(poses)
        while not game.round_over:
            ticks = dict(game.step())
            for slot, tick in ticks.items():
                game.order(slot, players[slot].answer(tick))
            if 0 in ticks:
                yield game, ticks[0]


class Turret:
    """Moves as a sparring bot does, and fires straight at its target, give or take `scatter` degrees.

    `errors` adds so many degrees to the aim of each turn.
    """

    name = "turret"

    def __init__(self, legs="sitting-duck", scatter=0.0, power=2.0, errors=None):
        self.errors = errors or itertools.repeat(0.0)
        self.legs, self.scatter, self.power, self.random = SPARRING[legs](1), scatter, power, random.Random(1)

    def start_game(self, start):
        self.legs.start_game(start)

    def answer(self, tick):
        me, legs = tick.bot_state, self.legs.answer(tick)
        intent = BotIntent(
            target_speed=legs.target_speed,
            turn_rate=legs.turn_rate,
            radar_turn_rate=45,
            adjust_gun_for_body_turn=True,
            adjust_radar_for_body_turn=True,
            adjust_radar_for_gun_turn=True,
            fire_assist=False,
        )
        for scan in tick.events:
            if isinstance(scan, ScannedBotEvent):
                sight = bearing(me.x, me.y, scan.x, scan.y)
                sweep = relative_angle(sight - me.radar_direction)
                intent.radar_turn_rate = sweep + (10 if sweep > 0 else -10)
                aim = sight + self.random.uniform(-self.scatter, self.scatter) + next(self.errors)
                intent.gun_turn_rate, intent.firepower = relative_angle(aim - me.gun_direction), self.power
        return intent
