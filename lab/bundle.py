"""A bot of ours with the files that it needs, so that it can play somewhere else."""

import hashlib
import os
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ..bot.presets import own_section
from ..bot.settings import BotSettings
from ..config.paths import leaves, map_paths, plugin_classes, plugin_specs
from ..config.plugins import import_root, split_spec
from ..config.settings import Table
from ..royale.errors import GunrackError
from ..royale.kernel_cache import CACHE_ROOT
from .needs import named_by
from .trial import trial_of

FOLDER = "files"
MAX_PARCEL_BYTES = 200_000_000
MAX_FILES = 10_000
LEVELS_ABOVE = 2
"""How far above its own folder a plug-in may reach for a file, as in `../data`. Any further is no part of it."""
SECRET = re.compile(
    r"(.*[._-])?(secrets?|credentials?|passwords?|token|api[_-]?key)(\.\w+)?"
    r"|id_(rsa|dsa|ecdsa|ed25519)|server\.properties|.*\.(pem|key|env|p12|pfx)",
    re.IGNORECASE,
)
RECORDING = re.compile(r"\.(battle|battle\.gz|jsonl)$", re.IGNORECASE)
MANIFEST = ".gunrack-export.json"
"""Marks a folder that `gunrack export` wrote."""


@dataclass(frozen=True)
class Bundle:
    settings: Table
    """Its paths are names in `files`, or folders of them, so they are the same wherever the user's project lies."""
    files: dict[str, Path]
    """By name in the bundle."""
    left_out: list[Path]
    """What a plug-in reads but cannot take along: secrets, hidden files, and files far from its folder."""

    def digests(self) -> dict[str, str]:
        return {name: file_digest(path) for name, path in self.files.items()}

    def copy_to(self, folder: Path) -> None:
        for name, path in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)

    def pack(self) -> "Parcel":
        try:
            sizes = {path: path.stat().st_size for path in self.files.values()}
            if sum(sizes.values()) > MAX_PARCEL_BYTES:
                raise GunrackError(
                    f"a bot that is sent elsewhere may have {MAX_PARCEL_BYTES:,} bytes of files at most; "
                    f"its largest is {max(sizes, key=sizes.__getitem__)}"
                )
            contents = {name: path.read_bytes() for name, path in self.files.items()}
        except OSError as error:
            raise GunrackError(f"{error.filename}: cannot be read: {error.strerror}") from None
        digests = sorted((name, hashlib.sha256(data).digest()) for name, data in contents.items())
        return Parcel(self.settings, contents, hashlib.sha256(repr(digests).encode()).hexdigest()[:16])


@dataclass(frozen=True)
class Parcel:
    """A bundle with its files' bytes, to send to another machine."""

    settings: Table
    contents: dict[str, bytes]
    digest: str

    @property
    def folder(self) -> Path:
        """Named by the contents, so that a worker that outlives an edit does not play the old files."""
        return CACHE_ROOT.parent / "bundles" / self.digest

    def unpack(self) -> BotSettings:
        """The settings, over copies of the files in this machine's cache."""
        if not self.folder.exists():
            self.folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.folder.parent) as scratch:
                (draft := Path(scratch, self.digest)).mkdir()
                for name, data in self.contents.items():
                    (draft / name).parent.mkdir(parents=True, exist_ok=True)
                    (draft / name).write_bytes(data)
                try:
                    draft.rename(self.folder)
                except OSError:
                    if not self.folder.exists():  # or another worker was quicker
                        raise
        table = map_paths(self.settings, BotSettings, [], str, self.folder)
        return BotSettings.model_validate(map_paths(table, BotSettings, plugin_classes(table), str, self.folder))


def bundle_of(settings: BotSettings, trial: bool = False) -> Bundle:
    """The files that the settings and the plug-ins' source name. A `trial` adds those that the plug-ins read in one."""
    opened = trial_of(settings).opened if trial and plugin_specs(settings.model_dump()) else []
    return bundle_with(settings, opened)


def bundle_with(settings: BotSettings, opened: list[Path]) -> Bundle:
    table = settings.model_dump(mode="json", exclude_none=True)
    classes = plugin_classes(table)
    plugins = [split_spec(spec)[0].resolve() for spec in plugin_specs(table)]
    paths: list[Path] = []
    map_paths(table, BotSettings, classes, paths.append)
    named = {path: found for path in paths if (found := _files_at(path))}
    own = [cls.Settings.model_validate(table.get(own_section(cls), {}).get(cls.name, {})) for cls in classes]
    defaults = [leaf for each in own for leaf in leaves(each.model_dump()) if isinstance(leaf, Path)]
    read = {Path(os.path.normpath(path)) for path in (*opened, *defaults) if os.path.isfile(path)}  # noqa: PTH113
    guessed = {path for plugin in plugins for path in named_by(plugin) if not RECORDING.search(path.name)}

    # Files keep their places relative to each other, below the folder that they share with a plug-in.
    roots = [import_root(plugin) for plugin in plugins]
    files = {file for found in named.values() for file in found}
    folders = [*roots, *(path for path in named if path.is_dir())]
    for path in sorted((guessed | read) - files):
        shared = [_shared_folder(root, path) for root in roots]
        if near := [folder for folder in shared if folder and _may_travel(path.relative_to(folder))]:
            files.add(path)
            folders += near
        elif path.parent in {each.parent for each in named} and _may_travel(Path(path.name)):
            files.add(path)
    folders = list(dict.fromkeys(folders))
    tops = [folder for folder in folders if not any(other in folder.parents for other in folders)]
    tops = list(dict.fromkeys(tops + [path.parent for path in named if not any(map(path.is_relative_to, tops))]))

    def name_of(path: Path) -> str:
        number, top = next((number, top) for number, top in enumerate(tops, 1) if path.is_relative_to(top))
        return Path(FOLDER + str(number) * (number > 1), path.relative_to(top)).as_posix()

    in_working_folder = {path for path in read if not path.anchor and _may_travel(path)}
    by_name = {path.as_posix(): path.resolve() for path in in_working_folder} | {name_of(path): path for path in files}
    return Bundle(
        map_paths(table, BotSettings, classes, lambda path: name_of(path) if path in named else path),
        dict(sorted(by_name.items())),
        sorted(read - files - in_working_folder),
    )


def _shared_folder(root: Path, path: Path) -> Path | None:
    return next((folder for folder in (root, *root.parents[:LEVELS_ABOVE]) if folder in path.parents), None)


def _may_travel(name: Path) -> bool:
    """Hidden files and secrets go only where a setting names them."""
    return not any(part.startswith(".") or SECRET.fullmatch(part) for part in name.parts)


def _files_at(path: Path) -> list[Path]:
    """The file that a setting names, or the data in the folder that it names."""
    if os.path.isfile(path):  # noqa: PTH113 - Path's own raises on a long name
        return [path]
    files = []
    for folder, folders, names in os.walk(path):
        if {"pyvenv.cfg", MANIFEST} & {*names} or "conda-meta" in folders:
            folders.clear()
            continue
        folders[:] = [name for name in folders if _may_travel(Path(name)) and name != "__pycache__"]
        files += [Path(folder, name) for name in names if _may_travel(Path(name)) and not RECORDING.search(name)]
        if len(files) > MAX_FILES:
            raise GunrackError(f"{path}: a folder that a setting names may hold {MAX_FILES:,} files at most")
    return [file for file in files if file.is_file()]


def file_digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError as error:
        raise GunrackError(f"{path}: cannot be read: {error.strerror}") from None
