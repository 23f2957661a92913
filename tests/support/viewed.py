"""Reads the viewer's data back out of its page."""

import base64
import json
import re
import zlib


def game_in(page):
    return json.loads(re.search(r'id="game">(.*?)</script>', page.read_text(encoding="utf-8"))[1])


def layers(page, name):
    """One for each round."""
    return [json.loads(zlib.decompress(base64.b64decode(each["layers"][name]))) for each in game_in(page)["rounds"]]


def events_in(page, *kinds):
    """The round, turn, kind, tank, other tank and bullet of each."""
    return [
        (each["number"], *event) for each in game_in(page)["rounds"] for event in each["events"] if event[1] in kinds
    ]
