"""The `gunrack` command."""

import atexit
import gc
import importlib
import sys

import typer

from ..royale.errors import GunrackError
from ..royale.signals import stop_as_on_ctrl_c
from .common import log_to_stderr, note

COMMANDS = "battle play serve range study ab league tune report replay view export clauses fit train"

# Plain help: rich would double the time that it takes, and read brackets as markup.
app = typer.Typer(
    help="A Robocode Tank Royale bot, and the lab behind it.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for name in COMMANDS.split():
    module = importlib.import_module(f".{name}", __package__)
    command = getattr(module, "range_" if name == "range" else name)
    app.command(name, cls=getattr(module, "Command", None))(command)  # a command may parse its own arguments


def main() -> None:
    log_to_stderr()
    stop_as_on_ctrl_c()
    atexit.register(gc.freeze)  # or Python's last collections walk all of numba's objects, for 0.3 s
    try:
        app(prog_name="gunrack")
    except GunrackError as error:
        note(f"gunrack: {error}")
        sys.exit(1)
