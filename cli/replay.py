"""`gunrack replay`."""

from pathlib import Path
from typing import Annotated

import typer

from ..royale.errors import GunrackError
from .common import RECORDINGS, JsonOption, RecordOption, note, print_json, print_table


def replay(
    results: Annotated[Path, typer.Argument(metavar="RESULTS", help="The file of an A/B or a league.")],
    line: Annotated[int, typer.Argument(metavar="LINE", help="The battle's line in that file, counted from 1.")],
    record: RecordOption = RECORDINGS,
    as_json: JsonOption = False,
) -> None:
    """Play a stored battle of built-in bots again, and record it.

    It loads the plug-ins that the results name, so give it only results that you trust.
    """
    from ..lab.runner.replay import play_again
    from ..lab.runner.results import read_results

    stored = read_results(results)
    if not (battle := next((one for one in stored.battles if one.line == line), None)):
        lines = [one.line for one in stored.battles]
        hint = f"; its battles are on lines {min(lines)} to {max(lines)}" if lines else ""
        raise GunrackError(f"{results}, line {line}: is not a battle that counts{hint}")
    again = play_again(stored, battle, record)
    if as_json:
        print_json(again.model_dump(mode="json"))
    else:
        then = [f"{one.share:.2f}" for one in battle.scores or ()] + ["-"] * len(battle.bots)
        rows = zip(battle.bots, (f"{one.share:.2f}" for one in again.scores), then, strict=False)
        print_table(("bot", "share", "share then"), rows, f"{again.turns} turns")
    for recording in again.recordings:
        note(f"recorded in {recording}")
    if battle.scores and not again.same:
        raise GunrackError(
            f"this is not the battle that was stored: {again.change or 'something that a bot reads has changed'}"
        )
