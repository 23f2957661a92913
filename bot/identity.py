"""How the bot introduces itself to a server."""

from collections.abc import Mapping
from importlib.metadata import version

from pydantic import ValidationError

from ..arena.booter import variable_of
from ..arena.formats import FORMATS
from ..royale.errors import GunrackError
from ..royale.messages import BotIdentity

LISTS = ("authors", "country_codes", "game_types")


def own_identity(name: str) -> BotIdentity:
    return BotIdentity(
        name=name,
        version=version("gunrack"),
        authors=["gunrack"],
        description="A rack of guns on a wave surfer.",
        game_types=["classic", *FORMATS],
        platform="Python",
        programming_lang="Python",
    )


def booted_identity(name: str, variables: Mapping[str, str]) -> BotIdentity:
    """What the official booter's variables say comes first: the GUI waits for that name and version."""
    fields = own_identity(name).model_dump(by_alias=False)
    for field in fields.keys() - {"is_droid"}:
        if value := variables.get(variable_of(field), "").strip():
            fields[field] = [item.strip() for item in value.split(",") if item.strip()] if field in LISTS else value
    try:
        return BotIdentity.model_validate(fields)
    except ValidationError:
        raise GunrackError(f'TEAM_ID is "{fields["team_id"]}", and must be a whole number') from None
