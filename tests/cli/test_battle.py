"""`gunrack battle` and `gunrack serve`, run as users run them."""

import contextlib
import gzip
import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

SUPPORT = Path(__file__).parents[1] / "support"
GUNRACK = [sys.executable, "-m", "gunrack"]
QUICK = ["--rounds=1", "--size=400x400", "--turn-timeout=5000"]
posix = pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")


def python(*arguments):
    words = [sys.executable, *map(str, arguments)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def plain(*arguments):
    return "cmd:" + python(SUPPORT / "plain_bot.py", *arguments)


def battle(folder, *arguments):
    return subprocess.run([*GUNRACK, "battle", *arguments], cwd=folder, capture_output=True, text=True)


def battle_json(folder, *arguments):
    done = battle(folder, *QUICK, "--json", *arguments)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), done.stderr


@contextlib.contextmanager
def served(*arguments):
    with subprocess.Popen([*GUNRACK, "serve", "--port=0", *arguments], stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server.stderr.readline().split()[-1]
        finally:
            server.terminate()


def test_the_default_battle_is_our_bot_against_linear_and_leaves_its_recordings(tmp_path):
    small_rack = "--set=rack.guns=[head-on,linear]", "--set=policy.gun=linear"
    result, _ = battle_json(tmp_path, "--record=my recordings", *small_rack)
    ours, linear = result["bots"]
    assert (ours["name"], linear["name"], result["rounds"]) == ("gunrack", "linear", 1)
    assert ours["share"] + linear["share"] == pytest.approx(100, abs=0.02)
    assert (ours["skipped"], ours["faults"], set(ours["guns"])) == (0, 0, {"head-on", "linear"})
    assert ours["think_us"]["max"] >= ours["think_us"]["mean"] > 0 < ours["guns"]["linear"]["samples"]
    assert [(tmp_path / path).parent.name for path in result["recordings"]] == ["my recordings"] * 2

    with gzip.open(tmp_path / result["battle_recording"]) as lines:
        messages = list(map(json.loads, lines))
    assert [message["type"] for message in messages] == [
        "GameStartedEventForObserver",
        *["TickEventForObserver"] * result["turns"],
        "RoundEndedEventForObserver",
        "GameEndedEventForObserver",
    ]
    scores = {entry["name"]: entry["totalScore"] for entry in messages[-1]["results"]}
    assert scores == {"gunrack": ours["score"], "linear": linear["score"]}


def test_namesakes_keep_the_order_given_whichever_joins_first(tmp_path):
    late_shooter = f"cmd:{python('-c', 'import time; time.sleep(1)')} && {plain(3).removeprefix('cmd:')}"
    result, errors = battle_json(tmp_path, "--no-record", late_shooter, plain(0))
    shooter, pacifist = result["bots"]
    assert (shooter["name"], pacifist["name"]) == ("Plain", "Plain (2)")
    assert shooter["shots"] > pacifist["shots"] == 0
    assert f"plain  [2J scored {shooter['score']}" in errors  # passed on, but unable to steer a terminal
    assert not list(tmp_path.iterdir())


def test_a_bot_on_the_official_api_boots_from_its_folder_and_wins_on_gunrack_serve(tmp_path):
    folder = tmp_path / "my bots" / "Turret"
    folder.mkdir(parents=True)
    identity = {"name": "Turret of the folder", "version": "1", "authors": ["a", "b"]}
    (folder / "Turret.json").write_text(json.dumps(identity), encoding="utf-8-sig")
    (folder / "main.py").write_text((SUPPORT / "official_api_bot.py").read_text())
    for suffix in ("sh", "cmd"):
        (folder / f"Turret.{suffix}").write_text(python("main.py"))
    secrets = "--bot-secret=bots", "--controller-secret=boss"
    with served("--seed=1", *secrets) as url:
        result, errors = battle_json(tmp_path, f"--server={url}", *secrets, "--rounds=2", str(folder), plain(0))
    turret, _ = result["bots"]
    assert (turret["name"], turret["rounds_won"]) == ("Turret of the folder", 2)
    assert turret["hits"] >= 14  # 100 energy at 16 a hit, twice
    assert f"turret scored {turret['score']}" in errors


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--size=big"], "looks like 800x600"),
        (["--game=melee", "cmd:a", "cmd:b"], "takes at least 3 bots"),
        (["--size=800x9000", "cmd:a", "cmd:b"], "arena height must be from 400 to 5000"),
        (["--server=nonsense", "cmd:a", "cmd:b"], "is not a server's URL"),
        (["--server-jar=none.jar"], "no such file"),
        (["--set=a=1", "cmd:a", "cmd:b"], "not in this battle"),
    ],
)
def test_bad_input_is_one_line_that_names_the_cause(tmp_path, arguments, cause):
    done = battle(tmp_path, *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr


@posix
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGTERM"])
def test_an_interrupted_battle_leaves_no_process_and_a_readable_recording(tmp_path, signal_name):
    stubborn = python("-c", "import signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN); time.sleep(600)")
    helper = stubborn if signal_name == "SIGINT" else "sleep 600"
    bots = [f"cmd:{helper} & {plain(1).removeprefix('cmd:')}", plain(1)]
    command = [*GUNRACK, "battle", "--rounds=9999", "--record=.", *bots]
    with psutil.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while not any(path.stat().st_size for path in tmp_path.iterdir()):
            assert process.poll() is None
            time.sleep(0.1)
        family = process.children(recursive=True)
        process.send_signal(getattr(signal, signal_name))
        errors = process.communicate()[1]
    assert (process.returncode, len(family) >= 3, errors.splitlines()[-1]) == (130, True, "stopped")
    for member in family:
        with contextlib.suppress(psutil.NoSuchProcess):
            assert member.status() == psutil.STATUS_ZOMBIE
    [recording] = tmp_path.iterdir()
    assert json.loads(gzip.decompress(recording.read_bytes()).splitlines()[-1])["type"].endswith("ForObserver")


def test_a_twin_duel_has_one_entry_for_each_team_and_doubles_a_lone_bot(tmp_path):
    result, _ = battle_json(tmp_path, "--game=TwinDuel", "--no-record", f"team:linear+{plain(0)}", plain(1))
    assert [(bot["name"], bot["tanks"]) for bot in result["bots"]] == [("team 1", 2), ("team 2", 2)]
    assert [bot["faults"] for bot in result["bots"]] == [0, None]
    assert sum(bot["share"] for bot in result["bots"]) == pytest.approx(100, abs=0.02)


def test_serve_admits_pages_of_a_named_site_as_observers_only():
    def greet(url, origin, role):
        with connect(url, origin=origin, proxy=None) as socket:
            session = json.loads(socket.recv())["sessionId"]
            socket.send(json.dumps({"type": f"{role}Handshake", "sessionId": session, "name": "page", "version": "1"}))
            return json.loads(socket.recv())["type"]

    with served("--origin=HTTP://127.0.0.1:80/viewer/") as url:
        assert greet(url, "http://127.0.0.1", "Observer") == "BotListUpdate"
        with pytest.raises(ConnectionClosed, match="only be an observer"):
            greet(url, "http://127.0.0.1", "Controller")
        with pytest.raises(InvalidStatus, match="403"):
            greet(url, "http://127.0.0.1:81", "Observer")
