"""Which games the engine plays, and where their tanks start."""

from typing import NamedTuple

from ..royale.errors import GunrackError
from ..royale.messages import GameSetup
from ..royale.rules import TANK_RADIUS
from ..royale.seeds import generator

MAX_TANKS = 64
CELL_SIZE = 50
LIMITS = {
    "arena_width": (400, 5000),
    "arena_height": (400, 5000),
    "number_of_rounds": (1, 2**31 - 1),
    "max_inactivity_turns": (0, 2**31 - 1),
    "turn_timeout": (1, 2**31 - 1),
    "ready_timeout": (1, 2**31 - 1),
}


class Pose(NamedTuple):
    x: float
    y: float
    direction: float


def fewest_tanks(setup: GameSetup) -> int:
    return max(1, setup.min_number_of_participants)


def check_game(setup: GameSetup, tank_count: int) -> None:
    for name, (least, most) in LIMITS.items():
        if not least <= (value := getattr(setup, name)) <= most:
            raise GunrackError(f"{name.replace('_', ' ')} must be from {least} to {most}, not {value}")
    least, most = fewest_tanks(setup), min(setup.max_number_of_participants or MAX_TANKS, MAX_TANKS)
    if not least <= tank_count <= most:
        raise GunrackError(f"this game takes {least} to {most} bots, not {tank_count}")


def starting_poses(setup: GameSetup, tank_count: int, seed: int, round_number: int) -> list[Pose]:
    """Each tank in a grid cell of its own. Nothing that happened in earlier rounds moves them."""
    random = generator(seed, f"round {round_number}")
    columns, rows = setup.arena_width // CELL_SIZE, setup.arena_height // CELL_SIZE
    width, height = setup.arena_width // columns, setup.arena_height // rows
    return [
        Pose(
            cell % columns * width + random.uniform(TANK_RADIUS, width - TANK_RADIUS),
            cell // columns * height + random.uniform(TANK_RADIUS, height - TANK_RADIUS),
            random.uniform(0, 360),
        )
        for cell in random.choice(columns * rows, tank_count, replace=False).tolist()
    ]
