import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from gunrack.arena.game import Game
from gunrack.royale.events import BulletHitBulletEvent
from gunrack.royale.messages import BotIntent, GameSetup
from gunrack.world.shadows import new_bullet, shadow
from gunrack.world.waves import WAVE

US, THEM = (2200.0, 2500.0), (2700.0, 2500.0)
THEIR_TURN = 14


def bullets_meet(our_angle, our_power, our_turn, their_angle, their_power):
    game = Game(GameSetup(arena_width=5000, arena_height=5000, gun_cooling_rate=1), 2, 0)
    game.start_round([(*US, our_angle % 360), (*THEM, their_angle % 360)])
    while game.turn_number < 70:
        game.order(0, BotIntent(firepower=our_power * (game.turn_number + 1 == our_turn), fire_assist=False))
        game.order(1, BotIntent(firepower=their_power * (game.turn_number + 1 == THEIR_TURN), fire_assist=False))
        game.step()
        if any(isinstance(event, BulletHitBulletEvent) for event in game.events):
            return True
    return False


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.floats(6, 30), st.sampled_from([-1, 1]), st.floats(0.1, 3), st.floats(0.1, 3), st.integers(6, 24))
def test_a_shadow_is_exactly_where_the_engine_has_bullets_meet(angle, side, our_power, their_power, our_turn):
    bullet, wave = new_bullet(*US, side * angle, 20 - 3 * our_power, our_turn), np.zeros(1, WAVE)[0]
    wave["x"], wave["y"], wave["bearing"] = *THEM, 180
    wave["turn"], wave["bullet_speed"] = THEIR_TURN - 2, 20 - 3 * their_power
    low, high = shadow(bullet, wave)
    assume(low < high)  # a wide, early bullet has turned away before the wave reaches it
    edge = (high - low) / 50
    met = [
        bullets_meet(side * angle, our_power, our_turn, 180 + offset, their_power)
        for offset in (low - edge, low + edge, high - edge, high + edge)
    ]
    assert met == [False, True, True, False]
