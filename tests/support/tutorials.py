"""Follows a tutorial: saves the files that it shows, and runs its commands as they stand."""

import contextlib
import json
import re
import shlex
import shutil
from pathlib import Path

from recorded import EXAMPLES
from typer.testing import CliRunner

from gunrack.cli.main import app


class Tutorial:
    def __init__(self, page, folder):
        text = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
        shutil.copytree(EXAMPLES, folder / "recordings" / "examples")
        for name, content in re.findall(r"Save [^`]* as `([^`]+)`.*?```\w+\n(.*?)```", text, re.DOTALL):
            (folder / name).write_text(content, encoding="utf-8")
        self.folder = folder
        self._commands = [*map(shlex.split, "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).splitlines())]
        self.command_names = {" ".join(words[:2]) for words in self._commands}

    def follow(self, name):
        """Runs its uses of one command, and gives what each printed."""
        return [self._run(words) for words in self._commands if words[:2] == ["gunrack", name]]

    def _run(self, words):
        with contextlib.chdir(self.folder):
            result = CliRunner().invoke(app, [*words[1:], "--json"], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)
