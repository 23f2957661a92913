import codecs
import gzip
import json
import zlib

import pytest
from recorded import RAMFIRE, example_rounds, save

from gunrack.royale.errors import GunrackError
from gunrack.royale.lines import MAX_LINE_BYTES
from gunrack.royale.observer import TickEventForObserver
from gunrack.royale.reader import Recording, find_recordings

LINES = example_rounds(1, 2)
END = json.dumps({"type": "GameEndedEventForObserver", "numberOfRounds": 2, "results": []})
TEXT = "\n".join([*LINES, END, ""]).encode()


def read(path, arena=None):
    recording = Recording(path, arena)
    return [message for message in recording if type(message) is TickEventForObserver], recording.notes


@pytest.fixture(scope="module")
def clean():
    return [TickEventForObserver.model_validate_json(line) for line in LINES if "TickEventForObserver" in line]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "a game.battle.gz"


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        gzip.compress(TEXT, 1, mtime=0),
        TEXT.replace(b"\n", b"\r\n"),
        codecs.BOM_UTF8 + TEXT,
        gzip.compress(codecs.BOM_UTF8 + b"\r\n" + TEXT, 1, mtime=0),
        b"\n" + TEXT.replace(b"\n", b"\n \n\n"),
        TEXT.rstrip(),
        TEXT.replace(b"\n", b'\n{"type":"FromALaterServer"}\n'),
    ],
    ids=["plain", "gzip", "crlf", "bom", "gzip-bom-blank", "blank-lines", "no-last-newline", "unknown-messages"],
)
def test_an_untidy_file_reads_as_the_clean_one(file, clean, content):
    file.write_bytes(content)
    assert read(file) == (clean, [])


def test_a_last_line_cut_short_is_left_out_and_noted(file, clean):
    ticks, (note,) = read(save(file, [*LINES[:100], LINES[100][:333]]))
    assert ticks == clean[:99]
    assert note == "the file is cut short; anything after round 1, turn 99 is left out"


def test_a_gzip_stream_cut_short_gives_every_whole_line_in_it(file, clean):
    packed = gzip.compress(TEXT)
    file.write_bytes(packed[: len(packed) // 2])
    whole_lines = zlib.decompressobj(31).decompress(file.read_bytes()).rpartition(b"\n")[0]
    ticks, (note,) = read(file)
    assert ticks == clean[: whole_lines.count(b"TickEventForObserver")]
    assert "cut short" in note


@pytest.mark.parametrize(("last", "said"), [(['{"type":"GameAbortedEvent"}'], "was aborted"), ([], "stops")])
def test_an_unfinished_game_is_noted(file, clean, last, said):
    ticks, (note,) = read(save(file, LINES[:51] + last))
    assert ticks == clean[:50]
    assert f"{said} after round 1, turn 50" in note


def test_without_a_start_line_the_arena_is_asked_for_and_names_come_from_the_ticks(file, clean):
    save(file, [*LINES[1:], END])
    with pytest.raises(GunrackError, match=r"line 1: .* give --arena WxH"):
        Recording(file)
    ticks, (note,) = read(file, (800, 600))
    assert ticks == clean
    assert "game-start line is missing" in note
    assert Recording(file, (800, 600)).names == Recording(RAMFIRE).names == {1: "Ram Fire", 2: "DrussGT"}
    with pytest.raises(GunrackError, match="300x200"):
        read(file, (300, 200))


def with_first_tank(**changes):
    tick = json.loads(LINES[9])
    tick["botStates"][0] |= changes
    return json.dumps(tick)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (LINES[9][:200], "not JSON"),
        ("garbage", "not JSON"),
        ("[" * 5000, "not JSON"),
        ("[1, 2]", "not a recording's message"),
        (with_first_tank(x="left"), r"botStates\.0\.x: Input should be a valid number"),
        (with_first_tank(x=float("nan")), "finite"),
        (with_first_tank(x=1e300), "outside the arena"),
        (with_first_tank(gunHeat=1e300), "rules"),
        (LINES[3], "does not come after round 1, turn 8"),
        (LINES[0], "a second game"),
    ],
    ids=lambda value: value[:12],
)
def test_a_corrupt_line_in_the_middle_is_named_with_its_cause(file, line, cause):
    with pytest.raises(GunrackError, match=rf"a game\.battle\.gz, line 10: .*{cause}"):
        read(save(file, [*LINES[:9], line, *LINES[10:20]]))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (b"\x89PNG\r\n\x1a\n", "not JSON"),
        (TEXT[:9000].decode().encode("utf-16"), "not JSON in UTF-8"),
        (b"name,score\na,1\n", "not JSON"),
        (b'{"ticks": 3}\n', "not a recording"),
        (b'{"type": "FeatureCollection"}\n', "not a recording"),
        (b'{\n  "type": "pretty"\n}\n', "not JSON"),
        (b"\x1f\x8bnot gzip after all", "gzip stream is damaged"),
        (b'{"type": "RecordingHeader", "format": 2, "all": "different"}\n', "format version 2.*upgrade"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_wrong_kind_of_file_is_refused_at_its_first_line(file, content, cause):
    file.write_bytes(content)
    with pytest.raises(GunrackError, match=rf"a game\.battle\.gz, line 1: .*{cause}"):
        Recording(file)


def test_an_endless_line_is_refused_without_reading_it_all(file):
    packed = gzip.compress(b"x" * 2 * MAX_LINE_BYTES, 1)
    file.write_bytes(gzip.compress(LINES[0].encode() + b"\n") + packed * 100)
    recording = Recording(file)
    with pytest.raises(GunrackError, match="line 2: longer than the limit of 4 MiB"):
        list(recording)
    assert recording.bytes_read < file.stat().st_size / 10


def test_folders_are_searched_in_depth_and_a_file_counts_once(tmp_path):
    (tmp_path / "deep").mkdir()
    wanted = [tmp_path / name for name in ("A.BATTLE.GZ", "b.jsonl", "deep/c.jsonl.gz")]
    for path in (*wanted, tmp_path / "notes.txt", tmp_path / "._b.jsonl"):
        path.touch()
    assert find_recordings([tmp_path, tmp_path / "deep" / ".." / "b.jsonl"]) == wanted
    with pytest.raises(GunrackError, match="no such file"):
        find_recordings([tmp_path / "missing"])
