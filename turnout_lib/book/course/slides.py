"""Cut an executed chapter into slides.

Figures, visible code with its output, equations, tables and lists are kept whole. So is the paragraph that reads an
equation or an output. Of any other paragraph a slide shows the opening sentence, and those that define a term or a
symbol; all of it goes into the speaker's notes.
"""

import re
from dataclasses import dataclass, field
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

#: About how many lines of text fit on a slide, and how many Latin characters on a line.
LINES_A_SLIDE = 13
LINE_WIDTH = 85
#: How far a slide may overflow, to keep an explanation with what it explains.
SPARE_LINES = 4
EQUATION_LINES = 3
FIGURE_LINES = 9
#: Code is set smaller: this many lines of it take the room of one of text.
CODE_LINES_A_LINE = 1.5

#: The room left on a slide that must take nothing more.
_FULL = float("-inf")
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[A-Z*`\"$\[])|(?<=[。？！])(?![”）*])")
_DEFINES = re.compile(r"[*$]|[:：]$")
#: Aims, take-aways and exercises open in bold, and a translation's notice is all in italics.
_KEPT_WHOLE = re.compile(r"\*\*|\*[^*]+\*$")
_TOP_LEVEL_GAP = re.compile(r"\n\n(?=\S)")
_LINK_TAG = re.compile(r"</?a\b[^>]*>")
_UNSEEN_CODE = {"hide-input", "remove-input"}
_UNSEEN_CELLS = {"remove-cell", "hide-cell", "parameters", "injected-parameters", "self-check"}


def _maths(tex: str, options: dict[str, Any]) -> str:
    return rf"\[{escape(tex)}\]" if options["display_mode"] else rf"\({escape(tex)}\)"


_MARKDOWN = MarkdownIt("commonmark").enable("table").use(colon_fence_plugin).use(dollarmath_plugin, renderer=_maths)


@dataclass
class Slide:
    """One slide. Its title, parts and notes are HTML."""

    title: str
    parts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    #: Whether it opens a chapter.
    opening: bool = False


def slides_of(notebook: dict[str, Any]) -> list[Slide]:
    """The slides of one executed notebook."""
    cutter = _Cutter()
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cutter.add_prose(cell["source"])
        elif not _UNSEEN_CELLS & set(cell["metadata"].get("tags", [])):
            cutter.add_code(cell)
    return cutter.slides


class _Cutter:
    """Fills slides in order, and starts a new one at each heading or when the last is full."""

    def __init__(self) -> None:
        self.slides: list[Slide] = []
        self.title = ""
        self.lines_left = _FULL
        #: Whether the last part was an equation or an output, which the next paragraph explains.
        self.unexplained = False

    def add_prose(self, text: str) -> None:
        lines = text.splitlines()
        for block in SyntaxTreeNode(_MARKDOWN.parse(text)).children:
            source = "\n".join(lines[slice(*block.map)]) if block.map else ""
            if block.type == "heading":
                self._heading(block)
            elif block.type == "paragraph":
                self._paragraph(source)
            elif block.type == "colon_fence":
                self._box(block.info, block.content)
            elif block.type == "math_block":
                self._attach(_html(source), EQUATION_LINES)
                self.unexplained = True
            else:
                self._put(_html(source), sum(map(_lines, source.splitlines())))

    def add_code(self, cell: dict[str, Any]) -> None:
        tags = set(cell["metadata"].get("tags", []))
        if not tags & _UNSEEN_CODE:
            for piece in _pieces(cell["source"]):
                self._put(highlight(piece, PythonLexer(), HtmlFormatter()), _code_lines(piece))
        for output in cell["outputs"]:
            content = {kind: "".join(value) for kind, value in output.get("data", {}).items()}
            if "image/png" in content:
                alt = escape(cell["metadata"]["mystnb"]["image"]["alt"])
                image = f'<img alt="{alt}" src="data:image/png;base64,{content["image/png"]}">'
                self._put(image, FIGURE_LINES)
                self.unexplained = True
            elif "text/html" in content:
                self._computed(content["text/html"])
            elif text := "".join(output.get("text", content.get("text/plain", ""))):
                self._attach(f'<pre class="output">{escape(text)}</pre>', _code_lines(text))
                self.unexplained = True

    def _heading(self, heading: SyntaxTreeNode) -> None:
        self.title = _inline(heading.children[0].content)
        self.lines_left = _FULL
        self.unexplained = False
        if heading.tag == "h1":
            self.slides.append(Slide(self.title, opening=True))

    def _paragraph(self, source: str) -> None:
        text = source.replace("\n", " ")
        if text.endswith((":", "：")) and not self.unexplained and self.lines_left < _lines(text) + 2 * EQUATION_LINES:
            self.lines_left = _FULL  # an equation follows, and it needs room for its meaning
        if _KEPT_WHOLE.match(text):
            if text[2].isdigit():
                self.lines_left = _FULL
            self._put(_html(text), _lines(text))
            return
        first, *rest = filter(None, _SENTENCE_END.split(text))
        points = [first, *(sentence for sentence in rest if self.unexplained or _DEFINES.search(sentence))]
        bullets = "".join(f"<li>{_inline(point)}</li>" for point in points)
        place = self._attach if self.unexplained else self._put
        place(f"<ul>{bullets}</ul>", sum(map(_lines, points)))
        self.slides[-1].notes.append(_html(text))

    def _box(self, header: str, content: str) -> None:
        kind, _, title = header.strip().partition(" ")
        if kind == "{dropdown}":
            quiz = f'<p><b>{_inline(title)}</b></p><div class="fragment">{_html(content)}</div>'
            self._put(quiz, _lines(title) + _lines(content))
        elif kind != "{admonition}":  # that one is a page's summary in the other language
            self._put(f'<div class="admonition">{_html(content)}</div>', _lines(content))

    def _computed(self, markup: str) -> None:
        """HTML that a chapter made. Its notices, such as that the data is simulated, go on the opening slide."""
        if markup.startswith('<div class="admonition'):
            self.slides[0].parts.append(markup)
        elif markup.startswith("<details") or "<script" in markup or "<iframe" in markup:
            return  # folded tables and interactive parts stay on the site
        elif markup.startswith('<p class="figure-note'):
            self._attach(markup, _lines(markup))
        elif markup:
            self._put(markup, markup.count("<tr") or _lines(markup))

    def _attach(self, markup: str, lines: float) -> None:
        """Add a part that belongs with the last one. The slide may overflow a little for it, and is then shrunk."""
        self._put(markup, lines, SPARE_LINES)

    def _put(self, markup: str, lines: float, spare: float = 0) -> None:
        if lines > self.lines_left + spare:
            self.slides.append(Slide(self.title))
            self.lines_left = LINES_A_SLIDE
        self.slides[-1].parts.append(markup)
        self.lines_left -= lines
        self.unexplained = False


def _pieces(code: str) -> list[str]:
    """A cell of code, cut at blank lines outside any function so that each piece fits a slide."""
    first, *blocks = _TOP_LEVEL_GAP.split(code)
    pieces = [first]
    for block in blocks:
        joined = f"{pieces[-1]}\n\n{block}"
        if _code_lines(joined) <= LINES_A_SLIDE:
            pieces[-1] = joined
        else:
            pieces.append(block)
    return pieces


def _code_lines(code: str) -> float:
    return len(code.splitlines()) / CODE_LINES_A_LINE


def _lines(text: str) -> int:
    width = len(text.encode("gb18030"))  # a Chinese character takes two bytes here, and two columns on a slide
    return 1 + width // LINE_WIDTH


def _html(markdown: str) -> str:
    return _LINK_TAG.sub("", _MARKDOWN.render(markdown))


def _inline(markdown: str) -> str:
    return _LINK_TAG.sub("", _MARKDOWN.renderInline(markdown))
