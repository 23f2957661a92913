"""Wire messages made from values that the engine vouches for."""

from collections.abc import Callable
from dataclasses import make_dataclass
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel

from ..royale.events import ScannedBotEvent
from ..royale.messages import BotState, TickEventForBot

Model = TypeVar("Model", bound=BaseModel)


class _Blank(BaseModel):
    """Laid out like any model, but without pydantic's slow guard on setting attributes."""

    __setattr__ = object.__setattr__
    __delattr__ = object.__delattr__


def maker(model: type[Model]) -> Callable[[dict[str, Any]], Model]:
    """`model_construct` for a dict that has every field. It is several times faster, and a turn makes a dozen."""
    model.model_rebuild()  # wire models put off building their serializer until something is validated
    new, given = object.__new__, set(model.model_fields)

    def make(values: dict[str, Any]) -> Model:
        message: Any = new(_Blank)
        message.__dict__ = values
        message.__pydantic_fields_set__ = given
        message.__pydantic_extra__ = message.__pydantic_private__ = None
        message.__class__ = model
        return message

    return make


def in_order(model: type[Model]) -> Callable[..., Model]:
    """`maker`, for the value of every field in turn."""
    make, names = maker(model), tuple(model.model_fields)
    return lambda *values: make(dict(zip(names, values)))  # noqa: B905 - strict is slower


class Makers(NamedTuple):
    """Of what every turn brings a tank."""

    tick: Callable[..., Any]
    state: Callable[..., Any]
    scan: Callable[..., Any]


_MODELS: tuple[Any, ...] = TickEventForBot, BotState, ScannedBotEvent
WIRE = Makers(*map(in_order, _MODELS))
PLAIN = Makers(*(make_dataclass(f"Plain{model.__name__}", list(model.model_fields), slots=True) for model in _MODELS))
"""The same fields without pydantic, several times as quick to make and to read. A `World` takes either kind."""
PlainTick, _, PlainScan = PLAIN
