"""Writes a bot's folder, or a team's, for the official GUI and booter."""

import json
import logging
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from ..arena.teams import Team
from ..bot.identity import own_identity
from ..config.loader import preset_text
from ..royale.errors import GunrackError
from .bundle import bundle_with
from .export_folder import KERNELS, MARK, replacing_exports
from .roster import Bot, InProcessBot, OurBot, OutsideBot, our_name
from .trial import run_trial, trial_of

log = logging.getLogger(__name__)


def export_bot(folder: Path, bot: Bot, record_dir: Path | None = None) -> str:
    """Write `folder`, and beside it a folder for each different member of a team. Returns the name in the GUI."""
    folder = folder.resolve()
    if not folder.name:
        raise GunrackError(f"{folder}: name a new folder for the bot")
    bots: dict[Path, InProcessBot] = {}
    members = []
    for member in bot.members if isinstance(bot, Team) else [bot]:
        if isinstance(member, OutsideBot):
            raise GunrackError(
                f"{member.name}: is a program of its own; export a preset, a TOML file, only:GUN or a sparring bot"
            )
        new = folder.with_name(f"{folder.name}-{len(bots) + 1}") if isinstance(bot, Team) else folder
        members.append(next((place for place, earlier in bots.items() if earlier == member), new))
        bots[members[-1]] = member

    with replacing_exports(list({**bots, folder: None})) as drafts:
        for place, member in bots.items():
            name = _write_bot(drafts[place], place, member, record_dir)
        if isinstance(bot, Team):
            name = our_name(folder.name)
            _write_identity(drafts[folder] / f"{folder.name}.json", name, teamMembers=[each.name for each in members])
    return name


def _write_bot(draft: Path, folder: Path, bot: InProcessBot, record_dir: Path | None) -> str:
    """Write in `draft` what will be `folder`, and prove that it plays from there."""
    name, source = (our_name(folder.name), f"./{folder.name}.toml") if isinstance(bot, OurBot) else (bot.name,) * 2
    # This first trial shows what the bot reads, and fills the user's cache, where most of its kernels already are.
    original = trial_of(bot.settings) if isinstance(bot, OurBot) else run_trial(source)
    if original.fault:
        raise GunrackError(f"the bot fails in a trial game: {original.fault}")
    left_out = []
    if isinstance(bot, OurBot):
        bundle = bundle_with(bot.settings, original.opened)
        bundle.copy_to(draft)
        (draft / source).write_text(preset_text(bundle.settings, MARK), encoding="utf-8")
        left_out = bundle.left_out
    (draft / KERNELS).mkdir(exist_ok=True)
    (draft / KERNELS / "keep").touch()
    for kernels in filter(Path.is_dir, original.kernels):
        shutil.copytree(kernels, draft / KERNELS / kernels.name, ignore=shutil.ignore_patterns("*.tmp.*"))

    copy = run_trial(source, draft, {"GUNRACK_CACHE": str(draft)})
    missing = ", ".join(map(str, sorted({*left_out, *(file for file in copy.opened if _is_outside(file, draft))})))
    advice = f"The export does not hold {missing}; to take a file along, name it in a setting of type Path"
    if copy.fault:
        fault = copy.fault.replace(str(draft), str(folder))
        raise GunrackError(f"the exported copy fails in a trial game: {fault}" + f". {advice}" * bool(missing))
    if missing:
        log.warning("the bot reads files from outside. %s", advice)

    recording = ["--record", _seen_from(folder, record_dir.resolve())] if record_dir else ["--no-record"]
    script = draft / f"{folder.name}.sh"
    script.write_text(shell_script(["play", source, *recording]), encoding="utf-8", newline="\n")
    script.chmod(0o755)
    script.with_suffix(".cmd").write_text(batch_script(["play", source, *recording]), encoding="utf-8", newline="\r\n")
    _write_identity(script.with_suffix(".json"), name)
    return name


def _is_outside(file: Path, folder: Path) -> bool:
    return not (folder / file).resolve().is_relative_to(folder)


def _seen_from(folder: Path, path: Path) -> str:
    return str(path) if _is_outside(path, folder) else f"./{path.relative_to(folder).as_posix()}"


def _write_identity(path: Path, name: str, **more: object) -> None:
    # With no game types stated, the GUI offers the bot for all of them.
    identity = own_identity(name).model_dump(exclude_none=True, exclude={"is_droid", "country_codes", "game_types"})
    path.write_text(json.dumps(identity | more, indent=2) + "\n", encoding="utf-8")


# A GUI has a search path of its own, so the scripts name this very Python. On another machine they use the path.


def shell_script(arguments: Sequence[str]) -> str:
    python, words = shlex.quote(sys.executable), shlex.join(arguments)
    return f"""#!/bin/sh
# {MARK}
cd -- "$(dirname -- "$0")" || exit
export GUNRACK_CACHE="$PWD"
[ -x {python} ] || exec gunrack {words}
exec {python} -P -m gunrack {words}
"""


def batch_script(arguments: Sequence[str]) -> str:
    python, *words = ('"' + text.replace("%", "%%") + '"' for text in (sys.executable, *arguments))
    return f"""@echo off
rem {MARK}
setlocal
chcp 65001 >nul
cd /d "%~dp0"
set "GUNRACK_CACHE=%CD%"
if exist {python} ({python} -P -m gunrack {" ".join(words)}) else gunrack {" ".join(words)}
"""
