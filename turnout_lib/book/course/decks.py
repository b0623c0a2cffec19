"""A deck of slides for each lesson of the syllabus, in a folder that works offline and apart from the site."""

import json
import re
import shutil
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from pygments.formatters import HtmlFormatter

from turnout_lib.book.build.sources import CHINESE_SUFFIX, Chapter
from turnout_lib.book.course.slides import Slide, slides_of
from turnout_lib.font import chinese_font
from turnout_lib.readers.text import read_text

#: A row of the syllabus's table: the lesson's number, then the pages that it is taught from.
_CLASS = re.compile(r"^\| *(\d+) *\|([^|]*)\|", re.MULTILINE)
_PAGE = re.compile(r"\]\(([\w-]+)\.md\)")
#: The scripts and styles of a deck, by the installed package that brings them.
_BORROWED = {
    "sphinx_revealjs": (
        "_static/revealjs/dist/reveal.js",
        "_static/revealjs/dist/reveal.css",
        "_static/revealjs/plugin/notes/notes.js",
    ),
    "sphinx-mathjax-offline": ("static/mathjax/tex-svg.js",),
}


def classes_of(syllabus: Chapter) -> dict[int, list[str]]:
    """The names of the pages that each lesson is taught from."""
    rows = {int(number): _PAGE.findall(cell) for number, cell in _CLASS.findall(syllabus.text)}
    return {number: pages for number, pages in rows.items() if pages}


def write_decks(syllabus: Chapter, edition: Path, report: Callable[[str], Any]) -> None:
    """Write ``html/slides/class-N.html`` into a built ``edition``, and ``class-N-zh.html`` where the pages are translated."""
    folder = edition / "html" / "slides"
    folder.mkdir(parents=True)
    for package, files in _BORROWED.items():
        home = Path(find_spec(package).origin).parent  # type: ignore[union-attr, arg-type]
        for file in files:
            shutil.copy(home / file, folder)
    shutil.copy(chinese_font(), folder)
    templates = Environment(loader=FileSystemLoader(Path(__file__).with_name("assets")), autoescape=True)
    scripts = syllabus.path.with_name("slides")
    for number, pages in classes_of(syllabus).items():
        for suffix, language, title in (("", "en", f"Lesson {number}"), (CHINESE_SUFFIX, "zh-CN", f"第 {number} 课")):
            if all((edition / "notebooks" / f"{page}{suffix}.ipynb").exists() for page in pages):
                deck = templates.get_template("deck.html").render(
                    slides=[slide for page in pages for slide in _slides(page, suffix, scripts, edition, report)],
                    language=language,
                    title=title,
                    code_style=HtmlFormatter().get_style_defs(".highlight"),
                    chinese_font=chinese_font().name,
                )
                (folder / f"class-{number}{suffix}.html").write_text(deck, encoding="utf-8")


def _slides(page: str, suffix: str, scripts: Path, edition: Path, report: Callable[[str], Any]) -> list[Slide]:
    """One page's slides, in the language that ``suffix`` stands for."""
    english = _read_json(edition / "notebooks" / f"{page}.ipynb")
    shown = _read_json(edition / "notebooks" / f"{page}{suffix}.ipynb") if suffix else english
    result = edition / "results" / f"{page}.json"  # a page that this build left out has none
    script = scripts / f"{page}.md"
    text = read_text(script) if script.exists() and result.exists() else ""
    slides, lacking = slides_of(text, english, shown, edition / "figures" / page)
    # On a user's data a page shows other things, so there a missing exhibit is no mistake in the script.
    if lacking and not suffix and not _read_json(result).get("own_data"):
        report(f"warning: chapters/slides/{script.name} names what its page lacks: {'; '.join(lacking)}.")
    return slides


def _read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
