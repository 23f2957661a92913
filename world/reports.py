"""What teammates tell each other in every turn. A report arrives a turn late, may be lost, and may not be ours."""

from typing import Annotated, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..royale.events import TeamMessageEvent
from ..royale.messages import TeamMessage
from ..royale.plausible import MAX_ARENA_SIDE, MAX_COUNT, MAX_ENERGY
from ..royale.rules import MAX_POWER, MAX_SPEED, MIN_POWER

REPORT_TYPE = "gunrack.Report"
MOST_SCANS = 20
"""So many fit in the 4,096 characters that every server lets through."""
GREETING_TURNS = 3
"""A teammate that has not answered is written to only in a round's first turns, since it may choke on a report."""

Coordinate = Annotated[float, Field(ge=0, le=MAX_ARENA_SIDE)]
Degrees = Annotated[float, Field(ge=-360, le=360)]
Power = Annotated[float, Field(ge=MIN_POWER, le=MAX_POWER)]
Id = Annotated[int, Field(ge=0, lt=MAX_COUNT)]


class TankReport(NamedTuple):
    id: Id
    x: Coordinate
    y: Coordinate
    direction: Degrees
    speed: Annotated[float, Field(ge=-MAX_SPEED, le=MAX_SPEED)]
    energy: Annotated[float, Field(ge=-MAX_ENERGY, le=MAX_ENERGY)]


class Report(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    round: int
    turn: int
    me: TankReport
    has_radar: bool
    scans: list[TankReport] = Field([], max_length=MOST_SCANS)
    fired: tuple[Id, Coordinate, Coordinate, Degrees, Power] | None = None
    """The bullet's id, origin, direction and power."""
    ended: list[Id] = []
    """Bullets of the sender that hit something."""
    hits: list[tuple[Id, Id, Power]] = []
    """Shooter, victim and power."""
    target: Id | None = None
    heading_for: tuple[Coordinate, Coordinate] | None = None
    """Where its plan will have taken it in about as many turns as a bullet flies."""

    def message(self) -> TeamMessage:
        return TeamMessage(message=self.model_dump_json(exclude_defaults=True), message_type=REPORT_TYPE)


def read_report(event: TeamMessageEvent, round_number: int, turn: int) -> Report | None:
    """None for a stranger's message, or for one that is not of the last turn."""
    if event.message_type != REPORT_TYPE:
        return None
    try:
        report = Report.model_validate_json(event.message)
    except ValidationError:
        return None
    return report if (report.round, report.turn, report.me.id) == (round_number, turn - 1, event.sender_id) else None
