"""Fill a new edition's ``notebooks`` and ``results``, from the store of executed chapters where that is current."""

import json
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from turnout_lib.book.build import downloads
from turnout_lib.book.build.imports import import_jsonschema
from turnout_lib.book.build.sources import CHINESE_SUFFIX, Chapter
from turnout_lib.book.build.translation import Notebook, in_chinese, link_notebooks
from turnout_lib.files import replacing


class Stage:
    """The edition being built in ``folder``. ``keys`` names each chapter's file in ``store``.

    ``translated`` names the chapters that have a Chinese page.
    """

    def __init__(
        self,
        folder: Path,
        store: Path,
        keys: Mapping[str, str],
        report: Callable[[str], Any],
        total: int,
        translated: Collection[str],
    ) -> None:
        self.folder = folder
        self.store = store
        self.keys = keys
        self.report = report
        self.total = total
        self.translated = translated
        self.finished = 0
        for name in ("notebooks", "results", *downloads.FOLDERS):
            (folder / name).mkdir()

    def add(self, chapters: Sequence[tuple[Chapter, dict[str, Any]]], workers: int) -> None:
        """Add chapters with their parameters. If one fails, those still running are stopped."""
        waiting = []
        for chapter, parameters in chapters:
            if self._stored(chapter).exists():
                self._place(chapter, "unchanged")
            else:
                waiting.append((chapter, parameters, self._stored(chapter).resolve()))
        if waiting:
            from joblib import Parallel, delayed

            pool = Parallel(min(workers, len(waiting)), return_as="generator_unordered", batch_size=1)
            for chapter, seconds in pool(delayed(_execute)(*job) for job in waiting):
                self._place(chapter, f"{seconds:.0f} s")

    def leave_out(self, chapter: Chapter) -> None:
        """Add a page that says that this chapter wasn't built."""
        text = f"# {chapter.title}\n\nThis chapter was not part of this build. Run `turnout build` without naming chapters."
        self._write_notebook(chapter.name, _page_of(text))
        if chapter.translated:
            text = f"# {chapter.chinese_title}\n\n本次构建不含这一章。请运行 `turnout build`，不要指定章节。"
            self._write_notebook(chapter.name + CHINESE_SUFFIX, _page_of(text))

    def _stored(self, chapter: Chapter) -> Path:
        return self.store / f"{self.keys[chapter.name]}.ipynb"

    def _place(self, chapter: Chapter, said: str) -> None:
        notebook = json.loads(self._stored(chapter).read_text(encoding="utf-8"))
        facts = notebook["metadata"].pop("turnout")
        downloads.write_downloads(notebook, chapter.name, self.folder)
        if chapter.translated:
            self._write_notebook(chapter.name + CHINESE_SUFFIX, in_chinese(notebook, chapter), self.translated)
        self._write_notebook(chapter.name, notebook)
        self._write(
            f"results/{chapter.name}.json", {"chapter": chapter.name, "title": chapter.title, **facts["result"]}
        )
        self.finished += 1
        warnings = "".join(f"\n  warning: {warning.strip()}" for warning in facts["warnings"])
        self.report(f"[{self.finished}/{self.total}] {chapter.name}: {said}{warnings}")

    def _write_notebook(self, name: str, notebook: Notebook, chinese_links: Collection[str] = ()) -> None:
        for cell in notebook["cells"]:
            if cell["cell_type"] == "markdown":
                cell["source"] = link_notebooks(cell["source"], chinese_links)
        self._write(f"notebooks/{name}.ipynb", notebook)

    def _write(self, name: str, content: dict[str, Any]) -> None:
        (self.folder / name).write_text(json.dumps(content, ensure_ascii=False, indent=1), encoding="utf-8")


def _page_of(text: str) -> Notebook:
    cell = {"cell_type": "markdown", "id": "absent", "metadata": {}, "source": text}
    return {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}


def _execute(chapter: Chapter, parameters: dict[str, Any], stored: Path) -> tuple[Chapter, float]:
    import_jsonschema()
    from turnout_lib.book.build.execute import execute

    began = time.monotonic()
    notebook = execute(chapter, parameters, stored.parent.with_name("runs"))
    with replacing(stored) as scratch:
        scratch.write_text(json.dumps(notebook, ensure_ascii=False), encoding="utf-8")
    return chapter, time.monotonic() - began
