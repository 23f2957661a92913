"""Bot folders, read as the official booter reads them."""

import os
import re
import shutil
import sys
from pathlib import Path

from pydantic import ValidationError

from ..royale.errors import GunrackError
from ..royale.events import Wire
from ..royale.messages import BotIdentity

WINDOWS = os.name == "nt"
SCRIPT_SUFFIXES = (*{"win32": (".bat", ".cmd"), "darwin": (".command",)}.get(sys.platform, ()), ".sh", ".py")
PLATFORM_SUFFIXES = {"jvm": (".jar", ".class", ".java"), "dotnet": (".cs", ".csproj", ".dll")}


def variable_of(field: str) -> str:
    """The environment variable in which the booter passes a field of a bot's identity."""
    short = {"programming_lang": "prog_lang", "initial_position": "initial_pos"}.get(field, field).upper()
    return short if short.startswith("TEAM_") else f"BOT_{short}"


IDENTITY_VARIABLES = {variable_of(field) for field in (*BotIdentity.model_fields, "initial_position", "booted")}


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
    base: str | None = None
    team_members: list[str] | None = None

    def environment(self) -> dict[str, str]:
        """What the booter tells a bot about itself."""
        return {"BOT_BOOTED": "true"} | {
            variable_of(name): ", ".join(value) if isinstance(value, list) else value
            for name, value in self
            if value is not None and name not in ("base", "team_members")
        }


def is_bot_folder(folder: Path) -> bool:
    """Of a bot or a team."""
    return folder.is_dir() and bool(_named(folder, ".json").exists() or _script(folder) or _platform(folder))


def read_entry(folder: Path) -> BootEntry:
    path = _named(folder, ".json")
    try:
        return BootEntry.model_validate_json(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return BootEntry(name=folder.name, version="0.0.1", authors=["unknown"])
    except ValidationError as error:
        first = error.errors()[0]
        raise GunrackError(": ".join(map(str, (path, *first["loc"], first["msg"])))) from None
    except (OSError, UnicodeError) as error:
        raise GunrackError(f"{path}: {error}") from None


def boot_command(folder: Path, entry: BootEntry) -> tuple[str, ...]:
    """The folder's script if it has one, and else the usual command for its platform. It runs in `folder`."""
    if script := _script(folder):
        return _script_command(script)
    platform, base = (entry.platform or _platform(folder) or "").lower(), entry.base or folder.name
    if any(word in platform for word in ("jvm", "java", "kotlin")):
        return runtime("java", folder), "-cp", "../lib/*", _source(folder, f"{base}.java")
    if any(word in platform for word in ("dotnet", ".net", "csharp", "c#")):
        return runtime("dotnet", folder), "run", "-c", "Release"
    if "python" in platform:
        return _python("python" if WINDOWS else "python3"), _source(folder, f"{base}.py")
    raise GunrackError(
        f"{folder}: has no {folder.name}{SCRIPT_SUFFIXES[0]}, and no JVM, .NET or Python platform in "
        f"{folder.name}.json; give a bot's folder, or cmd:COMMAND"
    )


def runtime(program: str, needed_by: Path) -> str:
    if not shutil.which(program):
        raise GunrackError(f"{needed_by}: needs {program}, which is not on the path")
    return program


def _named(folder: Path, suffix: str) -> Path:
    return folder / f"{folder.name}{suffix}"


def _script(folder: Path) -> Path | None:
    for suffix in SCRIPT_SUFFIXES:
        if _named(folder, suffix).is_file():
            return _named(folder, suffix)
    name = folder.name.lower()
    for file in sorted(filter(Path.is_file, folder.glob("*"))):
        if file.name.lower() == name or (file.name.lower().startswith(f"{name}.") and _shebang(file)):
            return file
    return None


def _shebang(file: Path) -> str | None:
    """The program that a script's first line names."""
    with file.open("rb") as stream:
        found = re.match(rb"\s*#!\s*(?:\S*/env\s+(?:-\S+\s+)*)?(\S+)", stream.readline(256))
    return os.fsdecode(found[1]) if found else None


def _platform(folder: Path) -> str | None:
    found = (name for name, suffixes in PLATFORM_SUFFIXES.items() if any(_named(folder, s).exists() for s in suffixes))
    return next(found, None)


def _script_command(script: Path) -> tuple[str, ...]:
    if script.suffix.lower() == ".py":
        return _python("python"), str(script)
    if script.suffix.lower() == ".sh":
        # The booter's `bash -c` obeys the script's #! line, but fails on one that has lost its execute bit in a zip.
        run = ("-c", '"$0"') if os.access(script, os.X_OK) else ()
        return runtime("bash", script), *run, str(script)
    if interpreter := _shebang(script):
        runtime(interpreter, script)
    return (str(script),)


def _python(name: str) -> str:
    """The one on the path, which has the user's packages. gunrack's own, which has the official API, is the next."""
    return name if shutil.which(name) else sys.executable


def _source(folder: Path, name: str) -> str:
    if not (folder / name).is_file():
        raise GunrackError(f"{folder}: has no {name}, and no script named as the folder")
    return name
