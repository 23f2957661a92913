"""Wire messages made from values that the engine vouches for."""

from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel

Model = TypeVar("Model", bound=BaseModel)

_set_values, _set_given, _set_extra, _set_private = (
    vars(BaseModel)[slot].__set__
    for slot in ("__dict__", "__pydantic_fields_set__", "__pydantic_extra__", "__pydantic_private__")
)


def maker(model: type[Model]) -> Callable[[dict[str, Any]], Model]:
    """`model_construct` for a dict that has every field. It is several times faster, and a turn makes a dozen."""
    model.model_rebuild()  # wire models put off building their serializer until something is validated
    new, given = object.__new__, set(model.model_fields)

    def make(values: dict[str, Any]) -> Model:
        message = new(model)
        _set_values(message, values)
        _set_given(message, given)
        _set_extra(message, None)
        _set_private(message, None)
        return message

    return make
