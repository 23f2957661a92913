"""What happened in each round, as it was recorded: tanks, bullets, events and results."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ...royale.events import (
    BotDeathEvent,
    BotHitBotEvent,
    BotHitWallEvent,
    BulletFiredEvent,
    BulletHitBotEvent,
    BulletHitBulletEvent,
    BulletHitWallEvent,
    BulletState,
    ScannedBotEvent,
)
from ...royale.geometry import length
from ...royale.messages import (
    BotState,
    GameEndedEventForBot,
    GameStartedEventForBot,
    Results,
    RoundEndedEventForBot,
    SkippedTurnEvent,
    TickEventForBot,
)
from ...royale.observer import GameEndedEventForObserver, RoundEndedEventForObserver, TickEventForObserver
from ...royale.reader import Recording
from ...royale.recording import Turn
from ...royale.rules import bullet_speed, project
from ..pool import Progress
from .layers import Layer

LONGEST_FLIGHT_TURNS = 1300
"""The slowest bullet crosses the largest arena in less."""


class Event(NamedTuple):
    turn: int
    kind: str
    """shot, hit, met (two bullets), wall, collision, skipped or death."""
    tank: int
    """Who fired, or whom it befell."""
    other: int | None = None
    bullet: int | None = None


@dataclass
class Round:
    number: int
    turns: list[int] = field(default_factory=list)
    tracks: dict[int, dict[int, list[float]]] = field(default_factory=lambda: defaultdict(dict))
    """By tank and turn: x, y, direction, energy, and if they are known the gun's and radar's angles and the sweep."""
    bullets: dict[int, dict[str, Any]] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)
    decisions: dict[int, list[Any]] = field(default_factory=dict)
    """By turn: "fired" or the reason to hold, and then the shot being aimed: gun, power, angle and confidence."""
    results: list[Results] = field(default_factory=list)
    """So far in the game. Empty if the round did not end."""
    dead: set[int] = field(default_factory=set)

    def add_observed(self, tick: TickEventForObserver) -> None:
        for tank in tick.bot_states:
            self.tracks[tank.id][tick.turn_number] = _state(tank)
        self._add_events(tick)

    def add_own(self, line: Turn, my_id: int) -> None:
        tick, turn = line.tick, line.tick.turn_number
        self.tracks[my_id][turn] = _state(tick.bot_state)
        for scan in tick.events:
            if type(scan) is ScannedBotEvent:
                self.tracks[scan.scanned_bot_id][turn] = _pose(scan)
        if decision := "fired" if line.fired else line.hold:
            self.decisions[turn] = [decision]
            if shot := line.aimed:
                self.decisions[turn] += [
                    shot.gun,
                    round(shot.power, 2),
                    round(shot.angle, 2),
                    three_digits(shot.confidence),
                ]
        self._add_events(tick)

    def add_death(self, turn: int, tank: int) -> None:
        if tank not in self.dead:
            self.dead.add(tank)
            self.events.append(Event(turn, "death", tank))

    def _add_events(self, tick: TickEventForObserver | TickEventForBot) -> None:
        turn, events = tick.turn_number, self.events
        self.turns.append(turn)
        for event in tick.events:
            if type(event) is BulletFiredEvent:
                self._add_bullet(event.bullet, turn, 0)
                events.append(Event(turn, "shot", event.bullet.owner_id, None, event.bullet.bullet_id))
            elif type(event) is BulletHitBotEvent:
                self._end(event.bullet, turn, fate="hit", victim=event.victim_id, damage=round(event.damage, 1))
                events.append(Event(turn, "hit", event.victim_id, event.bullet.owner_id, event.bullet.bullet_id))
            elif type(event) is BulletHitBulletEvent:
                for bullet, other in (event.bullet, event.hit_bullet), (event.hit_bullet, event.bullet):
                    self._end(bullet, turn, fate="met")
                    events.append(Event(turn, "met", other.owner_id, bullet.owner_id, bullet.bullet_id))
            elif type(event) is BulletHitWallEvent:
                self._end(event.bullet, turn, fate="wall")
            elif type(event) is BotHitWallEvent:
                events.append(Event(turn, "wall", event.victim_id))
            elif type(event) is BotHitBotEvent:
                events.append(Event(turn, "collision", event.bot_id, event.victim_id))
            elif type(event) is BotDeathEvent:
                self.add_death(turn, event.victim_id)
        for bullet in tick.bullet_states:
            if bullet.bullet_id not in self.bullets:  # the recording began after it was fired
                self._add_bullet(bullet, turn, 1)

    def _add_bullet(self, bullet: BulletState, turn: int, turns_flown: int) -> None:
        speed = bullet_speed(bullet.power)
        x, y = project(bullet.x, bullet.y, bullet.direction, -turns_flown * speed)
        self.bullets[bullet.bullet_id] = {
            "owner": bullet.owner_id,
            "fired": turn - max(turns_flown - 1, 0),
            "x": round(x, 2),
            "y": round(y, 2),
            "direction": round(bullet.direction, 4),
            "power": round(bullet.power, 2),
            "speed": round(speed, 4),
        }

    def _end(self, bullet: BulletState, turn: int, **fate: Any) -> None:
        if bullet.bullet_id not in self.bullets:
            self._add_bullet(bullet, turn, self._turns_flown(bullet, turn))
            fate["traced"] = True
        if self.bullets[bullet.bullet_id].get("fate") != "hit":  # one bullet can meet another and hit a tank
            self.bullets[bullet.bullet_id] |= {"end": turn, **fate}

    def _turns_flown(self, bullet: BulletState, turn: int) -> int:
        """A bot learns of an enemy's bullet only at its end. Its path leads back to where the enemy was seen."""
        track, speed = self.tracks.get(bullet.owner_id, {}), bullet_speed(bullet.power)

        def gap(flown: int) -> float:
            x, y = project(bullet.x, bullet.y, bullet.direction, -flown * speed)
            return length(x - track[turn - flown][0], y - track[turn - flown][1])

        return min((flown for flown in range(1, LONGEST_FLIGHT_TURNS) if turn - flown in track), key=gap, default=1)


