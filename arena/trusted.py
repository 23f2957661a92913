"""Wire messages made from values that the engine vouches for."""

from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel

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
