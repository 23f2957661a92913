"""What the bot expected and planned, from giving its recorded ticks to a new brain."""

import itertools
import math
from pathlib import Path
from typing import Any

from ...bot.brain import Brain
from ...bot.settings import BotSettings
from ...bot.sketch import Sketch, WaveSketch, sketch
from ...royale.messages import BotIntent
from ...royale.reader import Recording
from ...royale.recording import Turn
from ...royale.rules import bullet_speed
from ..pool import Progress
from ..range.jobs import guns_kept_quiet
from .layers import AIMED_TURNS_BEFORE_SEEN, Layer

COMPARED = {
    "moves": ("target_speed", "turn_rate"),
    "works its gun or radar": ("gun_turn_rate", "radar_turn_rate", "firepower"),
}
DANGER_LEVELS = 200
TURNS_PER_PATH_POINT = 3
SAME_PATH_PIXELS = 1.5


def movement_layer(path: Path, arena: tuple[int, int] | None, settings: BotSettings, progress: Progress) -> Layer:
    """Its summary says how often, and when first, this brain does not do what the recorded one did."""
    layer, recording, turns = Layer(), Recording(path, arena), 0
    differences: dict[str, list[tuple[int, int]]] = {part: [] for part in COMPARED}
    assert recording.header
    with guns_kept_quiet():
        brain = Brain(settings.lean(), recording.header.seed)
        brain.start_game(recording.header.start)
        lines = (line for line in recording if type(line) is Turn)
        for number, round_lines in itertools.groupby(lines, lambda line: line.tick.round_number):
            sketches, earlier = _Sketches(), len(differences["moves"])
            for line in round_lines:
                intent = brain.answer(line.tick)
                for part, names in COMPARED.items():
                    if not _agree(intent, line.intent, names):
                        differences[part].append((number, line.tick.turn_number))
                sketches.add(line.tick.turn_number, sketch(brain))
            layer.add(number, sketches.content() | {"differs": [turn for _, turn in differences["moves"][earlier:]]})
            turns += len(sketches.turns)
            progress(1)
    found = {part: (len(when), when[0]) for part, when in differences.items() if when}
    layer.summary, layer.benched = {"turns": turns, "differences": found}, brain.benched
    return layer


def _agree(one: BotIntent, other: BotIntent, names: tuple[str, ...]) -> bool:
    return all(math.isclose(getattr(one, name), getattr(other, name), abs_tol=1e-6) for name in names)


class _Sketches:
    """Of one round. Most of a sketch is as it was a turn before, so a turn only points into lists."""

    def __init__(self) -> None:
        self.turns: dict[int, tuple[list[int], int | None, str]] = {}
        self._waves: dict[tuple[Any, ...], int] = {}
        self._dangers: dict[tuple[float, ...], int] = {}
        self._paths: list[tuple[int, list[tuple[float, float]]]] = []

    def add(self, turn: int, now: Sketch) -> None:
        if now.path and not self._follows_last_path(turn, now.path):
            self._paths.append((turn, now.path))
        self.turns[turn] = list(map(self._wave, now.waves)), len(self._paths) - 1 if now.path else None, now.state

    def content(self) -> dict[str, Any]:
        return {
            "turns": self.turns,
            "waves": list(self._waves),
            "dangers": [_levels(chances) for chances in self._dangers],
            "paths": [
                (turn, [(round(x), round(y)) for x, y in (*path[:-1:TURNS_PER_PATH_POINT], path[-1])])
                for turn, path in self._paths
            ],
            "turnsPerPoint": TURNS_PER_PATH_POINT,
        }

    def _wave(self, wave: WaveSketch) -> int:
        danger = self._dangers.setdefault(tuple(wave.chances), len(self._dangers))
        numbers = (round(value, 2) for value in (wave.x, wave.y, bullet_speed(wave.power), *wave.angles))
        shadows = tuple((round(low, 2), round(high, 2)) for low, high in wave.shadows)
        row = wave.shooter, wave.turn + AIMED_TURNS_BEFORE_SEEN, wave.expected, *numbers, danger, shadows
        return self._waves.setdefault(row, len(self._waves))

    def _follows_last_path(self, turn: int, path: list[tuple[float, float]]) -> bool:
        if not self._paths:
            return False
        began, last = self._paths[-1]
        rest = last[turn - began :]
        return abs(len(rest) - len(path)) <= min(TURNS_PER_PATH_POINT, len(rest) - 1) and all(
            math.dist(one, other) <= SAME_PATH_PIXELS for one, other in list(zip(rest, path, strict=False))[::-4]
        )


def _levels(chances: tuple[float, ...]) -> list[int]:
    peak = max(chances, default=0)
    return [round(DANGER_LEVELS * chance / peak) for chance in chances] if 0 < peak < math.inf else []
