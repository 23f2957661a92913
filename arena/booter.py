"""What the official booter tells a bot about itself."""

from pathlib import Path

from pydantic import ValidationError

from ..royale.errors import GunrackError
from ..royale.events import Wire


class BootEntry(Wire):
    """The `X.json` of a bot folder `X`."""

    name: str
    version: str
    authors: list[str]
    description: str | None = None
    homepage: str | None = None
    country_codes: list[str] | None = None
    game_types: list[str] | None = None
    platform: str | None = None
    programming_lang: str | None = None
    initial_position: str | None = None


VARIABLES = {"programming_lang": "BOT_PROG_LANG", "initial_position": "BOT_INITIAL_POS"}


def booter_environment(folder: Path) -> dict[str, str]:
    path = folder / f"{folder.name}.json"
    try:
        entry = BootEntry.model_validate_json(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:  # the bot's code may say who it is
        return {}
    except ValidationError as error:
        first = error.errors()[0]
        raise GunrackError(": ".join(map(str, (path, *first["loc"], first["msg"])))) from None
    except (OSError, UnicodeError) as error:
        raise GunrackError(f"{path}: {error}") from None
    return {"BOT_BOOTED": "true"} | {
        VARIABLES.get(name, f"BOT_{name.upper()}"): ", ".join(value) if isinstance(value, list) else value
        for name, value in entry
        if value is not None
    }
