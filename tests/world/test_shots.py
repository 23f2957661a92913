import pytest
from duels import CHEAP_GUN, Turret, champion, turns_of

from gunrack.royale.events import BotHitBotEvent, BotHitWallEvent, BulletFiredEvent, BulletHitBotEvent, ScannedBotEvent
from gunrack.royale.messages import BotIntent, GameSetup, GameStartedEventForBot
from gunrack.sparring.catalog import SPARRING
from gunrack.world.world import World


class Crasher(Turret):
    """Meets walls and tanks at all speeds."""

    def answer(self, tick):
        intent = super().answer(tick)
        intent.target_speed, intent.turn_rate = (8 if tick.turn_number % 150 < 75 else -8), 0.4
        return intent


class Watcher:
    name = "watcher"

    def start_game(self, start):
        self.eyes = Turret(power=0)
        self.eyes.start_game(start)

    def answer(self, tick) -> BotIntent:
        return self.eyes.answer(tick)


def compare(players, rounds, **setup):
    """The shots seen and those fired, while the radar was locked, and every kind of event that the enemy had."""
    world = World(GameStartedEventForBot(my_id=1, game_setup=GameSetup(**setup)))
    seen, fired, kinds, scanned = {}, {}, set(), False
    for game, tick in turns_of(players, rounds, **setup):
        when = tick.round_number, tick.turn_number
        scan = next((event for event in tick.events if isinstance(event, ScannedBotEvent)), None)
        world.observe(tick)
        if power := world.duel and world.duel.incoming.shot_power:
            seen[when] = power
        for event in game.events:
            kinds.add(type(event))
            if isinstance(event, BulletFiredEvent) and event.bullet.owner_id == 2 and scan and scanned:
                fired[when] = event.bullet.power
        scanned = scan is not None
    return seen, fired, kinds


@pytest.mark.parametrize(
    ("enemy", "other_cause"),
    [
        (lambda: Turret("circler", power=1.3), BulletHitBotEvent),
        (lambda: SPARRING["rammer"](1), BotHitBotEvent),
        (lambda: Crasher(power=0.7), BotHitWallEvent),
    ],
)
def test_every_shot_is_seen_and_no_other_loss_of_energy_is_taken_for_one(enemy, other_cause):
    seen, fired, kinds = compare([champion("movement.kind=orbit", *CHEAP_GUN), enemy()], rounds=4)
    assert other_cause in kinds
    assert len(fired) > 15
    assert seen == pytest.approx(fired)


def test_inactivity_is_not_taken_for_shots_of_the_least_power():
    seen, fired, _ = compare([Watcher(), Turret(scatter=180, power=0.1)], rounds=1, max_inactivity_turns=20)
    assert len(fired) > 15
    assert seen == pytest.approx(fired)
