import pytest

from gunrack.bot.report import Stopwatch, ThinkTime


def test_the_stopwatch_gives_the_mean_and_the_99th_percentile_to_within_a_percent():
    stopwatch = Stopwatch()
    assert stopwatch.microseconds() == ThinkTime(mean=0, p99=0, max=0)
    for microseconds in range(1, 10_001):
        stopwatch.add(1000 * microseconds)
    times = stopwatch.microseconds()
    assert (times.mean, times.max) == (5000.5, 10_000)
    assert times.p99 == pytest.approx(9900, rel=0.0101)
