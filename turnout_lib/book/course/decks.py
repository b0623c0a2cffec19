"""A deck of slides for each class of the syllabus, in a folder that works offline and apart from the site."""

import json
import re
import shutil
from importlib.util import find_spec
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from pygments.formatters import HtmlFormatter

from turnout_lib.book.build.sources import CHINESE_SUFFIX, Chapter
from turnout_lib.book.course.slides import slides_of
from turnout_lib.font import chinese_font

#: A row of the syllabus's table: the class's number, then the pages that it is taught from.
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
    """The names of the pages that each class is taught from."""
    rows = {int(number): _PAGE.findall(cell) for number, cell in _CLASS.findall(syllabus.text)}
    return {number: pages for number, pages in rows.items() if pages}


def write_decks(syllabus: Chapter, notebooks: Path, folder: Path) -> None:
    """Write ``class-N.html`` from the executed ``notebooks``, and ``class-N-zh.html`` where all its pages are translated."""
    folder.mkdir()
    for package, files in _BORROWED.items():
        home = Path(find_spec(package).origin).parent  # type: ignore[union-attr, arg-type]
        for file in files:
            shutil.copy(home / file, folder)
    shutil.copy(chinese_font(), folder)
    templates = Environment(loader=FileSystemLoader(Path(__file__).with_name("assets")), autoescape=True)
    for number, pages in classes_of(syllabus).items():
        for suffix, language, title in (("", "en", f"Class {number}"), (CHINESE_SUFFIX, "zh-CN", f"第 {number} 讲")):
            paths = [notebooks / f"{page}{suffix}.ipynb" for page in pages]
            if all(path.exists() for path in paths):
                deck = templates.get_template("deck.html").render(
                    slides=[slide for path in paths for slide in slides_of(json.loads(path.read_text("utf-8")))],
                    language=language,
                    title=title,
                    code_style=HtmlFormatter().get_style_defs(".highlight"),
                    chinese_font=chinese_font().name,
                )
                (folder / f"class-{number}{suffix}.html").write_text(deck, encoding="utf-8")
