import pickle

import pytest

from gunrack.lab.roster import OutsideBot, find_bot, find_in_process_bot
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
        ("cmd:true", "a program of its own"),
        ("", "unknown bot"),
        ("gone.toml", "cannot be read"),
    ],
)
def test_text_that_is_no_bot_says_why(text, message):
    with pytest.raises(GunrackError, match=message):
        find_in_process_bot(text)
