"""The book's source: its table of contents, its chapters and the settings that each declares."""

import ast
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from turnout_lib.book.build.imports import import_jsonschema
from turnout_lib.errors import InputError
from turnout_lib.readers.text import read_text

#: The settings whose values are the user's files.
FILE_SETTINGS = ("curves", "logs", "labels", "lexicon")
#: Ends the name of a chapter's Chinese page and notebook.
CHINESE_SUFFIX = "-zh"
_GATHER = re.compile(r"^% gather: (.+)$", re.MULTILINE)


@dataclass
class Chapter:
    """A MyST Markdown file in ``chapters/``."""

    path: Path

    @property
    def name(self) -> str:
        """The file's name without its ending."""
        return self.path.stem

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
        import_jsonschema()
        import jupytext

        return jupytext.reads(self.text, "md:myst")

    @cached_property
    def text(self) -> str:
        """The source. A line ``% gather: HEADING`` stands for that section of every other chapter that has one."""
        return _GATHER.sub(lambda match: self._gathered(match[1]), read_text(self.path).replace("\r\n", "\n"))

    def _gathered(self, heading: str) -> str:
        others = (other for other in chapters_of(self.path.parents[1]).values() if other.name != self.name)
        sections = ((other, other.text.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]) for other in others)
        return "\n".join(f"## [{other.title}]({other.name}.md)\n{section}" for other, section in sections if section)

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
        _, tagged, rest = self.text.partition(":tags: [parameters")
        try:
            statements = ast.parse(rest.partition("\n")[2].partition("```")[0]).body if tagged else []
            return {
                ast.unparse(s.targets[0]): ast.literal_eval(s.value) for s in statements if isinstance(s, ast.Assign)
            }
        except (SyntaxError, ValueError):
            raise InputError(
                f"{self.path.name}: the parameters cell must hold only 'name = plain value' lines."
            ) from None


def _first_heading(text: str) -> str:
    return next((line[2:] for line in text.splitlines() if line.startswith("# ")), "")


def chapters_of(book: Path) -> dict[str, Chapter]:
    """The chapters in the order of ``_toc.yml``, the front page first."""
    toc = yaml.safe_load(read_text(book / "_toc.yml"))
    files = [toc["root"], *(entry["file"] for part in toc["parts"] for entry in part["chapters"])]
    return {Path(file).name: Chapter(book / f"{file}.md") for file in files}
