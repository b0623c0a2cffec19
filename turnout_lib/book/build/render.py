"""From executed notebooks to the site."""

import json
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

import yaml

from turnout_lib.book.build import downloads
from turnout_lib.book.build.manual import link_to_manual, manual_files, manual_pages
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


def render(book: Path, notebooks: Path, work: Path, html: Path) -> None:
    """Render with execution off; any warning fails. ``work`` persists between builds, so unchanged pages are kept."""
    files = {path.name: _as_page(path) for path in notebooks.iterdir()}
    files |= manual_files(chapters_of(book))
    files["_config.yml"] = (book / "_config.yml").read_bytes()
    files["_toc.yml"] = _contents(book).encode()
    _update_folder(work / "source", files)
    shutil.copytree(book / "chapters" / "_static", work / "source" / "_static", dirs_exist_ok=True)
    _run_jupyter_book(work)
    shutil.copytree(work / "_build" / "html", html)
    shutil.copy(chinese_font(), html / "_static")  # a browser loads it only if it has no Chinese font of its own
    for name in downloads.FOLDERS:  # so that ``html`` can be published alone
        shutil.copytree(notebooks.with_name(name), html / name)
    _drop_unused_figures(html)
    _write_download_scripts(html)


def _as_page(path: Path) -> bytes:
    notebook = json.loads(link_to_manual(path.read_bytes()))
    downloads.link_downloads(notebook)
    return json.dumps(notebook, ensure_ascii=False).encode()


def _contents(book: Path) -> str:
    """The book's ``_toc.yml`` for pages that lie in one folder, with parts for the manual and the Chinese pages."""
    chapters = chapters_of(book)
    if taken := sorted(set(chapters) & set(manual_pages())):
        raise InputError(f"The manual has a page named {taken[0]!r}. Give chapters/{taken[0]}.md another name.")
    contents = yaml.safe_load(read_text(book / "_toc.yml").replace("chapters/", ""))
    chinese_pages = [name + CHINESE_SUFFIX for name, chapter in chapters.items() if chapter.translated]
    for caption, pages in (("The tool's manual", manual_pages()), ("中文版", chinese_pages)):
        if pages:
            contents["parts"].append({"caption": caption, "chapters": [{"file": page} for page in pages]})
    return yaml.safe_dump(contents)


def _update_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Make ``folder`` hold these files. One that hasn't changed keeps its date, so Sphinx doesn't read it again."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in folder.iterdir():
        if path.is_file() and path.name not in files:
            path.unlink()
    for name, content in files.items():
        path = folder / name
        if not path.exists() or path.read_bytes() != content:
            path.write_bytes(content)


def _run_jupyter_book(work: Path) -> None:
    command = [sys.executable, "-c", _JUPYTER_BOOK, "build", "source", "--path-output", ".", "-W", "--keep-going", "-q"]
    run = subprocess.run(command, cwd=work, capture_output=True, encoding="utf-8", errors="replace")
    if run.returncode:
        shutil.rmtree(work)
        raise BuildError(f"The site could not be rendered:\n{run.stderr.strip()[-_ERROR_TAIL:]}")


def _drop_unused_figures(html: Path) -> None:
    """Figures of earlier builds may show another station's data: keep only those that a page still shows."""
    pages = "".join(page.read_text(encoding="utf-8") for page in html.glob("*.html"))
    for image in html.glob("_images/*"):
        if image.name not in pages:
            image.unlink()


def _write_download_scripts(html: Path) -> None:
    """Wrap each page's source in a script for ``book.js``: a page opened from disk may load a script, but save no file."""
    for source in list(html.glob("_sources/*.*")):
        arguments = json.dumps([source.name, source.read_text(encoding="utf-8")])
        source.with_name(f"{source.name}.js").write_text(f"saveSource(...{arguments});", encoding="utf-8")
