"""The manual in ``docs/``, as pages of the site. Its files are the only copy, and are read at each build."""

import re
from collections.abc import Collection

from turnout_lib.files import SHIPPED

MANUAL = SHIPPED / "docs"
#: The order in which a new user needs the pages. Any other page follows them.
_FIRST_PAGES = ("install", "commands", "files", "station", "review", "model-files", "data", "speed")
#: A link out of ``docs/``: its words, and the file and heading that it leads to.
_OUTWARD_LINK = re.compile(r"\[([^\]]+)\]\(\.\./([^)#]+)(#[^)]*)?\)")


def manual_pages() -> list[str]:
    """The names of the manual's pages, in order."""
    names = {path.stem for path in MANUAL.glob("*.md")}
    return [name for name in _FIRST_PAGES if name in names] + sorted(names - set(_FIRST_PAGES))


def manual_files(chapters: Collection[str]) -> dict[str, bytes]:
    """The manual's pages and pictures by file name, ready to lie in one folder with the notebooks of ``chapters``."""
    notebooks = {f"chapters/{name}.md": f"{name}.ipynb" for name in chapters}

    def relink(link: re.Match[str]) -> str:
        words, file, heading = link.groups("")
        if file in notebooks:
            return f"[{words}]({notebooks[file]}{heading})"
        return words if file in words else f"{words} (`{file}`)"  # a file of the repository that the site lacks

    files = {path.name: path.read_bytes() for path in MANUAL.glob("*.png")}
    for path in MANUAL.glob("*.md"):
        files[path.name] = _OUTWARD_LINK.sub(relink, path.read_text(encoding="utf-8")).encode()
    return files


def link_to_manual(notebook: bytes) -> bytes:
    """A notebook whose links to ``../docs/NAME.md``, which work in the repository, lead to the site's pages."""
    return notebook.replace(b"](../docs/", b"](")
