"""The hit rates and calibration of `ace` on recordings, and its CPU time a tick with and without virtual bullets."""

import argparse
import time
from pathlib import Path

import numpy as np

from gunrack.guns.ace.gun import Ace, AceSettings
from gunrack.guns.gun import AIM, Aims
from gunrack.lab.fit.ace_trace import RACK, Trace, read_traces
from gunrack.royale.reader import Recording, find_recordings
from gunrack.royale.rules import bullet_speed

BANDS = (0, 0.125, 0.15, 0.2, 0.3, 0.5, 0.7, 0.9, 1)


def new_aims(powers: tuple[float, ...]) -> Aims:
    aims = Aims(np.zeros(len(powers), AIM), np.zeros((len(powers), 0), np.float32))
    aims.bullet_speed[:] = [bullet_speed(power) for power in powers]
    return aims


def shoot(trace: Trace, virtual: bool) -> tuple[np.ndarray, np.ndarray, float]:
    """Each shot's confidence and whether it hit, and the microseconds a tick. A real shot is aimed twice, as live."""
    gun, aims = Ace(AceSettings(), trace.game()), new_aims(RACK.powers if virtual else (1.0,))
    waves = trace.waves if virtual else trace.shots
    ticks, kept = trace.ticks_of(waves), np.zeros((2, len(trace.scenes), len(aims.rows)))
    speeds = np.zeros(len(trace.scenes))
    speeds[ticks - 1] = speeds[ticks] = waves["bullet_speed"]
    started = time.process_time()
    for tick, scene in trace.play(gun):
        if virtual or speeds[tick]:
            if not virtual:
                aims.bullet_speed[0] = speeds[tick]
            gun.aim(scene, aims)
            kept[0, tick], kept[1, tick] = aims.angle, aims.confidence
    cost_us = (time.process_time() - started) / len(trace.scenes) * 1e6
    angles, confidences = kept[:, ticks, waves["bin"] * virtual]
    offsets = angles - waves["bearing"]
    return confidences, (waves["low"] <= offsets) & (offsets <= waves["high"]), cost_us


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--real", action="store_true", help="aim only when the recorded shooter fired, at its power")
    arguments, results, rates = parser.parse_args(), [], []
    for file in find_recordings(arguments.files):
        for trace in read_traces(Recording(file)):
            if not results:
                shoot(trace, virtual=False)  # loads the kernels
            confidences, hits, cost_us = shoot(trace, not arguments.real)
            results.append((confidences, hits))
            rates.append(100 * hits.mean())
            print(f"{trace.name:60} {len(hits):7} shots {rates[-1]:5.1f}% {cost_us:5.0f} µs")
    print(f"mean {np.mean(rates):.1f}%\n\nconfidence   shots  said %  hit %")
    confidences, hits = np.concatenate(results, axis=1)
    bands = np.digitize(confidences, BANDS[1:-1])
    for band in np.unique(bands):
        inside = bands == band
        said, hit = 100 * confidences[inside].mean(), 100 * hits[inside].mean()
        print(f"to {BANDS[band + 1]:5.3f} {inside.sum():9} {said:7.1f} {hit:6.1f}")


if __name__ == "__main__":
    main()
