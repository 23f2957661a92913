"""The base of every settings model, and how one table of settings changes another."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator
from pydantic_core import to_jsonable_python

from ..royale.errors import GunrackError

Table = dict[str, Any]


class Settings(BaseModel):
    """Numbers that a preset or `--set` can change. An unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _change_items_of_defaults(cls, table: Any) -> Any:
        """`powers.0 = 1` needs the rest of the list, which may stand nowhere but in the default."""
        if not isinstance(table, dict):
            return table
        defaults = {
            key: to_jsonable_python(field.get_default(call_default_factory=True, validated_data={}), fallback=str)
            for key, field in cls.model_fields.items()
            if _has_index(table.get(key))
        }
        try:
            return merge([{key: items for key, items in defaults.items() if isinstance(items, list)}, table])
        except GunrackError as error:
            raise ValueError(str(error)) from None


def merge(tables: Iterable[Table]) -> Table:
    """Tables merge key by key. A list replaces a list, and a table with the keys 0, 1, ... changes its items."""
    merged: Table = {}
    for table in tables:
        merged = _changed(merged, table, "")
    return merged


def _changed(old: Any, new: Any, key: str) -> Any:
    if not isinstance(new, dict) or not isinstance(old, dict | list):
        return new
    if isinstance(old, dict):
        return old | {name: _changed(old.get(name), item, f"{key}.{name}".lstrip(".")) for name, item in new.items()}
    items = {str(index): item for index, item in enumerate(old)}
    if wrong := [name for name in new if name not in items]:
        if not _has_index(new):
            return new
        raise GunrackError(f"{key}.{wrong[0]}: no such item; {key} is a list of {len(old)}, counted from 0")
    return list(_changed(items, new, key).values())


def _has_index(value: Any) -> bool:
    return isinstance(value, dict) and any(str(key).lstrip("-").isdecimal() for key in value)
