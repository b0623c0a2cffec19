"""What a chapter puts on its page. Everything is escaped HTML, so names and log text stay text.

Where a function takes ``zh``, that is the same content in Chinese, which the chapter's Chinese page shows instead.

In a build, each table and figure carries its files in its output's metadata, and ``build.downloads`` writes them out.
They are named after the caption, unless a ``name`` is given.
"""

import io
import os
import re
from collections.abc import Sequence
from functools import partial
from html import escape
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure

from turnout_lib.book.build.kernel_extension import IN_BUILD
from turnout_lib.book.pages.exports import table_files

#: An output's content by its media type, and its metadata.
Bundle = tuple[dict[str, Any], dict[str, Any]]
_DOTS_AN_INCH = 130
_MARGIN_INCHES = 0.1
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
    name: str = "",
    number_format: str = ".3g",
) -> None:
    """A table under its caption, which opens it if it is ``folded``. Its CSV file has the numbers unrounded."""
    chinese = _table(*zh, index, folded, number_format) if zh else None
    files = table_metadata(frame, caption, index, name, number_format)
    html(_table(frame, caption, index, folded, number_format), chinese, **files)


def offer(frame: pd.DataFrame, name: str, caption: str, index: bool = False, zh: str = "") -> None:
    """Links to a table that isn't shown, as ``tables/CHAPTER/NAME.csv`` and ``.tex``, after a line that says what it holds."""
    chinese = zh and _paragraph(zh, "table-caption")
    html(_paragraph(caption, "table-caption"), chinese, **table_metadata(frame, caption, index, name))


def table_metadata(
    frame: pd.DataFrame, caption: str, index: bool, name: str = "", number_format: str = ".3g"
) -> dict[str, Any]:
    """What a table's output carries for the build."""
    files = table_files(frame, caption, index, number_format) if IN_BUILD in os.environ else {}
    return {"name": name, "caption": caption, "files": files}


def _table(frame: pd.DataFrame, caption: str, index: bool, folded: bool, number_format: str) -> str:
    with pd.option_context("display.max_colwidth", None):
        markup = frame.to_html(
            index=index, border=0, na_rep="", float_format=lambda x: format(x, number_format), classes="book-table"
        )
    markup = _INTERVAL.sub(r' <span class="interval">\1</span></td>', markup)
    outer, inner = ("details", "summary") if folded else ("div", "p")
    heading = f'<{inner} class="table-caption">{escape(caption)}</{inner}>'
    return f'<{outer}>{heading}<div class="table-scroll" tabindex="0">{markup}</div></{outer}>'


def figure(axes: Any, caption: str, source: str, zh: str = "", name: str = "") -> None:
    """A figure, stamped with its data's ``source`` so that a copy of it still says what it shows."""
    canvas = np.ravel(axes)[0].figure
    image, metadata = figure_bundle(canvas, source, caption)
    plt.close(canvas)
    display(image, raw=True, metadata=metadata | {"zh": zh, "name": name})
    html(_paragraph(caption, "figure-note"), zh and _paragraph(zh, "figure-note"))


def stamp_figures(source: str) -> None:
    """From now on, stamp ``source`` on each figure that plain matplotlib shows in this notebook."""
    if shell := get_ipython():
        shell.display_formatter.formatters["image/png"].pop(Figure, None)
        shell.display_formatter.mimebundle_formatter.for_type(Figure, partial(figure_bundle, source=source))


def figure_bundle(canvas: Figure, source: str = "", caption: str = "") -> Bundle:
    """A figure's output, with ``source`` written under it. Without a ``caption``, its titles and labels describe it."""
    labels = (text for ax in canvas.axes for text in (ax.get_title(), ax.get_ylabel(), ax.get_xlabel()))
    described = "; ".join(dict.fromkeys(filter(None, [canvas.get_suptitle(), *labels])))
    alt = caption or f"A plot of {source or 'the results of this cell'}: {described}".removesuffix(": ")
    stamp = canvas.text(1, 0, source, ha="right", va="top", fontsize=7, color="#555555")
    images = _drawn(canvas, ("png", "svg") if IN_BUILD in os.environ else ("png",))
    stamp.remove()
    files = {".svg": images["svg"].decode()} if "svg" in images else {}
    return {"image/png": images["png"]}, {"alt": alt, "caption": caption or described, "files": files}


def _drawn(canvas: Figure, formats: Sequence[str]) -> dict[str, bytes]:
    """The figure in each format. Laying it out costs more than drawing it, so that is done once for them all."""
    canvas.set_dpi(_DOTS_AN_INCH)
    if layout := canvas.get_layout_engine():
        layout.execute(canvas)
    box = canvas.get_tightbbox().padded(_MARGIN_INCHES)
    images = {}
    # With a fixed salt and no date, the same figure gives the same SVG file.
    with plt.rc_context({"figure.constrained_layout.use": False, "figure.autolayout": False, "svg.hashsalt": "book"}):
        canvas.set_layout_engine(None)
        for kind in formats:
            image = io.BytesIO()
            canvas.savefig(
                image, format=kind, dpi=_DOTS_AN_INCH, bbox_inches=box, facecolor="white", metadata={"Date": None}
            )
            images[kind] = image.getvalue()
    return images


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
