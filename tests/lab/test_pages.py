import pytest
from browser import NARROW, assert_fits, opened, wait_for_charts
from playwright.sync_api import expect

from gunrack.lab.pages import Page
from gunrack.royale.errors import GunrackError

MARKUP = "</script><a href='x'>a &amp; b</a>"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    page = Page(MARKUP, "x" * 200)
    page.terms({MARKUP: MARKUP})
    page.table([MARKUP] * 9, [[MARKUP] * 9])
    for name, section in page.choice("Show", ["first", MARKUP]).items():
        section.text(f"this is {name}")
        section.chart({"data": [{"name": name, "y": [1, 2]}, {"name": "other", "y": [2, 1]}]}, name)
    page.write(path := tmp_path_factory.mktemp("pages") / "page.html")
    return path


def test_a_chart_has_no_button_and_the_page_no_link(path):
    with opened(path) as page:
        wait_for_charts(page)
        page.locator(".chart").first.hover()
        assert page.locator("a, form, .modebar-btn").count() == 0
        assert page.evaluate("document.querySelector('.chart')._context.plotlyServerURL") == ""


def test_the_keyboard_alone_chooses_a_section_and_hides_a_curve(path):
    with opened(path, NARROW) as page:
        for key in ("Tab", "Tab", "ArrowDown"):
            page.keyboard.press(key)
        expect(page.locator("section:visible p")).to_have_text(f"this is {MARKUP}")
        expect(page.locator(".key:visible label")).to_have_text([MARKUP, "other"])
        expect(page.locator(".chart:visible .trace")).to_have_count(2)
        for key in ("Tab", "Space"):
            page.keyboard.press(key)
        expect(page.locator(".chart:visible .trace")).to_have_count(1)
        assert_fits(page)


@pytest.mark.parametrize("dark", [False, True])
def test_a_charts_labels_follow_the_theme(path, dark):
    def brightness(selector, property_):
        colour = page.locator(selector).first.evaluate(f"element => getComputedStyle(element).{property_}")
        return sum(map(int, colour.removeprefix("rgb(").removesuffix(")").split(","))) / 3

    with opened(path, dark=dark) as page:
        paper, ink = brightness("body", "backgroundColor"), brightness(".xtick text", "fill")
        assert (ink - paper if dark else paper - ink) > 150


def test_a_failed_write_leaves_the_old_page_whole(tmp_path, monkeypatch):
    def fill_the_disk(self, text, **_):
        self.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    (path := tmp_path / "page.html").write_text("old")
    monkeypatch.setattr(type(path), "write_text", fill_the_disk)
    with pytest.raises(GunrackError, match="No space left"):
        Page("new").write(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
