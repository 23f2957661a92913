"""Opens a page in the system's Chromium, or in its Firefox if GUNRACK_BROWSER=firefox."""

import contextlib
import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

PROGRAMS = {"chromium": ("chromium",), "firefox": ("firefox", "firefox-esr")}
NARROW = 400


@contextlib.contextmanager
def opened(path, width=1200, dark=False, fragment="", browser=None):
    """Yields the page, and afterwards fails if it raised, logged an error, opened a window or asked for any file."""
    browser = browser or os.environ.get("GUNRACK_BROWSER", "chromium")
    if not (program := next(filter(None, map(shutil.which, PROGRAMS[browser])), None)):
        pytest.skip(f"needs {browser} on the PATH")
    trouble = []
    with sync_playwright() as playwright:
        if browser == "firefox":  # it cannot be told to emulate a theme, so a preference sets one
            prefs = {"layout.css.prefers-color-scheme.content-override": int(not dark)}
            running = playwright.firefox.launch(
                channel="moz-firefox", executable_path=program, firefox_user_prefs=prefs
            )
            media = dict.fromkeys(("color_scheme", "reduced_motion", "forced_colors", "contrast"), "null")
        else:
            running = playwright.chromium.launch(executable_path=program)
            media = {"color_scheme": "dark" if dark else "light"}
        page = running.new_page(viewport={"width": width, "height": 900}, **media)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("popup", lambda window: trouble.append(window.url))
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda sent: sent.url.startswith((path.as_uri(), "data:")) or trouble.append(sent.url))
        page.goto(path.as_uri() + fragment)
        yield page
        running.close()
    assert not trouble


def wait_for_charts(page):
    """Until every chart that is not hidden has been drawn."""
    for chart in page.locator(".chart:visible").all():
        chart.locator(".main-svg").first.wait_for(state="attached")


def assert_fits(page):
    """Nothing makes the page scroll sideways, and no chart is squeezed."""
    wait_for_charts(page)
    assert page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth") == 0
    for plot in page.locator(".chart:visible .nsewdrag").all():
        assert float(plot.get_attribute("width")) >= 100
