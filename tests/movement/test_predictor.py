import math
from types import SimpleNamespace

import pytest
from duels import CHEAP_GUN, Turret, champion, turns_of

from gunrack.arena.setup import Pose as Start
from gunrack.movement import Circle, GoTo, Pose, drive, next_waves, predict, smooth_walls, wave_radius
from gunrack.royale.messages import BotIntent
from gunrack.world.world import World

ARENA = SimpleNamespace(arena=(800.0, 600.0))
CENTRE = Pose(400, 300, 0, 0)


class Follower:
    """Predicts once, at turn 10, and then drives the course on the engine."""

    name = "follower"

    def __init__(self, course, turns=80):
        self.course, self.turns, self.driven, self.predicted = course, turns, [], None

    def start_game(self, start):
        self.world = World(start)

    def answer(self, tick):
        self.world.observe(tick)
        if tick.turn_number < 10:
            return BotIntent(target_speed=-5)
        me = tick.bot_state
        self.driven.append(Pose(me.x, me.y, me.direction, me.speed))
        self.predicted = self.predicted or list(predict(self.world, self.course, self.turns).path)
        plan = predict(self.world, self.course)
        return BotIntent(target_speed=plan.target_speed, turn_rate=plan.turn_rate)


class Still:
    name = "still"

    def start_game(self, start):
        pass

    def answer(self, tick):
        return BotIntent()


def followed(course, start=Start(120, 100, 30)):  # noqa: B008
    follower = Follower(course)
    for _ in turns_of([follower, Still()], poses=[start, Start(400, 300, 0)]):
        if len(follower.driven) > follower.turns:
            return follower


def into_the_wall(world, pose):
    return (8, 3) if pose.x < 300 else (0, 0)


@pytest.mark.parametrize(
    "course",
    [Circle(CENTRE, 1, 30), Circle(CENTRE, -1, speed=5), GoTo(60, 400), lambda world, pose: (-8, 1), into_the_wall],
    ids=["left", "right", "go-to", "crash", "dead stop"],
)
def test_a_prediction_is_exactly_what_the_engine_does(course):
    follower = followed(course)
    assert len(follower.predicted) == 81
    assert follower.predicted == follower.driven


@pytest.mark.parametrize("spin", [1, -1])
def test_a_circle_goes_its_way_round_and_meets_no_wall(spin):
    poses = followed(Circle(CENTRE, spin, outward=40)).driven
    assert all(18 < pose.x < 782 and 18 < pose.y < 582 for pose in poses)
    first, last = (math.atan2(pose.y - 300, pose.x - 400) for pose in (poses[0], poses[-1]))
    assert spin * math.sin(last - first) > 0.5


@pytest.mark.parametrize("point", [(60, 400), (130, 60), (95, 85), (300, 100)])
def test_go_to_stops_on_its_point(point):
    last = followed(GoTo(*point)).driven[-1]
    assert math.dist(point, last[:2]) < 0.5 and last.speed == 0


def test_walls_turn_a_direction_just_until_the_stick_is_clear():
    near_east = Pose(730, 300, 0, 0)  # 50 px from the margin, so a stick of 100 must turn by 60 degrees
    assert smooth_walls(ARENA, near_east, 0, 1, stick=100) == pytest.approx(60)
    assert smooth_walls(ARENA, near_east, 0, -1, stick=100) == pytest.approx(-60)
    assert smooth_walls(ARENA, CENTRE, 25, 1) == pytest.approx(25)


def test_driving_goes_backwards_if_that_is_less_of_a_turn():
    assert drive(ARENA, CENTRE, 170) == pytest.approx((-8, -10))


def test_waves_come_in_order_of_arrival_and_a_path_lasts_until_its_wave_has_passed():
    brain, checked = champion("movement.kind=orbit", *CHEAP_GUN), 0
    for _, tick in turns_of([brain, Turret("circler", scatter=20)]):
        world = brain.world
        if len(waves := next_waves(world)) < 2:
            continue
        gaps = [math.hypot(w.x - world.me.x, w.y - world.me.y) - wave_radius(w, world.turn) for w in waves]
        assert gaps == sorted(gaps)
        course, wave = Circle(world.target, 1), waves[-1]
        path = predict(world, course, wave).path
        beyond = [
            wave_radius(wave, world.turn + turn) - math.hypot(at.x - wave.x, at.y - wave.y) > 18
            for turn, at in enumerate(path)
        ]
        assert beyond == [False] * (len(path) - 1) + [True]
        assert list(predict(world, course.__call__, wave).path) == list(path)  # as a plain function
        checked += 1
        if tick.turn_number > 200:
            break
    assert checked > 50


def test_a_circle_with_no_way_round_is_refused():
    with pytest.raises(ValueError, match="spin of 1 or -1"):
        Circle(CENTRE, 0)
