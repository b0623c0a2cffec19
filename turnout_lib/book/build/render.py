"""From executed notebooks to the site."""

import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from turnout_lib.book.build.sources import CHINESE_SUFFIX, chapters_of
from turnout_lib.errors import BuildError
from turnout_lib.font import chinese_font
from turnout_lib.readers.text import read_text


def render(book: Path, notebooks: Path, work: Path, html: Path) -> None:
    """Render with execution off; any warning fails. ``work`` persists between builds, so unchanged pages are kept."""
    source = work / "source"
    source.mkdir(parents=True, exist_ok=True)
    files = {path.name: path.read_bytes() for path in notebooks.iterdir()}
    files["_config.yml"] = (book / "_config.yml").read_bytes()
    files["_toc.yml"] = _contents(book).encode()
    for stale in {path.name for path in source.iterdir() if path.is_file()} - set(files):
        (source / stale).unlink()
    for name, content in files.items():
        if not (source / name).exists() or (source / name).read_bytes() != content:
            (source / name).write_bytes(content)
    shutil.copytree(book / "chapters" / "_static", source / "_static", dirs_exist_ok=True)
    command = [
        sys.executable,
        "-c",
        "import gc; gc.set_threshold(100_000); from jupyter_book.cli.main import main; main()",
        "build",
        "source",
        "--path-output",
        ".",
    ]
    run = subprocess.run(
        [*command, "-W", "--keep-going", "-q"], cwd=work, capture_output=True, encoding="utf-8", errors="replace"
    )
    if run.returncode:
        shutil.rmtree(work)
        raise BuildError(f"The site could not be rendered:\n{run.stderr.strip()[-3000:]}")
    shutil.copytree(work / "_build" / "html", html)
    shutil.copy(chinese_font(), html / "_static")  # a browser loads it only if it has no Chinese font of its own
    # Figures of earlier builds may show another station's data: keep only those that a page still shows.
    pages = "".join(page.read_text(encoding="utf-8") for page in html.glob("*.html"))
    for image in html.glob("_images/*"):
        if image.name not in pages:
            image.unlink()


def _contents(book: Path) -> str:
    """The book's ``_toc.yml`` for the notebooks, which lie in one folder, with a last part for the Chinese pages."""
    contents = yaml.safe_load(read_text(book / "_toc.yml").replace("chapters/", ""))
    if chinese := [
        {"file": name + CHINESE_SUFFIX} for name, chapter in chapters_of(book).items() if chapter.translated
    ]:
        contents["parts"].append({"caption": "中文版", "chapters": chinese})
    return yaml.safe_dump(contents)
