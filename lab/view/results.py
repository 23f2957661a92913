"""Each round's winner, and the final score."""

from collections.abc import Sequence
from typing import Any

from ...royale.messages import Results
from ...royale.observer import ResultsForObserver
from ..range.tables import Table


def winners(rounds: Sequence[dict[str, Any]], names: dict[int, str], team_names: dict[int, str]) -> list[str]:
    """For each round. The server gives it to the highest score of the round, which is not always the survivor's."""
    before: dict[str, Results] = {}
    found, last_number = [], 0
    for round_ in rounds:
        now = {_name(each, names, team_names): each for each in round_["results"]}
        won = [
            name
            for name, each in now.items()
            if each.first_places > (before[name].first_places if before.get(name) else 0)
        ]
        if not now or round_["number"] != last_number + 1:
            found.append("not recorded")
        else:
            everybody = isinstance(round_["results"][0], ResultsForObserver)
            found.append(" and ".join(won) or ("nobody" if everybody else f"not {next(iter(now))}"))
        if now:
            before, last_number = now, round_["number"]
    return found


def score_table(results: Sequence[Results], names: dict[int, str], team_names: dict[int, str]) -> Table:
    """A bot's own recording has its own score alone, so no share."""
    total = sum(each.total_score for each in results) if len(results) > 1 else 0
    rows = [
        [
            _name(each, names, team_names),
            f"{each.total_score:,}",
            f"{100 * each.total_score / total:.1f}" if total else "-",
            str(each.first_places),
            f"{each.survival + each.last_survivor_bonus:,}",
            f"{each.bullet_damage + each.bullet_kill_bonus:,}",
            f"{each.ram_damage + each.ram_kill_bonus:,}",
        ]
        for each in sorted(results, key=lambda each: -each.total_score)
    ]
    return Table(["bot", "score", "share %", "rounds won", "for surviving", "for bullets", "for ramming"], rows)


def _name(results: Results, names: dict[int, str], team_names: dict[int, str]) -> str:
    """The first of `names` is that of the bot whose recording it is."""
    if not isinstance(results, ResultsForObserver):
        return next(iter(names.values()))
    return (team_names if results.is_team else names).get(results.id, results.name)
