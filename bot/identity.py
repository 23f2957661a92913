"""How the bot introduces itself to a server."""

import os
from importlib.metadata import version

from pydantic import ValidationError

from ..royale.errors import GunrackError
from ..royale.messages import BotIdentity


def own_identity(name: str) -> BotIdentity:
    return BotIdentity(
        name=name,
        version=version("gunrack"),
        authors=["gunrack"],
        description="A rack of guns on a wave surfer.",
        game_types=["classic", "melee", "1v1"],
        platform="Python",
        programming_lang="Python",
    )


def booted_identity(name: str) -> BotIdentity:
    """Under the official booter, the name and version in the bot's folder, which the GUI waits for, and any team."""
    variables = {"team_id": "TEAM_ID", "team_name": "TEAM_NAME", "team_version": "TEAM_VERSION"}
    if os.environ.get("BOT_BOOTED"):
        variables |= {"name": "BOT_NAME", "version": "BOT_VERSION"}
    given = {field: value for field, variable in variables.items() if (value := os.environ.get(variable))}
    try:
        return BotIdentity.model_validate(own_identity(name).model_dump(by_alias=False) | given)
    except ValidationError:
        raise GunrackError(f'TEAM_ID is "{given["team_id"]}", and must be a whole number') from None
