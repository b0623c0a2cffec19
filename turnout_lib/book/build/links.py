"""What a page refers to by a relative path. The site's pages lie in one folder, wherever their sources do."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote, unquote

from turnout_lib.book.build.contents import PAGE_ENDINGS, page_file
from turnout_lib.book.build.sources import Chapter

#: The folder, beside the notebooks, for the pictures and other files that pages refer to.
FILES = "_files"
#: What comes before a path, and the path: in a link, a directive or a role.
_REFERENCE = re.compile(
    r"(\]\(|(?:\{(?:figure|image|include|literalinclude)\}|\.\. (?:figure|image|include)::) +|\{(?:doc|download)\}`(?:[^`<]*<)?)"
    r"([^\s()`<>#:]+)(?=[\s)`>#]|$)"
)
_QUOTED_FILE = re.compile(r"""["']([^"'\n:*?<>|{}]{1,75}\.\w{1,8})["']""")


def relink(text: str, chapter: Chapter, names: Mapping[Path, str]) -> tuple[str, dict[str, Path]]:
    """A passage of ``chapter`` as it must read on the site, and the files that it needs there, by their new paths."""
    needed = {}

    def moved(reference: re.Match[str]) -> str:
        opening, written = reference.groups()
        target = _target(chapter, unquote(written))
        if (page := page_file(target)) and page in names and "include" not in opening:
            return opening + names[page] + (".md" if target.suffix in PAGE_ENDINGS else "")
        if target.parent == chapter.book / "docs" and target.suffix == ".md":  # the manual, which every site has
            return f"{opening}../docs/{target.name}"
        if not target.is_file():
            return reference[0]
        place = "/".join([FILES, *(part for part in Path(os.path.relpath(target, chapter.book)).parts if part != "..")])
        place = quote(place).replace("%", "")  # MyST can't find a picture whose name has Chinese or a space
        needed[place] = target
        return opening + place

    return _REFERENCE.sub(moved, text), needed


def named_files(chapter: Chapter, names: Mapping[Path, str]) -> list[Path]:
    """The files, other than pages, that the chapter's prose refers to or its code names in quotes."""
    quoted = (_target(chapter, written) for written in _QUOTED_FILE.findall(chapter.text))
    referred = relink(chapter.text, chapter, names)[1].values()
    return sorted({*referred, *(path for path in quoted if path not in names and path.is_file())})


def _target(chapter: Chapter, written: str) -> Path:
    """As in Sphinx, a path that begins with a slash starts at the book's folder."""
    return Path(os.path.normpath(chapter.book / written[1:] if written[0] == "/" else chapter.path.parent / written))
