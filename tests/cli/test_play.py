import asyncio
import contextlib
import json
import os
import socket
import subprocess
import sys

import pytest
from server_script import SMALL_RACK, game_texts, lockstep, scripted_server

from gunrack.royale.reader import MESSAGE

GUNRACK = [sys.executable, "-m", "gunrack"]


async def start_bot(url, folder):
    arguments = ["play", "selector", "--set", *SMALL_RACK, "--json"]
    environment = os.environ | {"SERVER_URL": url}
    return await asyncio.create_subprocess_exec(
        *GUNRACK, *arguments, cwd=folder, env=environment, stdout=subprocess.PIPE
    )


async def test_every_finished_round_is_readable_after_a_kill(tmp_path):
    async def script(socket, handshake):
        await lockstep(socket, game_texts(rounds=2)[:170])
        await socket.wait_closed()

    async with scripted_server(script) as url:
        bot = await start_bot(url, tmp_path)
        async with asyncio.timeout(400):
            while not any(b"RoundEnded" in file.read_bytes() for file in tmp_path.glob("recordings/*")):  # noqa: ASYNC110
                await asyncio.sleep(0.1)
        bot.kill()
        await bot.wait()
    (recording,) = tmp_path.glob("recordings/*.jsonl")
    types = [MESSAGE.validate_json(line).type for line in recording.read_text().splitlines()]
    assert types == ["RecordingHeader", *["Turn"] * 120, "RoundEndedEventForBot"]


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without telling it")
async def test_a_bot_told_to_stop_finishes_its_recording_and_reports(tmp_path):
    async def script(socket, handshake):
        await lockstep(socket, game_texts()[:41])
        bot.terminate()
        await socket.wait_closed()

    async with scripted_server(script) as url:
        bot = await start_bot(url, tmp_path)
        output, _ = await bot.communicate()
    (game,) = json.loads(output)["games"]
    assert (bot.returncode, game["finished"], game["turns"]) == (0, False, 40)
    assert game["think_us"]["max"] >= game["think_us"]["mean"] > 0
    assert len((tmp_path / game["recording"]).read_text().splitlines()) == 41


@pytest.mark.skipif(os.name == "nt", reason="fills a POSIX pipe")
async def test_a_full_pipe_for_its_output_stops_no_game(tmp_path):
    unread, pipe = os.pipe()
    os.set_blocking(pipe, False)
    with contextlib.suppress(BlockingIOError):
        while True:
            os.write(pipe, b"x" * 512)
    os.set_blocking(pipe, True)
    played = asyncio.Event()

    async def script(socket, handshake):
        for _ in range(2):
            await lockstep(socket, game_texts())
        played.set()
        await socket.wait_closed()

    async with scripted_server(script) as url:
        command = [*GUNRACK, "play", "linear", "--server", url]
        bot = await asyncio.create_subprocess_exec(*command, cwd=tmp_path, stdout=pipe, stderr=pipe)
        try:
            await asyncio.wait_for(played.wait(), 300)
        finally:
            bot.terminate()
            assert await bot.wait() == 0
    os.close(unread), os.close(pipe)


def test_no_server_is_one_line_and_a_failure_before_anything_compiles(tmp_path):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        command = [*GUNRACK, "play", "--server", f"ws://127.0.0.1:{port.getsockname()[1]}"]
        environment = os.environ | {"GUNRACK_CACHE": str(tmp_path)}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "")
    assert line.startswith("gunrack: ws://127.0.0.1")
