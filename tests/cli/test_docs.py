import re
import runpy
from pathlib import Path

import pytest
import typer.main

from gunrack.bot.presets import load_settings
from gunrack.cli.main import app
from gunrack.guns.catalog import BUILT_IN
from gunrack.lab.runner.panels import PANELS
from gunrack.sparring.catalog import SPARRING

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = typer.main.get_command(app).commands


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_within_the_manual_leads_somewhere(page):
    for file, anchor in re.findall(r'(?<!")\]\((?!https:)([^)#]*)#?([^)]*)\)', page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.is_file()
        assert not anchor or anchor in anchors(target)


def test_the_reference_pages_are_what_the_code_says():
    for path, text in runpy.run_path(ROOT / "docs" / "generate.py")["pages"]().items():
        assert path.read_text(encoding="utf-8") == text, "run: python docs/generate.py"


def test_every_command_gun_sparring_bot_and_panel_has_a_row():
    written = "".join(page.read_text(encoding="utf-8") for page in PAGES if not page.name.startswith("all-"))
    first_cells = " ".join(re.findall(r"^\| ([^|]*)", written, re.MULTILINE))
    assert [name for name in (*COMMANDS, *BUILT_IN, *SPARRING, *PANELS) if f"`{name}`" not in first_cells] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_example_uses_options_that_its_command_has(page):
    for name, rest in re.findall(
        r"(?:^ *|`)gunrack ([a-z]+) ([^`\n]*)", page.read_text(encoding="utf-8"), re.MULTILINE
    ):
        if used := set(re.findall(r" (--[\w-]+)", re.sub(r'"[^"]*"', "", f" {rest}"))):
            assert used <= {flag for option in COMMANDS[name].params for flag in option.opts + option.secondary_opts}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_setting_that_a_page_names_exists(page):
    tables = {name: table for name, table in load_settings().model_dump().items() if table and name != "guns"}
    named = re.findall(
        rf'(?<!unknown key )[` "]({"|".join(tables)})\.(?!py\b|md\b|toml\b)([a-z_]+)', page.read_text(encoding="utf-8")
    )
    assert [f"{table}.{key}" for table, key in named if key not in tables[table]] == []
