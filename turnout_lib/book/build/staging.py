"""Fill a new edition's ``notebooks`` and ``results``, from the store of executed chapters where that is current."""

import json
import shutil
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from turnout_lib.book.build import downloads
from turnout_lib.book.build.imports import import_jsonschema
from turnout_lib.book.build.links import relink
from turnout_lib.book.build.sources import CHINESE_SUFFIX, Chapter
from turnout_lib.book.build.store import Store
from turnout_lib.book.build.translation import Notebook, in_chinese, link_notebooks

#: The folders that an edition has beside its site.
STAGED = ("notebooks", "results", *downloads.FOLDERS)
#: With fewer chapters than this to run, loading every library in advance costs more than it saves.
_CHAPTERS_WORTH_FORKING = 3
Report = Callable[[str], Any]
#: A chapter, its parameters, and its key in the store.
Job = tuple[Chapter, dict[str, Any], str]


class Stage:
    """An edition being built in ``folder``. ``chapters`` are all the book's, and ``total`` is how many will be added."""

    def __init__(self, folder: Path, store: Store, chapters: Collection[Chapter], report: Report, total: int) -> None:
        self.folder = folder
        self.store = store
        self.names = {chapter.path: chapter.name for chapter in chapters}
        self.translated = [chapter.name for chapter in chapters if chapter.translated]
        self.report = report
        self.total = total
        self.finished = 0
        self._kernels: Any = None  # made when a chapter first has to run
        for name in STAGED:
            (folder / name).mkdir()

    def close(self) -> None:
        """End the processes that running the chapters has left."""
        if self._kernels:
            self._kernels.close()

    def add(self, jobs: Sequence[Job], workers: int) -> None:
        """Add chapters, running those that the store lacks. If one fails, those still running are stopped."""
        waiting = []
        for chapter, parameters, key in jobs:
            if self.store.version(key):
                self._place(chapter, key, "unchanged")
            else:
                waiting.append((chapter, parameters, key))
        if waiting:
            self._run(waiting, workers)

    def _run(self, jobs: Sequence[Job], workers: int) -> None:
        import_jsonschema()
        from turnout_lib.book.build.execute import execute
        from turnout_lib.book.build.kernels import Kernels

        worth_forking = sum(chapter.has_code for chapter, _, _ in jobs) >= _CHAPTERS_WORTH_FORKING
        self._kernels = self._kernels or Kernels(self.store.folder.with_name("runs"), fork=worth_forking)

        def run(chapter: Chapter, parameters: dict[str, Any], key: str) -> tuple[Chapter, str, str]:
            began = time.monotonic()
            self.store.write(key, *execute(chapter, parameters, self._kernels))
            return chapter, key, f"{time.monotonic() - began:.0f} s"

        # Starting with the slow chapters leaves quick ones to keep every core busy at the end.
        slowest_first = sorted(jobs, key=lambda job: _likely_effort(job[0]), reverse=True)
        pool = ThreadPoolExecutor(workers)  # a thread only waits: the work is done in its chapter's kernel
        try:
            running = {pool.submit(run, *job) for job in slowest_first}
            while running:
                # Without a timeout, Ctrl+C couldn't interrupt this on Windows.
                finished, running = wait(running, timeout=1, return_when=FIRST_COMPLETED)
                for future in finished:
                    self._place(*future.result())
        except BaseException:
            self._kernels.stopping.set()
            raise
        finally:
            pool.shutdown(cancel_futures=True)

    def leave_out(self, chapter: Chapter) -> None:
        """Add a page that says that this chapter wasn't built."""
        text = f"# {chapter.title}\n\nThis chapter was not part of this build. Run `turnout build` without naming chapters."
        self._write_notebook(chapter, "", _page_of(text))
        if chapter.translated:
            text = f"# {chapter.chinese_title}\n\n本次构建不含这一章。请运行 `turnout build`，不要指定章节。"
            self._write_notebook(chapter, CHINESE_SUFFIX, _page_of(text))

    def _place(self, chapter: Chapter, key: str, said: str) -> None:
        notebook = self.store.read(key)
        facts = notebook["metadata"].pop("turnout")
        downloads.write_downloads(notebook, chapter.name, self.folder)
        if chapter.translated:
            self._write_notebook(chapter, CHINESE_SUFFIX, in_chinese(notebook, chapter))
        self._write_notebook(chapter, "", notebook)
        self._write(
            f"results/{chapter.name}.json", {"chapter": chapter.name, "title": chapter.title, **facts["result"]}
        )
        self.finished += 1
        warnings = "".join(f"\n  warning: {warning.strip()}" for warning in facts["warnings"])
        self.report(f"[{self.finished}/{self.total}] {chapter.name}: {said}{warnings}")

    def _write_notebook(self, chapter: Chapter, suffix: str, notebook: Notebook) -> None:
        """Write the notebook of one language, and beside it the files that its prose refers to."""
        for cell in notebook["cells"]:
            if cell["cell_type"] == "markdown":
                text, needed = relink(cell["source"], chapter, self.names)
                cell["source"] = link_notebooks(text, self.translated if suffix else ())
                for place, file in needed.items():
                    (self.folder / "notebooks" / place).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, self.folder / "notebooks" / place)
        self._write(f"notebooks/{chapter.name}{suffix}.ipynb", notebook)

    def _write(self, name: str, content: dict[str, Any]) -> None:
        (self.folder / name).write_text(json.dumps(content, ensure_ascii=False, indent=1), encoding="utf-8")


def _likely_effort(chapter: Chapter) -> tuple[bool, int]:
    """A chapter that has a quick version trains models. Otherwise, a longer source mostly means a longer run."""
    return "quick" in chapter.defaults, len(chapter.text)


def _page_of(text: str) -> Notebook:
    cell = {"cell_type": "markdown", "id": "absent", "metadata": {}, "source": text}
    return {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
