"""What the reports of an A/B and of a league say alike."""

from collections import Counter
from collections.abc import Iterable

from .experiment import Battle
from .results import Results

LONGEST_NAME = 28


def short(name: str, longest: int = LONGEST_NAME) -> str:
    """A command's end says most about it."""
    return name if len(name) <= longest else "..." + name[3 - longest :]


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def who(battle: Battle) -> str:
    return " against ".join(battle.bots) if len(battle.bots) == 2 else f"the melee of {', '.join(battle.bots)}"


def void_notes(battles: Iterable[Battle]) -> list[str]:
    counts = Counter((who(battle), battle.void) for battle in battles if battle.void)
    return [f"Void, {count} of {bots}: {cause}" for (bots, cause), count in counts.items()]


def what_was_run(results: Results) -> dict[str, str]:
    header = results.header
    experiment = header.experiment
    facts = {
        "Command": header.command_line,
        "Opponents": ", ".join(experiment.opponents),
        "Game": "{}, on {} x {}".format(experiment.game, *experiment.size),
        "Rounds in a battle": str(experiment.rounds),
        "Seed": f"{experiment.seed}{', and other seeds for the bots in the battles of B' * experiment.reseed}",
        "Server": experiment.server,
        "gunrack": experiment.code,
        "Results": str(results.path),
    }
    return {name: fact for name, fact in facts.items() if fact}
