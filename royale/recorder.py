"""Writes a recording from a thread of its own, so that no disk can delay a turn."""

import contextlib
import gzip
import logging
import queue
import re
import secrets
import threading
import time
from pathlib import Path
from typing import TextIO

log = logging.getLogger(__name__)

BATCH_LINES = 256
MAX_WAITING_BATCHES = 128
"""About 30 MB. A sink that falls further behind loses the rest of the recording."""
CLOSING_PATIENCE_S = 2.0
"""Well within the 10 s that the next game gives a bot to be ready."""
GZIP_LEVEL = 2
"""For a path that ends in `.gz`. Higher levels cost more than the engine does."""


def recording_path(folder: Path, name: str, suffix: str = ".jsonl") -> Path:
    """A new file's path, which sorts by time and is valid on every system whatever the bot's name."""
    safe_name = re.sub(r"[^A-Za-z0-9]+", "-", name)[:60].strip("-")
    return folder / f"{time.strftime('%Y%m%d-%H%M%S')}-{safe_name}-{secrets.token_hex(3)}{suffix}"


class Recorder:
    """Lines for one new file. Only `close` blocks, and nothing raises: trouble is a warning and sets `failed`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.failed = False
        self._lines: list[str] = []
        self._batches: queue.SimpleQueue[list[str] | None] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._write_batches, name="recorder", daemon=True)
        self._writer.start()

    def write(self, json_text: str) -> None:
        self._lines.append(json_text.replace("\n", " ").replace("\r", " "))
        if len(self._lines) >= BATCH_LINES:
            self.flush()

    def flush(self) -> None:
        """Send what is held on its way to the operating system, where it outlives this process."""
        if self._batches.qsize() >= MAX_WAITING_BATCHES:
            self._fail("the disk cannot keep up")
        if self._lines and not self.failed:
            self._batches.put(self._lines)
        self._lines = []

    def close(self) -> None:
        """Waits until all is written, or patience runs out."""
        self.flush()
        self._batches.put(None)
        self._writer.join(CLOSING_PATIENCE_S)
        if self._writer.is_alive():
            self._fail("the disk does not answer")

    def _write_batches(self) -> None:
        """The file is made only for its first batch, and goes again if that cannot be written: none is left empty."""
        if not (lines := self._batches.get()):
            return
        worthless = False
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self._create() as file:
                worthless = True
                while lines:
                    file.write("\n".join(lines) + "\n")
                    file.flush()
                    worthless = False
                    lines = self._batches.get()
        except OSError as error:
            self._fail(error.strerror or str(error))
            if worthless:
                with contextlib.suppress(OSError):
                    self.path.unlink()

    def _create(self) -> TextIO:
        if self.path.suffix == ".gz":
            return gzip.open(self.path, "xt", compresslevel=GZIP_LEVEL, encoding="utf-8", newline="\n")
        return self.path.open("x", encoding="utf-8", newline="\n")

    def _fail(self, cause: str) -> None:
        if not self.failed:
            self.failed = True
            log.warning("%s: recording stopped, the game goes on: %s", self.path, cause)
