"""Robots of classic Robocode, played on a Tank Royale server by the Java host in this folder."""

import hashlib
import os
import re
import subprocess
import tempfile
import zipfile
from pathlib import Path

import platformdirs

from ...royale.errors import GunrackError
from ...royale.files import replacing
from ..booter import runtime

SUFFIXES = (".jar", ".class", ".team")
SOURCES = Path(__file__).parent
DEBIAN_LIBRARY = Path("/usr/share/java/robocode.jar")
JAVA_OPTIONS = ("-XX:+UseSerialGC", "-XX:-UsePerfData", "-Djava.awt.headless=true")
SMALL_ROBOT_BYTES = 20_000
"""A robot this small thinks less in a game than the optimising compiler would, so it runs without that one."""
# Inline concatenation spares each start the machinery of invokedynamic.
JAVAC_OPTIONS = ("--release", "17", "-XDstringConcat=inline")


def robot_command(robot: Path, class_name: str | None = None) -> tuple[str, tuple[str, ...]]:
    """The name under which a robot joins a server, and the command that plays it."""
    if class_name is None:
        names = _robots(robot)
        names = [name for name in names if robot.stem.partition("_")[0] == name] or names
        if len(names) != 1:
            raise GunrackError(f"{robot}: holds {len(names)} classic Robocode robots, and must hold one")
        [class_name] = names
    # A class or team file lies in its package's folder.
    in_package = robot.suffix.lower() in (".class", ".team")
    class_path = robot.parents[min(class_name.count("."), len(robot.parents) - 1)] if in_package else robot
    library = _library()
    host = os.pathsep.join([_host(robot, library), library])
    quick = ["-XX:TieredStopAtLevel=1"] * (robot.is_file() and robot.stat().st_size < SMALL_ROBOT_BYTES)
    command = (runtime("java", robot), *JAVA_OPTIONS, *quick, "-cp", host, "ClassicHost", str(class_path), class_name)
    return class_name.rpartition(".")[2], command


def is_robot_jar(path: Path) -> bool:
    """Or a team's. A damaged jar is an error, not a jar to pass over."""
    return path.suffix.lower() == ".jar" and bool(_robots(path))


def team_members(path: Path) -> list[str]:
    """The class names of a classic team's robots. A lone robot has none, even if its jar also holds a team."""
    if path.suffix.lower() == ".class":
        return []
    teams = _properties(path, ".team", "team.members")
    if path.suffix.lower() == ".jar" and path.stem.partition("_")[0] in _robots(path):
        return []
    members = [member.split()[0] for member in teams[0].split(",") if member.strip()] if teams else []
    if not members and path.suffix.lower() == ".team":
        raise GunrackError(f"{path}: names no robots; a team's file says team.members=a.One,a.Two")
    return members


def _robots(path: Path) -> list[str]:
    return _properties(path, ".properties", "robot.classname")


def _properties(path: Path, suffix: str, key: str) -> list[str]:
    """The values of `key` in the files that describe a robot or a team, in its jar or beside its class."""
    if not path.is_file():
        raise GunrackError(f"{path}: no such file")
    try:
        if path.suffix.lower() == ".jar":
            with zipfile.ZipFile(path) as jar:
                texts = [jar.read(name) for name in jar.namelist() if name.endswith(suffix)]
        else:
            texts = [(path if path.suffix.lower() == suffix else path.with_suffix(suffix)).read_bytes()]
    except (OSError, zipfile.BadZipFile) as error:
        raise GunrackError(f"{path}: is not a classic Robocode robot ({error})") from None
    lines = b"\n".join(texts).replace(b"\r", b"\n").decode("latin-1")
    return re.findall(rf"^\s*{re.escape(key)}[ \t]*[=:][ \t]*(.*\S)", lines, re.MULTILINE)


def _library() -> str:
    home = os.environ.get("ROBOCODE_HOME")
    library = Path(home, "libs", "robocode.jar").resolve() if home else DEBIAN_LIBRARY
    if not library.is_file():
        raise GunrackError(
            f"classic robots need {library}: install classic Robocode, and name its folder in ROBOCODE_HOME"
        )
    return str(library)


def _host(robot: Path, library: str) -> str:
    """The host's jar, which is compiled once for each version of its source."""
    sources = sorted(SOURCES.glob("*.java"))
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:16]
    jar = platformdirs.user_cache_path("gunrack-classic") / f"host-{digest}.jar"
    if not jar.exists():
        with tempfile.TemporaryDirectory() as classes, replacing(jar) as draft:
            command = [runtime("javac", robot), *JAVAC_OPTIONS, "-d", classes, "-cp", library]
            javac = subprocess.run([*command, *map(str, sources)], capture_output=True, text=True, errors="replace")
            if javac.returncode:
                cause = javac.stderr.strip().partition("\n")[0]
                raise GunrackError(f"cannot compile the host of classic robots, which needs JDK 17 or later: {cause}")
            with zipfile.ZipFile(draft, "w") as archive:
                for file in Path(classes).iterdir():
                    archive.write(file, file.name)
    return str(jar)
