"""From executed notebooks to the site."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import yaml

from turnout_lib.book.build import downloads, jupyter_book_process
from turnout_lib.book.build.contents import Entry, read_contents, with_names
from turnout_lib.book.build.manual import chinese_manual_pages, link_to_manual, manual_files, manual_pages
from turnout_lib.book.build.sources import CHINESE_SUFFIX, chapters_of
from turnout_lib.errors import BuildError, InputError
from turnout_lib.font import chinese_font
from turnout_lib.readers.text import read_text

#: How many characters of the end of a failed render's output are shown.
_ERROR_TAIL = 3000
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_AUTODOC = re.compile(r"\.\. auto\w+:: turnout_lib")
_PLAIN_FIGURE = "A figure drawn by the code of this cell"


class Renderer:
    """Jupyter Book, in a process that starts now so that it is ready when the chapters are. It renders once.

    The folder ``work`` persists between builds, so that unchanged pages are kept.
    """

    def __init__(self, book: Path, work: Path) -> None:
        self.book = book
        self.work = work.resolve()
        command = [sys.executable, "-P", "-m", jupyter_book_process.__name__]
        if any(_AUTODOC.search(chapter.text) for chapter in chapters_of(book).values()):
            command.append(jupyter_book_process.WITH_LIBRARY)
        self._process = subprocess.Popen(
            command,
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},  # into a pipe, Python on a Chinese Windows would write GBK
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )

    def render(self, staged: Path) -> Path:
        """Render the ``staged`` notebooks, and return the folder of Sphinx's pages. Any warning fails."""
        source = self.work / "source"
        before = set(source.glob("*"))
        write_sources(self.book, staged, source)
        if not all(path.exists() for path in before):  # Sphinx would keep a page that has left the book, with its data
            shutil.rmtree(self.work / "_build", ignore_errors=True)
        _, errors = self._process.communicate(json.dumps(str(self.work)) + "\n")
        if self._process.returncode:
            shutil.rmtree(self.work)
            said = _TERMINAL_COLOUR.sub("", errors).replace(f"{source}{os.sep}", "")
            raise BuildError(f"The site could not be rendered:\n{said.strip()[-_ERROR_TAIL:]}")
        return self.work / "_build" / "html"

    def close(self) -> None:
        """End the process, if the build failed before it was needed."""
        with self._process:
            self._process.kill()


def write_sources(book: Path, staged: Path, source: Path) -> None:
    """Lay out what Sphinx reads: the executed notebooks and the manual, side by side, and the book's settings."""
    files = {name: path.read_bytes() for name, path in _files_below(staged / "notebooks").items()}
    files |= {name: _as_page(content) for name, content in files.items() if "/" not in name}
    chapters = chapters_of(book)
    files |= manual_files(chapters, [name for name, chapter in chapters.items() if chapter.translated])
    for static in (book / "chapters" / "_static", book / "_static"):
        files |= {f"_static/{name}": path.read_bytes() for name, path in _files_below(static).items()}
    files |= {path.relative_to(book).as_posix(): path.read_bytes() for path in configured_files(book)}
    config = read_config(book)
    config["execute"] = {"execute_notebooks": "off"}
    config["only_build_toc_files"] = True
    files["_config.yml"] = yaml.safe_dump(config).encode()
    contents = site_contents(book)
    files["_toc.yml"] = yaml.safe_dump({"root": contents.pop("file"), **contents}).encode()
    _update_folder(source, files)


def finish_site(book: Path, staged: Path, html: Path) -> None:
    """Add the downloads, font and handouts to Sphinx's ``html``, so that it can be published alone or opened from disk."""
    from turnout_lib.book.course.handouts import offer_handouts

    for name in downloads.FOLDERS:
        shutil.copytree(staged / name, html / name, dirs_exist_ok=True)
    shutil.copy(chinese_font(), html / "_static")  # a browser loads it only if it has no Chinese font of its own
    _drop_unused_figures(html)
    for notebook in html.glob("_sources/*.ipynb"):  # without the links that only a page can follow
        shutil.copyfile(staged / "notebooks" / notebook.name, notebook)
    offer_handouts(book, html)
    _write_download_scripts(html)


def site_contents(book: Path) -> Entry:
    """The book's contents by the names of its pages, with parts for the manual and the Chinese pages."""
    chapters = chapters_of(book)
    contents = with_names(read_contents(book), {chapter.path: name for name, chapter in chapters.items()})
    chinese_pages = [name + CHINESE_SUFFIX for name, chapter in chapters.items() if chapter.translated]
    for caption, pages in (("The tool's manual", manual_pages()), ("中文版", chinese_pages + chinese_manual_pages())):
        if pages:
            part = {"caption": caption, "titlesonly": True, "entries": [{"file": page} for page in pages]}
            contents.setdefault("subtrees", []).append(part)
    return contents


def configured_files(book: Path) -> list[Path]:
    """The files of the book that its ``_config.yml`` names, such as a logo or a bibliography."""
    named = (book / text for text in _texts(read_config(book)) if re.fullmatch(r"\w[\w ./-]{,200}\.\w+", text))
    return [path for path in named if ".." not in path.relative_to(book).parts and path.is_file()]


def read_config(book: Path) -> dict[str, Any]:
    """The content of the book's ``_config.yml``."""
    try:
        return dict(yaml.safe_load(read_text(book / "_config.yml")) or {})
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise InputError(f"{book / '_config.yml'}: {' '.join(str(error).split())}") from None


def _texts(value: Any) -> Iterator[str]:
    """Every string that nested lists and mappings hold."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _as_page(content: bytes) -> bytes:
    """A notebook with links to its files, and its figures' descriptions where ``theme`` can read them."""
    notebook = json.loads(link_to_manual(content))
    downloads.link_downloads(notebook)
    for cell in notebook["cells"]:
        figures = [output for output in cell.get("outputs", []) if "image/png" in output.get("data", {})]
        cell["metadata"]["alts"] = [figure["metadata"].get("alt", _PLAIN_FIGURE) for figure in figures]
    return json.dumps(notebook, ensure_ascii=False).encode()


def _files_below(folder: Path) -> dict[str, Path]:
    return {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}


def _update_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Make ``folder`` hold these files. One that hasn't changed keeps its date, so Sphinx doesn't read it again."""
    for name, path in _files_below(folder).items():
        if name not in files:
            path.unlink()
    for name, content in files.items():
        path = folder / name
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def _drop_unused_figures(html: Path) -> None:
    """Figures of earlier builds may show another station's data: keep only those that a page still shows."""
    pages = "".join(page.read_text(encoding="utf-8") for page in html.rglob("*.html"))
    shown = {unquote(name) for name in re.findall(r'_images/([^"]+)"', pages)}
    for image in html.glob("_images/*"):
        if image.name not in shown:
            image.unlink()


def _write_download_scripts(html: Path) -> None:
    """Wrap each page's source in a script, which ``book.js`` loads for the download button.

    In a site opened from disk, a browser refuses to download a file by its link, but will load a script.
    """
    for source in [*html.glob("_sources/*.ipynb"), *html.glob("_sources/*.md")]:
        arguments = json.dumps([source.name, source.read_text(encoding="utf-8")])
        source.with_name(f"{source.name}.js").write_text(f"saveSource(...{arguments});", encoding="utf-8")
