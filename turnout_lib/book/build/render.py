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

from turnout_lib.book.build import downloads
from turnout_lib.book.build.contents import Entry, read_contents, with_names
from turnout_lib.book.build.manual import chinese_manual_pages, link_to_manual, manual_files, manual_pages
from turnout_lib.book.build.sources import CHINESE_SUFFIX, chapters_of
from turnout_lib.errors import BuildError, InputError
from turnout_lib.font import chinese_font
from turnout_lib.readers.text import read_text

#: Starts Jupyter Book. Collecting garbage less often speeds up its imports and its parsing.
_JUPYTER_BOOK = """
import gc
gc.set_threshold(100_000)
from turnout_lib.book.build.imports import import_jsonschema
import_jsonschema()
from jupyter_book.cli.main import main
main()
"""
#: How many characters of the end of a failed render's output are shown.
_ERROR_TAIL = 3000
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_PLAIN_FIGURE = "A figure drawn by the code of this cell"


def render(book: Path, staged: Path, work: Path) -> None:
    """Render ``staged/html``; any warning fails. ``work`` persists between builds, so unchanged pages are kept."""
    before = set(work.glob("source/*"))
    write_sources(book, staged, work / "source")
    if not all(path.exists() for path in before):  # Sphinx would keep the page that has left the book, with its data
        shutil.rmtree(work / "_build", ignore_errors=True)
    _run_jupyter_book(work)
    shutil.copytree(work / "_build" / "html", staged / "html", dirs_exist_ok=True)
    finish_site(book, staged, staged / "html")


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


def _run_jupyter_book(work: Path) -> None:
    command = [sys.executable, "-c", _JUPYTER_BOOK, "build", "source", "--path-output", ".", "-W", "--keep-going", "-q"]
    in_utf8 = os.environ | {"PYTHONIOENCODING": "utf-8"}  # into a pipe, Python on a Chinese Windows would write GBK
    run = subprocess.run(command, cwd=work, env=in_utf8, capture_output=True, encoding="utf-8", errors="replace")
    if run.returncode:
        shutil.rmtree(work)
        said = _TERMINAL_COLOUR.sub("", run.stderr).replace(f"{(work / 'source').resolve()}{os.sep}", "")
        raise BuildError(f"The site could not be rendered:\n{said.strip()[-_ERROR_TAIL:]}")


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
