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

SUFFIXES = (".jar", ".class")
SOURCES = Path(__file__).parent
DEBIAN_LIBRARIES = Path("/usr/share/java")
JAVA_OPTIONS = ("-XX:+UseSerialGC", "-Djava.awt.headless=true")


def robot_command(robot: Path) -> tuple[str, tuple[str, ...]]:
    """The name under which a robot's jar or class file joins a server, and the command that plays it."""
    if not robot.is_file():
        raise GunrackError(f"{robot}: no such file")
    class_path, class_name = _find_class(robot)
    libraries = [_library("robocode.jar", "robocode"), _library("gson.jar", "libgoogle-gson-java")]
    host = os.pathsep.join([_host(robot, libraries), *libraries])
    command = (runtime("java", robot), *JAVA_OPTIONS, "-cp", host, "ClassicHost", str(class_path), class_name)
    return class_name.rpartition(".")[2], command


def _find_class(robot: Path) -> tuple[Path, str]:
    """Robocode keeps a robot's full name in a `.properties` file beside its class."""
    try:
        if robot.suffix.lower() == ".class":
            texts = [robot.with_suffix(".properties").read_bytes()]
        else:
            with zipfile.ZipFile(robot) as jar:
                texts = [jar.read(name) for name in jar.namelist() if name.endswith(".properties")]
    except (OSError, zipfile.BadZipFile) as error:
        raise GunrackError(f"{robot}: is not a classic Robocode robot ({error})") from None
    names = re.findall(r"^robot\.classname\s*=\s*(\S+)", b"\n".join(texts).decode("latin-1"), re.MULTILINE)
    names = [name for name in names if robot.stem.partition("_")[0] == name] or names
    if len(names) != 1:
        raise GunrackError(f"{robot}: holds {len(names)} classic Robocode robots, and must hold one")
    return (robot.parents[names[0].count(".")] if robot.suffix.lower() == ".class" else robot), names[0]


def _library(name: str, debian_package: str) -> str:
    home = os.environ.get("ROBOCODE_HOME")
    for path in (*([Path(home, "libs", name).resolve()] if home else ()), DEBIAN_LIBRARIES / name):
        if path.is_file():
            return str(path)
    raise GunrackError(
        f"classic robots need {name}: install Debian's {debian_package}, or put it in the libs folder of ROBOCODE_HOME"
    )


def _host(robot: Path, libraries: list[str]) -> str:
    """The host's jar, which is compiled once for each version of its source."""
    sources = sorted(SOURCES.glob("*.java"))
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:16]
    jar = platformdirs.user_cache_path("gunrack-classic") / f"host-{digest}.jar"
    if not jar.exists():
        with tempfile.TemporaryDirectory() as classes, replacing(jar) as draft:
            command = [runtime("javac", robot), "--release", "17", "-d", classes, "-cp", os.pathsep.join(libraries)]
            javac = subprocess.run([*command, *map(str, sources)], capture_output=True, text=True, errors="replace")
            if javac.returncode:
                cause = javac.stderr.strip().partition("\n")[0]
                raise GunrackError(f"cannot compile the host of classic robots, which needs JDK 17 or later: {cause}")
            with zipfile.ZipFile(draft, "w") as archive:
                for file in Path(classes).iterdir():
                    archive.write(file, file.name)
    return str(jar)
