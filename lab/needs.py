"""Reads a plug-in's source for the files that it needs: the modules that it imports, and the data that it names."""

import ast
import glob
import os
import re
from collections.abc import Iterator
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from ..config.plugins import NEVER_A_USERS, import_root

MODULE_SUFFIXES = (".py", *EXTENSION_SUFFIXES)
FILE_NAME = re.compile(r"[^\0\n]{1,200}")
NAMED_PATTERN = re.compile(r"(.*/)?\W*\w[^/]*\.[^/]*|.*\w.*/[^/]*")
"""`w*.npy` and `data/*` say which files they mean. `*.json` does only in a folder that the source names."""


def named_by(plugin: Path) -> set[Path]:
    """The plug-in's file, the user's modules that it imports at any depth, and the files that they name."""
    root = import_root(plugin)
    modules, words = set(), set()
    waiting = [plugin, *(folder / "__init__.py" for folder in plugin.parents if root in folder.parents)]
    while waiting:
        if (module := waiting.pop()) in modules or not os.path.isfile(module):  # noqa: PTH113 - Path's raises on long names
            continue
        modules.add(module)
        for node in _nodes(module):
            waiting += _imported(node, module, [plugin.parent, root])
            words.add(_text(node))
    # As in `Path(__file__).with_suffix(".npy")`.
    words |= {module.stem + word for module in modules for word in words if re.fullmatch(r"\.\w+", word)}
    return modules | _files_named(words, {root, *(module.parent for module in modules)})


def _nodes(module: Path) -> Iterator[ast.AST]:
    """But for the part that runs only as a script, which may name its training data."""
    try:
        body = ast.parse(module.read_bytes()).body
    except (OSError, SyntaxError, ValueError):  # an error only if it is ever imported
        return
    for statement in body:
        if not (isinstance(statement, ast.If) and ast.unparse(statement.test) == "__name__ == '__main__'"):
            yield from ast.walk(statement)


def _imported(node: ast.AST, module: Path, folders: list[Path]) -> Iterator[Path]:
    """Every file that an import statement could mean."""
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return
    package, level = (node.module or "", node.level) if isinstance(node, ast.ImportFrom) else ("", 0)
    for alias in node.names:
        parts = f"{package}.{alias.name}".strip(".").split(".")
        if not level and parts[0] in NEVER_A_USERS:
            continue
        for path in module.parents[level - 1 : level] if level else folders:
            for part in parts:
                path /= part
                yield from (path / "__init__.py", *(path.with_name(part + suffix) for suffix in MODULE_SUFFIXES))


def _text(node: ast.AST) -> str:
    """A string in the source, with `*` for each part of an f-string that varies."""
    if isinstance(node, ast.JoinedStr):
        return "".join(_text(part) or "*" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def _files_named(words: set[str], folders: set[Path]) -> set[Path]:
    """Each word is tried in `folders`, and in the folders that other words name, as in `HERE / "data" / "w.npy"`."""
    words = {word for word in words if FILE_NAME.fullmatch(word) and not Path(word).anchor and "**" not in word}
    found, named_folders, waiting = set(), set(), list(folders)
    while waiting:
        folder = waiting.pop()
        for word in words:
            if "*" in word and not NAMED_PATTERN.fullmatch(word) and not (folder in named_folders and "." in word):
                continue
            for name in glob.glob(glob.escape(word).replace("[*]", "*"), root_dir=folder):  # noqa: PTH207 - leaves out hidden files
                path = Path(os.path.normpath(folder / name))
                if path.is_file():
                    found.add(path)
                elif folder in path.parents and "*" not in word and path not in named_folders and not path.is_symlink():
                    named_folders.add(path)
                    waiting.append(path)
    return found
