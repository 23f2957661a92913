"""Starts the official server on loopback. By itself it listens on every interface, and obeys anybody."""

import functools
import socket
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from ..royale.errors import GunrackError
from .processes import Program

START_PATIENCE_S = 60.0


@dataclass(frozen=True)
class OfficialServer:
    command: tuple[str, ...]
    """Without a port."""

    @classmethod
    def from_jar(cls, jar: Path) -> "OfficialServer":
        if not jar.is_file():
            raise GunrackError(f"{jar}: no such file")
        return cls(("java", "-XX:+UseSerialGC", "-jar", str(jar.resolve())))

    def start(self, listener: socket.socket) -> Program:
        """It has no option for an address, but can take a listening socket as its standard input."""
        self._check_that_it_inherits()
        return Program([*self.command, "--port=inherit", "--tps=-1"], stdin=listener.fileno())

    @functools.cache  # noqa: B019 - a run has one server, and would else start Java twice for each battle
    def _check_that_it_inherits(self) -> None:
        advice = "start it yourself behind a firewall and give --server URL, or use the embedded server"
        if sys.platform == "win32":
            raise GunrackError(
                f"the official server cannot be kept on loopback on Windows, where Java inherits no socket; {advice}"
            )
        try:
            usage = subprocess.run(
                [*self.command, "--help"],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=START_PATIENCE_S,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise GunrackError(f"cannot run the official server, which needs Java: {error}") from None
        if usage.returncode:
            raise GunrackError(f"the official server does not run: {usage.stderr.strip()[:200]}")
        if "inherit" not in usage.stdout:
            raise GunrackError(f"this server has no --port=inherit, so it cannot be kept on loopback; {advice}")
