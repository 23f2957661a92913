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
from ab_support import CHEAP, USER_GUN, InlineWorkers
from typer.testing import CliRunner

from gunrack.cli.main import app
from gunrack.lab.runner import run, workers
from gunrack.royale.errors import GunrackError

QUICK = ["--rounds=1", "--against=linear", *(f"--set={setting}" for setting in CHEAP)]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gun.py").write_text(USER_GUN)


@pytest.fixture
def inline(monkeypatch):
    monkeypatch.setattr(workers, "LocalWorkers", InlineWorkers)


def gunrack(*arguments):
    return CliRunner().invoke(app, list(arguments), catch_exceptions=False).stdout


def ab(*arguments):
    return json.loads(gunrack("ab", *arguments, "--json"))


def header(found):
    return json.loads(Path(found["results"]).read_text().splitlines()[0])


def test_a_gun_that_aims_wide_loses_and_report_prints_the_same_without_playing(inline, monkeypatch):
    found = ab("only:linear", "only:gun.py:Askew", "--set-b=guns.askew.degrees=90", *QUICK)
    assert (found["verdict"], found["metric"]) == ("A", "hit-rate")
    assert found["interval"][0] < found["difference"] < found["interval"][1] < 0
    assert found["turns_per_s"] > 0
    monkeypatch.delattr(workers, "LocalWorkers")
    Path("gun.py").unlink()
    assert json.loads(gunrack("report", found["results"], "--json")) == found
    assert "A is better: B minus A in share" in gunrack("report", found["results"], "--metric=share", "--html=ab.html")
    assert "A is better" in Path("ab.html").read_text(encoding="utf-8")


def test_the_same_command_plays_afresh_and_sees_what_no_digest_can(inline, monkeypatch):
    Path("gun.py").write_text(USER_GUN.replace("self.settings.degrees", "float(__import__('os').environ['DEGREES'])"))
    command = ["only:head-on", "only:gun.py:Askew", "--battles=2", *QUICK]
    monkeypatch.setenv("DEGREES", "0")
    first = ab(*command)
    stored = Path(first["results"]).read_bytes()
    monkeypatch.setenv("DEGREES", "90")
    assert first["difference"] == 0 > ab(*command)["difference"]
    with pytest.raises(GunrackError, match=r"cannot be resumed, as the battle on line \d now goes otherwise"):
        ab(*command, "--resume", first["results"])
    with pytest.raises(GunrackError, match="never overwritten"):
        ab(*command, "--results", first["results"])
    assert Path(first["results"]).read_bytes() == stored


def test_resuming_names_what_has_changed(inline, monkeypatch):
    Path("gun.py").write_text(f"{USER_GUN}\nWEIGHTS = open(__file__.replace('gun.py', '') + 'weights.txt').read()")
    Path("weights.txt").write_text("1")
    command = ["only:head-on", "only:gun.py:Askew", "--battles=1", *QUICK]
    resume = [*command, "--resume", ab(*command)["results"]]
    for change, cause in [
        ("--rounds=2", "rounds was 1 and is now 2"),
        ("--set-b=orbit.distance=99", "B.settings.orbit"),
    ]:
        with pytest.raises(GunrackError, match=cause):
            ab(*resume, change)
    Path("weights.txt").write_text("2")
    with pytest.raises(GunrackError, match=r"B's file .*weights\.txt has changed"):
        ab(*resume)
    Path("weights.txt").write_text("1")
    monkeypatch.setattr(run, "code_version", lambda: "9.9+new")
    with pytest.raises(GunrackError, match="own code has changed"):
        ab(*resume)


@pytest.mark.parametrize(
    ("arguments", "metric"),
    [
        (["only:head-on", "only:linear"], "hit-rate"),
        (["only:head-on", "only:linear", "--metric=share"], "share"),
        (["only:head-on", "only:linear", "--set-b=orbit.distance=200"], "share"),
        (["only:head-on", "only:linear", "--game=twinduel"], "share"),
        (["only:head-on", "rammer"], "share"),
        (["only:head-on", "only:linear", "--set=movement.kind=surf"], "hit-rate"),
        (["only:head-on", "only:linear", "--set=movement.kind=surf", "--set=policy.own_aim=false"], "share"),
    ],
)
def test_arms_that_differ_in_their_aim_alone_are_judged_by_hit_rate(inline, arguments, metric):
    assert ab(*QUICK, *arguments, "--battles=1")["metric"] == metric


