"""The book's source: its table of contents, its chapters and the settings that each declares."""

import ast
import copy
import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from turnout_lib.book.build.contents import files_of, read_contents
from turnout_lib.book.build.imports import import_jsonschema
from turnout_lib.errors import InputError
from turnout_lib.files import SHIPPED
from turnout_lib.readers.text import read_text

#: The settings whose values are the user's files.
FILE_SETTINGS = ("curves", "logs", "labels", "lexicon")
#: Ends the name of a chapter's Chinese page and notebook.
CHINESE_SUFFIX = "-zh"
_GATHER = re.compile(r"^% gather: (.+)$", re.MULTILINE)
#: The code of the cell tagged ``parameters``, after the cell's options in either of MyST's spellings.
_PARAMETERS = re.compile(r"^:?tags: *\[[^\]]*\bparameters\b.*\n(?:(?::\w.*|---)\n)*([\s\S]*?)^```", re.MULTILINE)
#: The pages that Sphinx adds to every site.
_SPHINX_PAGES = ("search", "genindex")


@dataclass
class Chapter:
    """A page of the book in the folder ``book``. Its ``name`` on the site is that of its file, unless one is given."""

    path: Path
    name: str = ""
    book: Path = SHIPPED

    def __post_init__(self) -> None:
        self.name = self.name or self.path.stem

    @property
    def translation(self) -> Path:
        """Where the chapter's Chinese prose is, if it has any."""
        return self.path.parent / "zh" / self.path.name

    @property
    def translated(self) -> bool:
        """Whether the chapter has a Chinese page."""
        return self.translation.is_file()

    def notebook(self) -> Any:
        """The source as a notebook that hasn't been run."""
        return copy.deepcopy(_parsed(self.text))

    @cached_property
    def text(self) -> str:
        """The source. A line ``% gather: HEADING`` stands for that section of every other chapter that has one."""
        text = read_text(self.path).replace("\r\n", "\n")
        if self.path.suffix == ".rst":
            return f"````{{eval-rst}}\n{text}\n````\n"
        if self.path.suffix == ".ipynb":
            text = self._as_markdown(text)
        return _GATHER.sub(lambda match: self._gathered(match[1]), text)

    def _as_markdown(self, notebook: str) -> str:
        import_jsonschema()
        import jupytext

        try:
            return jupytext.writes(jupytext.reads(notebook, "ipynb"), "md:myst")
        except ValueError:
            raise InputError(f"{self.path} is not a notebook that Jupyter can open.") from None

    def _gathered(self, heading: str) -> str:
        others = (other for other in chapters_of(self.book).values() if other.name != self.name)
        sections = ((other, other.text.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]) for other in others)
        return "\n".join(f"## [{other.title}]({other.name}.md)\n{section}" for other, section in sections if section)

    @property
    def has_code(self) -> bool:
        """Whether the page has cells to run."""
        return "{code-cell}" in self.text

    @property
    def title(self) -> str:
        """The first heading."""
        return _first_heading(self.text) or self.name

    @property
    def chinese_title(self) -> str:
        """The first heading of the translation."""
        return _first_heading(read_text(self.translation)) or self.title

    @cached_property
    def defaults(self) -> dict[str, Any]:
        """The settings in the cell tagged ``parameters``, with their default values."""
        cell = _PARAMETERS.search(self.text)
        try:
            statements = ast.parse(cell[1]).body if cell else []
            return {
                ast.unparse(s.targets[0]): ast.literal_eval(s.value) for s in statements if isinstance(s, ast.Assign)
            }
        except (SyntaxError, ValueError):
            raise InputError(
                f"{self.path.name}: the parameters cell must hold only 'name = plain value' lines."
            ) from None


@cache
def _parsed(text: str) -> Any:
    """A build needs each chapter's cells several times: to run it, to translate it and for its handouts."""
    import_jsonschema()
    import jupytext

    return jupytext.reads(text, "md:myst")


def _first_heading(text: str) -> str:
    return next((line[2:] for line in text.splitlines() if line.startswith("# ")), "")


def chapters_of(book: Path) -> dict[str, Chapter]:
    """The chapters in the order of ``_toc.yml``, the front page first.

    A chapter whose file's name is taken, by an earlier one or by a page of the manual, is named by its folders too.
    """
    book = book.resolve()
    taken = {*_SPHINX_PAGES, *(path.stem for path in SHIPPED.glob("docs/*.md"))}
    chapters = {}
    for path in files_of(read_contents(book)):
        name = re.sub(r"[^\w-]+", "-", path.stem)
        folders = list(path.parent.parts)
        while name.lower() in taken:
            name = re.sub(r"[^\w-]+", "-", f"{folders.pop() if folders else 'page'}-{name}")
        taken.add(name.lower())
        chapters[name] = Chapter(path, name, book)
    return chapters
