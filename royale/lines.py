"""Streams the messages of a JSON-lines file, gzipped or not, that may have been cut short."""

import codecs
import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from .errors import GunrackError

MAX_LINE_BYTES = 4 * 2**20
GZIP_MAGIC = b"\x1f\x8b"


class Lines:
    """One pass over a file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.number = 0
        """Of the line last read."""
        self.bytes_read = 0
        """Of the file as it is on disk."""
        self.cut_short = False

    def __iter__(self) -> Iterator[bytes]:
        """The lines that are not blank."""
        try:
            with self.path.open("rb") as file:
                stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP_MAGIC) else file
                while line := stream.readline(MAX_LINE_BYTES + 1):
                    self.number += 1
                    self.bytes_read = file.tell()
                    if len(line) > MAX_LINE_BYTES:
                        raise self.error(f"longer than the limit of {MAX_LINE_BYTES // 2**20} MiB")
                    if line := line.removeprefix(codecs.BOM_UTF8).strip():
                        yield line
        except EOFError:
            self.cut_short = True
        except (gzip.BadGzipFile, zlib.error) as error:
            self.number += 1
            raise self.error(f"the gzip stream is damaged ({error})") from error
        except OSError as error:
            raise GunrackError(f"{self.path}: {error.strerror}") from error

    def messages(self, known: TypeAdapter[Any]) -> Iterator[Any]:
        """Each line as one of a union of models that `type` tells apart, or None if it is of another type."""
        lines, validate = iter(self), known.validator.validate_json
        for line in lines:
            try:
                yield validate(line)
            except ValidationError as invalid:
                problem = invalid.errors(include_input=False)[0]
                if problem["type"] == "union_tag_invalid" and not problem["loc"]:
                    yield None
                    continue
                error = self.error(_cause(problem))
                if problem["type"] != "json_invalid" or "EOF" not in problem["msg"] or next(lines, None):
                    raise error from None
                self.cut_short = True

    def error(self, cause: str) -> GunrackError:
        return GunrackError(f"{self.path}, line {self.number}: {cause}")


def _cause(problem: Any) -> str:
    if problem["type"] == "json_invalid":
        return f"not JSON in UTF-8 ({problem['ctx']['error'].replace('line 1 ', '')})"
    if not problem["loc"]:
        return 'not a recording\'s message, which is a JSON object with a "type"'
    return ".".join(str(part) for part in problem["loc"] if "[" not in str(part)) + f": {problem['msg']}"
