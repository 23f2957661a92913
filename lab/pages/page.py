"""The one page builder: a single HTML file that works offline, in which users' text stays text."""

import html
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import jinja2
import plotly.io
import plotly.offline
from markupsafe import Markup

from ...royale.errors import GunrackError

LAB = Path(__file__).resolve().parent.parent
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(LAB), autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
)
TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}

PALETTE = ("#2563eb", "#ea580c", "#059669", "#9333ea", "#dc2626", "#0891b2", "#a16207", "#db2777", "#64748b", "#65a30d")
AXIS = {"gridcolor": "#e8ebf0", "zerolinecolor": "#94a3b8", "automargin": True}
CHART_STYLE = {
    "colorway": PALETTE,
    "font": {"family": "system-ui, sans-serif", "size": 13, "color": "#1e293b"},
    "margin": {"l": 60, "r": 20, "t": 40, "b": 50},
    "xaxis": AXIS,
    "yaxis": AXIS,
}


class Page:
    """Add blocks from top to bottom, then `write`."""

    def __init__(self, title: str, subtitle: str = "") -> None:
        self._title, self._subtitle = title, subtitle
        self._blocks: list[tuple[str, Any]] = []

    def heading(self, text: str) -> None:
        self._blocks.append(("heading", text))

    def text(self, text: str) -> None:
        self._blocks.append(("text", text))

    def bullets(self, lines: Iterable[str]) -> None:
        self._blocks.append(("bullets", list(lines)))

    def table(self, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        self._blocks.append(("table", (columns, list(rows))))

    def chart(self, figure: Any) -> None:
        """A plotly figure, or its dict. Every string but a `hovertemplate` or `texttemplate` is shown as written."""
        plain = _as_text(json.loads(plotly.io.to_json(figure, validate=False)))
        plain.setdefault("layout", {})["template"] = {"layout": CHART_STYLE}
        self._blocks.append(("chart", plain))

    def include(self, template: str, **context: Any) -> None:
        """A Jinja template, by its path under lab/. It may `{% include %}` a script, and pass it `data | tojson`."""
        self._blocks.append(("markup", Markup(TEMPLATES.get_template(template).render(context))))

    def html(self) -> str:
        has_charts = any(kind == "chart" for kind, _ in self._blocks)
        return TEMPLATES.get_template("pages/page.html").render(
            title=self._title,
            subtitle=self._subtitle,
            blocks=self._blocks,
            plotly=Markup(plotly.offline.get_plotlyjs()) if has_charts else "",
        )

    def write(self, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(self.html(), encoding="utf-8", errors="replace")
        except OSError as error:
            raise GunrackError(f"{path}: cannot write the page: {error.strerror}") from error


def _as_text(value: Any) -> Any:
    """plotly reads tags and links in labels."""
    if isinstance(value, dict):
        return {key: item if key.endswith("template") else _as_text(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_text(item) for item in value]
    return html.escape(value, quote=False) if isinstance(value, str) else value
