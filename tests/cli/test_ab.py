import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from ab_support import CHEAP, USER_GUN, InlineWorkers
from typer.testing import CliRunner

from gunrack.cli.main import app
from gunrack.lab.ab import run
from gunrack.royale.errors import GunrackError

QUICK = ["--rounds=1", "--against=linear", *(f"--set={setting}" for setting in CHEAP)]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gun.py").write_text(USER_GUN)


@pytest.fixture
def inline(monkeypatch):
    monkeypatch.setattr(run, "LocalWorkers", InlineWorkers)


def ab(*arguments):
    return CliRunner().invoke(app, ["ab", *arguments], catch_exceptions=False).stdout


def test_a_gun_that_aims_wide_loses_and_the_same_command_replays_nothing(inline, tmp_path):
    command = ["only:linear", "only:gun.py:Askew", "--set-b=guns.askew.degrees=90", *QUICK]
    first, again = (json.loads(ab(*command, "--json")) for _ in range(2))
    assert first["verdict"] == "A"
    assert first["interval"][0] < first["difference"] < first["interval"][1] < 0
    assert first["turns_per_s"] > 0
    assert again == first | {"turns": 0, "turns_per_s": 0}
    assert "A is better" in ab(*command, "--html=ab.html")
    assert "A is better" in (tmp_path / "ab.html").read_text(encoding="utf-8")


def test_set_changes_b_alone_when_the_arms_are_the_same_bot(inline, tmp_path):
    (tmp_path / "mine.toml").write_text(
        'extends = "orbit"\nrack.guns = ["linear"]\npolicy = {kind = "only", gun = "linear"}'
    )
    ab("mine.toml", "mine.toml", "--set=orbit.distance=123", "--rounds=1", "--battles=1", "--results=r.jsonl")
    header = json.loads((tmp_path / "r.jsonl").read_text().splitlines()[0])["experiment"]
    assert [header[arm]["settings"]["orbit"]["distance"] == 123 for arm in "AB"] == [False, True]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rammer", "circler", "--set-b=a=1"], "circler: has no settings"),
        (["rammer", "circler", "--against=,"], "no opponent"),
        (["rammer", "circler", "--server=ws://127.0.0.1:1", "--workers=2"], "one game at a time"),
    ],
)
def test_bad_arguments_are_refused_before_any_battle(arguments, cause):
    with pytest.raises(GunrackError, match=cause):
        ab(*arguments)


def test_a_gun_that_kills_its_worker_voids_its_battles(tmp_path):
    (tmp_path / "fatal.py").write_text(USER_GUN.replace("self.settings.degrees", "__import__('os')._exit(1)"))
    with pytest.raises(GunrackError, match="no battle could be scored: a worker process died"):
        ab("only:fatal.py:Askew", "only:linear", "--workers=1", *QUICK)


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_ctrl_c_reports_so_far_leaves_no_worker_and_the_run_resumes_to_the_same_answer(inline, tmp_path):
    command = ["only:head-on", "only:linear", "--no-early-stop", "--json", *QUICK]
    results = tmp_path / "cut.jsonl"
    arguments = [
        sys.executable,
        "-m",
        "gunrack",
        "ab",
        *command,
        "--battles=9999",
        "--workers=2",
        f"--results={results}",
    ]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE) as process:
        while process.poll() is None and not (results.exists() and results.read_text().count('"number":0') == 2):
            time.sleep(0.05)
        children = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGINT)
        so_far = json.loads(process.communicate()[0])
    assert (process.returncode, so_far["interrupted"]) == (130, True)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in psutil.wait_procs(children, timeout=3)[1])
    more = f"--battles={so_far['battles'] + 3}"
    resumed, whole = json.loads(ab(*command, more, f"--results={results}")), json.loads(ab(*command, more))
    assert resumed["opponents"] == whole["opponents"]
    assert resumed["turns"] < whole["turns"]
