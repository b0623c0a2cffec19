"""A page's slides, from the script that a person wrote for them and the exhibits of the executed page.

The script is ``chapters/slides/NAME.md``, and ``docs/teaching.md`` describes it. In short::

    # A heading of the page, whose prose becomes the speaker's notes
    ## The one point of a slide || 同一句的中文
    % figure its-name
    - A line of Markdown || 它的中文
"""

import base64
import io
import re
import textwrap
from dataclasses import dataclass, field
from html import escape
from itertools import groupby
from pathlib import Path
from typing import Any

from jinja2 import Template
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from PIL import Image
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from turnout_lib.book.build.translation import Notebook
from turnout_lib.book.course.exhibits import (
    CODE,
    FIGURE,
    LIVE,
    NOTICE,
    OUTPUT,
    QUIZ,
    TABLE,
    Exhibit,
    exhibits_of,
    position_of,
    sections_of,
)
from turnout_lib.font import chinese_font

#: Stands between the English and the Chinese of a line.
_BOTH = " || "
#: Stands between the first and the last line of an excerpt of code.
_TO = " ... "
#: A figure that is wider than this, for its height, is larger above its words than beside them.
_WIDE = 1.7
_SHOW = re.compile(r"% (\w+) +(.+)")
_LINK_TAG = re.compile(r"</?a\b[^>]*>")
_BOX_MARK = re.compile(r"^:::.*$|^:class:.*$", re.MULTILINE)
_NOTICE_TITLE = re.compile(r'class="admonition-title">([^<]*)')
#: The page that holds an interactive part, in a frame on its slide.
_LIVE_PAGE = Path(__file__).with_name("assets") / "live.html"


def _maths(tex: str, options: dict[str, Any]) -> str:
    return rf"\[{escape(tex)}\]" if options["display_mode"] else rf"\({escape(tex)}\)"


_MARKDOWN = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, renderer=_maths)


@dataclass
class Slide:
    """One slide. Its texts are HTML, and ``layout`` is a class of the deck's style sheet."""

    title: str
    words: str = ""
    shown: list[str] = field(default_factory=list)
    notes: str = ""
    layout: str = "above"
    #: Under a table or an output: the titles of the page's notices, such as "Simulated data". A figure has its own stamp.
    source: str = ""


@dataclass
class _Draft:
    """A slide as its script has it, in one language."""

    section: str
    title: str
    lines: list[str] = field(default_factory=list)
    #: The kind of each exhibit, and the words that find it.
    wanted: list[tuple[str, str]] = field(default_factory=list)


def slides_of(script: str, english: Notebook, page: Notebook, figures: Path) -> tuple[list[Slide], list[str]]:
    """The slides of ``page``, and whatever the script names but the page lacks. A slide without its exhibit is left out.

    ``page`` is the ``english`` notebook or its Chinese twin. The script names things in English, for both.
    """
    chinese = page is not english
    named = exhibits_of(english)
    exhibits = exhibits_of(page)
    sections = sections_of(page)
    headings = [heading for heading, _ in sections_of(english)]
    notes = {heading: _notes(prose) for heading, (_, prose) in zip(headings, sections, strict=False)}
    notices = _notices(exhibits)
    slides = [
        Slide(_inline(sections[0][0]), next(iter(notices.values()), ""), notes=notes[headings[0]], layout="opening")
    ]
    lacking = []
    for draft in _drafts(script or _figures_alone(named), chinese):
        if draft.section and draft.section not in notes:
            lacking.append(f"heading {draft.section!r}")
        slide = Slide(
            _inline(draft.title), _html("\n".join(draft.lines)), notes=notes.get(draft.section or headings[0], "")
        )
        for kind, words in draft.wanted:
            at = position_of(kind, words.partition(_TO)[0], named)
            if at is None:
                lacking.append(f"{kind} {words!r}")
                break
            _show(slide, exhibits[at], words, figures, chinese)
            if kind in (TABLE, OUTPUT):
                in_force = [markup for start, markup in notices.items() if start < at]
                slide.source = " · ".join(_NOTICE_TITLE.findall("".join(in_force[-1:])))
        else:
            slides.append(slide)
    for question, answer in QUIZ.findall("".join(prose for _, prose in sections)):
        slides.append(Slide(_inline(question), f'<div class="fragment">{_html(answer)}</div>', layout="question"))
    return slides, list(dict.fromkeys(lacking))


