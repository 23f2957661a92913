import json
import pickle
import sys

import pytest

from gunrack.lab.roster import OutsideBot, find_bot, find_bots, find_in_process_bot
from gunrack.royale.errors import GunrackError


@pytest.mark.parametrize(
    ("text", "name"),
    [("default", "gunrack"), ("Gate", "gunrack gate"), ("only:linear", "gunrack only:linear"), ("Linear", "linear")],
)
def test_a_description_survives_pickling_and_makes_a_named_player(text, name):
    bot = pickle.loads(pickle.dumps(find_in_process_bot(text)))
    assert bot.player(1).name == bot.name == name


def test_overrides_change_our_bot_and_leave_others_alone():
    assert find_bot("default", ["gate.window=9"]).settings.gate.window == 9
    assert find_bot("linear", ["gate.window=9"]) == find_bot("linear")


def test_a_command_is_kept_as_typed():
    assert find_bot("cmd:java -jar 'My Bot.jar'").command == "java -jar 'My Bot.jar'"


def test_a_booter_folder_runs_its_script_in_place(tmp_path):
    folder = tmp_path.resolve() / "My Bot"
    folder.mkdir()
    with pytest.raises(GunrackError, match="has no My Bot"):
        find_bot(str(folder))
    for suffix in ("sh", "cmd"):
        (folder / f"My Bot.{suffix}").touch()
    bot = find_bot(f"{folder}/")
    assert isinstance(bot, OutsideBot)
    assert (bot.name, bot.folder) == ("My Bot", folder)
    assert bot.command[-1].startswith(str(folder / "My Bot."))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sitting-duk", 'did you mean "sitting-duck"'),
        ("knn", 'the bot that fires it is "only:knn"'),
        ("only:kn", 'did you mean "knn"'),
        ("xyzzy", "choose from champion, circler, default"),
        ("mine.py", '"only:mine.py:Class" for a gun'),
        ("cmd: ", "needs a command"),
        ("team:linear+", "a team looks like"),
        ("gone.jar", "no such file"),
        ("cmd:true", "a program of its own"),
        ("", "unknown bot"),
        ("gone.toml", "cannot be read"),
    ],
)
def test_text_that_is_no_bot_says_why(text, message):
    with pytest.raises(GunrackError, match=message):
        find_in_process_bot(text)


def bot_folder(parent, name, *files, **entry):
    folder = parent.resolve() / name
    folder.mkdir()
    for file in files:
        (folder / file).write_text("#!/usr/bin/env ruby\n" if file.endswith(".rb") else "")
    if entry:
        (folder / f"{name}.json").write_text(json.dumps({"name": name, "version": "2", "authors": ["a", "b"]} | entry))
    return folder


@pytest.fixture
def path(monkeypatch):
    programs = {"java", "dotnet", "python", "python3", "ruby"}
    monkeypatch.setattr("shutil.which", lambda name: name if name in programs else None)
    return programs


@pytest.mark.parametrize(
    ("files", "entry", "command"),
    [
        (["X.java"], {"platform": "JVM"}, ["java", "-cp", "../lib/*", "X.java"]),
        (["X.java"], {}, ["java", "-cp", "../lib/*", "X.java"]),
        (["X.cs"], {"platform": ".Net 8"}, ["dotnet", "run", "-c", "Release"]),
        (["main.py"], {"platform": "Python", "base": "main"}, ["python3", "main.py"]),
        (["X.py", "X.java"], {}, ["python", "FOLDER/X.py"]),
        (["x"], {}, ["FOLDER/x"]),
        (["X.rb", "X.txt"], {}, ["FOLDER/X.rb"]),
    ],
)
@pytest.mark.skipif(sys.platform == "win32", reason="the booter's commands for Unix")
def test_a_folder_gets_the_official_booters_command(tmp_path, path, files, entry, command):
    folder = bot_folder(tmp_path, "X", *files, **entry)
    bot = find_bot(str(folder))
    assert [part.replace(str(folder), "FOLDER") for part in bot.command] == command
    variables = dict(bot.environment)
    identity = ["X", "2", "a, b"] if entry else ["X", "0.0.1", "unknown"]
    assert [variables["BOT_NAME"], variables["BOT_VERSION"], variables["BOT_AUTHORS"]] == identity


@pytest.mark.parametrize(("file", "runtime"), [("X.csproj", "dotnet"), ("X.java", "java"), ("X.rb", "ruby")])
def test_a_missing_runtime_is_named(tmp_path, path, file, runtime):
    path.remove(runtime)
    with pytest.raises(GunrackError, match=f"needs {runtime}, which is not on the path"):
        find_bot(str(bot_folder(tmp_path, "X", file)))


def test_a_folder_of_bots_stands_for_its_bots_and_teams(tmp_path, path):
    bot_folder(tmp_path, "One", "One.py")
    bot_folder(tmp_path, "Pair", teamMembers=["One", "One"])
    bot_folder(tmp_path, "lib", "api.jar")
    one, pair, linear = find_bots([str(tmp_path), "linear"])
    assert (pair.name, pair.version, pair.members, linear.name) == ("Pair", "2", (one, one), "linear")
    with pytest.raises(GunrackError, match="is a folder of bots"):
        find_bot(str(tmp_path))
    with pytest.raises(GunrackError, match="its member Gone must be a folder beside it"):
        find_bot(str(bot_folder(tmp_path, "Broken", teamMembers=["Gone"])))


def test_a_typed_team_has_its_members_names():
    team = pickle.loads(pickle.dumps(find_bot("Team:default + linear")))
    assert (team.name, team.members) == ("gunrack+linear", (find_bot("default"), find_bot("linear")))
