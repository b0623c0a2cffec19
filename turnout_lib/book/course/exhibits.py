"""What an executed page has for a slide to show: its figures, tables, code, outputs, prose and questions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape, unescape
from typing import Any

from turnout_lib.book.build.translation import Notebook

FIGURE, TABLE, LIVE, CODE, OUTPUT, NOTICE = "figure", "table", "live", "code", "output", "notice"
#: A question under "Check yourself", and its answer.
QUIZ = re.compile(r"^:::\{dropdown\} ([^\n]*)\n(.*?)^:::$", re.MULTILINE | re.DOTALL)
#: A fenced block is matched too, so that a comment in it is not taken for a heading.
_HEADING = re.compile(r"^```.*?^```|^#+ ([^\n]+)", re.MULTILINE | re.DOTALL)
#: A cell with one of these tags holds settings or an answer, so no slide shows it.
_PRIVATE = {"parameters", "injected-parameters", "solution", "self-check"}
#: The kind of exhibit that HTML is, by a piece of markup that it holds. The first that fits decides.
_SIGNS = {"<iframe": LIVE, "<script": LIVE, "<table": TABLE, 'class="admonition': NOTICE}


@dataclass(frozen=True)
class Exhibit:
    """One thing that a page shows.

    Attributes
    ----------
    content : str
        A figure's PNG in base 64, the text of code, and otherwise HTML.
    name : str
        What the page calls a figure or a table.
    code : str
        The code of the cell that made it.
    caption : str
        A figure's description.
    """

    kind: str
    content: str
    name: str = ""
    code: str = ""
    caption: str = ""

    def mentions(self, words: str) -> bool:
        """Whether the words are in what a reader sees of it."""
        return words in (self.caption if self.kind == FIGURE else unescape(self.content))


def exhibits_of(notebook: Notebook) -> list[Exhibit]:
    """A page's exhibits, in order. Its Chinese twin has the same ones in the same order."""
    cells = (cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    return [each for cell in cells if not _PRIVATE & set(cell["metadata"].get("tags", [])) for each in _of_cell(cell)]


def _of_cell(cell: dict[str, Any]) -> Iterator[Exhibit]:
    code = "".join(cell["source"])
    yield Exhibit(CODE, code)
    printed = ""
    for output in cell["outputs"]:
        content = {kind: "".join(value) for kind, value in output.get("data", {}).items()}
        facts = output.get("metadata", {})
        name = facts.get("name", "")
        if "image/png" in content:
            yield Exhibit(FIGURE, content["image/png"], name, code, facts.get("alt", ""))
        elif markup := content.get("text/html"):
            yield Exhibit(next((kind for sign, kind in _SIGNS.items() if sign in markup), OUTPUT), markup, name, code)
        else:
            printed += "".join(output.get("text", ""))
    if printed:
        yield Exhibit(OUTPUT, f"<pre>{escape(printed.rstrip())}</pre>", code=code)


def position_of(kind: str, words: str, exhibits: list[Exhibit]) -> int | None:
    """The first exhibit of this kind that has ``words`` as its name, or else shows them, or else has them in its code."""
    candidates = {at: exhibit for at, exhibit in enumerate(exhibits) if exhibit.kind == kind}
    named = [at for at, exhibit in candidates.items() if exhibit.name == words]
    showing = [at for at, exhibit in candidates.items() if exhibit.mentions(words)]
    made_by = [at for at, exhibit in candidates.items() if words in exhibit.code]
    return next(iter(named + showing + made_by), None)


def sections_of(notebook: Notebook) -> list[tuple[str, str]]:
    """Each heading of a page, the title first, with the Markdown under it."""
    prose = "\n\n".join("".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "markdown")
    headings = [match for match in _HEADING.finditer(prose) if match[1]]
    ends = [match.start() for match in headings[1:]] + [len(prose)]
    return [(match[1].strip(), prose[match.end() : end]) for match, end in zip(headings, ends, strict=True)]
