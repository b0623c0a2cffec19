"""Student notebooks: the chapters without their solutions and quiz answers."""

import re
from pathlib import Path

import jupytext
import nbformat

from turnout_lib.book.build.sources import Chapter, chapters_of
from turnout_lib.files import publishing

_QUIZ = re.compile(r"^:::\{dropdown\} ([^\n]*)\n.*?^:::$", re.MULTILINE | re.DOTALL)
_NOTICE = re.compile(r"^:::\{(\w+)\} ?([^\n]*)\n(?::class:[^\n]*\n)?(.*?)\n:::$", re.MULTILINE | re.DOTALL)
_LINK = re.compile(r"\[([^\]]+)\]\(([\w-]+)\.md(#[\w-]+)?\)")


def write_handouts(book: Path, folder: Path) -> list[str]:
    """Write a notebook for each chapter that has exercises, and return their names. An edited one is never replaced."""
    lessons = {name: chapter for name, chapter in chapters_of(book).items() if ":tags: [solution" in chapter.text}
    names = [f"{name}.ipynb" for name in lessons]
    with publishing(folder, names) as new:
        for name, chapter in zip(names, lessons.values(), strict=True):
            nbformat.write(_handout(chapter, set(lessons)), new / name)
    return names


def _handout(chapter: Chapter, lessons: set[str]) -> nbformat.NotebookNode:
    """Directives become plain Markdown, since a student's Jupyter may not know MyST."""
    notebook = jupytext.reads(chapter.text, "md:myst")
    notebook.metadata.pop("jupytext", None)
    for cell in notebook.cells:
        if "solution" in cell.metadata.get("tags", []):
            cell.source, cell.metadata = "# Your answer", nbformat.NotebookNode()
        elif cell.cell_type == "markdown":
            text = _QUIZ.sub(r"- \1", cell.source)
            text = _NOTICE.sub(lambda m: f"> **{m[2] or m[1].title()}** " + m[3].replace("\n", "\n> "), text)
            cell.source = _LINK.sub(lambda m: f"[{m[1]}]({m[2]}.ipynb)" if m[2] in lessons else m[1], text)
    return notebook
