"""The viewer's page: the player, and for a bot's own recording its guns' hit rates and its decisions."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ...guns.catalog import gun_class
from ...royale.errors import GunrackError
from ...royale.reader import Recording
from ..pages import PALETTE, Page
from ..range.replay import Replay
from ..range.settings import replay_settings
from .film import FRAMES_PER_RATE, OwnFilm, Reel, observed_reels

CHART_POINTS = 400
GUN_COLOURS = (*PALETTE, "#701a75", "#f59e0b", "#7dd3fc", "#f9a8d4", "#115e59", "#a5b4fc")
DECISIONS = {
    "fired": "fired",
    "gate": "held by the gate",
    "hot": "the gun is hot",
    "turning": "the gun is turning",
    "no-target": "no target",
    "unseen": "the target is not scanned",
    "low-energy": "too little energy",
    "no-gun": "the gun is benched",
    "teammate": "a teammate is in the way",
}


def view_page(recording: Recording, guns: Sequence[str] = (), on_round: Callable[[], object] = lambda: None) -> Page:
    """`guns` replace those that a bot's own recording names."""

    def pack(reels: Iterable[Reel]) -> list[dict[str, Any]]:
        packed = []
        for reel in reels:
            packed.append(reel.packed())
            on_round()
        if not packed:
            raise GunrackError(f"{recording.path}: there is no tick in it to play")
        return packed

    header, names, gun_names = recording.header, recording.names, []
    if header:
        settings, seed = replay_settings(recording, guns)
        gun_names = [gun_class(spec).name for spec in settings.rack.guns]
        film = OwnFilm(Replay(recording, settings, seed), header)
        reels = pack(film.reels())
        names = {header.start.my_id: header.name} | {id_: f"bot {id_}" for id_ in sorted(film.seen_ids)}
    elif guns:
        raise GunrackError(f"{recording.path}: --guns needs a bot's own recording; this is an observer's")
    else:
        reels = pack(observed_reels(recording))
    colours = [GUN_COLOURS[index % len(GUN_COLOURS)] for index in range(len(gun_names))]
    page = Page(recording.path.name, " · ".join(names.values()))
    game = {
        "arena": [recording.setup.arena_width, recording.setup.arena_height],
        "tanks": [[id_, name, PALETTE[index % len(PALETTE)]] for index, (id_, name) in enumerate(names.items())],
        "me": header.start.my_id if header else None,
        "guns": list(zip(gun_names, colours, strict=True)),
        "decisions": list(DECISIONS.items()),
        "framesPerRate": FRAMES_PER_RATE,
        "reels": reels,
    }
    page.include("view/player.html", game=game)
    if header:
        _add_rack(page, film, names, game["guns"])
    if recording.notes:
        page.heading("Notes")
        page.bullets(recording.notes)
    return page


def _add_rack(page: Page, film: OwnFilm, names: dict[int, str], guns: Any) -> None:
    for target, history in film.rates.items():
        turns, rates = zip(*history[:: -(-len(history) // CHART_POINTS)], strict=True)
        lines = [
            {"name": name, "x": turns, "y": column, "mode": "lines", "line": {"color": colour, "width": 1.5}}
            for (name, colour), column in zip(guns, zip(*rates, strict=True), strict=True)
        ]
        axes = {"xaxis": {"title": {"text": "turns into the game"}}, "yaxis": {"title": {"text": "rolling hit rate %"}}}
        page.heading(f"Virtual hit rates against {names.get(target, f'bot {target}')}")
        page.chart({"data": lines, "layout": axes})
    if film.decisions:
        page.heading("Decisions")
        rows = [(DECISIONS.get(decision, decision), f"{turns:,}") for decision, turns in film.decisions.most_common()]
        page.table(("decision", "turns"), rows)
