"""Opens a page in the system's Chromium."""

import contextlib
import shutil

import pytest
from playwright.sync_api import sync_playwright


@contextlib.contextmanager
def opened(path):
    """Yields the page, and afterwards fails if it raised, logged an error, opened a dialog or asked for any file."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    trouble = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": 1200, "height": 900})
        page.on("pageerror", trouble.append)
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url != path.as_uri() and trouble.append(request.url))
        page.goto(path.as_uri())
        yield page
    assert not trouble
