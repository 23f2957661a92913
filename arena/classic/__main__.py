"""Play a classic Robocode robot for one game on the server in SERVER_URL."""

import argparse
import subprocess
import sys
from pathlib import Path

from ...royale.errors import GunrackError
from . import robot_command

parser = argparse.ArgumentParser(prog="python -m gunrack.arena.classic", description=__doc__)
parser.add_argument("robot", type=Path, help="a robot's jar or class file")
parser.add_argument("name", nargs="?", help="its full class name, where a jar or a folder holds several")
arguments = parser.parse_args()
try:
    sys.exit(subprocess.call(robot_command(arguments.robot.resolve(), arguments.name)[1]))
except GunrackError as error:
    sys.exit(str(error))