class _Deaths:
    """Servers before 1.2 tell a bot of no deaths. Its count of enemies falls, and the dead are not seen again."""

    def __init__(self, start: GameStartedEventForBot) -> None:
        self._start, self._falls, self._count = start, list[int](), 0

    def see(self, tick: TickEventForBot) -> None:
        count = max(tick.bot_state.enemy_count, 0)
        self._falls += [tick.turn_number] * min(self._count - count, 100)
        self._count = count

    def add_to(self, round_: Round, last_turn: int) -> None:
        me = self._start.my_id
        enemies = round_.tracks.keys() - {me, *self._start.teammate_ids}
        told = Counter(each.turn for each in round_.events if each.kind == "death" and each.tank in enemies)
        for turn in (Counter(self._falls) - told).elements():
            last_seen = {tank: max(round_.tracks[tank]) for tank in enemies - round_.dead}
            if gone := [tank for tank, seen in last_seen.items() if seen <= turn]:
                round_.add_death(turn, max(gone, key=last_seen.__getitem__))
        if last_turn > round_.turns[-1] or round_.tracks[me][round_.turns[-1]][3] < 0:
            round_.add_death(round_.turns[-1], me)
        self._falls, self._count = [], 0


def read_rounds(recording: Recording) -> Iterator[Round]:
    start = recording.header and recording.header.start
    deaths, last_turn = start and _Deaths(start), 0
    round_: Round | None = None

    def finished() -> Iterator[Round]:
        if round_:
            if deaths:
                deaths.add_to(round_, last_turn)
            yield round_

    for message in recording:
        if type(message) is Turn or type(message) is TickEventForObserver:
            tick = message.tick if isinstance(message, Turn) else message
            if not round_ or tick.round_number != round_.number:
                yield from finished()
                round_, last_turn = Round(tick.round_number), 0
            if isinstance(message, TickEventForObserver):
                round_.add_observed(message)
            elif start and deaths:
                round_.add_own(message, start.my_id)
                deaths.see(message.tick)
        elif not round_:
            continue
        elif type(message) is SkippedTurnEvent and start:
            round_.events.append(Event(message.turn_number, "skipped", start.my_id))
        elif type(message) is RoundEndedEventForBot and message.round_number == round_.number:
            round_.results, last_turn = [message.results], message.turn_number
        elif type(message) is RoundEndedEventForObserver and message.round_number == round_.number:
            round_.results = list(message.results)
        elif type(message) is GameEndedEventForBot:
            round_.results = [message.results]
        elif type(message) is GameEndedEventForObserver and message.results:
            round_.results = list(message.results)
    yield from finished()


def recorded_layer(path: Path, observer: Path | None, arena: tuple[int, int] | None, progress: Progress) -> Layer:
    """With the `observer`'s file of the same game, the tanks, bullets and results are that file's."""
    layer, recording = Layer(), Recording(path, arena)
    truths = read_rounds(Recording(observer, arena)) if observer else iter(())
    rounds, tanks, decisions = [], set[int](), Counter[str]()
    for round_ in read_rounds(recording):
        if truth := next((each for each in truths if each.number >= round_.number), None):
            truth.decisions = round_.decisions
            truth.events += [event for event in round_.events if event.kind == "skipped"]
            round_ = truth
        events = sorted(round_.events, key=lambda event: event.turn)
        layer.add(round_.number, {key: getattr(round_, key) for key in ("turns", "tracks", "bullets", "decisions")})
        rounds.append({"number": round_.number, "turns": round_.turns[-1], "events": events, "results": round_.results})
        tanks |= round_.tracks.keys()
        decisions.update(decision for decision, *_ in round_.decisions.values())
        progress(1)
    layer.summary, layer.notes = {"rounds": rounds, "tanks": sorted(tanks), "decisions": decisions}, recording.notes
    return layer


def three_digits(value: float) -> float:
    return value and float(f"{value:.3g}")


def _pose(tank: BotState | ScannedBotEvent) -> list[float]:
    return [round(tank.x, 2), round(tank.y, 2), round(tank.direction), round(tank.energy, 1)]


def _state(tank: BotState) -> list[float]:
    return [*_pose(tank), round(tank.gun_direction), round(tank.radar_direction), round(tank.radar_sweep)]
