"""The one page builder: a single HTML file that works offline, in which users' text stays text."""

import html
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import plotly.io
import plotly.offline
from markupsafe import Markup

from ...royale.files import replacing

LAB = Path(__file__).resolve().parent.parent
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(LAB), autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
)
TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}

PALETTE = ("#3b82f6", "#f97316", "#10a674", "#a855f7", "#ef4444", "#06a6c4", "#b8860b", "#ec4899", "#7d8ca3", "#74ad12")
"""Each shows on a light page and on a dark one."""
GREY = PALETTE[-2]
CLEAR = "rgba(0,0,0,0)"
AXIS = {"automargin": True, "fixedrange": True, "title": {"standoff": 8}}
CHART_STYLE = {
    "colorway": PALETTE,
    "font": {"family": "system-ui, sans-serif", "size": 12},
    "margin": {"l": 10, "r": 14, "t": 10, "b": 10},
    "paper_bgcolor": CLEAR,
    "plot_bgcolor": CLEAR,
    "xaxis": AXIS,
    "yaxis": AXIS,
}
CHART_HEIGHT = 380


class Section:
    """Blocks, added from top to bottom."""

    def __init__(self) -> None:
        self.blocks: list[tuple[str, Any]] = []
        self._parts: list[Section] = []

    def heading(self, text: str) -> None:
        self.blocks.append(("heading", text))

    def text(self, text: str) -> None:
        self.blocks.append(("text", text))

    def warning(self, text: str) -> None:
        self.blocks.append(("warning", text))

    def bullets(self, lines: Iterable[str]) -> None:
        self.blocks.append(("bullets", list(lines)))

    def terms(self, meanings: Mapping[str, object]) -> None:
        """Names beside what each means or holds: a glossary, or what was run."""
        self.blocks.append(("terms", list(meanings.items())))

    def table(self, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        self.blocks.append(("table", (columns, list(rows))))

    def chart(self, figure: Any, caption: str = "", min_width: int = 0) -> None:
        """A plotly figure, or its dict. Every string but a `hovertemplate` or `texttemplate` is shown as written.

        Its legend becomes a row of check boxes. On a page narrower than `min_width` pixels it scrolls sideways.
        """
        plain = _as_text(json.loads(plotly.io.to_json(figure, validate=False)))
        plain["layout"] = {"height": CHART_HEIGHT, **plain.get("layout", {}), "template": {"layout": CHART_STYLE}}
        self.blocks.append(("chart", {"figure": plain, "caption": caption, "min_width": min_width}))

    def grid(self, least_width: int) -> "Section":
        """Its blocks stand side by side, as many as fit at `least_width` pixels each."""
        self._parts.append(Section())
        self.blocks.append(("grid", (least_width, self._parts[-1])))
        return self._parts[-1]

    def choice(self, label: str, names: Iterable[str]) -> dict[str, "Section"]:
        """A section for each name, of which the reader sees the one chosen from a list."""
        sections = {name: Section() for name in names}
        self._parts += sections.values()
        self.blocks.append(("choice", (label, sections)))
        return sections

    def include(self, template: str, **context: Any) -> None:
        """A Jinja template, by its path under lab/. It may `{% include %}` a script, and pass it `data | tojson`."""
        self.blocks.append(("markup", Markup(TEMPLATES.get_template(template).render(context))))

    def has_charts(self) -> bool:
        return any(kind == "chart" for kind, _ in self.blocks) or any(part.has_charts() for part in self._parts)


class Page(Section):
    """It follows the reader's light or dark theme, fits a phone, and takes the keyboard."""

    def __init__(self, title: str, subtitle: str = "") -> None:
        super().__init__()
        self._title, self._subtitle = title, subtitle

    def html(self) -> str:
        return TEMPLATES.get_template("pages/page.html").render(
            title=self._title,
            subtitle=self._subtitle,
            blocks=self.blocks,
            plotly=Markup(plotly.offline.get_plotlyjs()) if self.has_charts() else "",
        )

    def write(self, path: Path) -> None:
        with replacing(path) as draft:
            draft.write_text(self.html(), encoding="utf-8", errors="replace")


def _as_text(value: Any) -> Any:
    """plotly reads tags and links in labels."""
    if isinstance(value, dict):
        return {key: item if key.endswith("template") else _as_text(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_text(item) for item in value]
    return html.escape(value, quote=False) if isinstance(value, str) else value
