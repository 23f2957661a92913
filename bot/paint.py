"""Debug graphics for the official GUI: SVG in the arena's coordinates, which the GUI turns the right way up.

The official package would write the same, but importing it when debugging is switched on would skip ten turns.
"""

import colorsys
from collections.abc import Iterator
from html import escape

from ..guns.rack import Rack
from ..royale.rules import project
from ..world.waves import wave_radius
from .brain import Brain
from .sketch import sketch

OWN_WAVE, ENEMY_WAVE, PATH, SHOT = "#4fa3ff", "#ff5a4f", "#7ee787", "#ffffff"
GOLDEN_ANGLE = 137.5
"""Between the hues of one gun and the next, which keeps any number of them apart."""
FIRST_LABEL = 0.3
"""As a share of the way to the target. The others follow, spread out so that equal aims can be told apart."""


def paint(brain: Brain) -> str:
    """Both sides' waves, each gun's aim at the target, and the planned path, just after the brain has answered."""
    shapes = [*_movement(brain)]
    if (target := brain.world.target) and target in brain.world.scanned:
        rack = brain.racks[target.id]
        shapes += _own_waves(rack, brain.world.turn)
        if brain.settings.rack.virtual:
            shapes += _aims(rack)
        if shot := brain.gunner.aimed:
            shapes.append(_ray(rack, shot.angle, SHOT))
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 5000 5000"><g fill="none">{"".join(shapes)}</g></svg>'


def _movement(brain: Brain) -> Iterator[str]:
    waves, path, _ = sketch(brain)
    for wave in waves:
        if not wave.expected:
            yield _circle(wave.x, wave.y, wave.radius, ENEMY_WAVE)
    if points := " ".join(f"{x:.1f},{y:.1f}" for x, y in path):
        yield f'<polyline points="{points}" stroke="{PATH}" stroke-width="2"/>'


def _own_waves(rack: Rack, turn: int) -> Iterator[str]:
    bullets = rack.waves.waves[:, -1]
    for wave in bullets[bullets["live"]]:
        yield _circle(wave["x"], wave["y"], wave_radius(wave, turn), OWN_WAVE)


def _aims(rack: Rack) -> Iterator[str]:
    """For the power bin nearest to the last real shot's."""
    scene = rack.scene
    power_bin = abs(rack.powers - scene.shot_power).argmin()
    for index in rack.guns:
        angle, color = float(rack.aims["angle"][index, power_bin]), _color(index)
        share = FIRST_LABEL + (1 - FIRST_LABEL) * index / len(rack.names)
        x, y = project(scene.shooter_x, scene.shooter_y, angle, share * scene.distance)
        yield _ray(rack, angle, color)
        yield f'<text x="{x:.1f}" y="{y:.1f}" font-size="10" fill="{color}">{escape(rack.names[index])}</text>'


def _color(index: int) -> str:
    red, green, blue = colorsys.hsv_to_rgb(index * GOLDEN_ANGLE / 360 % 1, 0.55, 255)
    return f"#{int(red):02x}{int(green):02x}{int(blue):02x}"


def _ray(rack: Rack, angle: float, color: str) -> str:
    from_x, from_y = rack.scene.shooter_x, rack.scene.shooter_y
    x, y = project(from_x, from_y, angle, rack.scene.distance)
    return f'<line x1="{from_x:.1f}" y1="{from_y:.1f}" x2="{x:.1f}" y2="{y:.1f}" stroke="{color}" opacity="0.6"/>'


def _circle(x: float, y: float, radius: float, color: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{max(radius, 0):.1f}" stroke="{color}" opacity="0.7"/>'
