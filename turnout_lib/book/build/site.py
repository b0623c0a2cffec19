"""Build the book: run what changed, render, and swap the new site in only when it is whole."""

import shutil
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

from turnout_lib.book.build.edition import STAMP, Edition
from turnout_lib.book.build.render import Renderer, finish_site
from turnout_lib.book.build.staging import STAGED, Report
from turnout_lib.files import MARKER, SHIPPED, protect_inputs, publishing

PDF = "book.pdf"


def build(
    names: Sequence[str] = (),
    *,
    out: Path = Path("_build"),
    quick: bool = False,
    curves: Path | None = None,
    logs: Path | None = None,
    labels: Path | None = None,
    settings: Mapping[str, Any] | None = None,
    book: Path = SHIPPED,
    workers: int | None = None,
    pdf: bool = False,
    report: Report = print,
) -> Path:
    """Build the chapters ``names`` (by default, all) into ``out``, and return the path of the front page."""
    outputs = ["html", *STAGED, *[PDF] * pdf]
    for name in (*outputs, MARKER):
        protect_inputs(out / name, [curves, logs, labels, book])
    edition = Edition(book, out, names, quick, curves, logs, labels, settings)
    front_page = out / "html" / f"{edition.front}.html"
    if _is_current(out, edition.stamp(), outputs):
        report("Nothing has changed.")
        return front_page
    edition.check_data()
    if pdf:
        from turnout_lib.book.build import printing

        printing.check_browser()
    with publishing(out, outputs) as new, closing(Renderer(book, out / MARKER / "render")) as renderer:
        edition.stage(new, report, workers)
        report("Rendering the site")
        with ThreadPoolExecutor(1) as meanwhile:
            pages = meanwhile.submit(renderer.render, new)
            edition.write_slides(new, report)
        shutil.copytree(pages.result(), new / "html", dirs_exist_ok=True)
        finish_site(book, new, new / "html")
        if pdf:
            report(f"Printing {PDF}")
            printing.write_pdf(book, new / "html", new / PDF)
        (new / "html" / STAMP).write_text("\n".join([edition.stamp(), *outputs]))
    if not pdf and (out / PDF).exists():
        report(f"{out / PDF} is from an earlier build. Add --pdf to write it again.")
    return front_page


def _is_current(out: Path, stamp: str, outputs: Sequence[str]) -> bool:
    """Whether the last build was of this edition, and wrote all these ``outputs``, and they are still there."""
    if not stamp or not all((out / name).exists() for name in (*outputs, f"html/{STAMP}")):
        return False
    last, *written = (out / "html" / STAMP).read_text().split("\n")
    return last == stamp and set(outputs) <= set(written)
