import numpy as np
import pytest
from browser import NARROW, assert_fits, opened, wait_for_charts
from playwright.sync_api import expect
from recorded import QUITTER, save, scripted_lines
from scripted import Tank, drive

from gunrack.cli.range import range_
from gunrack.royale.errors import GunrackError

GUNS = """
import numpy as np

class Right(Gun):
    unit = 180 / np.pi

    def aim(self, scene, aims):
        aims.angle[:] = scene.bearing + self.unit * np.arcsin(scene.lateral_speed / aims.bullet_speed)

class Radians(Right):
    unit = 1

class Flipped(Right):
    unit = -180 / np.pi
"""


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    """Of a tank that crosses at full speed, and one that stands still."""
    folder = tmp_path_factory.mktemp("range")
    (folder / "guns.py").write_text(QUITTER + GUNS)
    tracks = {"<i>Runner</i>": drive(Tank(30, 300, 0, 8), [(8, 0)] * 90), "Sitter": [Tank(400, 100)] * 91}
    guns = [f"{folder / 'guns.py'}:{name}" for name in ("Right", "Radians", "Flipped", "Quitter")]
    duel = save(folder / "duel", scripted_lines(tracks, rounds=3))
    with pytest.raises(GunrackError, match="Quitter"):
        range_([duel], guns=guns, overrides=["rack.powers=[1]"], from_round=2, html=folder / "range.html", workers=1)
    return folder / "range.html"


def usual_aim(page, gun):
    """The guess factor that the gun's square shows it to aim at most."""
    heat = page.locator("figure:visible", has_text=f"{gun}:").locator(".chart").evaluate("chart => chart.data[0]")
    return heat["y"][np.argmax(np.square(heat["z"]).sum(axis=1))]


def test_a_lead_in_radians_or_with_its_sign_flipped_is_named_and_drawn(path):
    with opened(path) as page:
        page.locator("select").first.select_option("<i>Runner</i>")
        expect(page.locator(".warning:visible")).to_contain_text(
            ["Quitter was benched", "would hit 100.0% if its lead were converted from radians", "sign flipped"]
        )
        wait_for_charts(page)
        assert usual_aim(page, "Flipped") < -0.5 < usual_aim(page, "Radians") == 0 < 0.5 < usual_aim(page, "Right")
        expect(page.locator("dd", has_text="--set 'rack.powers=[1]' --from-round 2")).to_be_visible()


def test_any_gun_can_be_the_baseline_on_a_narrow_page(path):
    with opened(path, NARROW, dark=True) as page:
        page.locator("select").first.select_option("<i>Runner</i>")
        page.locator("label:visible", has_text="Baseline").locator("select").select_option("Flipped")
        rows = page.locator("table:visible").first.locator("tbody tr").all()
        rate, difference = zip(*(row.locator("td").all_inner_texts()[1:3] for row in rows), strict=True)
        assert (len(rows), rate[0].split()[0], difference[-1]) == (3, "100.0", "-")
        assert float(difference[0].split()[0]) == pytest.approx(100 - float(rate[-1].split()[0]))
        assert_fits(page)
