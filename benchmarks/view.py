"""How long a recording's page takes to make and to open, and how smoothly it plays in Chromium."""

import argparse
import itertools
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from gunrack.cli.view import view

FRAME_GAPS = """seconds => new Promise((done) => {
    const times = [];
    const note = (time) => (times.push(time),
        time - times[0] < 1000 * seconds ? requestAnimationFrame(note) : done(times));
    requestAnimationFrame(note);
})"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", type=Path)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        began, path = time.perf_counter(), Path(folder) / "page.html"
        view(parser.parse_args().recording, html=path)
        print(f"made in {time.perf_counter() - began:.1f} s, {path.stat().st_size / 2**20:.1f} MiB")
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        began = time.perf_counter()
        page.goto(path.as_uri())
        page.wait_for_selector("#player[data-round]")
        print(f"opened in {time.perf_counter() - began:.1f} s")
        page.click("#play")
        for speed in ("30", "1000"):
            page.select_option("#speed", speed)
            times = page.evaluate(FRAME_GAPS, 10)
            gaps = [later - earlier for earlier, later in itertools.pairwise(times)]
            slow = statistics.quantiles(gaps, n=100)[-1]
            print(f"{speed} turns/s: {len(gaps) / 10:.0f} frames/s; p99 {slow:.0f} ms, longest {max(gaps):.0f} ms")


if __name__ == "__main__":
    main()
