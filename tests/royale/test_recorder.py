import errno
import io
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from gunrack.royale import recorder
from gunrack.royale.recorder import Recorder, recording_path


def test_each_text_is_one_line_in_order(tmp_path):
    writer = Recorder(tmp_path / "new/a.jsonl")
    for number in range(1000):
        writer.write(f'{{"n":\r\n{number}}}')
    writer.close()
    assert writer.path.read_text().splitlines() == [f'{{"n":  {number}}}' for number in range(1000)]


def test_a_file_is_never_overwritten(tmp_path, caplog):
    (tmp_path / "a.jsonl").write_text("precious")
    writer = Recorder(tmp_path / "a.jsonl")
    writer.write("{}")
    writer.close()
    assert writer.failed
    assert writer.path.read_text() == "precious"
    assert "recording stopped" in caplog.text


def test_any_name_gives_a_new_file_inside_the_folder(tmp_path):
    first, second = (recording_path(tmp_path, "../only:a/b \n" * 50) for _ in range(2))
    assert first != second
    assert first.parent == tmp_path
    assert len(first.name) < 100
    assert ":" not in first.name


def test_a_full_disk_costs_one_warning(tmp_path, monkeypatch, caplog):
    class Full(io.StringIO):
        def write(self, text):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "open", lambda *_, **__: Full())
    writer = Recorder(tmp_path / "a.jsonl")
    for _ in range(2000):
        writer.write("{}")
    writer.close()
    assert [record.getMessage().rpartition(": ")[2] for record in caplog.records] == ["No space left on device"]


def test_a_blocked_sink_holds_up_no_write_and_takes_bounded_memory(tmp_path, monkeypatch, caplog):
    unblocked = threading.Event()
    monkeypatch.setattr(Path, "open", lambda *_, **__: unblocked.wait() and io.StringIO())
    monkeypatch.setattr(recorder, "CLOSING_PATIENCE_S", 0.01)
    writer = Recorder(tmp_path / "a.jsonl")
    for _ in range(3 * recorder.BATCH_LINES * recorder.MAX_WAITING_BATCHES):
        writer.write("{}")
    waiting = writer._batches.qsize()
    writer.close()
    unblocked.set()
    assert recorder.MAX_WAITING_BATCHES - waiting in (0, 1)  # the writer holds one
    assert "cannot keep up" in caplog.text


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize("name", ["a.jsonl", "a.battle.gz"])
def test_a_full_disk_leaves_no_empty_recording(tmp_path, name):
    script = f"""
import pathlib, resource
from gunrack.royale.recorder import Recorder
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
writer = Recorder(pathlib.Path({str(tmp_path / name)!r}))
writer.write("{{}}")
writer.close()
"""
    assert "recording stopped" in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert not list(tmp_path.iterdir())
