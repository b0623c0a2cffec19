"""What a chapter puts on its page. Everything is escaped HTML, so names and log text stay text."""

import io
import re
from collections.abc import Sequence
from html import escape
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display

_INTERVAL = re.compile(r" (\([-+\d.,%]+ to [-+\d.,%]+\))</td>")
_BOX = "border:1px solid #8888;border-radius:6px;padding:.35em .6em;text-align:center;background:#0072b214"


def html(markup: str, **metadata: Any) -> None:
    """Show markup that the caller has escaped."""
    display({"text/html": markup}, raw=True, metadata=metadata)


def say(text: str) -> None:
    """A paragraph of computed prose."""
    html(f'<p class="computed">{escape(text)}</p>')


def banner(kind: str, heading: str, text: str) -> None:
    """A notice that stands out. ``kind`` is a Sphinx admonition class."""
    html(f'<div class="admonition {kind}"><p class="admonition-title">{escape(heading)}</p><p>{escape(text)}</p></div>')


def listing(text: str) -> None:
    """Text as it stands, such as a log."""
    html(f'<pre class="listing">{escape(text)}</pre>')


def table(frame: pd.DataFrame, caption: str, index: bool = True, folded: bool = False) -> None:
    """A table under its caption, which opens it if it is ``folded``."""
    with pd.option_context("display.max_colwidth", None):
        markup = frame.to_html(
            index=index, border=0, na_rep="", float_format=lambda x: f"{x:.3g}", classes="book-table"
        )
    markup = _INTERVAL.sub(r' <span class="interval">\1</span></td>', markup)
    outer, inner = ("details", "summary") if folded else ("div", "p")
    heading = f'<{inner} class="table-caption">{escape(caption)}</{inner}>'
    html(f'<{outer}>{heading}<div class="table-scroll" tabindex="0">{markup}</div></{outer}>')


def figure(axes: Any, caption: str, source: str) -> None:
    """A figure, stamped with its data's ``source`` so that a copy of it still says what it shows."""
    canvas = np.ravel(axes)[0].figure
    canvas.text(1, 0, source, ha="right", va="top", fontsize=7, color="#555555")
    image = io.BytesIO()
    canvas.savefig(image, format="png", dpi=130, bbox_inches="tight", facecolor="white")
    plt.close(canvas)
    display({"image/png": image.getvalue()}, raw=True, metadata={"alt": caption})
    html(f'<p class="figure-note">{escape(caption)}</p>')


def embedded(document: str, title: str) -> None:
    """A whole HTML page, in a frame of its own."""
    html(f'<iframe class="book-frame" title="{escape(title)}" srcdoc="{escape(document)}"></iframe>')


def keep(**facts: Any) -> None:
    """Add to the chapter's entry in ``results/``. Its ``findings`` go on the front page, and each must name its data."""
    html("", turnout_result=facts)


def diagram(*steps: str | Sequence[str]) -> None:
    """A method as boxes from left to right. A list is several boxes side by side at one step."""
    columns = (
        '<div style="display:flex;flex-direction:column;gap:.3em;flex:1 1 6.5em">'
        + "".join(f'<div style="{_BOX}">{escape(box)}</div>' for box in ([step] if isinstance(step, str) else step))
        + "</div>"
        for step in steps
    )
    style = "display:flex;flex-wrap:wrap;align-items:center;gap:.4em;font-size:.85em;margin:.8em 0"
    html(f'<div role="group" aria-label="Diagram of the method" style="{style}">{"<span>→</span>".join(columns)}</div>')


def bullets(points: Sequence[str]) -> None:
    """A list of computed sentences."""
    html("<ul>" + "".join(f"<li>{escape(point)}</li>" for point in points) + "</ul>")
