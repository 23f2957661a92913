"""The viewer's page: the player, the rounds and the score."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...guns.catalog import gun_class
from ...royale.errors import GunrackError
from ...royale.reader import Recording
from ..pages import Page
from ..pool import Progress, run_all
from ..range.games import find_observer
from ..range.jobs import joined
from ..range.settings import bot_settings, replay_settings
from .aims import aims_layer
from .frames import recorded_layer
from .layers import Layer
from .movement import movement_layer
from .results import score_table, winners

CHART_POINTS = 400
BYTES_WORTH_A_PROCESS = 20 * 2**20
TANK_COLOURS = (
    "#3b82f6",
    "#f59e0b",
    "#14b8a6",
    "#8b5cf6",
    "#84b816",
    "#b0764a",
    "#38bdf8",
    "#8794a8",
    "#c9bb1f",
    "#4d7c5f",
)
"""None is the red of danger or the pink of a gun."""
DECISIONS = {
    "fired": "fired",
    "gate": "held by the gate",
    "hot": "hot",
    "turning": "turning to its aim",
    "no-target": "no target",
    "unseen": "the target is not scanned",
    "low-energy": "too little energy",
    "no-gun": "benched",
    "teammate": "a teammate is in the way",
    "ramming": "ramming instead",
    "shielding": "kept for shooting at bullets",
    "movement": "held by the movement",
}


class Viewing:
    """One recording, and the layers to be made of it."""

    def __init__(
        self,
        recording: Recording,
        guns: Sequence[str] = (),
        overrides: Sequence[str] = (),
        arena: tuple[int, int] | None = None,
    ) -> None:
        """`guns` replace those that a bot's own recording names. An observer's recording has none without them."""
        self._recording, path = recording, recording.path
        self._observer = find_observer(recording)
        self._guns: list[str] = []
        self.tasks: dict[str, Callable[[Progress], Layer]] = {
            "recorded": functools.partial(recorded_layer, path, self._observer.path if self._observer else None, arena)
        }
        """Each reports 1 for every round."""
        if recording.header or guns:
            settings, seed = replay_settings(recording, guns, overrides)
            self._guns = [gun_class(spec).name for spec in settings.rack.guns]
            self.tasks["aims"] = functools.partial(aims_layer, path, arena, settings, seed)
        self._changes: list[str] = []
        if recording.header and recording.header.settings:
            brain, self._changes = bot_settings(recording, guns, overrides)
            self.tasks["movement"] = functools.partial(movement_layer, path, arena, brain)

    def page(self, run: Mapping[str, str], workers: int = 1, progress: Progress = lambda _: None) -> Page:
        """`run` says what was run."""
        recording, tasks = self._recording, self.tasks
        workers = workers if recording.path.stat().st_size > BYTES_WORTH_A_PROCESS else 1
        layers = dict(zip(tasks, run_all(list(tasks.values()), range(len(tasks)), workers, progress), strict=True))
        recorded = layers["recorded"].summary
        if not (rounds := recorded["rounds"]):
            raise GunrackError(f"{recording.path}: there is no tick in it to play")
        names, team_names = self._names(recorded["tanks"]), (self._observer or recording).team_names
        recording.notes += [note for layer in layers.values() for note in layer.notes if note not in recording.notes]
        self.benched = joined(layer.benched for layer in layers.values())
        self.warnings = self._doubts(layers["movement"].summary) if "movement" in layers else []

        page = Page(self._title(names, team_names), self._sources())
        for warning in (*self.warnings, *(f"{name} was benched: {cause}" for name, cause in self.benched.items())):
            page.warning(warning)
        page.include("view/player.html", game=self._game(layers, names), winners=winners(rounds, names, team_names))
        if ended := [each for each in rounds if each["results"]]:
            whole = ended[-1]["number"] >= recording.setup.number_of_rounds
            page.heading("Final score" if whole else f"Score after round {ended[-1]['number']}")
            page.text("Points, with their bonuses. A share is of all the points scored. Higher is better.")
            page.table(*score_table(ended[-1]["results"], names, team_names))
        if decisions := recorded["decisions"].most_common():
            page.heading("What the gun did in each turn")
            page.table(("decision", "turns"), [(DECISIONS.get(name, name), f"{turns:,}") for name, turns in decisions])
        page.heading("What was run")
        page.terms({**run, **self._about()})
        if "movement" in layers and not self.warnings:
            page.text("The replay did in every turn what the bot did, so its waves, danger and path are the bot's own.")
        page.bullets(recording.notes)
        return page

    def _doubts(self, summary: dict[str, Any]) -> list[str]:
        """Why the replayed danger and path may not be those of the bot that played."""
        doubts = [f"The replay's settings differ from those that played: {'; '.join(self._changes)}."] * bool(
            self._changes
        )
        if differences := summary["differences"]:
            counts = "; ".join(
                f"the bot {part} differently in {count:,} of {summary['turns']:,} turns, "
                f"first in round {number}, turn {turn}"
                for part, (count, (number, turn)) in differences.items()
            )
            effect = (
                "Tanks, bullets and enemy waves are as they were, but the danger and the planned path are the replay's."
                if "moves" in differences
                else "It moves just as the bot did."
            )
            doubts.append(f"The code or the settings differ from those that played. In the replay, {counts}. {effect}")
        return doubts

    def _names(self, seen: Sequence[int]) -> dict[int, str]:
        """The bot whose recording it is comes first."""
        header, known = self._recording.header, (self._observer or self._recording).names
        mine = {header.start.my_id: header.name or "the bot"} if header else {}
        return mine | {id_: f"bot {id_}" for id_ in seen if id_ not in mine} | known

    def _teams(self) -> dict[int, int]:
        if (header := self._recording.header) and not self._observer:
            mates = header.start.teammate_ids
            return dict.fromkeys([header.start.my_id, *mates], 0) if mates else {}
        return (self._observer or self._recording).teams

    def _title(self, names: dict[int, str], team_names: dict[int, str]) -> str:
        teams = self._teams()
        sides = [
            team_names.get(teams[id_]) or " and ".join(names[mate] for mate in names if teams.get(mate) == teams[id_])
            if id_ in teams
            else name
            for id_, name in names.items()
        ]
        return " vs ".join(dict.fromkeys(sides))

    def _sources(self) -> str:
        if self._observer:
            return "What the bot knew and planned, with the true tanks and bullets from the observer's recording."
        if self._recording.header:
            return (
                "Only what the bot saw: an enemy's bullet shows only if it struck something. "
                "With the observer's file of this game in the same folder, all do."
            )
        return "As an observer saw it."

    def _about(self) -> dict[str, str]:
        setup, header = self._recording.setup, self._recording.header
        about = {
            "game": f"{setup.number_of_rounds} rounds in an arena of {setup.arena_width} x {setup.arena_height} px"
        }
        about["recordings"] = ", ".join(each.path.name for each in (self._recording, self._observer) if each)
        return about | ({"the bot's seed": str(header.seed)} if header else {})

    def _game(self, layers: dict[str, Layer], names: dict[int, str]) -> dict[str, Any]:
        setup, header, teams = self._recording.setup, self._recording.header, self._teams()
        sides = {id_: ("team", teams[id_]) if id_ in teams else ("tank", id_) for id_ in names}
        order = list(dict.fromkeys(sides.values()))
        history = layers["aims"].summary["history"] if "aims" in layers else {}
        return {
            "arena": [setup.arena_width, setup.arena_height],
            "tanks": [
                {"id": id_, "name": name, "side": side, "colour": TANK_COLOURS[side % len(TANK_COLOURS)]}
                for id_, name in names.items()
                for side in [order.index(sides[id_])]
            ],
            "me": header.start.my_id if header else None,
            "seesAll": bool(self._observer or not header),
            "guns": self._guns,
            "decisions": list(DECISIONS.items()),
            "history": {target: rates[:: -(-len(rates) // CHART_POINTS)] for target, rates in history.items()},
            "rounds": [
                {key: each[key] for key in ("number", "turns", "events")}
                | {"layers": {name: layer.rounds.get(each["number"]) for name, layer in layers.items()}}
                for each in layers["recorded"].summary["rounds"]
            ],
        }
