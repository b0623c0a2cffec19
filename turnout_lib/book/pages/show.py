"""What a chapter puts on its page. Everything is escaped HTML, so names and log text stay text.

Where a function takes ``zh``, that is the same content in Chinese, which the chapter's Chinese page shows instead.
"""

import io
import re
from collections.abc import Sequence
from html import escape
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

_INTERVAL = re.compile(r" (\([-+\d.,%]+ to [-+\d.,%]+\))</td>")
_BOX = "border:1px solid #8888;border-radius:6px;padding:.35em .6em;text-align:center;background:#0072b214"


def html(markup: str, zh: str | None = None, **metadata: Any) -> None:
    """Show markup that the caller has escaped."""
    display({"text/html": markup}, raw=True, metadata=metadata | ({"zh": zh} if zh else {}))


def say(text: str, zh: str = "") -> None:
    """A paragraph of computed prose."""
    html(_paragraph(text, "computed"), zh and _paragraph(zh, "computed"))


def _paragraph(text: str, style: str) -> str:
    return f'<p class="{style}">{escape(text)}</p>'


def banner(kind: str, heading: str, text: str, zh: tuple[str, str] | None = None) -> None:
    """A notice that stands out. ``kind`` is a Sphinx admonition class."""
    html(_banner(kind, heading, text), _banner(kind, *zh) if zh else None)


def _banner(kind: str, heading: str, text: str) -> str:
    return f'<div class="admonition {kind}">{_paragraph(heading, "admonition-title")}<p>{escape(text)}</p></div>'


def quick_notice() -> None:
    """Warn that this is a quick build."""
    banner(
        "warning",
        "Quick build",
        "Training is cut short to save time. These are not the full settings: draw no conclusions.",
        zh=("快速构建", "为节省时间，训练被提前截断。这不是完整的设置，请勿据此下结论。"),
    )


def listing(text: str) -> None:
    """Text as it stands, such as a log."""
    html(f'<pre class="listing">{escape(text)}</pre>')


def table(
    frame: pd.DataFrame,
    caption: str,
    index: bool = True,
    folded: bool = False,
    zh: tuple[pd.DataFrame, str] | None = None,
) -> None:
    """A table under its caption, which opens it if it is ``folded``."""
    html(_table(frame, caption, index, folded), _table(*zh, index, folded) if zh else None)


def _table(frame: pd.DataFrame, caption: str, index: bool, folded: bool) -> str:
    with pd.option_context("display.max_colwidth", None):
        markup = frame.to_html(
            index=index, border=0, na_rep="", float_format=lambda x: f"{x:.3g}", classes="book-table"
        )
    markup = _INTERVAL.sub(r' <span class="interval">\1</span></td>', markup)
    outer, inner = ("details", "summary") if folded else ("div", "p")
    heading = f'<{inner} class="table-caption">{escape(caption)}</{inner}>'
    return f'<{outer}>{heading}<div class="table-scroll" tabindex="0">{markup}</div></{outer}>'


def figure(axes: Any, caption: str, source: str, zh: str = "") -> None:
    """A figure, stamped with its data's ``source`` so that a copy of it still says what it shows."""
    canvas = np.ravel(axes)[0].figure
    image = stamped_png(canvas, source)
    plt.close(canvas)
    display({"image/png": image}, raw=True, metadata={"alt": caption, "zh": zh})
    html(_paragraph(caption, "figure-note"), zh and _paragraph(zh, "figure-note"))


def stamped_png(canvas: Figure, source: str) -> bytes:
    """The figure as an image, with ``source`` written under it."""
    canvas.text(1, 0, source, ha="right", va="top", fontsize=7, color="#555555")
    image = io.BytesIO()
    canvas.savefig(image, format="png", dpi=130, bbox_inches="tight", facecolor="white")
    return image.getvalue()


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


def bullets(points: Sequence[str], zh: Sequence[str] = ()) -> None:
    """A list of computed sentences."""
    html(_list(points), _list(zh) if zh else None)


def _list(points: Sequence[str]) -> str:
    return "<ul>" + "".join(f"<li>{escape(point)}</li>" for point in points) + "</ul>"
