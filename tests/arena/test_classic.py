"""The host of classic robots. All but the first tests need a JDK and Debian's robocode."""

import json
import shutil
import subprocess
import zipfile

import pytest

from gunrack.arena import classic
from gunrack.arena.battle import run_battle
from gunrack.arena.teams import each_member
from gunrack.lab.roster import OutsideBot, find_bot
from gunrack.royale.errors import GunrackError
from gunrack.royale.messages import GameSetup

needs_java = pytest.mark.skipif(
    not (shutil.which("javac") and classic.DEBIAN_LIBRARY.exists()), reason="needs a JDK and classic Robocode"
)
WITNESS = """package t;
import robocode.*;
public class Witness extends TeamRobot {
    java.util.Set<String> dead = new java.util.HashSet<>();
    int others;
    static Witness first;
    void check(boolean holds, String what) { if (!holds) System.err.println("WRONG " + what); }
    public void run() {
        others = getOthers();
        if (first == null) first = this;
        check(first.getRoundNum() == getRoundNum(), "peer of an earlier round");
        check(isTeammate(getName()) && getName() == getName(), "own name");
        try { broadcastMessage("hello"); } catch (java.io.IOException e) { check(false, "message"); }
        while (true) { setTurnGunRight(20); setTurnRadarRight(45); setFire(3); execute(); }
    }
    public void onMessageReceived(MessageEvent e) {
        System.err.println(e.getMessage() + " " + isTeammate(e.getSender()));
    }
    public void onScannedRobot(ScannedRobotEvent e) { check(!dead.contains(e.getName()), "scan of the dead"); }
    public void onRobotDeath(RobotDeathEvent e) { dead.add(e.getName()); System.err.println("death"); }
    public void onStatus(StatusEvent e) { if (getTime() > 1) check(getOthers() <= others - dead.size(), "others"); }
}"""


def jar(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return str(path)


def test_a_jar_that_is_no_robot_says_so(tmp_path):
    (tmp_path / "text.jar").write_text("text")
    with pytest.raises(GunrackError, match="is not a classic Robocode robot"):
        find_bot(str(tmp_path / "text.jar"))
    with pytest.raises(GunrackError, match="holds 0 classic Robocode robots"):
        find_bot(jar(tmp_path / "server.jar", {"version.properties": "version=1"}))


def test_a_missing_robocode_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("ROBOCODE_HOME", str(tmp_path))
    with pytest.raises(GunrackError, match=r"classic robots need .*robocode\.jar"):
        find_bot(jar(tmp_path / "a.B_1.jar", {"a/B.properties": "  robot.classname = a.B\r\n"}))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_team_file_may_have_any_line_ends(tmp_path, end):
    (file := tmp_path / "Duo.team").write_text("#A team\nteam.members=a.One 1.0,a.Two\nteam.version=1\n", newline=end)
    assert classic.team_members(file) == ["a.One", "a.Two"]


def test_a_team_files_ending_may_be_in_capitals(tmp_path):
    (file := tmp_path / "DUO.TEAM").write_text("team.members=a.One,a.Two")
    assert classic.team_members(file) == ["a.One", "a.Two"]


@pytest.mark.parametrize("text", ["", "team.members= ,", "team.members=\nteam.version=1"])
def test_a_team_file_without_members_says_so(tmp_path, text):
    (file := tmp_path / "Duo.team").write_text(text)
    with pytest.raises(GunrackError, match="names no robots"):
        find_bot(str(file))


@needs_java
async def test_a_classic_team_talks_and_never_scans_a_tank_that_it_knows_is_dead(tmp_path, capfd):
    (tmp_path / "Witness.java").write_text(WITNESS)
    command = ["javac", "-cp", classic.DEBIAN_LIBRARY, "-d", tmp_path, tmp_path / "Witness.java"]
    subprocess.run(command, check=True)  # noqa: ASYNC221
    robot = {"t/Witness.class": (tmp_path / "t/Witness.class").read_bytes()}
    robot["t/Witness.properties"] = "robot.classname=t.Witness"
    team = jar(tmp_path / "t.Pair_1.jar", robot | {"t/Pair.team": "team.members=t.Witness 1,t.Witness 1"})
    bots = [each_member(find_bot(text), OutsideBot.contender) for text in (team, *[jar(tmp_path / "w.jar", robot)] * 2)]
    setup = GameSetup(number_of_rounds=3, arena_width=400, arena_height=400, turn_timeout=5_000_000)
    result = await run_battle(bots, setup, seed=1)
    assert [player.name for player in result.players] == ["Pair", "Witness", "Witness"]
    assert [json.loads(lines[-1])["faults"] for tanks in result.outputs for lines in tanks] == [0] * 4
    said = capfd.readouterr().err
    assert (said.count("hello true"), "death" in said, "WRONG" in said) == (2 * 3, True, False)
