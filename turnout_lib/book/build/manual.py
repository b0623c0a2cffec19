"""The manual in ``docs/``, as pages of the site. Its files are the only copy, and are read at each build."""

import re
from collections.abc import Collection
from functools import partial

from turnout_lib.book.build.sources import CHINESE_SUFFIX
from turnout_lib.book.build.translation import in_chinese, link_chinese_manual, translated_manual
from turnout_lib.files import SHIPPED

MANUAL = SHIPPED / "docs"
#: The order in which a new user needs the pages. Any other page follows them.
_FIRST_PAGES = (
    "install",
    "commands",
    "building",
    "own-study",
    "files",
    "station",
    "review",
    "teaching",
    "model-files",
    "data",
    "speed",
)
#: A link out of ``docs/``: its words, and the file and heading that it leads to.
_OUTWARD_LINK = re.compile(r"\[([^\]]+)\]\(\.\./([^)#]+)(#[^)]*)?\)")


def manual_pages() -> list[str]:
    """The names of the manual's pages, in order."""
    names = {path.stem for path in MANUAL.glob("*.md")}
    return [name for name in _FIRST_PAGES if name in names] + sorted(names - set(_FIRST_PAGES))


def chinese_manual_pages() -> list[str]:
    """The names of the Chinese twins of those pages that have a translation in ``docs/zh``."""
    return [name + CHINESE_SUFFIX for name in manual_pages() if name in translated_manual()]


def manual_files(chapters: Collection[str], translated: Collection[str] = ()) -> dict[str, bytes]:
    """The manual's pages and pictures by file name, ready to lie in one folder with the notebooks of ``chapters``.

    A Chinese page links to the Chinese twins of the chapters that are ``translated``.
    """

    def relink(link: re.Match[str], twins: Collection[str] = ()) -> str:
        words, file, heading = link.groups("")
        name = file.removeprefix("chapters/").removesuffix(".md")
        if name in chapters and file.startswith("chapters/"):
            return f"[{words}]({name}{CHINESE_SUFFIX if name in twins and not heading else ''}.ipynb{heading})"
        return words if file in words else f"{words} (`{file}`)"  # a file of the repository that the site lacks

    files = {path.name: path.read_bytes() for path in MANUAL.glob("*.png")}
    for path in MANUAL.glob("*.md"):
        files[path.name] = _OUTWARD_LINK.sub(relink, path.read_text(encoding="utf-8")).encode()
    for name, page in translated_manual().items():
        text = "\n\n".join(cell["source"] for cell in in_chinese(page.notebook(), page)["cells"])
        text = link_chinese_manual(text, "")
        files[f"{name}{CHINESE_SUFFIX}.md"] = _OUTWARD_LINK.sub(partial(relink, twins=translated), text).encode()
    return files


def link_to_manual(notebook: bytes) -> bytes:
    """A notebook whose links to ``../docs/NAME.md``, which work in the repository, lead to the site's pages."""
    return notebook.replace(b"](../docs/", b"](")
