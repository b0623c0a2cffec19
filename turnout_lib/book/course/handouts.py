"""Student notebooks: the chapters with their starter code and self-checks, but without solutions or quiz answers."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from turnout_lib.book.build.sources import CHINESE_SUFFIX, chapters_of
from turnout_lib.book.build.translation import in_chinese, link_notebooks
from turnout_lib.files import publishing

_QUIZ = re.compile(r"^:::\{dropdown\} ([^\n]*)\n.*?^:::$", re.MULTILINE | re.DOTALL)
_NOTICE = re.compile(r"^:::\{(\w+)\} ?([^\n]*)\n(?::class:[^\n]*\n)?(.*?)\n:::$", re.MULTILINE | re.DOTALL)
_PAGE_LINK = re.compile(r"\[([^\]]+)\]\(([\w-]+)\.md(#[\w-]+)?\)")
#: Code that the site folds away or leaves out is folded in a notebook too. JupyterLab then shows only its first line.
_FOLDED = {"hide-input", "remove-input", "remove-cell", "self-check"}
_CHECK_HEADING = "# Run this cell to check your answer 运行本单元以自查\n"


def write_handouts(book: Path, folder: Path) -> list[str]:
    """Write a notebook for each chapter that has exercises, in each of its languages, and return their file names.

    A notebook that has been edited since it was written is never replaced.
    """
    chapters = {name: chapter for name, chapter in chapters_of(book).items() if ":tags: [solution" in chapter.text}
    translated = [name for name, chapter in chapters.items() if chapter.translated]
    handouts = {f"{name}.ipynb": _handout(chapter.notebook(), chapters) for name, chapter in chapters.items()}
    for name in translated:
        notebook = nbformat.from_dict(in_chinese(chapters[name].notebook(), chapters[name]))
        handouts[f"{name}{CHINESE_SUFFIX}.ipynb"] = _handout(notebook, chapters, translated)
    with publishing(folder, handouts) as new:
        for name, notebook in handouts.items():
            nbformat.write(notebook, new / name)
    return list(handouts)


def _handout(notebook: NotebookNode, handed_out: Collection[str], chinese_links: Collection[str] = ()) -> NotebookNode:
    notebook.metadata.pop("jupytext", None)
    notebook.cells = list(_without_solutions(notebook.cells))
    for cell in notebook.cells:
        tags = set(cell.metadata.get("tags", []))
        if cell.cell_type == "markdown":
            cell.source = link_notebooks(_plain_markdown(cell.source, handed_out), chinese_links)
        elif tags & _FOLDED and "parameters" not in tags:
            cell.metadata["jupyter"] = {"source_hidden": True}
        if "self-check" in tags:
            cell.source = _CHECK_HEADING + cell.source
    return notebook


def _without_solutions(cells: list[NotebookNode]) -> Iterator[NotebookNode]:
    """Drop each solution. One that has no starter code before it leaves an empty cell to answer in."""
    has_starter = False
    for cell in cells:
        tags = cell.metadata.get("tags", [])
        if "solution" not in tags:
            yield cell
        elif not has_starter:
            yield nbformat.v4.new_code_cell("# Your answer")
        has_starter = bool({"exercise", "solution"} & set(tags))


def _plain_markdown(text: str, handed_out: Collection[str]) -> str:
    """MyST as plain Markdown, since a student's Jupyter may not know it. Links to absent chapters become their words."""
    text = _QUIZ.sub(r"- \1", text)
    text = _NOTICE.sub(lambda box: f"> **{box[2] or box[1].title()}** " + box[3].replace("\n", "\n> "), text)
    return _PAGE_LINK.sub(lambda link: f"[{link[1]}]({link[2]}.md)" if link[2] in handed_out else link[1], text)
