"""Teams, and the rules for the messages that teammates send each other."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from pydantic import Field, Json, ValidationError
from pydantic_core import to_json

from ..royale.events import Wire
from ..royale.messages import BATCH_TYPE, TeamMessage

Member = TypeVar("Member", covariant=True)
One = TypeVar("One")
Other = TypeVar("Other")

MAX_MESSAGES = 64
MAX_BATCHED_MESSAGES = 128
MAX_MESSAGE_BYTES = 48 * 1024
MAX_TURN_BYTES = 256 * 1024


@dataclass(frozen=True)
class Team(Generic[Member]):
    """One entrant with several tanks. Its members are whatever a lone entrant would be: players, programs or BOTs."""

    name: str
    members: tuple[Member, ...]
    version: str = "1"


def members_of(entrant: One | Team[One]) -> tuple[One, ...]:
    return entrant.members if isinstance(entrant, Team) else (entrant,)


def each_member(entrant: One | Team[One], convert: Callable[[Any], Other]) -> Other | Team[Other]:
    """The same entrant, with every tank converted."""
    if isinstance(entrant, Team):
        return Team(entrant.name, tuple(map(convert, entrant.members)), entrant.version)
    return convert(entrant)


def entrant_slots(team_ids: Sequence[int | None]) -> list[list[int]]:
    """The places in `team_ids` of each entrant's tanks, in order. None is a tank without a team."""
    slots: dict[Hashable, list[int]] = {}
    for slot, team_id in enumerate(team_ids):
        slots.setdefault(("alone", slot) if team_id is None else team_id, []).append(slot)
    return list(slots.values())


class _Batched(Wire):
    message: Json[bool | float | str | list[object] | dict[str, object]]
    message_type: Annotated[str, Field(pattern=r"\S")]


class _Batch(Wire):
    messages: list[_Batched] = Field(min_length=1)


def message_fault(
    messages: Sequence[TeamMessage], teammates: Collection[int], without_batches: Collection[int] = ()
) -> str | None:
    """Why the official server 1.4 would drop the sender of one turn's messages, if it would."""
    if len(messages) > MAX_MESSAGES:
        return f"more than {MAX_MESSAGES} team messages in one turn"
    if len(to_json(messages, exclude_none=True)) > MAX_TURN_BYTES:
        return f"more than {MAX_TURN_BYTES} bytes of team messages in one turn"
    count = 0
    for message in messages:
        if len(message.message.encode()) > MAX_MESSAGE_BYTES:
            return f"a team message of more than {MAX_MESSAGE_BYTES} bytes"
        if not message.message_type.strip():
            return "a team message with a blank messageType"
        if message.receiver_id is not None and message.receiver_id not in teammates:
            return f"a team message for bot {message.receiver_id}, which is not a teammate"
        if message.message_type != BATCH_TYPE:
            count += 1
            continue
        if any(message.receiver_id in (None, mate) for mate in without_batches):
            return f"a batch for a teammate that does not support {BATCH_TYPE}"
        try:
            count += len(_Batch.model_validate_json(message.message).messages)
        except ValidationError:
            return "a malformed batch of team messages"
    if count > MAX_BATCHED_MESSAGES:
        return f"more than {MAX_BATCHED_MESSAGES} team messages in one turn, counting those in batches"
    return None
