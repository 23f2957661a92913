import itertools
import math

import numpy as np
import pytest
from pydantic import ValidationError
from scripted import PLAIN_GUNS, Tank, drive, hit_rates, new_rack, play_round, show

from gunrack.guns import DISTRIBUTION_BIN_DEGREES
from gunrack.guns.guess_factor import GuessFactorSettings

SHOOTER = Tank(400, 60)
STATISTICAL = ("guess-factor", "decay-gf", "knn")


def aimed_x(gun, track, shooter=SHOOTER):
    """Where the gun's last aim at power 3 crosses the line along which the target drives."""
    rack = new_rack(gun, powers=(3.0,))
    play_round(rack, shooter, track)
    return shooter.x + (track[-1].y - shooter.y) / math.tan(math.radians(rack.aims[0, 0]["angle"]))


def shuttle(laps, ticks=25):
    return drive(Tank(330, 450), ([(8, 0)] * ticks + [(1e-9, 0)] * 4 + [(-8, 0)] * ticks + [(-1e-9, 0)] * 4) * laps)


def dance(repeats, hand=1):
    """Out and back along the same curve, so that it repeats exactly."""
    out = [(6, 4 * hand)] * 9 + [(3, -6 * hand)] * 7 + [(8, 0)] * 12 + [(1e-9, 0)] * 5
    there = drive(Tank(330, 400), out)
    back = [Tank(a.x, a.y, a.direction, -b.speed) for b, a in itertools.pairwise(reversed(there))]
    return (there[1:] + back) * repeats


def wander(ticks, seed=0):
    rng = np.random.default_rng(seed)
    track = [Tank(400, 400)]
    while len(track) < ticks:
        leg = drive(track[-1], [(rng.uniform(-8, 8), rng.uniform(-6, 6))] * rng.integers(3, 15))
        if all(80 < tank.x < 720 and 200 < tank.y < 520 for tank in leg):
            track += leg[1:]
        else:
            track += drive(track[-1], [(0, 10)])[1:]
    return track


def test_no_gun_misses_a_tank_that_stands_still():
    assert set(hit_rates(new_rack(*PLAIN_GUNS), SHOOTER, [Tank(100, 500)] * 200).values()) == {1}


def test_no_gun_misses_a_disabled_tank_whose_scans_keep_its_last_speed():
    assert set(hit_rates(new_rack(*PLAIN_GUNS), SHOOTER, [Tank(100, 500, 0, 8, energy=0)] * 200).values()) == {1}


def test_the_leading_guns_never_miss_a_tank_on_a_straight_line():
    leading = ("linear", "circular", "wall-bounce", "accel", "stop-shot", "displace", "avg-lead", "pattern")
    rack = new_rack("head-on", *leading, arena=(3000, 3000))
    rates = hit_rates(rack, Tank(1500, 1200), drive(Tank(1100, 1500, 10, 8), [(8, 0)] * 110), after=1)
    assert rates == {"head-on": 0} | dict.fromkeys(leading, 1)


def test_linear_expects_a_tank_to_stop_at_the_wall():
    assert aimed_x("linear", [Tank(700, 500, 0, 8)]) == pytest.approx(800 - 18)


@pytest.mark.parametrize(("speed", "turn_rate"), [(8, 4), (5, -6), (-8, 3)])
def test_circular_never_misses_a_tank_on_a_circle(speed, turn_rate):
    track = drive(Tank(400, 400, 90 if speed * turn_rate > 0 else 270, speed), [(speed, turn_rate)] * 250)
    rates = hit_rates(new_rack("circular", "linear"), SHOOTER, track, after=1)
    assert rates["circular"] == 1
    assert rates["linear"] < 0.3


def test_wall_bounce_never_misses_a_billiard_ball():
    track, (x, y, step_x, step_y) = [], (300, 300, 6.4, 4.8)
    for _ in range(500):
        track.append(Tank(x, y, math.degrees(math.atan2(step_y, step_x)), 8))
        step_x *= 1 if 18 <= x + step_x <= 782 else -1
        step_y *= 1 if 18 <= y + step_y <= 582 else -1
        x, y = x + step_x, y + step_y
    rates = hit_rates(new_rack("wall-bounce", "linear"), Tank(400, 330), track)
    assert rates["wall-bounce"] == 1
    assert rates["linear"] < 0.9


def test_accel_never_misses_a_tank_that_speeds_up_in_its_tightest_turn():
    track = drive(Tank(400, 300), [(8, 10)] * 60)
    rates = hit_rates(new_rack("accel", "circular"), SHOOTER, track, after=1)
    assert rates["accel"] == 1 > rates["circular"]


def test_stop_shot_fires_at_where_a_braking_tank_comes_to_rest():
    assert aimed_x("stop-shot", [Tank(300, 400, 0, 8), Tank(306, 400, 0, 6)]) == pytest.approx(306 + 4 + 2)
    assert aimed_x("stop-shot", [Tank(300, 400, 0, -8), Tank(293, 400, 0, -7)]) == pytest.approx(293 - 5 - 3 - 1)


def test_displace_follows_the_drift_of_a_tank_that_stops_and_goes():
    track = drive(Tank(60, 400), ([(8, 0)] * 6 + [(0, 0)] * 2) * 25)
    rates = hit_rates(new_rack("displace", "linear"), SHOOTER, track, after=16)
    assert rates["displace"] == 1
    assert rates["linear"] < 0.4


