"""Student notebooks: the chapters with their starter code and self-checks, but without solutions or quiz answers."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from turnout_lib.book.build.sources import CHINESE_SUFFIX, chapters_of
from turnout_lib.book.build.translation import after_heading, in_chinese, link_notebooks
from turnout_lib.book.course.exhibits import QUIZ
from turnout_lib.book.course.self_checks import seal
from turnout_lib.files import publishing

_NOTICE = re.compile(r"^:::\{(\w+)\} ?([^\n]*)\n(?::class:[^\n]*\n)?(.*?)\n:::$", re.MULTILINE | re.DOTALL)
_PAGE_LINK = re.compile(r"\[([^\]]+)\]\(([\w./-]+)\.md(#[\w-]+)?\)")
#: Code that the site folds away or leaves out is folded in a notebook too. JupyterLab then shows only its first line.
_FOLDED = {"hide-input", "remove-input", "remove-cell", "self-check"}
_CHECK = """# Run this cell to check your answer 运行本单元以自查
from turnout_lib.book.pages.lesson import run_check

run_check("{}", globals())"""
#: By the ending of a notebook's name: what it says under its title, and what its page of the site says there.
_HOW_TO_BEGIN = {
    "": "> **How to begin.** Click the first cell, and press Shift+Enter to run it and move on. Run every cell in order, "
    "the folded ones too. In an exercise, replace `...` with your own code, run it, and then run the check under it.",
    CHINESE_SUFFIX: "> **如何开始。** 点击第一个单元，按 Shift+Enter 运行它并移到下一个。请按顺序运行每个单元，折叠的也不例外。"
    "做练习时，把 `...` 换成你自己的代码并运行，再运行它下面的自查单元。",
}
_OFFER = {
    "": "To run this page and do its exercises, <a {download}>download the student's notebook</a> and open it in "
    'JupyterLab. The syllabus says <a href="syllabus.html">how to begin</a>.',
    CHINESE_SUFFIX: "要运行本页并完成练习，请<a {download}>下载学生笔记本</a>，在 JupyterLab 中打开。"
    '教学大纲说明了<a href="syllabus-zh.html">如何开始</a>。',
}
#: The notebook that lists the others. Its name puts it first in JupyterLab's list, where long names are cut off.
CONTENTS = "00-start.ipynb"
_TITLE = re.compile(r"<article\b.*?</h1>", re.DOTALL)


def student_notebooks(book: Path) -> dict[str, NotebookNode]:
    """A notebook for each chapter that has exercises, in each of its languages, by its name without the ending."""
    chapters = {name: chapter for name, chapter in chapters_of(book).items() if ":tags: [solution" in chapter.text}
    translated = [name for name, chapter in chapters.items() if chapter.translated]
    handouts = {name: _handout(chapter.notebook(), "", chapters) for name, chapter in chapters.items()}
    for name in translated:
        notebook = nbformat.from_dict(in_chinese(chapters[name].notebook(), chapters[name]))
        handouts[name + CHINESE_SUFFIX] = _handout(notebook, CHINESE_SUFFIX, chapters, translated)
    return handouts


def write_handouts(book: Path, folder: Path) -> list[str]:
    """Write the students' notebooks, and return their file names. One that has been edited since is never replaced."""
    handouts = {f"{name}.ipynb": notebook for name, notebook in student_notebooks(book).items()}
    handouts[CONTENTS] = _contents(book, handouts)
    with publishing(folder, handouts) as new:
        for name, notebook in handouts.items():
            nbformat.write(notebook, new / name)
    return list(handouts)


def _contents(book: Path, files: Collection[str]) -> NotebookNode:
    """A link to each of the notebooks ``files``, under its title and in the book's order."""
    lines = ["# Start here 从这里开始", "", "Click a title to open its notebook. 点击标题即可打开笔记本。", ""]
    for name, chapter in chapters_of(book).items():
        if f"{name}.ipynb" in files:
            chinese = f" · [{chapter.chinese_title}]({name}{CHINESE_SUFFIX}.ipynb)" if chapter.translated else ""
            lines.append(f"- [{chapter.title}]({name}.ipynb){chinese}")
    kernel = {"name": "python3", "display_name": "Python 3"}  # without one, JupyterLab asks the student to choose
    return nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_markdown_cell("\n".join(lines))], metadata={"kernelspec": kernel}
    )


def offer_handouts(book: Path, html: Path) -> None:
    """Make each page of a rendered site that has exercises offer the student's notebook, and not the solved one."""
    for name, notebook in student_notebooks(book).items():
        nbformat.write(notebook, html / "_sources" / f"{name}.ipynb")
        download = f'class="btn-download-source-button" href="_sources/{name}.ipynb"'
        offer = _OFFER[CHINESE_SUFFIX if name.endswith(CHINESE_SUFFIX) else ""].format(download=download)
        page = html / f"{name}.html"
        text = _TITLE.sub(rf'\g<0><p class="notebook-offer">{offer}</p>', page.read_text(encoding="utf-8"), count=1)
        page.write_text(text, encoding="utf-8")


def _handout(
    notebook: NotebookNode, suffix: str, handed_out: Collection[str], chinese_links: Collection[str] = ()
) -> NotebookNode:
    notebook.metadata.pop("jupytext", None)
    notebook.cells = list(_without_solutions(notebook.cells))
    for cell in notebook.cells:
        tags = set(cell.metadata.get("tags", []))
        if cell.cell_type == "markdown":
            cell.source = link_notebooks(_plain_markdown(cell.source, handed_out), chinese_links)
        elif tags & _FOLDED and "parameters" not in tags:
            cell.metadata["jupyter"] = {"source_hidden": True}
        if "self-check" in tags:
            cell.source = _CHECK.format(seal(cell.source))
    opening = next(cell for cell in notebook.cells if cell.cell_type == "markdown")
    opening.source = after_heading(opening.source, _HOW_TO_BEGIN[suffix])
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
    text = QUIZ.sub(r"- \1", text)
    text = _NOTICE.sub(lambda box: f"> **{box[2] or box[1].title()}** " + box[3].replace("\n", "\n> "), text)
    return _PAGE_LINK.sub(lambda link: f"[{link[1]}]({link[2]}.md)" if link[2] in handed_out else link[1], text)
