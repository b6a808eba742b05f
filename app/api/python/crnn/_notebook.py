"""What a notebook shows. It is plain HTML and SVG, so it needs no extension."""

import base64
import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

BLUE = "#2b7bd6"
CURVES = {"loss": "Training loss", "cer": "Validation CER", "sample_cer": "CER of a sample"}
CURVES |= {"line_f1": "Line F1"}


class ProgressBar:
    """Outside a notebook it shows nothing."""

    def __init__(self, is_wanted: bool) -> None:
        shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        self._is_shown = is_wanted and hasattr(shell, "kernel")
        self._handle: Any = None
        self._score = ""

    def update(self, event: Mapping[str, Any]) -> None:
        if (cer := event.get("metrics", {}).get("cer")) is not None:
            self._score = f", CER {cer:.2%}"
        if "folder" in event:
            self._show(0, "starting")
        if status := event.get("progress"):
            minutes, seconds = divmod(round(status["seconds_left"]), 60)
            text = f"step {status['step']}, loss {status['loss']:.3f}, {minutes}:{seconds:02} left"
            self._show(status["fraction"], text)

    def finish(self) -> None:
        self._show(1, "done")

    def _show(self, fraction: float, text: str) -> None:
        if not self._is_shown:
            return
        text += self._score
        bar = f'<progress value="{fraction:.3f}" style="width:20em"></progress> {text}'
        content = {"text/html": bar, "text/plain": text}
        if self._handle is None:
            self._handle = sys.modules["IPython.display"].display(
                content, raw=True, display_id=True
            )
        else:
            self._handle.update(content, raw=True)


def _chart(title: str, points: Sequence[tuple[float, float]], form: str) -> str:
    """On a logarithmic scale, on which zero is drawn as the least value."""
    values = [value for _, value in points if value > 0] or [1]
    low, high, last = min(values), max(values), max(points[-1][0], 1)
    span = math.log(high / low) or 1
    line = " ".join(
        f"{60 + 250 * step / last:.1f},{170 - 140 * math.log(max(value, low) / low) / span:.1f}"
        for step, value in points
    )
    return (
        '<svg width="330" height="200" font-size="12" fill="currentColor">'
        f'<text x="60" y="16" font-weight="bold">{title}: {points[-1][1]:{form}}</text>'
        '<path d="M60 30V170H310" fill="none" stroke="grey"/><g text-anchor="end">'
        f'<text x="54" y="34">{high:{form}}</text><text x="54" y="174">{low:{form}}</text>'
        f'<text x="310" y="188">step {last}</text></g>'
        f'<polyline points="{line}" fill="none" stroke="{BLUE}" stroke-width="2"'
        ' stroke-linecap="round"/></svg>'
    )


def curves(name: str, metrics: Sequence[Mapping[str, Any]]) -> str:
    charts = (
        _chart(title, points, ".2%" if key.endswith("cer") else ".3g")
        for key, title in CURVES.items()
        if (points := [(row["step"], row[key]) for row in metrics if row.get(key) is not None])
    )
    return f"<div><code>{escape(name)}</code></div><div>{''.join(charts)}</div>"


def page(
    png: bytes,
    width: int,
    height: int,
    text: str,
    lines: Iterable[tuple[str, Sequence[tuple[float, float]]]],
) -> str:
    """The scan with each line's outline, beside the text."""
    outlines = "".join(
        f'<polygon points="{" ".join(f"{x:g},{y:g}" for x, y in outline)}"'
        f' vector-effect="non-scaling-stroke"><title>{escape(words)}</title></polygon>'
        for words, outline in lines
    )
    return (
        '<div style="display:flex;gap:1em;align-items:flex-start">'
        f'<svg viewBox="0 0 {width} {height}" style="flex:3;min-width:0">'
        f'<image width="{width}" height="{height}" preserveAspectRatio="none"'
        f' href="data:image/png;base64,{base64.b64encode(png).decode()}"/>'
        f'<g stroke="{BLUE}" fill="{BLUE}" fill-opacity=".08">{outlines}</g></svg>'
        f'<pre dir="auto" style="flex:2;white-space:pre-wrap">{escape(text)}</pre></div>'
    )
