"""A recording as the viewer plays it: one packed reel for each round, unpacked only when it is shown."""

import base64
import collections
import itertools
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pydantic_core import to_json

from ...bot.tracker import Tracker
from ...guns.rack import Rack
from ...royale.events import BulletState
from ...royale.messages import BotState
from ...royale.observer import TickEventForObserver
from ...royale.reader import Recording
from ...royale.recording import Header, Turn
from ...royale.rules import bullet_speed
from ..range.replay import Replay

FRAMES_PER_RATE = 16
"""Hit rates move slowly, so they are kept only this often."""
USUAL_POWER = 2.0


@dataclass
class Reel:
    """One round. Lists of numbers are in the order that `player.js` unpacks them."""

    round: int
    frames: list[dict[str, Any]] = field(default_factory=list)
    bullets: dict[int, dict[str, float]] = field(default_factory=dict)
    """Where and in which frame each was first seen, and the last frame that it flew in."""

    def add(self, frame: dict[str, Any], bullets: Iterable[BulletState]) -> None:
        for bullet in bullets:
            if bullet.bullet_id not in self.bullets:
                self.bullets[bullet.bullet_id] = {
                    "owner": bullet.owner_id,
                    "first": len(self.frames),
                    "speed": bullet_speed(bullet.power),
                    **{name: round(getattr(bullet, name), 2) for name in ("x", "y", "direction", "power")},
                }
            self.bullets[bullet.bullet_id]["last"] = len(self.frames)
        self.frames.append(frame)

    def packed(self) -> dict[str, Any]:
        content = to_json({"frames": self.frames, "bullets": list(self.bullets.values())}, inf_nan_mode="null")
        return {"round": self.round, "content": base64.b64encode(zlib.compress(content, 4)).decode()}


def observed_reels(recording: Recording) -> Iterator[Reel]:
    ticks = (message for message in recording if type(message) is TickEventForObserver)
    for number, round_ticks in itertools.groupby(ticks, lambda tick: tick.round_number):
        reel = Reel(number)
        for tick in round_ticks:
            tanks = [_tank(tank.id, tank) for tank in tick.bot_states]
            reel.add({"turn": tick.turn_number, "tanks": tanks}, tick.bullet_states)
        yield reel


class OwnFilm:
    """A bot's own recording. Its decisions are as recorded; every gun's aims come from replaying the rack."""

    def __init__(self, replay: Replay, header: Header) -> None:
        self.rates: dict[int, list[tuple[int, list[float]]]] = collections.defaultdict(list)
        """By target: turns into the game, and each gun's rolling hit rate then."""
        self.decisions: collections.Counter[str] = collections.Counter()
        self.seen_ids: set[int] = set()
        self._replay, self._my_id = replay, header.start.my_id
        self._tracker = Tracker(header.start)
        self._power = USUAL_POWER
        self._turns = 0

    def reels(self) -> Iterator[Reel]:
        for number, steps in itertools.groupby(self._replay, lambda step: step.tick.round_number):
            reel = Reel(number)
            for step in steps:
                assert step.turn
                frame = self._frame(step.turn, step.aimed)
                if len(reel.frames) % FRAMES_PER_RATE == 0:
                    frame["rates"] = self._take_rates()
                reel.add(frame, step.turn.tick.bullet_states)
                self._turns += 1
            yield reel

    def _frame(self, turn: Turn, aimed_at: list[int]) -> dict[str, Any]:
        tick, tracker = turn.tick, self._tracker
        tracker.observe(tick)
        tanks = [_tank(self._my_id, tick.bot_state)]
        for id_, scan in (tracker.opponents | tracker.teammates).items():
            self.seen_ids.add(id_)
            age = tick.turn_number - scan.turn_number
            tanks.append([id_, *(round(value, 1) for value in (scan.x, scan.y, scan.direction, scan.energy)), age])
        frame: dict[str, Any] = {"turn": tick.turn_number, "tanks": tanks}
        if decision := "fired" if turn.fired else turn.hold:
            frame["decision"] = decision
            self.decisions[decision] += 1
        if shot := turn.aimed:
            self._power = shot.power
            frame["shot"] = [shot.gun, round(shot.power, 2), round(shot.angle, 2), _three_digits(shot.confidence)]
        target = shot.target if shot else tracker.target.scanned_bot_id if tracker.target else None
        if target is not None:
            frame["target"] = target
            if target in aimed_at:
                frame |= self._aims(self._replay.racks[target])
        return frame

    def _aims(self, rack: Rack) -> dict[str, Any]:
        """In the power bin nearest to the last real shot's."""
        power_bin = np.abs(rack.powers - self._power).argmin()
        aims = rack.aims[:, power_bin]
        angles = (aims["angle"] % 360).round(1).tolist()
        return {
            "bin": float(rack.powers[power_bin]),
            "origin": [round(float(rack.scene.shooter_x), 1), round(float(rack.scene.shooter_y), 1)],
            "angles": [angle if gun in rack.guns else None for gun, angle in enumerate(angles)],
            "confidences": [value and _three_digits(value) for value in aims["confidence"].tolist()],
        }

    def _take_rates(self) -> dict[int, list[float]]:
        rates = {}
        for target, rack in self._replay.racks.items():
            rates[target] = (100 * rack.tally["rolling_rate"].mean(axis=1)).round(1).tolist()
            self.rates[target].append((self._turns, rates[target]))
        return rates


def _tank(id_: int, tank: BotState) -> list[float]:
    angles = tank.gun_direction, tank.radar_direction, tank.radar_sweep
    return [id_, *(round(value, 1) for value in (tank.x, tank.y, tank.direction, tank.energy)), 0, *map(round, angles)]


def _three_digits(value: float) -> float:
    return float(f"{value:.3g}")
