"""The Tsetlin machine's speed beside pyTsetlinMachine, its clause sizes, and the three guns' cost. In CPU time."""

import argparse
import itertools
import statistics
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

from gunrack.guns.tsetlin.classifier import Classifier
from gunrack.lab.clauses import TSETLIN_GUNS
from gunrack.lab.range.replay import Replay
from gunrack.lab.range.settings import replay_settings
from gunrack.royale.reader import Recording

sys.path.append(str(Path(__file__).parent.parent / "tests" / "support"))
import noisy_xor
import saturation
from scripted import new_rack


def xor(seeds: int, epochs: int) -> None:
    from pyTsetlinMachine.tm import MultiClassTsetlinMachine

    settings = noisy_xor.SETTINGS
    noisy_xor.accuracy(0, epochs=1)  # compiles
    results: dict[str, list[tuple[float, float]]] = {}
    for seed in range(seeds):
        train, (inputs, labels) = noisy_xor.task(seed)
        machines: dict[str, Any] = {"gunrack": Classifier(settings, noisy_xor.INPUTS, 2, seed)}
        # 8 state bits are the fewest that hold 100 states an action.
        for indexed, boost in itertools.product((False, True), (0, 1)):
            machines[f"pyTsetlinMachine, indexed={indexed}, boost={boost}"] = MultiClassTsetlinMachine(
                settings.clauses, settings.threshold, settings.specificity, boost, 8, indexed
            )
        for name, machine in machines.items():
            started = time.process_time()
            machine.fit(*train, epochs=epochs)
            accuracy = np.mean(machine.predict(inputs) == labels)
            results.setdefault(name, []).append((time.process_time() - started, 100 * accuracy))
    for name, runs in results.items():
        seconds, accuracies = zip(*runs, strict=True)
        print(
            f"{name:42} {statistics.median(seconds):.3f} s ({min(seconds):.3f} to {max(seconds):.3f}); "
            f"accuracy: median {statistics.median(accuracies):.1f}%, mean {statistics.mean(accuracies):.1f}%"
        )


def sizes() -> None:
    for name in TSETLIN_GUNS:
        for pattern, track in saturation.PATTERNS.items():
            means = saturation.sizes_by_tick(new_rack(name), track)
            print(
                f"{name:10} {pattern:12} literals: {means[means > 0].mean():.1f} over the run, {means[-1]:.1f} at last"
            )
        rack, track = saturation.saturated_rack(name), saturation.shuttle(3000)
        print(f"{name:10} saturated: {saturation.recovery(rack, track)}")


class Parsed(list[Any]):
    """A recording that costs nothing to read again."""

    def __init__(self, recording: Recording) -> None:
        super().__init__(recording)
        self.header, self.setup, self.names = recording.header, recording.setup, recording.names


def cost(path: Path, repeats: int) -> None:
    recording = Recording(path)
    parsed: Any = Parsed(recording)
    racks = {"head-on": (), "all three": TSETLIN_GUNS} | {name: (name,) for name in TSETLIN_GUNS}
    tick_us: dict[str, list[float]] = {name: [] for name in racks}
    for _ in range(1 + repeats):  # the first loads the kernels
        for name, guns in racks.items():
            replay = Replay(parsed, *replay_settings(recording, ("head-on", *guns)))
            started = time.process_time()
            ticks = sum(len(step.observed) for step in replay)
            tick_us[name].append(1e6 * (time.process_time() - started) / ticks)
    without = tick_us.pop("head-on")
    for name, runs in tick_us.items():
        added = np.subtract(runs, without)[1:]
        print(f"{name:10} adds {np.median(added):.1f} µs a tick ({added.min():.1f} to {added.max():.1f})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True, dest="command")
    command = commands.add_parser("xor")
    command.add_argument("--seeds", type=int, default=10)
    command.add_argument("--epochs", type=int, default=noisy_xor.EPOCHS)
    commands.add_parser("sizes")
    command = commands.add_parser("cost")
    command.add_argument("path", type=Path)
    command.add_argument("--repeats", type=int, default=5)
    arguments = vars(parser.parse_args())
    {"xor": xor, "sizes": sizes, "cost": cost}[arguments.pop("command")](**arguments)