def test_avg_lead_fires_at_the_mean_of_three_predictions():
    track = [Tank(300, 400, 0, 2), Tank(303, 400, 0, 3)]
    mean = sum(aimed_x(gun, track) for gun in ("linear", "circular", "accel")) / 3
    assert aimed_x("avg-lead", track) == pytest.approx(mean)
    assert aimed_x("linear", track) + 30 < mean


def test_the_learning_guns_solve_a_shuttle_that_defeats_a_lead():
    rates = hit_rates(new_rack("linear", *STATISTICAL, "pattern"), SHOOTER, shuttle(16), after=600)
    assert rates.pop("linear") < 0.3
    assert min(rates.values()) > 0.9


def test_pattern_never_misses_a_repeating_dance_and_is_sure_of_it():
    rack = new_rack("pattern", "circular")
    rates = hit_rates(rack, SHOOTER, dance(8), after=250)
    assert rates["pattern"] == 1
    assert rates["circular"] < 0.5
    assert rack.aims["confidence"][0, :4] == pytest.approx(1)


def test_pattern_recognises_the_mirror_image_of_a_dance():
    rack, track = new_rack("pattern"), dance(6)
    play_round(rack, SHOOTER, track)
    mirrored = [Tank(800 - tank.x, tank.y, 180 - tank.direction, tank.speed) for tank in track[:100]]
    assert hit_rates(rack, SHOOTER, mirrored, after=34)["pattern"] == 1


def test_decay_gf_follows_a_change_of_habit_sooner_than_guess_factor():
    one_histogram = {"layers": [{}]}
    guns = {"guess-factor": one_histogram, "decay-gf": one_histogram | {"half_life": 20}}
    rack = new_rack("guess-factor", "decay-gf", guns=guns)
    play_round(rack, Tank(400, 300), [Tank(400, 550)] * 800)
    orbit = [
        Tank(400 + 250 * math.cos(t * 0.032), 300 + 250 * math.sin(t * 0.032), 90 + t * 1.8335, 8) for t in range(300)
    ]
    assert hit_rates(rack, Tank(400, 300), orbit, after=100) == {"guess-factor": 0, "decay-gf": 1}


@pytest.mark.parametrize("gun", [*STATISTICAL, "pattern"])
def test_a_learning_gun_is_surer_of_a_habit_than_of_random_movement(gun):
    confidences = []
    for track in (shuttle(12), wander(700)):
        rack = new_rack(gun)
        play_round(rack, SHOOTER, track)
        confidences.append(rack.aims_at_launch["confidence"].mean())
    assert confidences[0] > 1.5 * confidences[1] > 0


def test_knn_and_pattern_go_on_hitting_once_their_memory_is_full():
    rack = new_rack("knn", "pattern", guns={"knn": {"memory": 1024}, "pattern": {"memory": 1024}})
    play_round(rack, SHOOTER, wander(2200))
    assert min(hit_rates(rack, SHOOTER, shuttle(14), after=600).values()) > 0.9


def test_a_distribution_peaks_at_the_aim_with_its_confidence():
    rack = new_rack(*STATISTICAL, distributions=True)
    play_round(rack, SHOOTER, wander(400))
    for aim, distribution in zip(rack.aims[:, :4].ravel(), rack.distributions[:, :4].reshape(12, -1), strict=True):
        peak = (distribution.argmax() + 0.5) * DISTRIBUTION_BIN_DEGREES - 45
        assert abs(peak - (aim["angle"] - rack.scene.bearing)) <= DISTRIBUTION_BIN_DEGREES / 2 + 1e-9
        assert 0 < distribution.max() == pytest.approx(aim["confidence"])
        assert aim["confidence"] < aim["weight"]


def test_real_shots_change_no_aim_and_need_no_virtual_bullets():
    plain, shooting, lean = new_rack(*PLAIN_GUNS), new_rack(*PLAIN_GUNS), new_rack(*PLAIN_GUNS, virtual=False)
    for turn, target in enumerate(wander(480), 1):
        shot = {"shot_gun": turn % len(PLAIN_GUNS), "shot_power": 2.0}
        show(plain, turn, SHOOTER, target)
        show(shooting, turn, SHOOTER, target, **shot)
        show(lean, turn, SHOOTER, target, **shot)
        assert (plain.aims[:, :4] == shooting.aims[:, :4]).all()
        assert plain.aims[shot["shot_gun"], 2] == shooting.aims[shot["shot_gun"], -1] == lean.aims[shot["shot_gun"], -1]


@pytest.mark.parametrize("target", [Tank(400, 60), Tank(400, 61, 90, -8), Tank(18, 18, 225, 8), Tank(782, 582, 0, 8)])
def test_no_gun_faults_on_top_of_its_target_or_with_it_pressed_into_a_corner(target):
    rack = new_rack(*PLAIN_GUNS, distributions=True)
    play_round(rack, SHOOTER, [target] * 150)
    assert not rack.benched
    assert np.isfinite(rack.distributions).all()


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        ({"distanse": 3}, 'did you mean "distance"'),
        ({"lead": 0}, "one slice"),
        ({"lead": 999, "turn": 999}, "segments"),
    ],
)
def test_a_layer_that_cannot_be_built_is_refused_with_the_cause(layer, message):
    with pytest.raises(ValidationError, match=message):
        GuessFactorSettings(layers=[layer])
