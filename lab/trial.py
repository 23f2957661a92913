"""Plays a bot's warm-up games in a new process, to compile it, and to see what it reads and whether it fails."""

import os
import site
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Mapping
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from numba.core.dispatcher import Dispatcher
from pydantic import BaseModel

from ..bot.brain import Brain
from ..bot.settings import BotSettings
from ..bot.warm import warm_up
from ..config.loader import preset_text
from ..config.paths import map_paths, plugin_classes
from ..config.plugins import PREFIX
from ..royale.errors import GunrackError
from ..royale.kernel_cache import CACHE_ROOT, PACKAGE_ROOT
from ..royale.messages import BotIntent, TickEventForBot
from .roster import find_in_process_bot

INSTALLED = {*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib"), str(CACHE_ROOT)}
INSTALLED |= {"/dev", "/etc", "/proc", "/sys", "/usr/lib", "/usr/share"}


class Trial(BaseModel):
    fault: str = ""
    """Why the bot would not play as its settings say."""
    opened: list[Path] = []
    """The files that its plug-ins read or imported, as they spelled them."""
    kernels: list[Path] = []
    """The folders of the cache that hold its compiled code."""


def trial_of(settings: BotSettings) -> Trial:
    table = settings.model_dump(mode="json", exclude_none=True)
    with tempfile.TemporaryDirectory(prefix="gunrack-") as scratch:
        preset = Path(scratch, "trial.toml")
        preset.write_text(preset_text(map_paths(table, BotSettings, plugin_classes(table), str)), encoding="utf-8")
        return run_trial(str(preset))


def run_trial(bot: str, folder: Path | None = None, variables: Mapping[str, str] | None = None) -> Trial:
    """`bot` is a preset, a TOML file or a sparring bot, `folder` where it runs, and `variables` its environment's."""
    with tempfile.TemporaryDirectory(prefix="gunrack-") as scratch:
        answer = Path(scratch, "trial.json")
        status = subprocess.call(
            [sys.executable, "-P", "-m", __name__, bot, answer],
            cwd=folder,
            env={**os.environ, **(variables or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
        if not answer.exists():
            return Trial(fault=f"its process ended with status {status}")
        return Trial.model_validate_json(answer.read_bytes())


class _Watched(Brain):
    """Keeps its first fault, since each of the trial's games starts with an empty bench."""

    fault = ""

    def answer(self, tick: TickEventForBot) -> BotIntent:
        intent = super().answer(tick)
        self.fault = self.fault or next((f'"{name}" raised {cause}' for name, cause in self.benched.items()), "")
        return intent


def _play(bot: str) -> Trial:
    opened: set[Path] = set()

    def note_reading(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int) and not arguments[2] & os.O_CREAT:
            frame: Any = sys._getframe()
            while frame and not frame.f_globals.get("__name__", "").startswith(PREFIX):
                frame = frame.f_back
            if frame:
                opened.add(Path(os.fsdecode(arguments[0])))

    sys.addaudithook(note_reading)
    try:
        player = find_in_process_bot(bot).player(0)
        warm_up(player := _Watched(player.settings, 0) if isinstance(player, Brain) else player)
        fault = player.fault if isinstance(player, _Watched) else ""
    except GunrackError as error:
        fault = str(error)
    modules = [vars(module) for module in list(sys.modules.values()) if hasattr(module, "__dict__")]
    ours = [members for members in modules if str(members.get("__name__")).startswith("gunrack")]
    kernels = {
        value.stats.cache_path for members in ours for value in members.values() if isinstance(value, Dispatcher)
    }
    sources = {Path(source_from_cache(path)) if path.match("__pycache__/*.pyc") else path for path in opened}
    return Trial(fault=fault, opened=sorted(filter(_is_users, sources)), kernels=sorted(filter(None, kernels)))


def _is_users(file: Path) -> bool:
    ours = {str(PACKAGE_ROOT / name.split(".")[1]) for name in sys.modules if name.startswith("gunrack.")}
    return file.is_file() and not any(file.resolve().is_relative_to(Path(each).resolve()) for each in ours | INSTALLED)


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(_play(sys.argv[1]).model_dump_json(), encoding="utf-8")