def test_the_simplest_question_gets_its_answer_from_the_default_opponents_and_metric(inline):
    found = ab("only:head-on", "only:linear", "--rounds=1")
    assert (found["verdict"], [one["name"] for one in found["opponents"]]) == ("B", ["linear", "sitting-duck"])


def test_set_changes_b_alone_when_the_arms_are_the_same_bot(inline):
    Path("mine.toml").write_text('extends = "orbit"\nrack.guns = ["linear"]\npolicy = {kind = "only", gun = "linear"}')
    bots = header(ab("mine.toml", "mine.toml", "--set=orbit.distance=123", "--rounds=1", "--battles=1"))["experiment"][
        "bots"
    ]
    assert [bots[arm]["settings"]["orbit"]["distance"] == 123 for arm in "AB"] == [False, True]


def test_the_stored_command_has_what_was_typed_but_no_secret(inline):
    found = ab(
        "rammer",
        "circler",
        "--battles=1",
        "--rounds",
        "1",
        "--no-early-stop",
        "--bot-secret=hush",
        "--against=linear, rammer",
    )
    assert shlex.split(header(found)["command_line"]) == [
        *("gunrack", "ab", "rammer", "circler", "--against", "linear, rammer"),
        *("--battles", "1", "--rounds", "1", "--no-early-stop", "--json"),
    ]
    assert "hush" not in Path(found["results"]).read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--set-b=a=1"], "circler: has no settings"),
        (["--against=,"], "no opponent"),
        (["--server=ws://127.0.0.1:1", "--workers=2"], "one game at a time"),
        (["--html=gun.py"], "must end in .html"),
        (["--html=r.html", "--results=r.html"], "would overwrite the results"),
        (["--results=gun.py"], "never overwritten"),
        (["--resume=gun.py"], "not a results file"),
        (["--record=gun.py"], "not a folder"),
        (["--game=chess"], "choose from 1v1, melee, twinduel"),
        (["--game=melee", "--against=linear"], "at least 3"),
        (["--against=team:linear+linear", "--game=1v1"], "takes single bots"),
        (["--size=20x20"], "arena width must be"),
    ],
)
def test_bad_arguments_are_refused_before_any_battle(arguments, cause):
    with pytest.raises(GunrackError, match=cause):
        ab("rammer", "circler", *arguments)
    assert (Path("gun.py").read_text(), Path("results").exists()) == (USER_GUN, False)


def test_a_gun_that_kills_its_worker_voids_its_battles():
    Path("fatal.py").write_text(USER_GUN.replace("self.settings.degrees", "__import__('os')._exit(1)"))
    with pytest.raises(GunrackError, match="no battle could be scored: a worker process died"):
        ab("only:fatal.py:Askew", "only:linear", "--workers=1", *QUICK)


@pytest.mark.skipif(os.name == "nt", reason="sends signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_reports_so_far_leaves_no_worker_and_prints_how_to_resume_it(stop, inline):
    command = ["only:head-on", "only:linear", "--no-early-stop", *QUICK]
    results = Path("cut short.jsonl")
    arguments = [sys.executable, "-m", "gunrack", "ab", *command, "--json", "--battles=9999", f"--results={results}"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (results.exists() and results.read_text().count('"number":0') == 2):
            time.sleep(0.05)
        children = psutil.Process(process.pid).children()
        process.send_signal(stop)
        output, notes = process.communicate()
    so_far = json.loads(output)
    assert (process.returncode, so_far["interrupted"]) == (130, True)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in psutil.wait_procs(children, timeout=3)[1])
    printed = shlex.split(notes.partition("to go on: gunrack ")[2].splitlines()[0])
    more = f"--battles={so_far['battles'] + 3}"
    resumed, whole = json.loads(gunrack(*printed, more)), ab(*command, more)
    assert resumed["opponents"] == whole["opponents"]
    assert resumed["turns"] < whole["turns"]
    assert json.loads(gunrack("report", str(results), "--json")) == resumed