def _notices(exhibits: list[Exhibit]) -> dict[int, str]:
    """The page's notices, such as "Simulated data", by position. Each run of them applies until the next run."""
    runs = groupby(enumerate(exhibits), lambda pair: pair[1].kind == NOTICE)
    together = [list(run) for are_notices, run in runs if are_notices]
    return {run[0][0]: "".join(notice.content for _, notice in run) for run in together}


def _drafts(script: str, chinese: bool) -> list[_Draft]:
    drafts: list[_Draft] = []
    section = ""
    for line in script.splitlines():
        in_english, _, in_chinese = line.partition(_BOTH)
        text = in_chinese if chinese and in_chinese else in_english
        if line.startswith("# "):
            section = line[2:].strip()
        elif line.startswith("## "):
            drafts.append(_Draft(section, text.removeprefix("## ")))
        elif drafts and (show := _SHOW.fullmatch(line.strip())):
            drafts[-1].wanted.append((show[1], show[2]))
        elif drafts:
            # The Chinese of a point needn't repeat its dash.
            drafts[-1].lines.append(f"- {text.removeprefix('- ')}" if line.startswith("- ") else text)
    return drafts


def _figures_alone(exhibits: list[Exhibit]) -> str:
    """The script of a page that has none: a slide for each figure, under the first sentence of its caption."""
    captions = [exhibit.caption for exhibit in exhibits if exhibit.kind == FIGURE and exhibit.caption]
    return "\n".join(f"## {escape(caption.partition('. ')[0])}\n% figure {caption}" for caption in captions)


def _show(slide: Slide, exhibit: Exhibit, words: str, figures: Path, chinese: bool) -> None:
    """Put an exhibit on a slide, and choose the layout in which it is largest."""
    if exhibit.kind == FIGURE:
        width, height = Image.open(io.BytesIO(base64.b64decode(exhibit.content))).size
        slide.layout = "above" if width > _WIDE * height else "beside"
        source = f"data:image/png;base64,{exhibit.content}"
        if (drawing := figures / f"{exhibit.name}.svg").exists():
            source = f"data:image/svg+xml;base64,{base64.b64encode(drawing.read_bytes()).decode()}"
        slide.shown.append(f'<img alt="{escape(exhibit.caption)}" src="{source}">')
    elif exhibit.kind == CODE:
        slide.shown.append(highlight(_excerpt(exhibit.content, words), PythonLexer(), HtmlFormatter()))
    elif exhibit.kind == LIVE:
        document = Template(_LIVE_PAGE.read_text("utf-8")).render(
            part=exhibit.content, language="zh-CN" if chinese else "en", chinese_font=chinese_font().name
        )
        slide.layout = "beside"
        slide.shown.append(
            f'<div class="live"><iframe title="{escape(words)}" data-page="{escape(document)}"></iframe></div>'
        )
    else:
        slide.shown.append(f'<div class="{exhibit.kind}">{exhibit.content.replace("<details", "<details open")}</div>')


def _excerpt(code: str, words: str) -> str:
    """The lines from the one with the first words to the one with the last, or else to the next blank line."""
    first, _, last = words.partition(_TO)
    rest = code[code.rfind("\n", 0, code.index(first)) + 1 :]
    end = re.search(f"{re.escape(last)}.*" if last else r"(?=\n\n)", rest)
    return textwrap.dedent(rest[: end.end()] if end else rest)


def _notes(prose: str) -> str:
    return _html(_BOX_MARK.sub("", prose))


def _html(markdown: str) -> str:
    return _LINK_TAG.sub("", _MARKDOWN.render(markdown))


def _inline(markdown: str) -> str:
    return _LINK_TAG.sub("", _MARKDOWN.renderInline(markdown))
